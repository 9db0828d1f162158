"""Small variants to test on, and helpers that run the command line to get the expected results."""

import functools
import json
import subprocess
import sysconfig
from pathlib import Path

import pytest

import stonepurse as sp

COMMAND = Path(sysconfig.get_path("scripts")) / "stonepurse"

GAMES = [
    sp.Stones((3, 4, 5)),
    sp.Stones((4, 2), stones=9, must=1, extra=2, capture="immediate", last_lay="nothing"),
    sp.Stones((2, 3, 3), stones=6, margin="outcome"),
    sp.Stones((2, 3, 3, 4), short_hand="spread", endless="draw"),
    sp.Purses(3, 10),
    sp.Purses(4, 8, starter="stronger", tie="green", undo="single", first_move="carry"),
    sp.Purses(2, 10, passing="never", undo="allowed"),
    sp.Kalah(3, 2),
    sp.Kalah(5, 1, empty_capture="no"),
]

solved = functools.cache(sp.Game.solve)


def flags(game):
    """Return the command-line arguments that select the game's variant."""
    words = [game.name]
    for keyword, value in game.rules.items():
        text = ",".join(map(str, value)) if isinstance(value, list) else value
        words += [f"--{keyword.replace('_', '-')}", text]
    return words


def run(*words, stdin=""):
    command = [COMMAND, *map(str, words)]
    return subprocess.run(command, input=stdin, capture_output=True, text=True, check=False)


def records(*words, stdin=""):
    done = run(*words, "--json", stdin=stdin)
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.fixture(params=GAMES, ids=lambda game: " ".join(map(str, flags(game)[:5])))
def game(request):
    return request.param


@pytest.fixture
def solution(game):
    return solved(game)


@pytest.fixture
def small():
    return solved(GAMES[0])


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
