"""Scoring an agent."""

import random
import threading

import numpy as np
import pytest

import stonepurse as sp


def test_a_perfect_agent_has_no_regret(solution):
    score = solution.score(lambda position: solution.probe(position).best[0], 12, side="green")
    assert (score.games, score.regret, score.inaccuracies, score.blunders) == (12, 0, 0, 0)
    assert score.mean_value == score.perfect_value == -solution.value()


def test_the_counts_are_those_of_the_moves_that_were_made(game, solution):
    rng = random.Random(1)
    made = []

    def agent(position):
        answer = solution.probe(position)
        move = rng.choice(answer.moves)
        if len(answer.moves) > 1:
            made.append((answer.value > move.value, answer.outcome != move.outcome))
        return game.actions.index(move.move)

    score = solution.score(agent, 40)
    errors, blunders = np.sum(made, axis=0)
    assert (score.moves, score.blunders) == (len(made), blunders)
    assert score.inaccuracies == errors - blunders
    assert score.accuracy == pytest.approx(1 - errors / len(made))
    assert score.wins + score.draws + score.losses == 40
    assert (score.perfect_value, score.mean_value) == (0, -score.regret)
    assert score.regret > 0


def test_an_agent_that_only_keeps_the_value_can_still_fall_short(small):
    def slowest(position):
        return small.probe(position).best[-1]

    score = small.score(slowest, 5, side="red", start="1:1,0:1,2:1/8:2/r")
    assert score.regret > 0
    assert score.inaccuracies > 0


def test_a_seed_gives_the_same_games_from_any_start(small):
    def positions_met(seed):
        met = []

        def agent(position):
            assert threading.current_thread() is threading.main_thread()
            met.append(position)
            return position.moves[0]

        small.score(agent, 20, start="1+1+1", side="green", seed=seed)
        return met

    assert positions_met(1)[0] == small.game.position("1+1+1")
    assert positions_met(1) == positions_met(1) != positions_met(2)


def test_an_agent_that_fails_ends_the_games(small):
    with pytest.raises(sp.MoveError, match=r'agent has played "3\+0\+0" in 0:0.* two piles'):
        small.score(lambda _: "3+0+0")
    with pytest.raises(TypeError, match="not None"):
        small.score(lambda _: None)
    with pytest.raises(ZeroDivisionError):
        small.score(lambda _: 1 // 0)


def test_a_perfect_agent_gets_more_from_a_weaker_opponent(small):
    def best(position):
        return small.probe(position).best[0]

    regrets = [small.score(best, 20, level=level).regret for level in ("easy", "hard", "perfect")]
    assert regrets[0] < regrets[1] < regrets[2] == 0
    with pytest.raises(sp.RequestError, match="'medium'"):
        small.score(best, level="expert")
