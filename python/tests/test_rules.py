"""Games that are written in Python: their values, and all that their solutions can do."""

import csv
from concurrent.futures import ThreadPoolExecutor

import pytest
import written_out
from written_out import FoldedMaze, FoldedTicTacToe, Maze, Subtraction, TicTacToe, reached

import stonepurse as sp


def move_values(answer):
    return {move.move: move.value for move in answer.moves}


@pytest.mark.parametrize(
    ("rules", "game"),
    [
        (written_out.Stones((2, 3, 3), 5), sp.Stones((2, 3, 3), stones=5)),
        (written_out.Stones((3, 4), 8), sp.Stones((3, 4), stones=8)),
        (written_out.Stones((4, 2), 6, 1, 2), sp.Stones((4, 2), stones=6, must=1, extra=2)),
        (written_out.Purses(3, 6), sp.Purses(3, 6)),
        (written_out.Purses(2, 10), sp.Purses(2, 10)),
        (written_out.Purses(4, 4), sp.Purses(4, 4)),
        (sp.HouseRule(sp.Kalah(2, 3)), sp.Kalah(2, 3)),
        (sp.HouseRule(sp.Stones((3, 3), endless="draw")), sp.Stones((3, 3), endless="draw")),
    ],
)
def test_a_game_that_is_written_out_agrees_with_its_kernel_wherever_play_goes(rules, game):
    own, kernel = rules.solve(), game.solve()
    positions = reached(rules)
    assert own.positions == len(positions) > 50
    for position in positions:
        ours, theirs = own.probe(position), kernel.probe(rules.text(position))
        assert (ours.value, ours.to_move) == (theirs.value, theirs.to_move), position
        assert move_values(ours) == move_values(theirs), position


def plain_values(rules):
    """Return the values of the game cut off ever later, until they no longer change."""
    moves = {position: [after for _, after in rules.moves(position)] for position in reached(rules)}
    values, before = {position: rules.standing(position) for position in moves}, None
    while values != before:
        before = values
        values = {
            position: max(
                (
                    before[to] * (-1) ** (rules.to_move(to) != rules.to_move(position))
                    for to in nexts
                ),
                default=rules.result(position),
            )
            for position, nexts in moves.items()
        }
    return values


@pytest.mark.parametrize("kind", [Maze, FoldedMaze])
@pytest.mark.parametrize("stake", [0, 2])
def test_random_games_have_the_plain_values_and_their_lines_earn_them(kind, stake):
    for seed in range(25):
        rules = kind(seed, stake)
        solution, values = rules.solve(), plain_values(rules)
        assert solution.positions == len(set(map(rules.canonical, values)))
        assert {position: solution.value(position) for position in values} == values, seed
        position = rules.start()
        for move in solution.best_line():
            assert dict(rules.moves(position))[move.move] == move.to
            position = move.to
        end = rules.standing(position) if any(rules.moves(position)) else rules.result(position)
        assert end == values[position], seed


def test_a_game_without_a_score_says_who_wins_and_how_soon():
    solution = Subtraction().solve()
    answer = solution.probe((21, "red"))
    assert (answer.game, answer.position, answer.best) == ("Subtraction", (21, "red"), ["1"])
    assert (answer.plies_to_end, answer.moves[0].to, answer.score) == (11, (20, "green"), None)
    assert (solution.positions, solution.value((20, "green"))) == (42, -1.0)
    report = solution.report()
    assert (report.longest.position, report.outcomes.loss) == ((21, "red"), 11)
    assert "Red wins, so moving first wins the game" in str(report)


def test_a_win_may_take_more_plies_than_a_table_counts():
    solution = Subtraction(70_001).solve()
    assert "Red wins, so moving first wins the game" in str(solution.report())
    answer = solution.probe()
    assert (answer.value, answer.best, answer.plies_to_end) == (1, ["1"], None)


def test_a_position_that_play_cannot_reach_is_solved_on_the_side():
    solution = Subtraction().solve()
    assert [solution.value((heap, "green")) for heap in (40, 39, 100, 21)] == [-1, 1, -1, 1]
    assert solution.best_line((43, "red"))[0].to == (40, "green")
    assert solution.positions == 42


def test_symmetric_positions_count_once_and_keep_their_own_moves():
    plain, folded = TicTacToe().solve(), FoldedTicTacToe().solve()
    assert (plain.positions, folded.positions) == (5478, 765)
    positions = reached(TicTacToe())
    with ThreadPoolExecutor(3) as threads:
        for ours, theirs in zip(
            threads.map(folded.probe, positions), map(plain.probe, positions), strict=True
        ):
            assert (ours.position, ours.moves) == (theirs.position, theirs.moves)
    assert folded.simulate(200).to_dict() == plain.simulate(200).to_dict() | {
        "game": "FoldedTicTacToe"
    }


def test_a_canonical_form_may_drop_what_grows_for_ever():
    class Clocked(Subtraction):
        """A side may also wait, and a clock counts the plies."""

        def start(self):
            return 5, "red", 0

        def moves(self, position):
            left, side, clock = position
            waiting = [("wait", (left, "green" if side == "red" else "red"))] if left else []
            return [(move, (*to, clock + 1)) for move, to in super().moves((left, side)) + waiting]

        def canonical(self, position):
            return position[0], "red", 0

    solution = Clocked().solve()
    assert (solution.positions, solution.value((3, "green", 10**6)), solution.value()) == (6, 1, 0)


def test_positions_that_print_alike_stay_apart():
    class Mute(Subtraction):
        def text(self, position):
            return "a heap"

    solution = Mute().solve()
    assert [move.to[0] for move in solution.best_line()][:3] == [20, 19, 16]
    assert solution.score(lambda position: solution.probe(position).best[0], 2).regret == 0
    assert set(solution.table()["position"].to_pylist()) == {"a heap"}


def test_tables_have_a_row_for_each_position():
    rules = Subtraction(6)
    solution = rules.solve()
    rows = solution.table(moves=True).to_pylist()
    for position in reached(rules):
        (row,) = (row for row in rows if row["position"] == str(position))
        answer = solution.probe(position)
        assert (row["value"], row["plies_to_end"]) == (answer.value, answer.plies_to_end)
        assert row["move_2"] == move_values(answer).get("2")
    assert solution.export("rows.csv") == len(rows) == solution.positions
    with open("rows.csv", encoding="utf-8") as file:
        assert [row["position"] for row in csv.DictReader(file)] == [
            row["position"] for row in rows
        ]
    assert solution.table(within=1).num_rows == 4
    assert solution.best_line().to_arrow()["to"][0].as_py() == "(4, 'green')"


def test_games_are_judged_in_their_own_words():
    solution = FoldedTicTacToe().solve()
    judged = solution.annotate(["C 3", "C 2", "b2"])
    assert [(row.move, row.verdict) for row in judged] == [
        ("C 3", "best"),
        ("C 2", "blunder"),
        ("B 2", "best"),
    ]
    assert judged[1].position == "........r"
    assert solution.annotate(["B 2"], start="........r")[0].side == "green"
    with pytest.raises(sp.MoveError, match="ply 2"):
        solution.annotate(["C 3", "C 3"])

    puzzles = solution.puzzles(3)
    assert [sum(move.value > 0 for move in puzzle.moves) for puzzle in puzzles] == [1, 1, 1]
    assert puzzles.to_arrow()["position"].to_pylist() == [puzzle.position for puzzle in puzzles]

    first = solution.score(lambda position: next(solution.game.moves(position))[0], 20)
    assert first.wins == 0 < first.losses


def test_progress_counts_the_positions_and_an_exception_stops_the_listing():
    seen = []

    def listen(progress):
        seen.append(progress)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Subtraction(10**12).solve(progress=listen)
    assert [str(progress) for progress in seen] == [f"listing: {seen[0].done:,} positions"]
