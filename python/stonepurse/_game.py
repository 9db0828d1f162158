"""Games and their solutions. They share a module because each refers to the other."""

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

# The library plays by its own rules, and would never call a subclass's form of these.
_RULES = (
    "name", "rules", "start", "actions", "position", "moves", "play", "legal", "step",
    "to_move", "result", "score", "standing", "canonical",
)  # fmt: skip


class Game(Variant):
    """A `Variant` that can be solved and searched: the base of `Stones`, `Purses` and `Kalah`.

    Games with the same rules are equal, and they can be hashed and pickled. A subclass may add
    methods, but one that overrides a rule, such as `moves`, is refused with a `TypeError`.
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
        """Solve every position. The solution keeps to ``threads`` and ``memory`` too.

        Args:
            up_to: Solve only the endgame with so many stones a side, or coins or seeds in play.
            save: Save the table here. After a stop, the same call goes on from the tiers written.
            spill: Keep in this folder what the memory cannot hold.
            threads: The default is all.
            memory: Bytes, or a size such as "8G". The default is what is free.
            kernel: The vector instructions. Values do not depend on them.
            progress: True, or a function that takes a `Progress`.

        Raises:
            TooLargeError: At once, with the estimate.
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
        """Say what `solve` would take. The time comes from a trial of a second or so."""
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
        """Solve the variant, and measure its first-move advantage and more."""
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

        It takes the settings of a `Searcher`, such as ``time=10``.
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

    Any number of threads may use it, and it never changes, so a copy is the solution itself. One
    that is open from a file, or was solved with ``save=``, can be pickled.

    Attributes:
        game: The variant.
    """

    def __init__(self, game: Game, values: _native.Values) -> None:
        self.game = game
        self._native = values

    @property
    def path(self) -> Path | None:
        """The file that it is open from, if any."""
        return self._native.path()

    @property
    def positions(self) -> int:
        """How many it covers: for stones those with Red to move, and otherwise the layouts."""
        return self._native.positions()

    @property
    def up_to(self) -> int | None:
        """The limit of an endgame, or None for a whole variant."""
        return self._native.up_to()

    @property
    def kernel(self) -> str | None:
        """The vector instructions that have solved it, such as "avx2", or None for a file."""
        return self._native.kernel()

    def value(self, position: str | None = None) -> float:
        """Return the value of a position, or of the start, for the side to move.

        Raises:
            OutsideError: If it lies beyond an endgame, here as in the other methods.
        """
        return self._native.value(self.game._or_start(position))

    def probe(self, position: str | None = None) -> Answer:
        """Return the value and the moves of a position, or of the start."""
        return self.game._decode(self._native.probe(self.game._or_start(position)), Answer)

    def best_line(
        self, position: str | None = None, *, progress: ShowProgress = False
    ) -> Rows[Move]:
        """Return best play by both sides, until the game ends or a position comes again."""
        with listening(progress) as listener:
            line = self._native.best_line(self.game._or_start(position), listener)
        return Rows(Move, self.game._decode(line, list[Move]))

    def values(
        self, positions: Positions, *, progress: ShowProgress = False
    ) -> NDArray[np.float32]:
        """Return the value of each of some texts, or of each row of an array of parts.

        A table or a data frame is read by the names of its columns: all of ``game.part_names``, or
        else "parts" or "position".
        """
        with listening(progress) as listener:
            return self._native.values(parts_of(self.game._native, positions), listener)

    def batch(self, positions: Positions, *, progress: ShowProgress = False) -> Batch:
        """Return the same with the values of all moves."""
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
        """Draw positions at random, with their values and those of all their moves.

        Either side may be to move, with any flag and in either stage. Positions that differ only in
        their colours or in how the banked coins or seeds are split count as one, which is drawn in
        either colour and with an even split. None comes twice until all have come.

        Args:
            count: The rows, which are in no order.
            seed: It gives the same rows on any number of threads, from a solve or from a file.
            reachable: Draw among the positions that play reaches from the start, each with its own
                colours and its own split. The first such call traces the whole variant, even for
                an endgame.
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
        """Let an agent play against a perfect player, who draws among equally good moves.

        A game is scored as it stands when a position comes for the third time, or after 40 idle
        plies in which neither side could gain. So an agent has to make progress too.

        Args:
            agent: Takes a position, and returns a move or its index in ``game.actions``. It is
                called on this thread, and not for a forced pass.
            games: How many to play.
            side: The agent's. With "both" it takes them in turn, and Red first.
            start: The position from which each game is played. The default is the start.
            seed: Seeds the perfect player's draws.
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
        """Play games from the start between players who err.

        Args:
            games: How many.
            error: The chance that a move is a legal one at random, or Red's chance and Green's.
            seed: It gives the same games on any number of threads.
            progress: True, or a function that takes a `Progress`.
        """
        with listening(progress) as listener:
            played = self._native.simulate(_arguments.simulation(games, error, seed), listener)
        return self.game._decode(played, Simulation)

    def annotate(
        self, moves: str | Iterable[str], *, progress: ShowProgress = False
    ) -> Rows[Annotation]:
        """Judge each move of a game: a list of moves, or a record as ``play --record`` writes it.

        A record may have move numbers and ``#`` comments. The first word may be a position.
        """
        text = _arguments.record_text(moves)
        with listening(progress) as listener:
            annotations = self._native.annotate(text, listener)
        return Rows(Annotation, self.game._decode(annotations, list[Annotation]))

    def puzzles(
        self, count: int = 10, seed: int = 0, *, progress: ShowProgress = False
    ) -> Rows[Puzzle]:
        """Find reachable puzzles, the easiest first. A small variant may have fewer."""
        count = _arguments.whole("count", count, least=1, most=100_000)
        with listening(progress) as listener:
            puzzles = self._native.puzzles(count, _arguments.whole("seed", seed), listener)
        return Rows(Puzzle, self.game._decode(puzzles, list[Puzzle]))

    def report(self, *, progress: ShowProgress = False) -> Report:
        """Measure the first-move advantage and more. It needs the whole variant."""
        with listening(progress) as listener:
            return self.game._decode(self._native.report(listener), self.game._report_type)

    def table(self, *, progress: ShowProgress = False, **filter: Unpack[Filter]) -> pa.Table:
        """Return an export as an Arrow table: each position with Red to move and no flag.

        Args:
            progress: True, or a function that takes a `Progress`.
            **filter: Any of these keywords.

        Keyword Args:
            layer: Only one tier: the living stones, such as "30:28", or the coins or seeds in play.
            outcome: Only "win", "draw" or "loss".
            sample: Only so many rows, at random.
            seed: It chooses those.
            reachable: What play reaches without a flag, each with its own turn and banks.
            stage: With "one", the purse game's placements in place of stage two.
            within: An opening book: all that play reaches in so many plies, with any turn and flag.
            columns: Only these, in this order. "plies" is one too.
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
        """Save the table. That takes a solve, so ``game.solve(save=path)`` does both in one."""
        with listening(progress) as listener:
            self._native.save(path, listener)

    def verify(self, *, progress: ShowProgress = False) -> int:
        """Prove every value with the plain rules, and return how many there are.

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
