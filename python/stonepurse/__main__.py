"""The ``stonepurse`` command."""

import signal
import sys

from . import _native


def main() -> int:
    """Run the command line, and return its exit code."""
    # The Rust command handles Ctrl-C itself, so Python's handler is removed. If the parent process
    # has set SIGINT to be ignored, that setting is kept.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.run_command(sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
