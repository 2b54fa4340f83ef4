"""The `xc-integrate` command."""

import signal
import sys

from ._native import run_command


def main() -> int:
    # Python's own handler would hold Ctrl-C back until the command had ended.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return 0 if run_command(["xc-integrate", *sys.argv[1:]]) else 1


if __name__ == "__main__":
    sys.exit(main())
