"""Bad input raises an exception that names the cause, in Python's words."""

import itertools
import os
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import solved

import stonepurse as sp

START = [0, 0, 0, 0, 0, 0, 12, 12, 0, 0]
HUGE = sp.Stones((20, 30, 40))


def stones():
    return solved(sp.Stones((3, 4, 5)))


def second_row(game, *row):
    return game.parts([game.start.parts, row])


# fmt: off
CASES = [
    (sp.RulesError, "piles= has the norm 1", lambda: sp.Stones(piles=(1, 2))),
    (sp.RulesError, 'must= cannot be "2.5"', lambda: sp.Stones(must=2.5)),
    (sp.RulesError, 'must= cannot be "-1"', lambda: sp.Stones(must=-1)),
    (sp.RulesError, 'short_hand= cannot be "--free"', lambda: sp.Stones(short_hand="--free")),
    (sp.RulesError, "coins= is 7, which is odd", lambda: sp.Purses(coins=7)),
    (sp.RulesError, "purses=3 coins=7: ", lambda: sp.sweep(sp.Purses, purses=3, coins=[7])),
    (sp.RulesError, "must= is empty", lambda: sp.sweep(sp.Stones, must=range(3, 3))),
    (TypeError, "no option last_lays=", lambda: sp.sweep(sp.Stones, last_lays="wins")),
    (sp.RequestError, "at most 100000", lambda: sp.sweep(sp.Stones, stones=itertools.count(1))),
    (TypeError, "kind of game", lambda: sp.sweep(sp.Stones())),
    (sp.PositionError, "is not a position", lambda: stones().probe("nonsense")),
    (sp.PositionError, "2 piles, but piles= has 3", lambda: stones().value("0:0,0:0/1:1/r")),
    (sp.PositionError, 'passing="never"',
     lambda: sp.Purses(1, 2, passing="never").position("0/2/0/r/passed")),
    (sp.MoveError, "is not a move", lambda: stones().game.start.play("e4")),
    (sp.MoveError, "no action -1", lambda: stones().game.start.play(-1)),
    (sp.MoveError, "ply 2", lambda: stones().annotate(["1+1+1", "pass"])),
    (sp.OutsideError, "stops at up_to=3", lambda: sp.Kalah().solve(up_to=3).value()),
    (sp.OutsideError, "stops at up_to=3", lambda: sp.Kalah().solve(up_to=3).score(min)),
    (sp.OutsideError, "row 0: 0/0,0,0/0/- is outside",
     lambda: sp.Purses().solve(up_to=3).values(["0/0,0,0/0/-"])),
    (sp.RequestError, "ends at up_to=3", lambda: sp.Kalah().solve(up_to=3).report()),
    (sp.RequestError, "reaches none", lambda: sp.Stones().solve(up_to=0).sample(1, reachable=True)),
    (sp.TooLargeError, "is allowed (memory=)", lambda: HUGE.solve(memory="1G")),
    (sp.TooLargeError, "with spill=FOLDER", lambda: sp.Stones().solve(memory="8M")),
    (sp.TooLargeError, "too large", lambda: sp.Purses(16, 1000).report()),
    (sp.TooLargeError, "too large", lambda: stones().sample(10**15)),
    (sp.TooLargeError, "too large", lambda: stones().sample(2**64 - 1)),
    (sp.TooLargeError, "too large", lambda: sp.Stones().solve(memory="200M").table()),
    (sp.TooLargeError, "too large",
     lambda: sp.Stones((3, 4, 5)).solve(memory="20M").batch(np.tile(START, (200_000, 1)))),
    (sp.RequestError, "count= is -1", lambda: stones().sample(-1)),
    (TypeError, "count= takes a whole number", lambda: stones().sample(1e6)),
    (sp.RequestError, "threads= is 0", lambda: HUGE.solve(threads=0)),
    (sp.RequestError, 'memory= cannot be "lots"', lambda: HUGE.solve(memory="lots")),
    (sp.RequestError, "is not a kernel", lambda: HUGE.solve(kernel="fast")),
    (sp.RequestError, "time= is NaN", lambda: HUGE.search(time=float("nan"))),
    (sp.RequestError, "hash= is 2.0 GiB", lambda: HUGE.search(hash="2G", memory="1G")),
    (sp.RequestError, "from 0 to 1", lambda: stones().simulate(error=10)),
    (sp.RequestError, "side= cannot be 'blue'", lambda: stones().score(min, side="blue")),
    (TypeError, "no filter colums=", lambda: stones().table(colums=["value"])),
    (sp.RequestError, "must end in .csv", lambda: stones().export("rows.xlsx")),
    (FileNotFoundError, "missing.spt", lambda: sp.open("missing.spt")),
    (sp.TableError, "a solve with save=", lambda: sp.open(__file__)),
    (TypeError, "a list of positions", lambda: stones().values("0:0,0:0,0:0/12:12/r")),
    (TypeError, "dtype float64", lambda: stones().values(np.zeros((2, 10)))),
    (TypeError, "dtype bool", lambda: stones().values(np.zeros((2, 10), dtype=bool))),
    (TypeError, "row 1: None", lambda: stones().values(["1+1+1", None])),
    (sp.RequestError, "shape (10,); it must be (n, 10)", lambda: stones().values(START)),
    (sp.RequestError, "shape (2, 8)", lambda: stones().values(np.zeros((2, 8), dtype=int))),
    (sp.RequestError, "row 1: it has 2 parts", lambda: stones().values([START, [1, 2]])),
    (sp.RequestError, "row 1: it has 3 parts", lambda: stones().values([START, np.arange(3)])),
    (TypeError, "row 1: '1+1+1' is a text", lambda: stones().values([START, "1+1+1"])),
    (TypeError, "a list of positions", lambda: stones().values(np.array(3))),
    (sp.RequestError, "lacks pile1_red, ", lambda: stones().values(pd.DataFrame({"turn": [0]}))),
    (TypeError, "game.positions(parts)", lambda: stones().probe(np.array(START))),
    (TypeError, "game.position(text)", lambda: sp.Position("1+1+1").moves),
    (TypeError, "table= takes a path", lambda: HUGE.search(table=None)),
    (sp.RequestError, "outcome= cannot be ''", lambda: stones().table(outcome="")),
    (TypeError, "time= takes a number of seconds", lambda: HUGE.search(time="5s")),
    (TypeError, "moves= takes True or False", lambda: HUGE.search(moves="all")),
    (TypeError, "reachable= takes True or False", lambda: stones().sample(1, reachable="no")),
    (TypeError, "reachable= takes True or False", lambda: stones().table(reachable=2)),
    (TypeError, "a position is its text", lambda: HUGE.play(HUGE.start.parts, 0)),
    (TypeError, "a position is its text", lambda: HUGE.moves(HUGE.start.parts)),
    (TypeError, "a position is its text", lambda: HUGE.position(HUGE.start.parts)),
    (TypeError, "text of each move, not 1", lambda: stones().annotate([1, 2])),
    (sp.RulesError, "a list of whole numbers", lambda: sp.Stones((5.0, 10))),
    (sp.RequestError, "narrow piles=", lambda: sp.sweep(sp.Stones, piles=[range(2, 99, 2)] * 4)),
    (sp.PositionError, "row 1: ", lambda: stones().values(["1+1+1", "?"])),
    (sp.PositionError, "row 1: 4294967296 is out of range",
     lambda: stones().values([START, [2**32, *START[1:]]])),
    (sp.PositionError, "row 5000: [0, 0, 0, 0, 0, 0, 12, 12, 2, 0]: its turn is 2",
     lambda: stones().batch([START] * 5000 + [[*START[:8], 2, 0]] * 5000)),
    (sp.PositionError, "pile1_green is below 0", lambda: stones().values([[0, -1, *START[2:]]])),
    (sp.PositionError, "it must be 0", lambda: stones().values([[*START[:9], 1]])),
    (sp.PositionError, "Green is to move", lambda: second_row(sp.Purses(), 0, 1, 0, 0, 0, 0, 3)),
    (sp.PositionError, "cannot have arisen",
     lambda: second_row(sp.Purses(), 0, 6, 6, 0, 0, 0, 102)),
    (sp.PositionError, "its flag is 4", lambda: second_row(sp.Purses(), 0, 6, 6, 0, 0, 0, 4)),
    (sp.PositionError, "add up to 256", lambda: second_row(sp.Kalah(1, 1), 256, 0, 0, 0, 0, 0)),
    (sp.RequestError, "the batch is of Kalah(pits=3",
     lambda: stones().values(sp.Kalah(3, 1).solve().sample(3))),
    (sp.RequestError, "row 1: it is masked",
     lambda: stones().values(np.ma.masked_equal([START, [1, *START[1:]]], 1))),
    (sp.RequestError, "row 0: it is masked",
     lambda: stones().game.step([START], np.ma.masked_equal([1], 1))),
    (sp.MoveError, "row 1: pass in 0:0", lambda: stones().game.step([START] * 2, [10, 28])),
    (sp.MoveError, "row 0: there is no action 99", lambda: stones().game.step([START], [99])),
    (sp.RequestError, "must be (1,)", lambda: stones().game.step([START], [1, 2])),
]
# fmt: on


@pytest.mark.parametrize(("error", "cause", "call"), CASES, ids=[cause for _, cause, _ in CASES])
def test_the_cause_is_named_without_a_flag(error, cause, call):
    with pytest.raises(error, match=re.escape(cause)) as raised:
        call()
    assert not re.search(r'(?<!")--[a-z]', str(raised.value))


def test_any_row_is_refused_or_names_itself(game, solution):
    rng = np.random.default_rng(1)
    numbers = [-1, 0, 1, 2, 3, 102, 203, 256, 9999, 25702, 65536, 2**31 - 1]
    taken = 0
    for row in solution.sample(1500).parts:
        row[rng.integers(len(row))] = rng.choice(numbers)
        try:
            batch = solution.batch([row])
        except sp.PositionError:
            continue
        taken += 1
        assert game.position(batch.positions[0]).parts.tolist() == row.tolist()
    assert 0 < taken < 1500


def test_a_table_that_is_damaged_anywhere_is_refused(small):
    small.save("whole.spt")
    whole = Path("whole.spt").read_bytes()
    places = range(0, len(whole), len(whole) // 40)
    flipped = [whole[:at] + bytes([whole[at] ^ 0x10]) + whole[at + 1 :] for at in places]
    for damaged in [*flipped, *(whole[:at] for at in places)]:
        Path("damaged.spt").write_bytes(damaged)
        with pytest.raises(sp.TableError, match=r"damaged\.spt"):
            sp.open("damaged.spt").sample(small.positions)


def test_a_table_that_is_cut_while_it_is_open_is_refused(small):
    small.save("cut.spt")
    table = sp.open("cut.spt")
    os.truncate("cut.spt", 1000)
    with pytest.raises(sp.TableError, match="damaged"):
        table.sample(1000)


def test_too_little_memory_to_verify_names_no_flag():
    sp.Stones((4, 8, 12)).solve(save="table.spt")
    with pytest.raises(sp.TooLargeError, match=r"allow more$"):
        sp.open("table.spt", memory="1M").verify()


def test_only_a_call_that_takes_up_to_advises_it():
    with pytest.raises(sp.TooLargeError, match="an endgame with up_to="):
        HUGE.solve(memory="1G")
    for call in (HUGE.report, lambda memory: sp.compare(HUGE, memory=memory)):
        with pytest.raises(sp.TooLargeError, match=r"; choose a smaller variant, or use search$"):
            call(memory="1G")


def test_an_export_does_not_replace_its_table(small):
    small.save("table.csv")
    with pytest.raises(sp.RequestError, match="would replace the table"):
        sp.open("table.csv").export("./table.csv")


@pytest.mark.parametrize("name", ["moves", "play", "start", "result"])
def test_a_subclass_that_changes_a_rule_is_refused(name):
    house_rule = type("HouseRule", (), {name: lambda *_: []})
    mine = type("Mine", (house_rule, sp.Stones), {})
    with pytest.raises(TypeError, match=f"Mine overrides {name}"):
        mine((2, 3)).solve()
    with pytest.raises(TypeError, match=f"Mine overrides {name}"):
        sp.sweep(mine, piles=(2, 3))


def test_a_subclass_may_add_to_a_game():
    class Small(sp.Stones):
        def __init__(self):
            super().__init__((2, 3, 4))

        def openings(self):
            return self.moves(self.start)

    assert Small().solve().value() == 3.5
