"""OpenSpiel's games as `Rules`.

An OpenSpiel state has no equality of its own, and its text may leave out what decides the game,
such as a count of moves or earlier positions. So two states count as one only if all that OpenSpiel
shows of them agrees, and the game is refused at any sign that more is hidden.
"""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, SupportsIndex

from . import _arguments, _native
from ._actions import Actions
from ._errors import MoveError, PositionError, RulesError
from ._position import Side
from ._rules import Rules

# The listing is held against random games of about this many plies in all, or else this many games.
_CHECKED_PLIES = 20_000
_CHECKED_GAMES = 2_000


class OpenSpielPosition:
    """A position of an OpenSpiel game. It prints as OpenSpiel prints it.

    Attributes:
        state: The ``pyspiel.State``, which must not be changed.
    """

    __slots__ = ("_before", "_identity", "_text", "state")

    def __init__(self, state: Any, *, merge: bool, before: OpenSpielPosition | None = None) -> None:
        self.state = state
        self._before = before
        self._text = str(state)
        self._identity: tuple[object, ...]
        if merge:
            shown = self._text, state.move_number(), _mover(state), *state.returns()
            self._identity = *shown, *state.legal_actions()
        else:
            self._identity = tuple(state.history())

    def _repeats(self) -> bool:
        """Whether an earlier position of this line looked the same, and had the same mover."""
        earlier = self._before
        while earlier is not None:
            if earlier._text == self._text and _mover(earlier.state) == _mover(self.state):
                return True
            earlier = earlier._before
        return False

    def __eq__(self, other: object) -> bool:
        return isinstance(other, OpenSpielPosition) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"<the state after the actions {self.state.history()}>"


def _mover(state: Any) -> int:
    """Return the player to move or, if the game is over, the one who did not make the last move."""
    player: int = state.current_player()
    if player >= 0:
        return player
    return next((1 - made.player for made in reversed(state.full_history())), 0)


def _moves(state: Any) -> dict[int, str]:
    """Return the text of each legal action. Any that would share a text get their number too."""
    texts = {action: state.action_to_string(action) for action in state.legal_actions()}
    if len(set(texts.values())) == len(texts):
        return texts
    uses = Counter(texts.values())
    return {action: text + f"/{action}" * (uses[text] > 1) for action, text in texts.items()}


class _Actions(Actions):
    """OpenSpiel's own actions, whose texts depend on the state."""

    def __init__(self, count: int) -> None:
        super().__init__(map(str, range(count)))

    def including(self, moves: Iterable[str]) -> Actions:
        return self

    def number(self, position: OpenSpielPosition, move: str) -> int:
        for action, text in _moves(position.state).items():
            if text == move:
                return action
        raise MoveError(f"{move!r} is not a legal move in {position!r}")

    def move(self, position: OpenSpielPosition, action: str | SupportsIndex) -> str:
        if isinstance(action, str):
            return action
        moves = _moves(position.state)
        if (number := int(super().move(position, action))) not in moves:
            raise MoveError(f"the action {number} is illegal here; choose among {list(moves)}")
        return moves[number]


class OpenSpiel(Rules[OpenSpielPosition]):
    """The rules of an OpenSpiel game, from `from_openspiel`. Red is the player who moves first.

    Attributes:
        game: The ``pyspiel.Game``.
    """

    def __init__(self, game: Any, *, merge: bool) -> None:
        self.game = game
        self._merge = merge
        self._red = _mover(game.new_initial_state())

    def start(self) -> OpenSpielPosition:
        """Return the initial state."""
        return OpenSpielPosition(self.game.new_initial_state(), merge=self._merge)

    def to_move(self, position: OpenSpielPosition) -> Side:
        """Return the side of the current player."""
        return "red" if _mover(position.state) == self._red else "green"

    def moves(self, position: OpenSpielPosition) -> Iterator[tuple[str, OpenSpielPosition]]:
        """Yield the legal actions, by OpenSpiel's texts."""
        if self._merge and position._repeats():
            raise self._refusal(
                f"{position!r} looks like an earlier one, so the game can repeat itself, and how "
                "it ends may depend on what went before"
            )
        for action, text in _moves(position.state).items():
            after = position.state.child(action)
            yield text, OpenSpielPosition(after, merge=self._merge, before=position)

    def result(self, position: OpenSpielPosition) -> float:
        """Return OpenSpiel's return for the side to move."""
        value: float = position.state.returns()[_mover(position.state)]
        return value

    def parts(self, position: OpenSpielPosition) -> Sequence[float] | None:
        """Return Red's observation tensor and the turn, if the game has such a tensor."""
        if not self.game.get_type().provides_observation_tensor:
            return None
        return [*position.state.observation_tensor(self._red), self.to_move(position) == "green"]

    def _name_in_records(self) -> str:
        return str(self.game)

    def _guide(self) -> list[str]:
        return [f"The rules are those of OpenSpiel's {self.game}. Red is the first player."]

    def _numbered_actions(self) -> Actions:
        return _Actions(self.game.num_distinct_actions())

    def _as_position(self, given: Any) -> OpenSpielPosition:
        state = given.state if isinstance(given, OpenSpielPosition) else given
        if not hasattr(state, "get_game") or str(state.get_game()) != str(self.game):
            raise PositionError(f"{given!r} is no state of {self.game}")
        return OpenSpielPosition(state.clone(), merge=self._merge)

    def _check_listing(self, root: OpenSpielPosition, listing: _native.Listing) -> None:
        """Play random games, whose states must play like the listed ones that they count as."""
        if not self._merge:
            return
        rng = random.Random(0)
        plies = 0
        for _ in range(_CHECKED_GAMES):
            position = root
            while moves := list(self.moves(position)):
                listed = listing.equal_to(position)
                if moves != list(self.moves(listed)):
                    raise self._refusal(
                        f"{position!r} and {listed!r} look alike, but play otherwise"
                    )
                _, position = rng.choice(moves)
                plies += 1
            if plies >= _CHECKED_PLIES:
                return

    def _refusal(self, why: str) -> RulesError:
        return RulesError(
            f"the states of {self.game} cannot be merged: {why}. Write the game as Rules, or give "
            "merge=False, which keeps all lines of play apart and suits only a very small game"
        )


def from_openspiel(game: Any, *, merge: bool = True) -> OpenSpiel:
    """Return the `Rules` of an OpenSpiel game. Their solution takes a ``pyspiel.State`` anywhere.

    Args:
        game: A ``pyspiel.Game``, or its name, such as "connect_four(rows=4,columns=4)".
        merge: Whether states that different lines of play reach may count as one. The solve is
            refused if it finds that this would give wrong values.

    Raises:
        RulesError: Unless the game has two players, turns, a zero sum, no chance and no hidden
            information.
    """
    try:
        import pyspiel
    except ImportError as error:
        raise ImportError("this needs OpenSpiel: pip install 'stonepurse[openspiel]'") from error
    if isinstance(game, str):
        try:
            game = pyspiel.load_game(game)
        except pyspiel.SpielError as error:
            raise RulesError(f"OpenSpiel cannot load {game!r}: {error}") from error
    if not isinstance(game, pyspiel.Game):
        raise TypeError(f"give a pyspiel.Game or its name, not {game!r}")
    own, kinds = game.get_type(), pyspiel.GameType
    flaws = {
        f"its number of players is {game.num_players()}, not 2": game.num_players() != 2,
        "its players do not move in turn": own.dynamics != kinds.Dynamics.SEQUENTIAL,
        "it has chance": own.chance_mode != kinds.ChanceMode.DETERMINISTIC,
        "it has hidden information": own.information != kinds.Information.PERFECT_INFORMATION,
        "it is not zero-sum": own.utility != kinds.Utility.ZERO_SUM,
    }
    if reasons := [reason for reason, applies in flaws.items() if applies]:
        raise RulesError(f"{game} cannot be solved, since {', and '.join(reasons)}")
    return OpenSpiel(game, merge=_arguments.switch("merge", merge))
