"""Validation of arguments, and their conversion to the types that the Rust library takes."""

import operator
import os
from collections.abc import Collection, Iterable
from numbers import Real
from typing import Any, Literal, SupportsIndex, TypeAlias

from . import _native
from ._errors import MoveError, RequestError

StrPath: TypeAlias = str | os.PathLike[str]
Size: TypeAlias = int | str
Kernel: TypeAlias = Literal["auto", "portable", "avx2", "avx512"]
Level: TypeAlias = Literal["easy", "medium", "hard", "perfect"]
Chances: TypeAlias = float | tuple[float, float]

_MOST_THREADS = 1024


def whole(name: str, number: SupportsIndex, least: int = 0, most: int = 2**64 - 1) -> int:
    """Return an argument that must be a whole number in a range."""
    if isinstance(number, bool) or not isinstance(number, SupportsIndex):
        raise TypeError(f"{name}= takes a whole number, not {number!r}")
    exact = operator.index(number)
    if not least <= exact <= most:
        raise RequestError(f"{name}= is {exact}; it must be from {least} to {most}")
    return exact


def limit(name: str, number: SupportsIndex | None) -> int | None:
    """Return an optional argument that is a count of stones, coins, seeds or plies."""
    return None if number is None else whole(name, number, most=2**32 - 1)


def switch(name: str, given: object) -> bool:
    """Return an argument that must equal True or False."""
    if given not in (True, False):
        raise TypeError(f"{name}= takes True or False, not {given!r}")
    return bool(given)


def seconds(name: str, given: object) -> float | None:
    """Return an optional argument that is a time in seconds."""
    if given is None:
        return None
    if not isinstance(given, Real):
        raise TypeError(f"{name}= takes a number of seconds, not {given!r}")
    return float(given)


def size(name: str, given: Size | None) -> int | None:
    """Return an optional size in bytes, given as a number or as a text such as "8G"."""
    if isinstance(given, str):
        return _native.parse_size(name, given)
    return None if given is None else whole(name, given, least=1)


def settings(threads: int | None, memory: Size | None, kernel: Kernel = "auto") -> _native.Settings:
    """Return the threads, memory limit and kernel of a call, as native settings."""
    if threads is not None:
        threads = whole("threads", threads, least=1, most=_MOST_THREADS)
    return _native.Settings(threads, size("memory", memory), kernel)


def simulation(games: int | None, error: Chances | None, seed: int | None) -> _native.Games:
    """Return the number of games, error probabilities and seed of a simulation, in native form."""
    return _native.Games(
        None if games is None else whole("games", games, least=1),
        None if error is None else _chances(error),
        None if seed is None else whole("seed", seed),
    )


def _chances(error: object) -> tuple[float, float]:
    match error:
        case Real():
            return float(error), float(error)
        case (Real() as red, Real() as green):
            return float(red), float(green)
    raise TypeError(f"error= takes a chance, or one for Red and one for Green, not {error!r}")


def one_of(name: str, word: str, *words: str) -> str:
    """Return an argument that must be one of ``words``."""
    if word not in words:
        raise RequestError(f"{name}= cannot be {word!r}; it takes {' or '.join(map(repr, words))}")
    return word


def check_keywords(kind: str, given: Iterable[str], known: Collection[str]) -> None:
    """Refuse any keyword that is not in ``known``. The message calls the keyword a ``kind``."""
    if unknown := [keyword for keyword in given if keyword not in known]:
        listed = ", ".join(f"{keyword}=" for keyword in known)
        raise TypeError(f"there is no {kind} {unknown[0]}=; there are {listed or 'none'}")


def position_text(position: object) -> str:
    """Return an argument that must be a position."""
    if not isinstance(position, str):
        raise TypeError(
            f"a position is its text, not {position!r}; game.positions(parts) gives those of rows"
        )
    return position


def record(moves: object) -> str | list[str]:
    """Return a recorded game, given as its text or as a list of moves."""
    if isinstance(moves, str):
        return moves
    steps: list[Any] = list(moves) if isinstance(moves, Iterable) else [moves]
    if wrong := [step for step in steps if not isinstance(step, str)]:
        raise TypeError(f"moves= takes the text of each move, not {wrong[0]!r}")
    return steps


def move_text(move: str | SupportsIndex, actions: list[str]) -> str:
    """Return the text of a move, given as that text or as an index in ``actions``."""
    if isinstance(move, str):
        return move
    if isinstance(move, bool) or not isinstance(move, SupportsIndex):
        raise TypeError(f"a move is its text or its index in game.actions, not {move!r}")
    if not 0 <= operator.index(move) < len(actions):
        raise MoveError(f"there is no action {move}; they run from 0 to {len(actions) - 1}")
    return actions[move]


def flag(keyword: str) -> str:
    """Return the Rust library's name for a rule option: "short_hand" becomes "short-hand"."""
    return keyword.replace("_", "-")


def option_text(value: object) -> str:
    """Return a rule option's value as command-line text. The Rust library validates the text."""
    if isinstance(value, Iterable) and not isinstance(value, str | bytes):
        return ",".join(map(str, value))
    return str(value)
