"""The three games. Their options are explained in docs/rules.md."""

import copyreg
from collections.abc import Iterable
from typing import Any, Literal

import msgspec

from . import _arguments, _native
from ._arguments import Size, StrPath
from ._errors import TableError
from ._game import Game, Solution
from .records import Heading
from .reports import KalahReport, PurseReport, StoneReport


class Stones(Game):
    """All or Nothing: fill a pile to its norm, and capture the opponent's stones in it.

    Args:
        piles: The norm of each pile: the number of stones that fills the pile.
        stones: Each player's reserve. The default is the sum of the norms.
        must: The number of stones that a player must lay in a turn.
        extra: The number of further stones that the player may lay in that turn.
        short_hand: Whether a reserve too small for a turn may go into one pile.
        capture: Whether a full pile is taken at the end of the turn, or at once.
        endless: Whether endless play is judged by the score, or is a draw.
        last_lay: Whether the player who laid last wins when the captures are equal.
        margin: Whether a value is the exact margin, or says only who wins, which is quicker.
    """

    name = "stones"
    _report_type = StoneReport

    def __init__(
        self,
        piles: Iterable[int] = (5, 10, 15),
        *,
        stones: int | None = None,
        must: int = 3,
        extra: int = 1,
        short_hand: Literal["free", "spread"] = "free",
        capture: Literal["end", "immediate"] = "end",
        endless: Literal["score", "draw"] = "score",
        last_lay: Literal["wins", "nothing"] = "wins",
        margin: Literal["exact", "outcome"] = "exact",
    ) -> None:
        super().__init__(
            piles=piles,
            stones=stones,
            must=must,
            extra=extra,
            short_hand=short_hand,
            capture=capture,
            endless=endless,
            last_lay=last_lay,
            margin=margin,
        )


class Purses(Game):
    """Whose Purse Is Better: place coins in a row of purses, then move them into your own.

    Args:
        purses: The number of common purses, which lie between the two players' own purses.
        coins: The number of coins, which must be even.
        starter: Who begins stage two: the player with the weaker best carry, the player with the
            stronger best carry, or always the same side.
        tie: Who begins stage two when the best carries are equal.
        undo: Whether coins may be carried straight back: never, only a single coin, or always.
        passing: Whether a player may pass.
        first_move: Whether stage two opens with any move, or with a best carry.
    """

    name = "purses"
    _report_type = PurseReport

    def __init__(
        self,
        purses: int = 3,
        coins: int = 12,
        *,
        starter: Literal["weaker", "stronger", "red", "green"] = "weaker",
        tie: Literal["red", "green"] = "red",
        undo: Literal["banned", "single", "allowed"] = "banned",
        passing: Literal["free", "never"] = "free",
        first_move: Literal["any", "carry"] = "any",
    ) -> None:
        super().__init__(
            purses=purses,
            coins=coins,
            starter=starter,
            tie=tie,
            undo=undo,
            passing=passing,
            first_move=first_move,
        )


class Kalah(Game):
    """Kalah. The pits and stores of a position must together hold all the seeds of the start.

    A move is the number of a pit as a string, such as "1". As in every game, an integer is an index
    in `actions`, so the integer 0 and the string "1" are the same move.

    Args:
        pits: The pits on each side.
        seeds: The seeds in each pit.
        empty_capture: Whether a last seed that lands in an empty pit of the mover goes to the
            store even if the opposite pit is empty.
    """

    name = "kalah"
    _report_type = KalahReport

    def __init__(
        self, pits: int = 6, seeds: int = 3, *, empty_capture: Literal["yes", "no"] = "yes"
    ) -> None:
        super().__init__(pits=pits, seeds=seeds, empty_capture=empty_capture)


_BY_NAME: dict[str, type[Game]] = {game.name: game for game in (Stones, Purses, Kalah)}


def open(path: StrPath, *, threads: int | None = None, memory: Size | None = None) -> Solution:
    """Open a saved table. The game and its rules are read from the file.

    Blocks are read and checked on demand, and cached in up to a quarter of ``memory``.

    Raises:
        TableError: If the file is damaged, or is not a table.
    """
    values = _native.open(path, _arguments.settings(threads, memory))
    heading = msgspec.json.decode(values.heading(), type=Heading)
    return Solution(_BY_NAME[heading.game](**heading.rules), values)


def reopen(path: StrPath, game: Game, up_to: int | None) -> Solution:
    """Open the table of a pickled solution, and fail if the file now holds a different table."""
    solution = open(path)
    if (solution.game, solution.up_to) != (game, up_to):
        raise TableError(f"{path} has been replaced since it was pickled; it is now {solution!r}")
    return solution


def _reduce_solution(solution: Solution) -> tuple[Any, ...]:
    """Pickle a solution as the path of its table, which `reopen` opens again."""
    if (table := solution._native.table_file()) is None:
        raise TypeError(
            "a solution without a file cannot be pickled; solve with save=, or use "
            "stonepurse.open on its saved table"
        )
    return reopen, (table, solution.game, solution.up_to)


copyreg.pickle(Solution, _reduce_solution)
