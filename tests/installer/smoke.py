"""A short trial of an installed Sidekin on any platform: smoke.py PROGRAM [MODEL]

It needs a display and only the standard library. Without MODEL it downloads the smallest one.
"""

import json
import os
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

STARTING_SECONDS = 20


def try_out(program, model="smollm2-135m"):
    def run(*arguments):
        said = subprocess.check_output([program, *arguments], encoding="utf-8", timeout=600)
        print("sidekin", *arguments, "\n", ascii(said))
        return said.strip()

    # Windows may still hold the worker's log for a moment.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.environ["SIDEKIN_HOME"] = str(Path(folder, "home"))
        os.environ["SIDEKIN_MODELS"] = str(Path(folder, "models"))
        assert run("--version")
        run("setup", "--name", "Ada", "--local", model)
        assert run("ask", "Hello! How are you today?")
        assert json.loads(run("doctor", "--json"))["ok"]
        with subprocess.Popen([program]) as app:
            try:
                with suppress(subprocess.TimeoutExpired):
                    sys.exit(f"The app ended by itself, with status {app.wait(STARTING_SECONDS)}.")
                run("--toggle")  # It returns only if the first copy answers.
                assert app.poll() is None
            finally:
                app.terminate()
        for log in Path(folder, "home", "logs").iterdir():
            text = log.read_text(encoding="utf-8", errors="replace")
            assert "Traceback" not in text, text


if __name__ == "__main__":
    try_out(*sys.argv[1:])
