"""What every solution can do, whether its game is built in or written in Python."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import (
    TYPE_CHECKING,
    Any,
    Generic,
    Literal,
    Self,
    SupportsIndex,
    TypeVar,
    Unpack,
    get_args,
)

import msgspec

from . import _arguments, _native
from ._arguments import Chances, Level, StrPath
from ._explorer import Explorer
from ._filter import Filter, native_filter
from ._position import Side
from ._progress import Progress, ShowProgress, listening
from ._record import P, Record
from ._rows import Rows
from .records import AgentScore, Annotation, Answer, Move, Puzzle, Simulation

if TYPE_CHECKING:
    import pyarrow as pa

T = TypeVar("T")
R = TypeVar("R", bound=Record)
Given = TypeVar("Given")


class Solved(ABC, Generic[Given, P]):
    """The base of `Solution` and `RulesSolution`.

    Calls take a position as a ``Given``, and their records hold it as a ``P``. A solution is
    immutable: threads may share it, and copying returns the same object.
    """

    def __init__(self, values: _native.Values) -> None:
        self._native = values

    @abstractmethod
    def _locate(self, position: Given | None) -> tuple[Solved[Given, P], str]:
        """Return the solution that answers for a position or the start, and the text to ask by."""

    @abstractmethod
    def _position(self, text: str) -> P:
        """Return the position that the Rust library has written as ``text``."""

    @abstractmethod
    def _move_text(self, position: P, move: str | SupportsIndex) -> str:
        """Return the text of an agent's move."""

    def _text(self) -> Callable[[P], str]:
        """Return the function that writes a position in a table."""
        return str

    def _decode(self, json: bytes, kind: type[T]) -> T:
        return msgspec.json.decode(json, type=kind, dec_hook=lambda _, text: self._position(text))

    def _rows(self, json: bytes, kind: type[R]) -> Rows[R]:
        many: Any = list
        return Rows(kind, self._decode(json, many[kind]), self._text())

    def value(self, position: Given | None = None) -> float:
        """Return the value of a position, or of the start, for the side to move.

        Raises:
            OutsideError: If only an endgame was solved, and the position is not in that endgame.
                The other methods that take positions raise this error too.
        """
        solved, text = self._locate(position)
        return solved._native.value(text)

    def probe(self, position: Given | None = None) -> Answer[P]:
        """Return the value and the moves of a position, or of the start."""
        solved, text = self._locate(position)
        return solved._decode(solved._native.probe(text), Answer)

    def best_line(
        self, position: Given | None = None, *, progress: ShowProgress = False
    ) -> Rows[Move[P]]:
        """Return best play by both sides, until the game ends or a position repeats."""
        solved, text = self._locate(position)
        with listening(progress) as listener:
            return solved._rows(solved._native.best_line(text, listener), Move)

    def score(
        self,
        agent: Callable[[P], str | SupportsIndex],
        games: int = 100,
        *,
        level: Level = "perfect",
        side: Side | Literal["both"] = "both",
        start: Given | None = None,
        seed: int = 0,
        progress: ShowProgress = False,
    ) -> AgentScore:
        """Let an agent play against the engine, which picks at random among equally good moves.

        A game is stopped and scored as it stands when a position occurs for the third time, or
        after 40 idle plies in which neither side could gain. So keeping the value is not enough:
        an agent must also make progress.

        Args:
            agent: Takes a position, and returns a move. In a built-in game or a `HouseRule` it may
                return the move's index in ``game.actions``, and in an OpenSpiel game its action.
                The agent is called on the caller's thread, and is not asked to make a forced pass.
            games: The number of games to play.
            level: How well the engine plays: "easy", "medium", "hard" or "perfect".
            side: The side that the agent plays. With "both", the agent alternates, Red first.
            start: The position from which each game is played. The default is the start.
            seed: Seeds the engine's random choices.
            progress: True, or a function that takes a `Progress`.

        Raises:
            MoveError: If the agent's move is illegal.
        """
        games = _arguments.whole("games", games, least=1)
        seed = _arguments.whole("seed", seed)
        own = None if _arguments.one_of("side", side, "red", "green", "both") == "both" else side
        _arguments.one_of("level", level, *get_args(Level))
        solved, text = self._locate(start)
        trial = _native.Trial(solved._native, games, own, text, level, seed)
        move = None
        with listening(progress) as listener:
            while True:
                played = trial.played()
                position = trial.advance(move)
                if listener and trial.played() > played:
                    listener(Progress("playing", trial.played(), games, None, None))
                if position is None:
                    break
                shown = solved._position(position)
                move = self._move_text(shown, agent(shown))
        return self._decode(trial.score(), AgentScore)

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
        return self._decode(played, Simulation)

    def annotate(
        self,
        moves: str | Iterable[str],
        *,
        start: Given | None = None,
        progress: ShowProgress = False,
    ) -> Rows[Annotation[P]]:
        """Judge each move of a game, given as a list of moves or as text from ``play --record``.

        The text may have move numbers and ``#`` comments. The game begins at ``start``. In a
        built-in game, that position may instead be the first word. A text may hold several games.

        Values count the rules of a match, so a move that gives a win away by repetition is a
        blunder. A move after the end of the match raises `MoveError`.
        """
        record = _arguments.record(moves)
        solved, text = self._locate(start)
        with listening(progress) as listener:
            judged = solved._native.annotate(record, None if start is None else text, listener)
        return solved._rows(judged, Annotation)

    def puzzles(
        self, count: int = 10, seed: int = 0, *, progress: ShowProgress = False
    ) -> Rows[Puzzle[P]]:
        """Find up to ``count`` puzzles among the reachable positions, the easiest first."""
        count = _arguments.whole("count", count, least=1, most=100_000)
        with listening(progress) as listener:
            puzzles = self._native.puzzles(count, _arguments.whole("seed", seed), listener)
        return self._rows(puzzles, Puzzle)

    def table(self, *, progress: ShowProgress = False, **filter: Unpack[Filter]) -> pa.Table:
        """Return the rows of ``stonepurse export`` as an Arrow table.

        By default a built-in game has a row for each position with Red to move and no flag, and a
        game of `Rules` has one for each canonical position.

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

    def serve(self, port: int = 8080, *, host: str = "127.0.0.1", wait: bool = True) -> Explorer:
        """Serve the explorer's page for this game, print its address, and wait for Ctrl-C.

        Args:
            port: The port. With 0, any that is free is taken.
            host: The address to listen on. There is no login, so whoever can reach it can play.
            wait: With False, as in a notebook, return at once and print nothing. The server then
                runs until it is closed, or Python exits.
        """
        return Explorer(self._native, host, port, wait=wait)

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self
