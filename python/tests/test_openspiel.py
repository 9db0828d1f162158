"""OpenSpiel's games, against its own minimax and against published results."""

import random

import pyspiel
import pytest
from open_spiel.python.algorithms.minimax import alpha_beta_search

import stonepurse as sp


def test_tic_tac_toe_is_drawn():
    solution = sp.from_openspiel("tic_tac_toe").solve()
    assert (solution.positions, solution.value()) == (5478, 0)


def test_connect_four_has_john_tromps_count():
    solution = sp.from_openspiel(pyspiel.load_game("connect_four(rows=4,columns=4)")).solve()
    assert (solution.positions, solution.value()) == (161_029, 0)


@pytest.mark.parametrize(
    "name",
    [
        "hex(board_size=3)",
        "nim(pile_sizes=1;2;4,is_misere=false)",
        "clobber(rows=3,columns=3)",
        "dots_and_boxes(num_rows=1,num_cols=2)",
        "breakthrough(rows=4,columns=2)",
    ],
)
def test_values_are_those_of_its_minimax(name):
    game = pyspiel.load_game(name)
    solution = sp.from_openspiel(game).solve()
    rng = random.Random(0)
    for _ in range(3):
        state = game.new_initial_state()
        while not state.is_terminal():
            value, _ = alpha_beta_search(game, state, maximum_depth=100)
            assert solution.value(state) == value, state.history()
            state.apply_action(rng.choice(state.legal_actions()))


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("kuhn_poker", "it has chance, and it has hidden information"),
        ("pig", "it has chance"),
        ("phantom_ttt", "hidden information"),
        ("matrix_rps", "do not move in turn"),
        ("quoridor(players=3)", "number of players is 3"),
        ("tiny_hanabi", "not zero-sum"),
        ("no_such_game", "cannot load"),
    ],
)
def test_other_kinds_of_game_are_refused_with_the_reason(name, reason):
    with pytest.raises(sp.RulesError, match=reason):
        sp.from_openspiel(name)


def test_a_game_that_can_repeat_itself_is_refused():
    with pytest.raises(sp.RulesError, match="can repeat itself"):
        sp.from_openspiel("quoridor(board_size=3,wall_count=0)").solve()


class SecretState(pyspiel.State):
    """Four choices of 0 or 1. The first decides who wins, and the text does not show it."""

    def current_player(self):
        return pyspiel.PlayerId.TERMINAL if self.is_terminal() else len(self.history()) % 2

    def _legal_actions(self, _player):
        return [0, 1]

    def _apply_action(self, _action):
        pass

    def _action_to_string(self, _player, _action):
        return "choose"

    def is_terminal(self):
        return len(self.history()) == 4

    def returns(self):
        value = 2.0 * self.history()[0] - 1 if self.is_terminal() else 0.0
        return [value, -value]

    def __str__(self):
        return "nothing to see"[: len(self.history())]


class Secret(pyspiel.Game):
    """The game of `SecretState`."""

    def __init__(self, params=None):
        kind = pyspiel.load_game("tic_tac_toe").get_type()
        info = pyspiel.GameInfo(2, 0, 2, -1.0, 1.0, 0.0, 4)
        super().__init__(kind, info, params or {})

    def new_initial_state(self):
        """Return the start."""
        return SecretState(self)


def test_states_that_print_alike_and_play_otherwise_are_never_merged():
    with pytest.raises(sp.RulesError, match="look alike, but play otherwise"):
        sp.from_openspiel(Secret()).solve()
    answer = sp.from_openspiel(Secret(), merge=False).solve().probe()
    assert (answer.value, answer.best) == (1, ["choose/1"])


def test_agents_keep_its_actions():
    solution = sp.from_openspiel("tic_tac_toe").solve()
    assert solution.probe().game == "tic_tac_toe()"
    assert solution.score(lambda position: position.state.legal_actions()[0], 10).losses > 0
    env = sp.env(solution)
    env.reset()
    env.step(4)
    assert env.observe("green")["action_mask"].tolist() == [1, 1, 1, 1, 0, 1, 1, 1, 1]
    assert (env.move_of(0), env.position.state.history()) == ("o(0,0)", [4])
    with pytest.raises(sp.MoveError, match="action 4 is illegal"):
        env.step(4)
