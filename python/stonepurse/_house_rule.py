"""A built-in game as `Rules`, so that a subclass can change it."""

from collections.abc import Sequence

from ._actions import Actions
from ._game import Game
from ._position import Position, Side
from ._rules import Rules


class HouseRule(Rules[Position]):
    """The rules of a built-in game, for a subclass that overrides some of them.

    Positions are the game's own, and calls also take their texts or the moves that lead to them. A
    rule that needs more than the position holds, such as a count of plies, subclasses `Rules` and
    keeps a `Position` inside its own.

    Args:
        game: The built-in game, such as ``Stones(piles=(3, 4, 5))``.
    """

    def __init__(self, game: Game) -> None:
        if not isinstance(game, Game):
            raise TypeError(f"a house rule takes a built-in game, such as Stones(), not {game!r}")
        self.game = game

    def start(self) -> Position:
        """Return the game's start."""
        return self.game.start

    def to_move(self, position: Position) -> Side:
        """Return the side to move in the built-in game."""
        return position.to_move

    def moves(self, position: Position) -> list[tuple[str, Position]]:
        """Return the built-in game's moves, each with the position after it."""
        return [(move, position.play(move)) for move in position.moves]

    def result(self, position: Position) -> float:
        """Return the game's result, or else the standing, if the house rule has left no move."""
        return self.standing(position) if position.result is None else position.result

    def standing(self, position: Position) -> float:
        """Return what endless play pays in the built-in game."""
        return position.standing

    def board(self, position: Position) -> str:
        """Return the board, in lines of text."""
        return position.board

    def parts(self, position: Position) -> Sequence[float]:
        """Return the position's parts."""
        parts: list[int] = position.parts.tolist()
        return parts

    def _guide(self) -> list[str]:
        house = "These house rules take precedence over the rules above."
        return [*self.game._native.guide(), house, *super()._guide()]

    def _numbered_actions(self) -> Actions:
        return Actions(self.game.actions)

    def _as_position(self, given: Position) -> Position:
        return self.game.position(given)
