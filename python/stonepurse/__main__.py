"""The ``stonepurse`` command."""

import signal
import sys

from . import _native


def main() -> int:
    """Run the command line, and return its exit code."""
    # The command winds up at Ctrl-C by itself. A signal that is ignored stays so.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.run_command(sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
