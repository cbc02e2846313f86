#!/usr/bin/env bash
# Prepares a checkout: missing system packages, uv, and the locked dependencies in .venv.
#   --tests            adds the virtual desktop that the tests run on
#   --installer-tests  adds that, and what makes and watches a fresh Debian root
#   --installer        prepares for building the package instead, and leaves .venv alone
set -euo pipefail
cd "$(dirname "$0")/.."

packages=(
    bubblewrap build-essential libgomp1 fonts-dejavu-core fonts-inter libdbus-1-3 libegl1
    libfontconfig1 libgl1 libglib2.0-0 libxcb-cursor0 libxcb-icccm4 libxcb-image0 libxcb-keysyms1
    libxcb-render-util0 libxcb-shape0 libxcb-xkb1 libxkbcommon-x11-0
)
python3 -c 'import ensurepip' 2>/dev/null || packages+=(python3-venv)
purpose=${1:-}
if [[ $purpose == --installer ]]; then
    # Briefcase runs on the system's Python, and wants the package's own dependencies present.
    packages+=(appstream ca-certificates desktop-file-utils git python3-dev python3-venv)
    mapfile -t -O "${#packages[@]}" packages < <(
        sed -n '/^system_runtime_requires/,/^]/s/^ *"\(.*\)",$/\1/p' briefcase.toml
    )
fi
if [[ $purpose == --installer-tests ]]; then
    packages+=(at-spi2-core debian-archive-keyring debootstrap openssl)
fi
if [[ $purpose == *tests ]]; then
    packages+=(chromium dbus-daemon dunst git gnome-keyring libglib2.0-bin openbox trayer xdotool xvfb)
    packages+=(fonts-lohit-deva fonts-tlwg-loma-otf fonts-wqy-microhei)  # For PDFs in other scripts.
    packages+=(dovecot-imapd)
    command -v npm >/dev/null || packages+=(npm)  # For an MCP server that the tests start.
fi

install_system_packages() {
    local present missing=() as_root=()
    # "Provides" counts too: newer releases renamed some libraries, such as libglib2.0-0t64.
    present=$(dpkg-query -W -f '${db:Status-Abbrev} ${Package} ${Provides}\n' | grep '^ii' | tr ' ,' '\n')
    for package in "${packages[@]}"; do
        grep -qxF "$package" <<<"$present" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing system packages: ${missing[*]}"
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}"
    # The tests start a Dovecot of their own. The system's must not be left serving mail.
    if [[ " ${missing[*]} " == *" dovecot-imapd "* && -d /run/systemd/system ]]; then
        "${as_root[@]}" systemctl disable --now dovecot.service
    fi
}

if command -v apt-get >/dev/null; then
    install_system_packages
elif ! command -v c++ >/dev/null; then
    echo "Sidekin needs a C++ compiler for llama.cpp. Please install one and run this again." >&2
    exit 1
fi

uv=.tools/bin/uv
if [[ ! -x $uv ]]; then
    echo "Installing uv into .tools"
    python3 -m venv .tools
    .tools/bin/pip install --quiet 'uv>=0.14,<0.15'
fi
[[ $purpose != --installer ]] || exit 0

if ! compgen -G '.venv/lib/*/site-packages/llama_cpp' >/dev/null; then
    echo "Installing dependencies. The first time on a machine this compiles llama.cpp,"
    echo "which takes 3 to 10 minutes and prints nothing meanwhile."
fi
"$uv" sync --locked --compile-bytecode
