"""Mistakes in a game that is written in Python."""

import itertools
import random
import subprocess
import sys
import traceback
from pathlib import Path

import pytest
from written_out import FoldedTicTacToe, Subtraction, TicTacToe

import stonepurse as sp


def changed(base=Subtraction, **methods):
    return type("Wrong", (base,), methods)()


def fail(_, position):
    return 1 // (position[0] - 7)


def failing_moves(self, position):
    fail(self, position)
    yield from Subtraction.moves(self, position)


@pytest.mark.parametrize(
    ("name", "method"),
    [
        ("moves", failing_moves),
        ("to_move", lambda self, position: (fail(self, position), position[1])[1]),
        ("standing", lambda self, position: 0 * fail(self, position)),
        ("canonical", lambda self, position: (fail(self, position), position)[1]),
        ("text", lambda self, position: str(fail(self, position))),
    ],
)
def test_an_exception_comes_through_with_its_traceback_and_the_position(name, method):
    with pytest.raises(ZeroDivisionError) as raised:
        changed(**{name: method}).solve().export("rows.csv")
    text = "".join(traceback.format_exception(raised.value))
    assert "1 // (position[0] - 7)" in text
    assert f"raised by `{name}`, at the position (7, " in text
    assert not list(Path().iterdir())


class Unequal:
    """Two of these are never equal."""


def with_move(step, to):
    return lambda self, position: [*Subtraction.moves(self, position), (step, to(position))]


@pytest.mark.parametrize(
    ("methods", "cause"),
    [
        ({"start": lambda _: [21, "red"]}, "cannot be hashed"),
        ({"moves": with_move("x", lambda at: (0, "red", []))}, "cannot be hashed"),
        ({"moves": with_move("2", lambda at: at)}, 'two of its moves are written "2"'),
        ({"moves": with_move("x", lambda at: (random.random(), "red"))}, "change between calls"),
        ({"moves": lambda _, at: [("x", (Unequal(), "red"))]}, "needs `__eq__`"),
        ({"moves": lambda _, at: None}, "`moves` gives None"),
        ({"moves": lambda _, at: [(1, at)]}, "its text as a `str`"),
        ({"moves": lambda _, at: ((str(n), at) for n in itertools.count())}, "never end"),
        ({"result": lambda _, at: 0.3}, "no multiple of a half"),
        ({"result": lambda _, at: float("nan")}, "no multiple of a half"),
        ({"result": lambda _, at: None}, "no number"),
        ({"result": lambda _, at: False}, "no number"),
        ({"result": lambda _, at: 10**12}, "too large"),
        ({"result": lambda _, at: random.randrange(10**4)}, "result changes between calls"),
        ({"result": lambda _, at: 20_000}, "over 16,383 points"),
        ({"to_move": lambda _, at: random.choice(["red", "green"])}, "side to move changes"),
        ({"standing": lambda _, at: random.randrange(10**4)}, "standing changes between calls"),
        ({"standing": lambda _, at: 1 / 3}, "no multiple of a half"),
        ({"to_move": lambda _, at: 0}, "'red' or 'green'"),
        ({"canonical": lambda _, at: None}, "`canonical` gives None"),
        ({"canonical": lambda _, at: (at[0] // 2 * 2, at[1])}, "`canonical` is no symmetry"),
        (
            {"moves": with_move("x", lambda at: (5, "red")), "standing": lambda _, at: at[0]},
            "must not change round a cycle",
        ),
    ],
)
def test_a_broken_promise_is_an_error_that_names_a_position(methods, cause):
    with pytest.raises(sp.RulesError, match=f"the game is wrong at [(\\[].*{cause}"):
        changed(**methods).solve()


def test_moves_that_change_late_are_found():
    calls = itertools.count()

    def moves(self, position):
        return Subtraction.moves(self, position)[: 3 if next(calls) < 1500 else 2]

    with pytest.raises(sp.RulesError, match="change between calls"):
        changed(moves=moves, start=lambda _: (1000, "red")).solve()


def test_a_symmetry_that_the_rules_lack_is_found():
    with pytest.raises(sp.RulesError, match="`canonical` is no symmetry"):
        changed(FoldedTicTacToe, LINES=TicTacToe.LINES[:-1]).solve()


def test_a_game_without_end_is_refused():
    endless = changed(moves=lambda _, at: [("on", (at[0] + 1, "red"))])
    with pytest.raises(sp.RulesError, match="seems to have no end"):
        endless.solve()


@pytest.mark.skipif(sys.platform != "linux", reason="it reads the peak in KiB")
def test_the_limit_on_memory_counts_the_positions():
    script = """
import resource, stonepurse as sp
class Heavy(sp.Rules):
    def start(self): return 0, bytes(10_000)
    def to_move(self, position): return "red"
    def moves(self, position): return [("on", (position[0] + 1, bytes([1]) * 10_000))]
    def result(self, position): return 0
peak = lambda: resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
before = peak()
for _ in range(3):
    try: Heavy().solve(memory="100M")
    except sp.TooLargeError as error: message = str(error)
print(peak() - before, message)
"""
    grown, message = subprocess.check_output([sys.executable, "-c", script], text=True).split(
        " ", 1
    )
    assert int(grown) <= 105
    assert "listing what play reaches stopped at" in message
    assert "(memory=)" in message


def test_what_is_no_position_is_refused_and_spoils_nothing():
    solution = Subtraction().solve()
    with pytest.raises(sp.PositionError, match="cannot be hashed"):
        solution.value([20, "green"])
    with pytest.raises(sp.PositionError, match="`to_move` gives 'blue'"):
        solution.value((20, "blue"))
    with pytest.raises(sp.MoveError, match="choose one of 1, 2, 3"):
        solution.score(lambda _: "4")
    assert solution.value() == 1


def test_a_text_that_fails_spoils_only_its_own_call():
    solution = changed(text=lambda self, position: str(fail(self, position))).solve()
    for _ in range(2):
        with pytest.raises(ZeroDivisionError):
            solution.value((7, "red"))
        assert solution.value() == 1


def test_rules_that_ask_their_own_solution_get_an_error():
    def canonical(self, position):
        if self.solution:
            self.solution.value()
        return position[0], "red"

    rules = changed(canonical=canonical, solution=None)
    rules.solution = rules.solve()
    with pytest.raises(sp.RulesError, match="own solution"):
        rules.solution.value((21, "green"))


def test_a_refusal_names_only_cures_that_the_game_has():
    with pytest.raises(sp.TooLargeError) as raised:
        Subtraction().solve(memory=1000)
    assert not any(cure in str(raised.value) for cure in ["search", "spill", "up_to"])


def test_a_subclass_of_a_built_in_game_is_pointed_to_a_house_rule():
    with pytest.raises(TypeError, match="HouseRule"):
        changed(sp.Stones, moves=lambda *_: [])
