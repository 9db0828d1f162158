"""Solving many variants."""

import math
from collections.abc import Iterable
from itertools import islice, product
from numbers import Real
from typing import Any

import msgspec

from . import _arguments, _native
from ._arguments import Chances, Size
from ._errors import RequestError, RulesError
from ._game import Game, refuse_other_rules
from ._progress import ShowProgress, listening
from ._rows import Rows
from .records import Heading, SweepRow

# The Rust library refuses a sweep of this many variants. Reading no more items than this from an
# iterator keeps an infinite iterator from hanging the call.
_TOO_MANY = 100_001


class Sweep(Rows[SweepRow]):
    """A row for each variant. A notebook shows the chart of their values.

    Attributes:
        svg: The chart, as SVG.
    """

    def __init__(self, rows: list[SweepRow], svg: str) -> None:
        super().__init__(SweepRow, rows)
        self.svg = svg

    def _repr_svg_(self) -> str:
        return self.svg


def sweep(
    game: type[Game] | str,
    /,
    *,
    games: int | None = None,
    error: Chances | None = None,
    seed: int | None = None,
    threads: int | None = None,
    memory: Size | None = None,
    progress: ShowProgress = False,
    **options: object,
) -> Sweep:
    """Solve every combination of the given rule options.

    A variant that is too large to solve gets a row with the status "too_large".

    >>> import stonepurse as sp
    >>> [row.value for row in sp.sweep(sp.Purses, purses=2, coins=range(8, 11))]
    [0.0, 1.0]

    Args:
        game: `Stones`, `Purses` or `Kalah`, or the name of a game, such as "stones".
        games: As in `Solution.simulate`. If ``games``, ``error`` or ``seed`` is given, each variant
            is also simulated, and its row has the keys of a `Simulation` too.
        error: As in `Solution.simulate`.
        seed: As in `Solution.simulate`.
        threads: The number of threads. The default is to use every core.
        memory: A limit in bytes, or a size such as "8G". The default is the free memory.
        progress: True, or a function that takes a `Progress`.
        **options: A value, a list or a ``range`` for each rule option. For ``coins``, a range
            without a step skips the odd numbers. ``piles`` takes a tuple of norms, or a list of
            such tuples. A norm can be a ``range`` too, and combinations that differ only in the
            order of the piles, such as (3, 4) and (4, 3), are then solved once.
    """
    if isinstance(game, type) and issubclass(game, Game):
        refuse_other_rules(game)
        game = game.name
    elif not isinstance(game, str):
        raise TypeError(f"give a kind of game, as in sweep(Stones, must=[2, 3]), not {game!r}")
    defaults = msgspec.json.decode(_native.Game(game, []).heading(), type=Heading)
    _arguments.check_keywords("option", options, defaults.rules)
    flags = [
        (_arguments.flag(keyword), text)
        for keyword, values in options.items()
        if values is not None
        for text in _texts(keyword, values)
    ]
    simulation = _arguments.simulation(games, error, seed)
    is_simulated = any(given is not None for given in (games, error, seed))
    settings = _arguments.settings(threads, memory)
    with listening(progress) as listener:
        rows, svg = _native.sweep(
            game, flags, simulation if is_simulated else None, settings, listener
        )
    return Sweep(msgspec.json.decode(rows, type=list[SweepRow]), svg)


def _is_one(value: object) -> bool:
    """Whether the Rust library reads the value as one item: a number, a word or a step-1 range."""
    if isinstance(value, range):
        return value.step == 1 and bool(value)
    return isinstance(value, str | bytes) or not isinstance(value, Iterable)


def _item(value: object) -> str:
    if isinstance(value, range) and _is_one(value):
        return f"{value.start}..{value.stop - 1}"
    return str(value)


def _listed(keyword: str, values: Any) -> list[Any]:
    if items := list(islice(values, _TOO_MANY)):
        return items
    raise RulesError(f"{keyword}= is empty; give it at least one value")


def _texts(keyword: str, values: object) -> list[str]:
    """Return an option's values as command-line arguments, one per repetition of the flag."""
    if _is_one(values):
        return [_item(values)]
    items = _listed(keyword, values)
    if keyword == "piles" and all(isinstance(item, range | Real) for item in items):
        return _pile_texts(items)
    return [text for item in items for text in _texts(keyword, item)]


def _pile_texts(piles: list[Any]) -> list[str]:
    if all(map(_is_one, piles)):
        return [",".join(map(_item, piles))]
    # The Rust library has no syntax for a range with a step, so the combinations are listed here.
    norms = [_listed("piles", pile) if isinstance(pile, range) else [pile] for pile in piles]
    if math.prod(map(len, norms)) >= _TOO_MANY:
        raise RequestError(f"a sweep takes at most {_TOO_MANY - 1} variants; narrow piles=")
    texts: dict[tuple[int, ...], str] = {}
    for chosen in product(*norms):
        texts.setdefault(tuple(sorted(chosen)), _arguments.option_text(chosen))
    return list(texts.values())
