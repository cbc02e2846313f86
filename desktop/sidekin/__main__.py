"""The one entry point: a worker, a command, or the app."""

import atexit
import gc
import os
import sys

# Start-up makes some 300,000 objects that all stay, and Python would look them over every 700.
OBJECTS_BETWEEN_COLLECTIONS = 400_000


def main() -> int:
    # Imports wait until the role is known, so that each starts with only what it needs.
    from sidekin.models.local.child import WORKER_VARIABLE, run_worker

    if worker := os.environ.get(WORKER_VARIABLE):
        run_worker(worker)
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # Or it would look them over once more, on its way out.
    arguments = sys.argv[1:]
    if arguments in ([], ["--toggle"], ["--hidden"]):
        from sidekin.ui.app import run_app

        return run_app(arguments[0].removeprefix("--") if arguments else "window")
    if arguments[0] == "render":
        from sidekin.cli.render import run_alone

        return run_alone(arguments[1:])
    from sidekin.cli.main import run_command

    return run_command(arguments)


if __name__ == "__main__":
    sys.exit(main())
