"""The exceptions. A file that cannot be read or written raises Python's own `OSError`."""

import os
import sys
import warnings


class Error(Exception):
    """The base of this package's exceptions. Each message names the cause and the cure."""

    __module__ = "stonepurse"


class RulesError(Error, ValueError):
    """The rule options describe no game or pass a limit, or a game's `Rules` break a promise."""

    __module__ = "stonepurse"


class PositionError(Error, ValueError):
    """A position is misspelt, or cannot exist under these rules."""

    __module__ = "stonepurse"


class MoveError(Error, ValueError):
    """A move is misspelt, or breaks a rule."""

    __module__ = "stonepurse"


class RequestError(Error, ValueError):
    """Some other argument is wrong, or the arguments do not fit together."""

    __module__ = "stonepurse"


class OutsideError(Error, LookupError):
    """A solution does not cover the position."""

    __module__ = "stonepurse"


class TooLargeError(Error, MemoryError):
    """The work would not fit in the memory or on the disk."""

    __module__ = "stonepurse"


class TableError(Error):
    """A table or a checkpoint is damaged, or is none at all."""

    __module__ = "stonepurse"


def warn(message: str) -> None:
    """Warn, as from the first caller outside this package."""
    level = 1
    package = os.path.dirname(__file__)
    while os.path.dirname(sys._getframe(level - 1).f_code.co_filename) == package:
        level += 1
    warnings.warn(message, RuntimeWarning, stacklevel=level)
