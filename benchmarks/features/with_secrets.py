"""The command line with a benchmark's made-up passwords, so that none enters a real keyring."""

import json
import os
import sys

from sidekin.__main__ import main
from sidekin.home import secrets
from tests.support.fakes import MemoryKeyring

if __name__ == "__main__":
    keyring = MemoryKeyring()
    keyring.entries = {tuple(k): value for k, value in json.loads(os.environ["BENCHMARK_SECRETS"])}
    secrets.Secrets.__init__.__defaults__ = (lambda: keyring, secrets.PATIENCE_SECONDS)
    sys.exit(main())
