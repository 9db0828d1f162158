"""The exceptions. A file that cannot be read or written raises Python's own `OSError`."""

import os
import re
import sys
import warnings

from . import _native


class Error(Exception):
    """The base of this package's exceptions. Each message names the cause and the cure."""

    __module__ = "stonepurse"


class RulesError(Error, ValueError):
    """The rule options describe no game, or pass a limit."""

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


# The user's own text is in quotes, and stays as it is. A flag may have its value after it.
_QUOTED_OR_FLAG = re.compile(
    r"""
    "(?:[^"\\]|\\.)*"
    | with\ commas,\ like\ (?P<list>[\d,]+)
    | (?<![^\s(]) (?P<solve>solve\ (?=--save))? --(?P<flag>[a-z]+(?:-[a-z]+)*)
      (?:\ (?: (?P<numbers>\d+(?:(?:,|\.\.)\d+)*) | (?P<word>[A-Za-z]+) ))?
    """,
    re.VERBOSE,
)


def _literal(numbers: str) -> str:
    return f"({numbers.replace(',', ', ')})" if "," in numbers else numbers


def _keyword(found: re.Match[str]) -> str:
    if found["list"]:
        return f"in a tuple, like {_literal(found['list'])}"
    if not found["flag"]:
        return found[0]
    numbers, word = found["numbers"], found["word"]
    keyword = found["flag"].replace("-", "_") + "="
    rest = ""
    if numbers:
        keyword += _literal(numbers)
    elif word in _native.option_words():
        keyword += f'"{word}"'
    elif word and word.isupper():
        keyword += word
    elif word:
        rest = f" {word}"
    return (f"solve({keyword}...)" if found["solve"] else keyword) + rest


def in_pythons_words(message: str) -> str:
    """Return a message of the library with keywords in place of flags."""
    return _QUOTED_OR_FLAG.sub(_keyword, message)


def warn(message: str) -> None:
    """Warn, as from the first caller outside this package."""
    level = 1
    package = os.path.dirname(__file__)
    while os.path.dirname(sys._getframe(level - 1).f_code.co_filename) == package:
        level += 1
    warnings.warn(in_pythons_words(message), RuntimeWarning, stacklevel=level)
