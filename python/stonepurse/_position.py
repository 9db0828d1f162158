"""Positions and variants. The two classes share a module because each refers to the other."""

from __future__ import annotations

from functools import cached_property
from typing import (
    TYPE_CHECKING,
    Any,
    ClassVar,
    Literal,
    NoReturn,
    SupportsIndex,
    TypeAlias,
    TypeVar,
)

import msgspec

from . import _arguments, _native
from ._arrays import Positions, actions_of, parts_of
from ._record import Record, record

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

T = TypeVar("T")

Side: TypeAlias = Literal["red", "green"]


@record
class Score(Record):
    """What each side has captured or banked."""

    red: int
    green: int


@record
class _Facts(Record):
    to_move: Side
    result: float | None
    standing: float
    score: Score
    remark: str | None


class Position(str):
    """The text of a position, as a `str` that also knows its game and draws itself in a notebook.

    A position compares, hashes and prints like the plain string. Positions come from
    ``game.start`` and ``game.position(text)``.
    """

    __slots__ = ("__dict__", "game")

    game: Variant

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> NoReturn:
            if name == "game":
                raise TypeError("this position knows no game; make it with game.position(text)")
            raise AttributeError(f"a Position has no attribute {name!r}", name=name, obj=self)

    @cached_property
    def _facts(self) -> _Facts:
        return msgspec.json.decode(self.game._native.facts(self), type=_Facts)

    @property
    def to_move(self) -> Side:
        """The side to move. If the game is over, the side from whose view `result` is given."""
        return self._facts.to_move

    @property
    def result(self) -> float | None:
        """The final value for the side `to_move`, or None if the game is not over."""
        return self._facts.result

    @property
    def standing(self) -> float:
        """What endless play would pay the side to move."""
        return self._facts.standing

    @property
    def score(self) -> Score:
        """What each side has captured or banked."""
        return self._facts.score

    @property
    def remark(self) -> str | None:
        """What a player should know here, such as why the game is over."""
        return self._facts.remark

    @property
    def board(self) -> str:
        """The board, in lines of text."""
        return self.game._native.board(self)

    @property
    def parts(self) -> NDArray[np.int32]:
        """The position as a row of numbers, one for each name in ``game.part_names``."""
        return self.game.parts([self]).ravel()

    @property
    def moves(self) -> list[str]:
        """The legal moves, as `Variant.moves` gives them."""
        return self.game.moves(self)

    def play(self, move: str | SupportsIndex) -> Position:
        """Return the position after a move, as `Variant.play` does."""
        return self.game.play(self, move)

    def _repr_svg_(self) -> str:
        return self.game._native.picture(self)


class Variant:
    """The positions and moves of a game under one set of rules.

    Every variant is a `Game`, the subclass that adds solving and searching.
    """

    name: ClassVar[str]
    """The game's name in records and on the command line."""

    def __init__(self, native: _native.Game) -> None:
        self._native = native

    @property
    def rules(self) -> dict[str, Any]:
        """The rule options, with every default filled in."""
        rules: dict[str, Any] = msgspec.json.decode(self._native.heading())["rules"]
        return rules

    @property
    def start(self) -> Position:
        """The starting position."""
        return self._position(self._native.start())

    @property
    def actions(self) -> list[str]:
        """Every move that the variant has, in the order of the columns of ``move_values``."""
        return list(self._actions)

    @cached_property
    def _actions(self) -> list[str]:
        return self._native.actions()

    @property
    def part_names(self) -> list[str]:
        """The names of the columns of ``parts``. The last two are "turn" and "flag"."""
        return self._native.part_names()

    def position(self, text: str) -> Position:
        """Parse the text of a position, or a space-separated list of moves from the start."""
        return self._position(self._native.position(_arguments.position_text(text)))

    def moves(self, position: str) -> list[str]:
        """Return the legal moves, in the order of the rules. A finished position has none."""
        return self._native.moves(_arguments.position_text(position))

    def play(self, position: str, move: str | SupportsIndex) -> Position:
        """Return the position after a move. Give the move as text, or as an index in `actions`."""
        step = _arguments.move_text(move, self._actions)
        return self._position(self._native.play(_arguments.position_text(position), step))

    def parts(self, positions: Positions) -> NDArray[np.int32]:
        """Return a row of parts for each position."""
        parts = parts_of(self._native, positions)
        self._native.check(parts)
        return parts

    def positions(self, parts: Positions) -> list[Position]:
        """Return the position that each row of parts names."""
        return [self._position(text) for text in self._native.texts(parts_of(self._native, parts))]

    def legal(self, positions: Positions) -> NDArray[np.bool_]:
        """Return a mask of the legal moves, with a row per position and a column per action."""
        return self._native.legal(parts_of(self._native, positions))

    def step(self, positions: Positions, actions: ArrayLike) -> NDArray[np.int32]:
        """Play one action (an index in `Variant.actions`) in each row, and return the new parts."""
        parts = parts_of(self._native, positions)
        return self._native.step(parts, actions_of(actions, len(parts)))

    def _position(self, text: str) -> Position:
        """Wrap a text from the Rust library as a `Position`, without validating the text again."""
        return self._read_position(Position, text)

    def _read_position(self, _kind: type, text: str) -> Position:
        position = Position(text)
        position.game = self
        return position

    def _or_start(self, position: str | None) -> str:
        return self._native.start() if position is None else _arguments.position_text(position)

    def _decode(self, json: bytes, kind: type[T]) -> T:
        return msgspec.json.decode(json, type=kind, dec_hook=self._read_position)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Variant) and self._native.heading() == other._native.heading()

    def __hash__(self) -> int:
        return hash(self._native.heading())
