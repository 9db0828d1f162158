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

# The library refuses so many variants, so an endless iterator need not be read further.
_TOO_MANY = 100_001


class Sweep(Rows[SweepRow]):
    """A row for each variant. A notebook shows the chart of their values.

    Attributes:
        svg: That chart.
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
    """Solve every combination of some rule options. A variant that is too large is marked so.

    >>> import stonepurse as sp
    >>> [row.value for row in sp.sweep(sp.Purses, purses=2, coins=range(8, 11))]
    [0.0, 1.0]

    Args:
        game: `Stones`, `Purses` or `Kalah`, or its name.
        games: With this, ``error`` or ``seed``, each row has the keys of `Solution.simulate` too.
        error: As there.
        seed: As there.
        threads: The default is all.
        memory: Bytes, or a size such as "8G". The default is what is free.
        progress: True, or a function that takes a `Progress`.
        **options: For each, a value, a list or a ``range``. One without a step skips odd numbers
            of coins. ``piles`` takes a tuple or a list of them. Each pile can be a ``range``, and
            orders of the same piles then count once.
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
    """Whether the library takes it as one item: a number, a word, or a range without gaps."""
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
    """Return a text for each time that the command line would have the flag."""
    if _is_one(values):
        return [_item(values)]
    items = _listed(keyword, values)
    if keyword == "piles" and all(isinstance(item, range | Real) for item in items):
        return _pile_texts(items)
    return [text for item in items for text in _texts(keyword, item)]


def _pile_texts(piles: list[Any]) -> list[str]:
    if all(map(_is_one, piles)):
        return [",".join(map(_item, piles))]
    # The library's ranges have no steps.
    norms = [_listed("piles", pile) if isinstance(pile, range) else [pile] for pile in piles]
    if math.prod(map(len, norms)) >= _TOO_MANY:
        raise RequestError(f"a sweep takes at most {_TOO_MANY - 1} variants; narrow piles=")
    texts: dict[tuple[int, ...], str] = {}
    for chosen in product(*norms):
        texts.setdefault(tuple(sorted(chosen)), _arguments.option_text(chosen))
    return list(texts.values())
