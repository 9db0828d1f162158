"""Every result is the command line's record."""

import inspect
import re
from pathlib import Path

import pytest
from conftest import flags, records, run

import stonepurse as sp


def dicts(results):
    return [result.to_dict() for result in results]


def without(record, *keys):
    return {key: value for key, value in record.items() if key not in keys}


@pytest.mark.parametrize("kind", [sp.Stones, sp.Purses, sp.Kalah])
def test_the_keywords_and_their_defaults_are_the_rules(kind):
    (record,) = records("solve", kind.name, "--up-to", 1)
    assert kind().rules == record["rules"]
    assert list(inspect.signature(kind).parameters) == list(record["rules"])


def test_probes_and_lines(game, solution):
    positions = [game.start, *solution.sample(300).positions]
    right = records("probe", *flags(game), "--line", "--positions", "-", stdin="\n".join(positions))
    for position, record in zip(positions, right, strict=True):
        assert [move.move for move in solution.best_line(position)] == record.pop("line")
        assert solution.probe(position).to_dict() == record
        assert solution.value(position) == record["value"]
        assert (position.to_move, position.score.to_dict()) == (record["to_move"], record["score"])
        assert {move: position.play(move) for move in position.moves} == {
            move["move"]: move["to"] for move in record["moves"]
        }
        assert position.result == (None if record["moves"] else record["value"])


def test_a_probe_whose_distance_is_too_long_for_the_calling_thread():
    game = sp.Stones((12, 16, 20), stones=14, must=2, extra=2)
    position = "9:0,0:0,0:0/5:13/r"
    solution = game.solve()
    (record,) = records("probe", *flags(game), position)
    assert solution.value(position) == record["value"]
    assert solution.probe(position).to_dict() == record


def test_tables(game, solution):
    (record,) = records("solve", *flags(game), "--save", "theirs.spt")
    game.solve(save="at_once.spt", threads=1, kernel="portable")
    solution.save(Path("later.spt"))
    right = Path("theirs.spt").read_bytes()
    assert Path("at_once.spt").read_bytes() == Path("later.spt").read_bytes() == right

    table = sp.open("theirs.spt")
    assert (table.game, table.positions, table.up_to) == (game, record["positions"], None)
    assert (table.kernel, solution.kernel) == (None, record["kernel"])
    assert table.probe() == solution.probe()
    assert table.verify() == solution.verify() >= table.positions


@pytest.mark.parametrize("name", ["stones", "purses", "kalah"])
def test_tables_of_the_first_release_open(name):
    path = Path(__file__).parents[2] / "tests" / "data" / f"{name}-v1.spt"
    table = sp.open(path)
    positions = table.sample(50).positions
    assert dicts(map(table.probe, positions)) == records("probe", "--table", path, *positions)


def test_searches(game, solution):
    (record,) = records("search", *flags(game), "--moves", "--threads", 1, "--no-table")
    found = game.search(moves=True, threads=1, table=False)
    assert without(found.to_dict(), "seconds") == without(record, "seconds")
    assert found.value == solution.value()


def test_a_search_that_is_stopped_has_bounds_and_no_value():
    found = sp.Kalah(6, 6).search(time=0.05)
    assert (found.value, found.exact, found.stopped, found.best) == (None, False, "time", [])
    assert found.lower < found.upper
    assert found.guess in found.position.moves


def test_a_searcher_keeps_its_proofs_and_saves_them():
    game = sp.Kalah(5, 3)
    game.solve(up_to=6, save="end.spt")
    with sp.Searcher(game, table="end.spt", checkpoint="proofs", hash="16M") as searcher:
        first = searcher.search()
        assert searcher.search().nodes < first.nodes / 10
    resumed = game.search(table="end.spt", checkpoint="proofs")
    assert resumed.value == first.value
    assert resumed.nodes < first.nodes / 10


def test_reports(game, solution):
    report = game.report()
    assert [report.to_dict()] == records("report", *flags(game), "--plot", "chart.svg")
    assert str(report) == run("report", *flags(game)).stdout
    assert report.svg == Path("chart.svg").read_text()
    assert solution.report() == report


def test_simulations(game, solution):
    right = records("simulate", *flags(game), "--games", 300, "--error", "0.1,0.3", "--seed", 4)
    assert [solution.simulate(300, error=(0.1, 0.3), seed=4).to_dict()] == right
    assert [solution.simulate().to_dict()] == records("simulate", *flags(game))


def test_annotations(game, solution):
    position, moves = game.start, []
    while position.moves and len(moves) < 30:
        moves.append(position.moves[len(moves) % len(position.moves)])
        position = position.play(moves[-1])
    assert game.position(" ".join(moves)) == position
    text = "".join(f"{ply}. {move}  # well\n" for ply, move in enumerate(moves, 1))
    right = records("annotate", *flags(game), "-", stdin=text)
    assert dicts(solution.annotate(moves)) == dicts(solution.annotate(text)) == right


def test_a_record_of_other_rules_is_annotated_with_a_warning(small):
    said = re.escape("stones --piles 3,4,6")
    with pytest.warns(RuntimeWarning, match=said) as warnings:
        assert len(small.annotate("# variant: stones --piles 3,4,6\n1+1+1")) == 1
    assert warnings[0].filename == __file__


def test_puzzles(game, solution):
    right = records("puzzles", *flags(game), "--count", 4, "--seed", 2)
    assert dicts(solution.puzzles(4, seed=2)) == right


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"purses": [2, 3], "coins": range(3, 9)}, "purses --purses 2,3 --coins 3..8"),
        ({"coins": range(4, 9, 4), "tie": ("red", "green")}, "purses --coins 4,8 --tie red,green"),
        ({"purses": (1, 16), "coins": "2,1000"}, "purses --purses 1,16 --coins 2,1000"),
        ({"piles": (2, 3), "games": 50}, "stones --piles 2,3 --games 50"),
        ({"piles": (range(2, 5), range(2, 5))}, "stones --piles 2..4,2..4"),
        ({"piles": [(2, 3), [4, 2]], "error": 0.5}, "stones --piles 2,3 --piles 4,2 --error 0.5"),
        (
            {"piles": (range(2, 5, 2), range(2, 5, 2), 3)},
            "stones --piles 2,2,3 --piles 2,4,3 --piles 4,4,3",
        ),
        ({"pits": iter([1, 2]), "empty_capture": "no"}, "kalah --pits 1,2 --empty-capture no"),
    ],
)
def test_sweeps(options, words):
    name, *others = words.split()
    rows = sp.sweep(name, memory="64M", **options)
    right = records("sweep", name, *others, "--memory", "64M")
    assert [without(row, "seconds") for row in dicts(rows)] == [
        without(row, "seconds") for row in right
    ]
    assert rows.to_arrow()["value"].to_pylist() == [row["value"] for row in right]


def test_an_estimate():
    (record,) = records("solve", "purses", "--purses", 5, "--estimate", "--threads", 2)
    estimate = sp.Purses(5).estimate(threads=2)
    assert without(estimate.to_dict(), "seconds").items() <= record.items()
