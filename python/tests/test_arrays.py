"""Batches, samples and moves as arrays."""

import numpy as np
import pytest
from conftest import flags, records

import stonepurse as sp


def same(one, other):
    arrays = ("parts", "values", "move_values")
    return all(
        np.array_equal(getattr(one, at), getattr(other, at), equal_nan=True) for at in arrays
    )


def test_a_sample_has_the_values_of_the_command_line(game, solution):
    batch = solution.sample(500, seed=1)
    right = records("probe", *flags(game), "--positions", "-", stdin="\n".join(batch.positions))
    moves = [{move["move"]: move["value"] for move in record["moves"]} for record in right]
    move_values = [[legal.get(action, np.nan) for action in game.actions] for legal in moves]
    np.testing.assert_array_equal(batch.values, [record["value"] for record in right])
    np.testing.assert_array_equal(batch.move_values, move_values)
    assert batch.parts.shape == (500, len(game.part_names))
    assert set(batch.parts[:, -2]) == {0, 1}


def test_parts_are_the_columns_of_a_book(game, solution):
    book = solution.table(within=12)
    parts = np.column_stack([book[name] for name in game.part_names])
    assert game.positions(parts) == book["position"].to_pylist()
    np.testing.assert_array_equal(game.parts(book["position"]), parts)
    np.testing.assert_array_equal(solution.values(parts), book["value"])


def test_a_seed_gives_one_sample_whatever_the_threads_and_the_source(game, solution):
    game.solve(save="table.spt")
    for reachable in False, True:
        batch = solution.sample(9000, 3, reachable=reachable)
        assert same(batch, game.solve(threads=1).sample(9000, 3, reachable=reachable))
        assert same(batch, sp.open("table.spt", threads=3).sample(9000, 3, reachable=reachable))
        assert not same(batch, solution.sample(9000, 4, reachable=reachable))


def test_any_part_of_a_sample_is_uniform(small):
    share = small.report().outcomes.win / small.positions
    batch = small.sample(40_000)
    assert len(np.unique(batch.parts, axis=0)) == 40_000
    for part in batch[:4000], batch[-4000:], batch[::10]:
        assert np.mean(part.values > 0) == pytest.approx(share, abs=0.03)


def test_a_solution_that_holds_one_tier_at_a_time_gives_the_same_batch():
    game = sp.Stones((5, 8, 11))
    assert same(game.solve(memory="12M").sample(5000), game.solve().sample(5000))


def test_an_endgame_is_sampled_within_its_limit():
    solution = sp.Kalah(4, 2).solve(up_to=5)
    for reachable in False, True:
        pits = solution.sample(2000, reachable=reachable).parts[:, [0, 1, 2, 3, 5, 6, 7, 8]]
        assert pits.sum(axis=1).max() == 5


def test_legal_moves_and_steps(game, solution):
    batch = solution.sample(400)
    np.testing.assert_array_equal(game.legal(batch.parts), batch.legal)
    rows, actions = np.nonzero(batch.legal)
    positions = batch.positions
    played = [positions[row].play(action) for row, action in zip(rows, actions, strict=True)]
    assert game.positions(game.step(batch.parts[rows], actions)) == played


def test_positions_are_taken_in_any_usual_form(small):
    batch = small.sample(50)
    texts = batch.positions
    for given in (
        texts,
        iter(texts),
        np.array(texts),
        np.array(texts, dtype=object),
        batch.parts.tolist(),
        list(batch.parts),
        batch.parts.astype(np.uint8),
        batch.parts.astype(">i8"),
        np.asfortranarray(batch.parts),
        np.repeat(batch.parts, 2, axis=0)[::2],
    ):
        assert same(small.batch(given), batch)


def test_nothing_gives_empty_arrays(small):
    for batch in small.sample(0), small.batch([]), small.batch(np.zeros((0, 10), dtype=int)):
        assert batch.parts.shape == (0, 10)
        assert batch.move_values.shape == (0, len(small.game.actions))
        assert batch.to_arrow().num_rows == 0


@pytest.mark.parametrize("reachable", [False, True])
def test_samples_for_training_and_testing_share_no_position(reachable):
    solution = sp.Purses(3, 8).solve()
    everything = len(set(solution.sample(10_000, reachable=reachable).positions))
    train, test = solution.samples([everything - 50, 50], seed=1, reachable=reachable)
    assert (len(train), len(test)) == (everything - 50, 50)
    assert len({*train.positions, *test.positions}) == everything
    with pytest.raises(sp.RequestError, match=f"there are only {everything:,}"):
        solution.samples([everything, 1], reachable=reachable)
