"""The way into `_env`, which needs PettingZoo."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

from ._game import Game, Solution
from ._rules import Rules, RulesSolution

if TYPE_CHECKING:
    from ._env import Env


def env(
    game: Game | Solution | Rules[Any] | RulesSolution[Any],
    *,
    render_mode: Literal["ansi", "human"] | None = None,
) -> Env:
    """Return a game as a PettingZoo ``AECEnv``, under the rules of a match.

    The agents are "red" and "green". Each observes a dict with the position's parts as its
    "observation", and an "action_mask". The only reward is the final value.

    Args:
        game: A game or its solution. A game of `Rules` is solved first, which finds all its
            actions; to limit that work, pass its solution. For a built-in game, only a solution can
            tell whether a side could still gain by playing on; without one, 40 idle plies always
            end the match.
        render_mode: With "human", each step prints the board.
    """
    try:
        from . import _env
    except ImportError as error:
        raise ImportError("this needs PettingZoo: pip install 'stonepurse[pettingzoo]'") from error
    match game:
        case Game():
            return _env.of_built_in(game, None, render_mode)
        case Solution():
            return _env.of_built_in(game.game, game, render_mode)
        case Rules() | RulesSolution():
            return _env.of_rules(game, render_mode)
    raise TypeError(f"env takes a game, such as Stones() or MyRules(), or a solution, not {game!r}")
