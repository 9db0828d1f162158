"""Solving many variants: sweeps and comparisons."""

from collections.abc import Iterable
from typing import Any

import msgspec

from . import _arguments, _native, _ranges
from ._arguments import Chances, Size
from ._game import Game
from ._progress import ShowProgress
from ._rows import Rows
from ._rules import Rules
from ._variants import Kind, Variants, Work, options_of, variants_of
from .records import SweepRow


class Sweep(Rows[SweepRow]):
    """A row for each variant. A notebook shows their chart.

    Attributes:
        svg: The chart, as SVG.
    """

    def __init__(self, rows: list[SweepRow], svg: str) -> None:
        super().__init__(SweepRow, rows)
        self.svg = svg

    def _repr_svg_(self) -> str:
        return self.svg


def sweep(
    game: Kind,
    /,
    *,
    games: int | None = None,
    error: Chances | None = None,
    errors: Iterable[Chances] | None = None,
    seed: int | None = None,
    sort: str | Iterable[str] | None = None,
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
        game: `Stones`, `Purses` or `Kalah`, the name of one, such as "stones", or a subclass of
            `Rules`, whose options are the parameters of its class.
        games: As in `Solution.simulate`. If ``games``, ``error``, ``errors`` or ``seed`` is given,
            each variant is also simulated, and its row has the keys of a `Simulation` too.
        error: As in `Solution.simulate`. Two chances are one pair: Red's and Green's.
        errors: Several values for ``error``. Each variant then has a row for each.
        seed: As in `Solution.simulate`.
        sort: The key by which to order the rows, or several keys. "-mean_risk" puts the largest
            first, and "imbalance" is the size of the ``edge``.
        threads: The number of threads. The default is to use every core.
        memory: A limit in bytes, or a size such as "8G". The default is the free memory.
        progress: True, or a function that takes a `Progress`.
        **options: A value, a list or a ``range`` for each rule option. For ``coins``, a range
            without a step skips the odd numbers. ``piles`` takes a tuple of norms, or a list of
            such tuples. A norm can be a ``range`` too, and combinations that differ only in the
            order of the piles, such as (3, 4) and (4, 3), are then solved once. For
            `Rules`, a tuple is always a single value.
    """
    is_simulated = any(given is not None for given in (games, error, errors, seed))
    simulations = _simulations(games, error, errors, seed) if is_simulated else []
    work = Work(simulations, _arguments.settings(threads, memory), progress)
    return _run(variants_of(game, options, is_comparison=False), work, sort)


def compare(
    game: Game | Rules[Any] | Kind,
    /,
    *,
    games: int | None = None,
    error: Chances | None = None,
    errors: Iterable[Chances] | None = None,
    seed: int | None = None,
    sort: str | Iterable[str] | None = None,
    threads: int | None = None,
    memory: Size | None = None,
    progress: ShowProgress = False,
    **options: object,
) -> Sweep:
    """Show what each rule does: solve and simulate a variant, and each with one option changed.

    A choice is changed to each of its other words, a number to the next below and above it, and a
    tuple by one such step of one item. In a game of `Rules`, a choice is a `bool`, an `Enum` or a
    parameter that is annotated as `Literal`, and a variant whose class raises `ValueError` is left
    out. The options of a `HouseRule` include those of its built-in game.

    >>> import stonepurse as sp
    >>> [(row.changed, row.value) for row in sp.compare(sp.Purses(), games=100) if row.value < 0]
    [('starter', -4.0), ('tie', -4.0)]

    Args:
        game: A variant, or a kind of game as in `sweep`.
        games: As in `sweep`. Every row has a simulation.
        error: As in `sweep`.
        errors: As in `sweep`.
        seed: As in `sweep`.
        sort: As in `sweep`. Without it, the first row is that of the variant itself.
        threads: As in `sweep`.
        memory: As in `sweep`.
        progress: As in `sweep`.
        **options: A single value for any of the rule options.
    """
    if isinstance(game, Game | Rules):
        options = options_of(game, options)
        game = type(game)
    simulations = _simulations(games, error, errors, seed)
    work = Work(simulations, _arguments.settings(threads, memory), progress)
    return _run(variants_of(game, options, is_comparison=True), work, sort)


def _simulations(
    games: int | None, error: Chances | None, errors: Iterable[Chances] | None, seed: int | None
) -> list[_native.Games]:
    if errors is None and not isinstance(error, list):
        return [_arguments.simulation(games, error, seed)]
    if error is not None or not isinstance(errors, Iterable):
        raise TypeError(
            "for a row at each of several chances, give their list as errors=; "
            "error= takes one chance, or a tuple of Red's and Green's"
        )
    return [_arguments.simulation(games, each, seed) for each in _ranges.listed("errors", errors)]


def _run(variants: Variants, work: Work, sort: str | Iterable[str] | None) -> Sweep:
    keys = None if sort is None else _arguments.option_text(sort)
    order = _native.Order(keys, variants.keys(), bool(work.simulations))
    rows, svg = order.arrange(variants.rows(work))
    return Sweep(msgspec.json.decode(rows, type=list[SweepRow]), svg)
