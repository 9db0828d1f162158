"""The games as PettingZoo environments."""

import numpy as np
import pytest
from pettingzoo.test import api_test
from written_out import FoldedTicTacToe, Maze

import stonepurse as sp

GAMES = [
    sp.Stones(),
    sp.Purses(),
    sp.Kalah(),
    FoldedTicTacToe(),
    Maze(4, 2),
    sp.HouseRule(sp.Kalah(2, 2)),
    sp.from_openspiel("nim(pile_sizes=1;2;3)"),
]


# Its warnings are advice on names and spaces, which its own board games do not take either.
@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("game", GAMES, ids=lambda game: type(game).__name__)
def test_the_api(game, capsys):
    api_test(sp.env(game), num_cycles=200)
    assert "Passed API test" in capsys.readouterr().out


def rewards(env, choose):
    """Play one match, and return what each agent gets."""
    env.reset()
    got = {}
    for agent in env.agent_iter(5000):
        observation, reward, is_over, _, _ = env.last()
        got[agent] = reward
        legal = [env.move_of(action) for action in np.flatnonzero(observation["action_mask"])]
        env.step(None if is_over else env.action_of(choose(env.position, legal)))
    assert not env.agents
    return got


@pytest.mark.parametrize(
    "game", [sp.Stones((3, 4, 5)), sp.Kalah(3, 2), Maze(4, 2)], ids=["stones", "kalah", "maze"]
)
def test_best_play_earns_the_value(game):
    solution = game.solve()

    def choose(position, legal):
        answer = solution.probe(position)
        assert sorted(legal) == sorted(move.move for move in answer.moves)
        return answer.best[0]

    got = rewards(sp.env(solution), choose)
    assert got[solution.probe().to_move] == solution.value()
    assert got["red"] == -got["green"]


def test_a_match_ends_by_repetition_and_an_illegal_action_changes_nothing():
    env = sp.env(sp.Purses(5, 2, undo="allowed"))
    moves = iter(["p2", "p4", *["c2r", "c3l"] * 3])
    assert rewards(env, lambda *_: next(moves)) == {"red": 0, "green": 0}
    env.reset()
    with pytest.raises(sp.MoveError):
        env.step(env.action_of("pass"))
    assert env.position == "0/0,0,0,0,0/0/-"
