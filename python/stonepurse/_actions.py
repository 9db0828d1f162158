"""Moves as numbers, for agents."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, SupportsIndex

from . import _arguments
from ._errors import MoveError


class Actions:
    """Numbers the moves of a game by their places in one list, whatever the position."""

    def __init__(self, moves: Iterable[str]) -> None:
        self._moves = list(dict.fromkeys(moves))
        self._numbers = {move: number for number, move in enumerate(self._moves)}

    def __len__(self) -> int:
        return len(self._moves)

    def including(self, moves: Iterable[str]) -> Actions:
        """Return this numbering, with further numbers for any of ``moves`` that it lacks."""
        return Actions([*self._moves, *moves])

    def number(self, position: Any, move: str) -> int:
        """Return the action of a move in a position."""
        if move not in self._numbers:
            raise MoveError(f"{move!r} is not a move of this game")
        return self._numbers[move]

    def move(self, position: Any, action: str | SupportsIndex) -> str:
        """Return the text of an action in a position. A text stays as it is."""
        return _arguments.move_text(action, self._moves)
