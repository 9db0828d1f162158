"""Games as PettingZoo environments. This module is imported lazily, as PettingZoo is optional."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from . import _arguments, _native
from ._actions import Actions
from ._errors import MoveError, RulesError
from ._game import Game, Solution
from ._rules import Rules, RulesSolution

Observation: TypeAlias = dict[str, NDArray[Any]]

_AGENTS = ["red", "green"]


class Env(AECEnv[str, Observation, SupportsIndex | None]):  # type: ignore[misc]
    """A game under the rules of a match, from `env`."""

    def __init__(
        self,
        name: str,
        game: _native.Game,
        values: _native.Values | None,
        *,
        actions: Actions | None,
        position_of: Callable[[str], Any],
        parts_of: Callable[[str], NDArray[Any]],
        board_of: Callable[[Any], str],
        render_mode: str | None,
    ) -> None:
        super().__init__()
        modes = ["ansi", "human"]
        if render_mode is not None:
            _arguments.one_of("render_mode", render_mode, *modes)
        self.metadata = {"name": name, "render_modes": modes, "is_parallelizable": False}
        self.render_mode = render_mode
        self.possible_agents = list(_AGENTS)
        if not game.actions():
            raise RulesError("the game is over at its start, so there is nothing to play")
        self._actions = (actions or Actions([])).including(game.actions())
        self._game, self._values = game, values
        self._position_of, self._parts_of, self._board_of = position_of, parts_of, board_of
        self._match = _native.Match(game, values)
        parts = parts_of(game.start())
        limits = np.iinfo(parts.dtype) if parts.dtype.kind == "i" else np.finfo(parts.dtype)
        self.action_spaces = {agent: spaces.Discrete(len(self._actions)) for agent in _AGENTS}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(limits.min / 2, limits.max / 2, parts.shape, parts.dtype),
                action_mask=spaces.Box(0, 1, (len(self._actions),), np.int8),
            )
            for agent in _AGENTS
        }

    @property
    def position(self) -> Any:
        """The current position, as the game's solution takes it."""
        return self._position_of(self._match.position())

    def action_of(self, move: str) -> int:
        """Return the action that makes a move in the current position."""
        return self._actions.number(self.position, move)

    def move_of(self, action: SupportsIndex) -> str:
        """Return the move that an action makes in the current position."""
        return self._actions.move(self.position, action)

    def observation_space(self, agent: str) -> spaces.Dict:
        """Return the space of the position's parts and the action mask."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Discrete[np.int64]:
        """Return the space of the actions, which is the same in every position."""
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Begin a match at the start. Nothing is random, so the seed has no effect."""
        self._match = _native.Match(self._game, self._values)
        self.agents = list(_AGENTS)
        self.rewards = dict.fromkeys(_AGENTS, 0.0)
        self._cumulative_rewards = dict.fromkeys(_AGENTS, 0.0)
        self.truncations = dict.fromkeys(_AGENTS, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in _AGENTS}
        self._follow_match()

    def observe(self, agent: str) -> Observation:
        """Return the position's parts, and a mask of the actions that the agent may take now."""
        position = self._match.position()
        mask = np.zeros(len(self._actions), np.int8)
        if self._match.result() is None and agent == _AGENTS[self._match.turn()]:
            mask[[self.action_of(move) for move in self._game.moves(position)]] = 1
        return {"observation": self._parts_of(position), "action_mask": mask}

    def step(self, action: SupportsIndex | None) -> None:
        """Take an action. An illegal one raises `MoveError`, and changes nothing."""
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        if action is None:
            raise MoveError(f"{self.agent_selection} must move; None is for a game that is over")
        self._match.play(self.move_of(action))
        self._follow_match()
        if self.render_mode == "human":
            self.render()

    def _follow_match(self) -> None:
        result = self._match.result()
        self.agent_selection = _AGENTS[self._match.turn()]
        self.terminations = dict.fromkeys(_AGENTS, result is not None)
        if result is not None:
            self.rewards = {"red": result, "green": 0 - result}
            self._accumulate_rewards()

    def render(self) -> str | None:
        """Return the board, or print it if the render mode is "human"."""
        board = self._board_of(self.position)
        if self.render_mode != "human":
            return board
        print(board)
        return None

    def close(self) -> None:
        """Do nothing, as there is nothing to release."""


def of_built_in(game: Game, solution: Solution | None, render_mode: str | None) -> Env:
    """Return the environment of a built-in game."""
    return Env(
        game.name,
        game._native,
        None if solution is None else solution._native,
        actions=None,
        position_of=game._position,
        parts_of=lambda text: game._position(text).parts,
        board_of=lambda position: position.board,
        render_mode=render_mode,
    )


def of_rules(game: Rules[Any] | RulesSolution[Any], render_mode: str | None) -> Env:
    """Return the environment of a game of `Rules`."""
    rules = game if isinstance(game, Rules) else game.game
    if isinstance(game, RulesSolution) and not game._is_folded:
        solution = game
    else:
        # Symmetry would hide the moves that only mirror images have.
        settings = _arguments.settings(None, None) if isinstance(game, Rules) else game._settings
        solution = RulesSolution(rules, rules.start(), settings, is_symmetric=False)

    def parts_of(text: str) -> NDArray[Any]:
        parts = rules.parts(solution._position(text))
        if parts is None:
            return np.array([solution._listing.number_of(text)], np.int32)
        return np.array(parts, np.float32)

    return Env(
        rules._name_in_records(),
        solution._native.game(),
        solution._native,
        actions=solution._actions,
        position_of=solution._position,
        parts_of=parts_of,
        board_of=rules.board,
        render_mode=render_mode,
    )
