"""Games and their solutions. The two classes share a module because each refers to the other."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self, SupportsIndex, Unpack

from . import _arguments, _native
from ._arguments import Chances, Kernel, Size, StrPath
from ._arrays import Positions, parts_of
from ._batch import Batch
from ._filter import Filter, native_filter
from ._position import Position, Side, Variant
from ._progress import Progress, ShowProgress, listening
from ._rows import Rows
from ._searcher import Searcher
from .records import AgentScore, Annotation, Answer, Estimate, Move, Puzzle, Search, Simulation
from .reports import Report

if TYPE_CHECKING:
    from pathlib import Path

    import numpy as np
    import pyarrow as pa
    from numpy.typing import NDArray

# The rules are implemented in Rust, so the solver would ignore an override of any of these names.
_RULES = (
    "name", "rules", "start", "actions", "position", "moves", "play", "legal", "step",
    "to_move", "result", "score", "standing", "canonical",
)  # fmt: skip


class Game(Variant):
    """A `Variant` that can be solved and searched: the base of `Stones`, `Purses` and `Kalah`.

    Games with the same rules are equal, and they can be hashed and pickled. A subclass may add
    methods. Instantiating a subclass that overrides a rule, such as `moves`, raises a `TypeError`.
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
        threads: int | None = None,
        memory: Size | None = None,
        progress: ShowProgress = False,
    ) -> Report:
        """Solve the variant, and report its first-move advantage and other statistics."""
        with listening(progress) as listener:
            report = self._native.report(_arguments.settings(threads, memory), listener)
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
                f"{built_in.__name__}; change those through their options, or write the game in "
                "Rust (docs/library.md)"
            )


class Solution:
    """The exact values of a variant or of its endgame, from `Game.solve` or from `open`.

    A solution is immutable: threads may share it, and copying returns the same object. A solution
    can be pickled only if it was opened from a file or solved with ``save=``.

    Attributes:
        game: The variant.
    """

    def __init__(self, game: Game, values: _native.Values) -> None:
        self.game = game
        self._native = values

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

    def value(self, position: str | None = None) -> float:
        """Return the value of a position, or of the start, for the side to move.

        Raises:
            OutsideError: If only an endgame was solved, and the position is not in that endgame.
                The other methods that take positions raise this error too.
        """
        return self._native.value(self.game._or_start(position))

    def probe(self, position: str | None = None) -> Answer:
        """Return the value and the moves of a position, or of the start."""
        return self.game._decode(self._native.probe(self.game._or_start(position)), Answer)

    def best_line(
        self, position: str | None = None, *, progress: ShowProgress = False
    ) -> Rows[Move]:
        """Return best play by both sides, until the game ends or a position repeats."""
        with listening(progress) as listener:
            line = self._native.best_line(self.game._or_start(position), listener)
        return Rows(Move, self.game._decode(line, list[Move]))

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

    def score(
        self,
        agent: Callable[[Position], str | SupportsIndex],
        games: int = 100,
        *,
        side: Side | Literal["both"] = "both",
        start: str | None = None,
        seed: int = 0,
        progress: ShowProgress = False,
    ) -> AgentScore:
        """Let an agent play against a perfect player, who picks at random among the best moves.

        A game is stopped and scored as it stands when a position occurs for the third time, or
        after 40 idle plies in which neither side could gain. So keeping the value is not enough:
        an agent must also make progress.

        Args:
            agent: Takes a position, and returns a move or its index in ``game.actions``. The agent
                is called on the caller's thread, and is not asked to make a forced pass.
            games: The number of games to play.
            side: The side that the agent plays. With "both", the agent alternates, Red first.
            start: The position from which each game is played. The default is ``game.start``.
            seed: Seeds the perfect player's random choices.
            progress: True, or a function that takes a `Progress`.

        Raises:
            MoveError: If the agent's move is illegal.
        """
        games = _arguments.whole("games", games, least=1)
        seed = _arguments.whole("seed", seed)
        own = None if _arguments.one_of("side", side, "red", "green", "both") == "both" else side
        trial = _native.Trial(self._native, games, own, self.game._or_start(start), seed)
        move = None
        with listening(progress) as listener:
            while True:
                played = trial.played()
                position = trial.advance(move)
                if listener and trial.played() > played:
                    listener(Progress("playing", trial.played(), games, None, None))
                if position is None:
                    break
                chosen = agent(self.game._position(position))
                move = _arguments.move_text(chosen, self.game._actions)
        return self.game._decode(trial.score(), AgentScore)

    def simulate(
        self,
        games: int = 10_000,
        *,
        error: Chances = 0.1,
        seed: int = 0,
        progress: ShowProgress = False,
    ) -> Simulation:
        """Play games from the start between players who sometimes move at random.

        Args:
            games: The number of games to play.
            error: The probability that a player makes a random legal move instead of a best move.
                A pair gives Red's probability and Green's.
            seed: The same seed gives the same games on any number of threads.
            progress: True, or a function that takes a `Progress`.
        """
        with listening(progress) as listener:
            played = self._native.simulate(_arguments.simulation(games, error, seed), listener)
        return self.game._decode(played, Simulation)

    def annotate(
        self, moves: str | Iterable[str], *, progress: ShowProgress = False
    ) -> Rows[Annotation]:
        """Judge each move of a game, given as a list of moves or as text from ``play --record``.

        The text may have move numbers and ``#`` comments. If the first word is a position, the
        game starts from that position.
        """
        text = _arguments.record_text(moves)
        with listening(progress) as listener:
            annotations = self._native.annotate(text, listener)
        return Rows(Annotation, self.game._decode(annotations, list[Annotation]))

    def puzzles(
        self, count: int = 10, seed: int = 0, *, progress: ShowProgress = False
    ) -> Rows[Puzzle]:
        """Find up to ``count`` puzzles among the reachable positions, the easiest first."""
        count = _arguments.whole("count", count, least=1, most=100_000)
        with listening(progress) as listener:
            puzzles = self._native.puzzles(count, _arguments.whole("seed", seed), listener)
        return Rows(Puzzle, self.game._decode(puzzles, list[Puzzle]))

    def report(self, *, progress: ShowProgress = False) -> Report:
        """Report the first-move advantage and other statistics. An endgame is not enough."""
        with listening(progress) as listener:
            return self.game._decode(self._native.report(listener), self.game._report_type)

    def table(self, *, progress: ShowProgress = False, **filter: Unpack[Filter]) -> pa.Table:
        """Return the rows of ``stonepurse export`` as an Arrow table.

        By default there is a row for each position with Red to move and no flag.

        Args:
            progress: True, or a function that takes a `Progress`.
            **filter: Any of the keywords below.

        Keyword Args:
            layer: Only one tier: the living stones, such as "30:28", or the coins or seeds in play.
            outcome: Only "win", "draw" or "loss".
            sample: Only this many rows, chosen at random.
            seed: Seeds the choice of the ``sample`` rows.
            reachable: The positions without a flag that play can reach, each with the side to move
                and the banks that it has in play.
            stage: With "one", the purse game's placements in place of stage two.
            within: An opening book: every position that play can reach in at most this many plies,
                with either side to move and any flag.
            columns: Only these columns, in this order. The extra column "plies" may be named too.
            moves: Add a column for the value of each move of the variant.
        """
        from . import _arrow

        with listening(progress) as listener:
            columns = self._native.table(native_filter(**filter), listener)
        return _arrow.of_export(columns, self._native.heading())

    def export(
        self, path: StrPath, *, progress: ShowProgress = False, **filter: Unpack[Filter]
    ) -> int:
        """Write the rows of `table` to a .csv, .jsonl or .parquet file, and return their number."""
        with listening(progress) as listener:
            return self._native.export(path, native_filter(**filter), listener)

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

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self

    # Pickling is registered in `_games`, beside `open`, because unpickling opens the table.
