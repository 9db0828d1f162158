"""Positions."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Literal, NoReturn, SupportsIndex, TypeAlias

import msgspec

from ._record import Record, record

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from ._game import Game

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
    score: Score
    remark: str | None
    ending: str | None


class Position(str):
    """A position: its text, which also knows its game and draws itself in a notebook.

    It compares, hashes and prints as that text. Get one from `Game.start` or `Game.position`.
    """

    __slots__ = ("__dict__", "game")

    game: Game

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
        """The side to move. In a finished position, the side that its value speaks for."""
        return self._facts.to_move

    @property
    def result(self) -> float | None:
        """The final value for that side, if the game is over."""
        return self._facts.result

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
        """A number for each of the game's ``part_names``."""
        return self.game.parts([self]).ravel()

    @property
    def moves(self) -> list[str]:
        """The legal moves, as `Game.moves` gives them."""
        return self.game.moves(self)

    def play(self, move: str | SupportsIndex) -> Position:
        """Return the position after a move, as `Game.play` does."""
        return self.game.play(self, move)

    def _repr_svg_(self) -> str:
        return self.game._draw(self)
