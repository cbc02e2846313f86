name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

env:
  UV_PYTHON_DOWNLOADS: never

defaults:
  run:
    shell: bash

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    # The oldest system that the package serves. The test's own root needs mount namespaces.
    container:
      image: debian:12
      options: --privileged
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git make
      - uses: actions/checkout@v4
      - run: make test-installer
      - uses: actions/upload-artifact@v4
        with:
          name: installer-linux
          path: dist/sidekin-[0-9]*.deb
          if-no-files-found: error

  linux-smoke:
    needs: linux
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        image: ["debian:13", "ubuntu:24.04"]
    container: ${{ matrix.image }}
    env:
      DEBIAN_FRONTEND: noninteractive
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: installer-linux
          path: dist
      - run: apt-get update && apt-get install -y --no-install-recommends ./dist/*.deb
      - run: apt-get install -y --no-install-recommends python3 xauth xvfb
      - run: xvfb-run python3 tests/installer/smoke.py /usr/bin/sidekin
      - run: apt-get purge -y sidekin && test ! -e /usr/lib/sidekin

  windows-and-macos:
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        runner: [windows-2022, macos-15]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python -m pip install 'uv>=0.14,<0.15'
      - run: uv run --locked --only-group installer python -m installer
        env:
          UV_PROJECT_ENVIRONMENT: build/briefcase
      - name: Install, try and remove the MSI
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          $installer = (Get-Item dist/*.msi).FullName
          function Invoke-Installer($action) {
            $done = Start-Process msiexec -ArgumentList $action, "`"$installer`"", '/qn' -Wait -PassThru
            if ($done.ExitCode) { throw "msiexec $action ended with $($done.ExitCode)" }
          }
          Invoke-Installer /i
          $program = (Get-ChildItem "$env:LOCALAPPDATA\Programs" -Recurse -Filter Sidekin.exe).FullName
          python tests/installer/smoke.py $program
          if ($LASTEXITCODE) { exit $LASTEXITCODE }
          Invoke-Installer /x
          if (Test-Path $program) { throw 'Removal left the program behind' }
      - name: Install and try the DMG
        if: runner.os == 'macOS'
        run: |
          hdiutil attach dist/*.dmg -nobrowse -mountpoint "$RUNNER_TEMP/image"
          ditto "$RUNNER_TEMP/image/Sidekin.app" /Applications/Sidekin.app
          hdiutil detach "$RUNNER_TEMP/image"
          python tests/installer/smoke.py /Applications/Sidekin.app/Contents/MacOS/Sidekin
          codesign --verify --deep /Applications/Sidekin.app
      - uses: actions/upload-artifact@v4
        with:
          name: installer-${{ matrix.runner }}
          path: dist/*
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: [linux-smoke, windows-and-macos]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: installer-*
          merge-multiple: true
      - name: Check that the tag is the version that was built
        run: test -f "sidekin-${GITHUB_REF_NAME#v}-x86_64.deb"
      - run: sha256sum sidekin-* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes sidekin-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
