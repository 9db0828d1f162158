"""Games and their solutions. The two classes share a module because each refers to the other."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING, Any, ClassVar, Self, SupportsIndex

from . import _arguments, _native
from ._arguments import Kernel, Size, StrPath
from ._arrays import Positions, parts_of
from ._batch import Batch
from ._errors import RequestError
from ._position import Position, Variant
from ._progress import ShowProgress, listening
from ._searcher import Searcher
from ._solved import Solved, T
from .records import Estimate, Search
from .reports import Report

if TYPE_CHECKING:
    from pathlib import Path

    import numpy as np
    from numpy.typing import NDArray

# The rules are implemented in Rust, so the solver would ignore an override of any of these names.
_RULES = (
    "name", "rules", "start", "actions", "position", "moves", "play", "legal", "step",
    "to_move", "result", "score", "standing", "canonical",
)  # fmt: skip


class Game(Variant):
    """A `Variant` that can be solved and searched: the base of `Stones`, `Purses` and `Kalah`.

    Games with the same rules are equal, and they can be hashed and pickled. A subclass may add
    methods. Instantiating a subclass that overrides a rule, such as `moves`, raises a `TypeError`;
    a `HouseRule` is the way to change a rule.
    """

    _report_type: ClassVar[type[Report]]

    def __init__(self, **options: object) -> None:
        refuse_other_rules(type(self))
        texts = [
            (_arguments.flag(keyword), _arguments.option_text(value))
            for keyword, value in options.items()
            if value is not None
        ]
        super().__init__(_native.Game(self.name, texts))

    def solve(
        self,
        *,
        up_to: int | None = None,
        save: StrPath | None = None,
        spill: StrPath | None = None,
        threads: int | None = None,
        memory: Size | None = None,
        kernel: Kernel = "auto",
        progress: ShowProgress = False,
    ) -> Solution:
        """Solve every position. ``threads`` and ``memory`` also limit later calls on the solution.

        Args:
            up_to: Solve only the endgame: the positions with at most this many stones a side, or
                this many coins or seeds in play.
            save: Save the table to this file. If the solve is interrupted, the same call resumes
                from the tiers already written.
            spill: A folder for the tiers that do not fit in memory.
            threads: The number of threads. The default is to use every core.
            memory: A limit in bytes, or a size such as "8G". The default is the free memory.
            kernel: The SIMD instruction set to use. Every kernel gives the same values.
            progress: True, or a function that takes a `Progress`.

        Raises:
            TooLargeError: If the solve would not fit. The error is raised before the solve begins,
                and its message has the estimate.
        """
        request = _native.Request(_arguments.limit("up_to", up_to), save, spill)
        settings = _arguments.settings(threads, memory, kernel)
        with listening(progress) as listener:
            return Solution(self, self._native.solve(request, settings, listener))

    def estimate(
        self,
        *,
        up_to: int | None = None,
        save: StrPath | None = None,
        spill: StrPath | None = None,
        threads: int | None = None,
        memory: Size | None = None,
    ) -> Estimate:
        """Estimate the memory, disk space and time of `solve`, from a trial of about a second."""
        request = _native.Request(_arguments.limit("up_to", up_to), save, spill)
        estimate = self._native.estimate(request, _arguments.settings(threads, memory))
        return self._decode(estimate, Estimate)

    def report(
        self,
        *,
        output: StrPath | None = None,
        threads: int | None = None,
        memory: Size | None = None,
        progress: ShowProgress = False,
    ) -> Report:
        """Solve the variant, and report its first-move advantage and other statistics.

        ``output`` names an .html file, which then gets the report as one page, with the rules, the
        board, the openings and the charts.
        """
        with listening(progress) as listener:
            report = self._native.report(output, _arguments.settings(threads, memory), listener)
        return self._decode(report, self._report_type)

    def search(
        self,
        position: str | None = None,
        *,
        progress: ShowProgress = False,
        **settings: Any,
    ) -> Search:
        """Prove the value of a position, or of the start, without solving the variant.

        ``settings`` are the keyword arguments of `Searcher`, such as ``time=10``.
        """
        with Searcher(self, **settings) as searcher:
            return searcher.search(position, progress=progress)

    def __repr__(self) -> str:
        options = ", ".join(f"{keyword}={value!r}" for keyword, value in self.rules.items())
        return f"{type(self).__name__}({options})"

    def __reduce__(self) -> tuple[partial[Game], tuple[()]]:
        return partial(type(self), **self.rules), ()


def refuse_other_rules(kind: type[Game]) -> None:
    """Refuse a subclass that seems to change the rules of a built-in game."""
    built_in = next((base for base in kind.__mro__ if Game in base.__bases__), kind)
    for name in _RULES:
        if getattr(kind, name, None) is not getattr(built_in, name, None):
            raise TypeError(
                f"{kind.__name__} overrides {name}, but it would be solved by the rules of "
                f"{built_in.__name__}; change those through their options, or wrap the game in a "
                "subclass of stonepurse.HouseRule"
            )


class Solution(Solved[str, Position]):
    """The exact values of a variant or of its endgame, from `Game.solve` or from `open`.

    A solution can be pickled only if it was opened from a file or solved with ``save=``.

    Attributes:
        game: The variant.
    """

    def __init__(self, game: Game, values: _native.Values) -> None:
        super().__init__(values)
        self.game = game

    def _locate(self, position: str | None) -> tuple[Self, str]:
        return self, self.game._or_start(position)

    def _position(self, text: str) -> Position:
        return self.game._position(text)

    def _move_text(self, position: Position, move: str | SupportsIndex) -> str:
        return _arguments.move_text(move, self.game._actions)

    def _decode(self, json: bytes, kind: type[T]) -> T:
        return self.game._decode(json, kind)

    @property
    def path(self) -> Path | None:
        """The table file if the solution comes from `open`, or None if it comes from a solve."""
        return self._native.path()

    @property
    def positions(self) -> int:
        """The number of positions covered.

        For stones, the count is of the positions with Red to move. For the other games, the count
        is of the layouts of the coins or seeds.
        """
        return self._native.positions()

    @property
    def up_to(self) -> int | None:
        """The limit of an endgame, or None for a whole variant."""
        return self._native.up_to()

    @property
    def kernel(self) -> str | None:
        """The SIMD kernel of the solve, such as "avx2", or None for a solution from `open`."""
        return self._native.kernel()

    def values(
        self, positions: Positions, *, progress: ShowProgress = False
    ) -> NDArray[np.float32]:
        """Return the value of each position, given as texts, an array of parts or a table.

        A table or a data frame must have a column for each name in ``game.part_names``, or else a
        column named "parts" or "position".
        """
        with listening(progress) as listener:
            return self._native.values(parts_of(self.game._native, positions), listener)

    def batch(self, positions: Positions, *, progress: ShowProgress = False) -> Batch:
        """Return the values of the positions and of all their moves. `values` lists the inputs."""
        parts = parts_of(self.game._native, positions)
        with listening(progress) as listener:
            return Batch(self.game, parts, *self._native.label(parts, listener))

    def sample(
        self,
        count: int,
        seed: int = 0,
        *,
        reachable: bool = False,
        progress: ShowProgress = False,
    ) -> Batch:
        """Draw positions at random, with their values and the values of all their moves.

        The sample covers both sides to move, every flag and both stages of the purse game.
        Positions that differ only in their colours, or in how the banked coins or seeds are split,
        are twins and count as a single position. That position is drawn in either colour, with the
        banks split evenly. No position repeats until every position has been drawn.

        Args:
            count: The number of rows. The rows are in no particular order.
            seed: The same seed gives the same rows on any number of threads, and whether the
                solution was solved or opened from a file.
            reachable: Draw only positions that play can reach from the start, and count each twin
                separately. The first such call traces play through the whole variant, even if only
                an endgame was solved.
            progress: True, or a function that takes a `Progress`.
        """
        count = _arguments.whole("count", count)
        seed = _arguments.whole("seed", seed)
        reachable = _arguments.switch("reachable", reachable)
        with listening(progress) as listener:
            parts, labels = self._native.sample(count, seed, reachable, listener)
        return Batch(self.game, parts, *labels)

    def samples(
        self,
        counts: Iterable[int],
        seed: int = 0,
        *,
        reachable: bool = False,
        progress: ShowProgress = False,
    ) -> list[Batch]:
        """Draw a `sample` for each count, such as for training and testing, so that none overlap.

        Raises:
            RequestError: If there are fewer positions than the samples need together.
        """
        if not isinstance(counts, Iterable):
            raise TypeError(f"counts= takes the size of each sample, not {counts!r}")
        ends = [0, *accumulate(_arguments.whole("counts", count) for count in counts)]
        drawn = self.sample(ends[-1], seed, reachable=reachable, progress=progress)
        # Once every position has been drawn, a sample begins again with its first.
        (firsts,) = (drawn.parts == drawn.parts[:1]).all(axis=1).nonzero()
        if len(firsts) > 1:
            raise RequestError(
                f"the samples need {ends[-1]:,} positions, and there are only {firsts[1]:,}; "
                "draw fewer"
            )
        return [drawn[start:end] for start, end in pairwise(ends)]

    def report(self, *, output: StrPath | None = None, progress: ShowProgress = False) -> Report:
        """Report as `Game.report` does, without solving again. An endgame is not enough."""
        with listening(progress) as listener:
            return self.game._decode(self._native.report(output, listener), self.game._report_type)

    def save(self, path: StrPath, *, progress: ShowProgress = False) -> None:
        """Save the table by solving again. ``game.solve(save=path)`` avoids the second solve."""
        with listening(progress) as listener:
            self._native.save(path, listener)

    def verify(self, *, progress: ShowProgress = False) -> int:
        """Check every value against the plain rules, and return the number of values checked.

        Raises:
            TableError: If a block is damaged, or a value is wrong.
        """
        with listening(progress) as listener:
            return self._native.verify(listener)

    def __repr__(self) -> str:
        limit = "" if self.up_to is None else f" up to {self.up_to}"
        return f"<Solution of {self.game!r}{limit}: {self.positions:,} positions>"

    # Pickling is registered in `_games`, beside `open`, because unpickling opens the table.
