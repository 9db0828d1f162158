"""A designer's tools, for built-in games and for games of `Rules`."""

import enum
import xml.etree.ElementTree as ET
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import pytest
from noughts import Noughts

import stonepurse as sp


class Opener(enum.Enum):
    """The side that moves first."""

    red = enum.auto()
    green = enum.auto()


@dataclass
class Heap(sp.Rules):
    """Take up to <most> stones.

    Whoever takes the last one wins, unless the game is a misère.
    """

    size: int = 9
    most: int = 2
    misere: bool = False
    tone: Literal["<plain>", "gruff"] = "<plain>"
    opener: Opener = Opener.red

    def __post_init__(self):
        if self.most < 2:
            raise ValueError("a turn needs a choice")

    def start(self):
        return self.size, self.opener.name

    def to_move(self, position):
        return position[1]

    def moves(self, position):
        left, side = position
        other = "green" if side == "red" else "red"
        return [(f"<b>{n}", (left - n, other)) for n in range(1, min(self.most, left) + 1)]

    def result(self, position):
        return 1 if self.misere else -1


def test_a_comparison_of_rules_steps_through_the_parameters_of_their_class():
    rows = sp.compare(Heap(), games=20)
    assert [(row.changed, row.rules.get(row.changed), row.value) for row in rows] == [
        (None, None, -1),
        ("size", 8, 1),
        ("size", 10, 1),
        ("most", 3, 1),
        ("misere", True, 1),
        ("tone", "gruff", -1),
        ("opener", "green", -1),
    ]
    assert rows[3].edge == Heap(most=3).solve().simulate(20).edge
    assert [row.to_move for row in rows[-2:]] == [None, "green"]
    assert "size 9 → 10" in "".join(ET.fromstring(rows.svg).itertext())
    assert rows.to_arrow()["only_who_wins"].to_pylist() == [True] * 7


def test_a_comparison_of_a_house_rule_changes_the_options_of_its_game():
    game = sp.Purses(2, 4)
    house, own = (sp.compare(each, games=1) for each in (sp.HouseRule(game), game))
    assert len(own) == 13
    assert [(row.changed, row.rules, row.value) for row in house] == [
        (row.changed, row.rules, row.value) for row in own
    ]


def test_options_that_a_game_does_not_keep_are_asked_for():
    class Forgetful(Heap):
        def __init__(self, stones=5):
            super().__init__(stones)

    with pytest.raises(TypeError, match=r"compare\(Forgetful, stones=...\)"):
        sp.compare(Forgetful(7))
    assert [row.rules["stones"] for row in sp.compare(Forgetful, stones=7, games=1)] == [7, 6, 8]


def test_a_game_that_changes_an_option_is_not_taken_for_another():
    class Doubled(Heap):
        def __init__(self, size=4):
            super().__init__(2 * size)

    with pytest.raises(TypeError, match="does not keep size= as given"):
        sp.compare(Doubled())
    assert sp.compare(Doubled, games=1)[0].best == ["<b>2"]


def test_a_sweep_of_rules_is_sorted_and_has_a_row_for_each_rate():
    rows = sp.sweep(Heap, size=range(5, 8), errors=[0, (0, 1)], games=30, sort=["-value", "-size"])
    assert [(row.rules["size"], row.green_errs) for row in rows] == [
        (size, errs) for size in (7, 5, 6) for errs in (0, 1)
    ]
    assert [row.edge for row in rows[::2]] == [1, 1, -1]
    large = sp.sweep(Heap, size=[10**6, 3], memory="8M", sort="value")
    assert [row.status for row in large] == ["solved", "too_large"]


def test_a_wrong_key_or_rate_is_refused_before_anything_is_solved():
    with pytest.raises(sp.RequestError, match="did you mean size"):
        sp.sweep(Heap, most=0, sort="sise")
    with pytest.raises(sp.RequestError, match="add games=1000"):
        sp.sweep(sp.Stones, sort="edge")
    with pytest.raises(TypeError, match="errors="):
        sp.sweep(sp.Purses, errors=0.1)
    with pytest.raises(TypeError, match="errors="):
        sp.sweep(sp.Purses, error=[0.1, 0.3])


def test_a_page_has_the_rules_of_the_docstring_and_keeps_text_as_text():
    Heap(size=4).solve().report(output="heap.html")
    page = Path("heap.html").read_text()
    assert "<p>Take up to &lt;most&gt; stones.</p><p>Whoever" in page
    assert "size=4" in page
    assert "&lt;b&gt;1" in page
    assert "<b>" not in page

    Noughts().solve().report(output="noughts.html")
    page = Path("noughts.html").read_text()
    assert 'src="data:image/svg+xml,' in page
    assert "onload=" not in page


def test_a_game_and_its_solution_write_the_same_page():
    game = sp.Stones((2, 3))
    assert game.report(output="game.html") == game.solve().report(output=Path("solution.html"))
    assert Path("game.html").read_text() == Path("solution.html").read_text()


def test_a_table_says_of_each_row_whether_its_values_say_only_who_wins():
    rows = sp.compare(sp.Stones((2, 3)), games=1)
    marks = rows.to_arrow()["only_who_wins"].to_pylist()
    assert marks == [row.only_who_wins for row in rows]
    assert set(marks) == {False, True}
