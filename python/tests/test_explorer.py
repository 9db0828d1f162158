"""`serve`. The browser's tests play a whole game on its page."""

import json
import signal
import subprocess
import sys
import urllib.error
import urllib.request

import pytest

import stonepurse as sp


class Countdown(sp.Rules):
    """Its moves have characters that a link must escape."""

    def start(self):
        return 5, "red"

    def to_move(self, position):
        return position[1]

    def moves(self, position):
        left, side = position
        other = "green" if side == "red" else "red"
        return [(f"Take {n}, 100%", (left - n, other)) for n in (1, 2) if n <= left]

    def result(self, position):
        return -1

    def board(self, position):
        return "|" * position[0]


def get(explorer, route):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with opener.open(f"{explorer.url}api/{route}") as response:
        return json.load(response)


def test_a_game_of_rules_is_served_until_the_explorer_is_closed():
    with Countdown().solve().serve(0, wait=False) as explorer:
        assert [game["name"] for game in get(explorer, "games")["games"]] == ["Countdown"]
        view = get(explorer, "match?game=Countdown&moves=Take+1%252C+100%2525")
        assert (view["board"], view["value"], view["plies_to_end"]) == ("||||", 1, 3)
        assert [(ply["move"], ply["verdict"]) for ply in view["plies"]] == [
            ("Take 1, 100%", "blunder")
        ]
    with pytest.raises(urllib.error.URLError):
        get(explorer, "games")


def test_a_built_in_solution_is_the_first_game_of_its_page():
    solution = sp.Purses(coins=4).solve()
    with solution.serve(0, wait=False) as explorer:
        assert get(explorer, "games")["featured"]["rules"]["coins"] == "4"
        with pytest.raises(sp.RequestError, match="choose another port="):
            solution.serve(int(explorer.url.rstrip("/").rpartition(":")[2]))


def test_serve_prints_its_address_and_waits_for_ctrl_c():
    script = (
        "import signal, stonepurse as sp; signal.signal(signal.SIGINT, signal.default_int_handler);"
        "sp.Purses(coins=4).solve().serve(port=0); print('stopped')"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True) as run:
        explorer = type("Address", (), {"url": run.stdout.readline().split()[4]})
        assert get(explorer, "probe?game=purses&coins=4")["value"] == 0
        run.send_signal(signal.SIGINT)
        assert (run.stdout.read(), run.wait()) == ("stopped\n", 0)


def test_annotate_counts_the_rules_of_a_match_and_tells_games_apart():
    solution = sp.Stones(piles=(2, 3, 4)).solve()
    record = "0:0,1:0,2:1/0:2/g 2+0+0 pass 2+0+0 pass\n"
    judged = solution.annotate(record * 2)
    assert [(row.game, row.ply) for row in judged if row.loss == 3.5] == [(1, 3), (2, 3)]
    with pytest.raises(sp.MoveError, match="third time"):
        solution.annotate(record + "2+0+0")


def test_a_link_may_name_a_position_that_the_page_has_not_shown():
    with Countdown().solve().serve(0, wait=False) as explorer:
        assert get(explorer, "match?game=Countdown&position=(2,+'green')")["board"] == "||"
        with pytest.raises(urllib.error.HTTPError, match="400"):
            get(explorer, "match?game=Countdown&position=(9,+'green')")
