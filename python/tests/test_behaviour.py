"""Ctrl-C, progress, threads, processes, pickles and pictures."""

import copy
import multiprocessing
import pickle
import signal
import subprocess
import sys
import sysconfig
import threading
import xml.etree.ElementTree as ET
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from conftest import COMMAND, run, solved

import stonepurse as sp

unix_only = pytest.mark.skipif(sys.platform == "win32", reason="it needs fork or signals")

# Calls that run until they are interrupted.
ENDLESS = {
    "search": lambda **shown: sp.Kalah(6, 9).search(memory="200M", **shown),
    "simulate": lambda **shown: solved(sp.Purses()).simulate(10**12, **shown),
    "sweep": lambda **shown: sp.sweep(sp.Purses, coins=range(2, 9), games=10**12, **shown),
    "score": lambda **shown: solved(sp.Purses()).score(lambda at: at.moves[0], 10**12, **shown),
}


@pytest.fixture(autouse=True)
def _heeding_ctrl_c():
    """Restore Python's SIGINT handler, since a shell starts background jobs with SIGINT ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.mark.parametrize("call", ENDLESS.values(), ids=ENDLESS)
def test_ctrl_c_from_a_thread_that_needs_the_gil_stops_a_call(call):
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        call()
    assert sp.Purses(2, 10).solve().value() == 1


@pytest.mark.parametrize("call", ENDLESS.values(), ids=ENDLESS)
def test_an_exception_of_the_listener_stops_a_call(call):
    def listener(progress):
        assert threading.current_thread() is threading.main_thread()
        raise TimeoutError(str(progress))

    with pytest.raises(TimeoutError, match=r"ing: (\d+%|from .* nodes)"):
        call(progress=listener)


def test_a_solve_that_is_stopped_leaves_no_table():
    def stop(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        sp.Stones((8, 16, 24)).solve(save="large.spt", progress=stop)
    assert [path.suffix for path in Path().iterdir()] == [".partial"]


def test_progress_comes_to_its_end(capsys):
    seen = []
    sp.Stones((3, 6, 9)).solve(progress=seen.append)
    assert (seen[-1].task, seen[-1].done) == ("solving", seen[-1].total)
    assert capsys.readouterr() == ("", "")
    sp.Stones((3, 6, 9)).solve(progress=True)
    assert capsys.readouterr().err.endswith("\rsolving: 100%\n")


def test_threads_share_a_solution():
    game = sp.Stones((4, 6, 8))
    batch = solved(game).sample(3000)
    shared = game.solve()

    def ask(rows):
        probed = [shared.probe(position).value for position in rows.positions]
        return probed == shared.values(rows.parts).tolist() == rows.values.tolist()

    with ThreadPoolExecutor(6) as pool:
        assert all(pool.map(ask, [batch[first::12] for first in range(12)]))


def test_a_searcher_serves_one_call_at_a_time():
    searcher = sp.Searcher(sp.Kalah(6, 9), memory="200M")
    with pytest.raises(sp.RequestError, match="busy"):
        searcher.search(progress=lambda _: searcher.save())


def test_relative_paths_stay_where_they_were(monkeypatch):
    home = Path.cwd()
    Path("other").mkdir()
    sp.Kalah(4, 2).search(checkpoint="other/proofs")
    others = Path("other/proofs").read_bytes()
    spilled = sp.Kalah(3, 2).solve(spill="tiers")
    with sp.Searcher(sp.Kalah(3, 3), checkpoint="proofs") as searcher:
        searcher.search()
        monkeypatch.chdir("other")
    del spilled
    assert Path("proofs").read_bytes() == others
    assert not list((home / "tiers").iterdir())
    assert sp.Kalah(3, 3).search(checkpoint=home / "proofs").nodes < 10


def sampled_values(game):
    return game.solve().sample(20_000).values


@unix_only
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_other_processes_work_after_this_one_has(method):
    game = sp.Stones((4, 6, 8))
    right = sampled_values(game)
    with ProcessPoolExecutor(1, multiprocessing.get_context(method)) as pool:
        np.testing.assert_array_equal(pool.submit(sampled_values, game).result(60), right)


FORKING = """
import os, signal, threading, stonepurse as sp

game = sp.Stones((4, 8, 12))
# With so little memory, each call solves its tiers again under locks.
solution = game.solve(memory="16M", threads=4)
game.solve(save="table.spt")
right = solution.sample(2000).values.tolist()
stop = threading.Event()
def sample():
    while not stop.is_set():
        solution.sample(20_000)
threading.Thread(target=sample).start()
failures = 0
for child in range(24):
    stop.wait(0.01)
    if (process := os.fork()) == 0:
        signal.alarm(30)
        own = sp.open("table.spt") if child % 2 else solution
        os._exit(own.sample(2000).values.tolist() != right)
    if failures := os.waitpid(process, 0)[1]:
        break
stop.set()
raise SystemExit(failures != 0)
"""


@unix_only
def test_a_fork_works_while_another_thread_is_in_a_call():
    assert subprocess.run([sys.executable, "-c", FORKING], check=False).returncode == 0


@unix_only
def test_a_child_leaves_the_spill_of_its_parent():
    code = (
        "import os, stonepurse as sp; solution = sp.Kalah(3, 2).solve(spill='tiers')\n"
        "if os.fork() == 0: del solution; os._exit(0)\n"
        "os.wait(); assert os.listdir('tiers')"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_more_memory_than_ulimit_allows_is_refused():
    code = (
        "import re, resource, stonepurse as sp, pytest\n"
        "used = int(re.search(r'VmData:\\s+(\\d+)', open('/proc/self/status').read())[1]) << 10\n"
        "resource.setrlimit(resource.RLIMIT_DATA, (used + 30 * 2**20, -1))\n"
        "with pytest.raises(sp.TooLargeError, match='ulimit -d'):\n"
        "    sp.Stones((2, 3), stones=500).solve(memory='1G', threads=2)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_search_takes_moves_as_a_position():
    game = sp.Kalah(3, 2)
    assert game.search("1 2").value == solved(game).value("1 2")


def test_a_solution_can_be_copied_and_a_saved_one_pickled(monkeypatch):
    solution = sp.Purses(2, 10).solve(up_to=6, save="table.spt")
    monkeypatch.chdir("..")
    position = "2/3,3/2/r"
    for other in copy.copy(solution), copy.deepcopy([solution])[0], copied(solution):
        assert other.probe(position) == solution.probe(position)


def copied(thing):
    return pickle.loads(pickle.dumps(thing))


def test_pickles(game, solution):
    for thing in game, game.start, solution.probe(), solution.best_line(), solution.report():
        assert copied(thing) == thing
    assert {copied(game): 1}[eval(repr(game), vars(sp))] == 1
    assert copied(solution.probe()).position.moves == game.start.moves
    assert copied(solution.sample(5)).positions == solution.sample(5).positions
    assert str(copied(sp.RulesError("why"))) == "why"
    with pytest.raises(TypeError, match="its saved table"):
        copied(solution)
    solution.save("table.spt")
    assert copied(sp.open("table.spt")).probe() == solution.probe()


def test_a_pickle_does_not_open_another_table_of_its_name():
    sp.Kalah(2, 2).solve(save="table.spt")
    pickled = pickle.dumps(sp.open("table.spt"))
    sp.Kalah(2, 2, empty_capture="no").solve(save="table.spt")
    with pytest.raises(sp.TableError, match="has been replaced"):
        pickle.loads(pickled)


def test_a_finished_position_draws_its_winner():
    assert "Red wins" in sp.Kalah(3, 2).position("4,0,0/4/0,0,0/4/g")._repr_svg_()


def test_a_position_draws_itself(solution):
    positions = set(solution.sample(100).positions)
    pictures = {position._repr_svg_() for position in positions}
    boards = {ET.tostring(ET.fromstring(picture)[-1]) for picture in pictures}
    assert len(boards) >= len({position.board for position in positions})
    assert {ET.fromstring(picture)[0].text for picture in pictures} == positions


def test_a_sweep_and_a_report_draw_themselves(small):
    assert ET.fromstring(sp.sweep(sp.Purses, coins=[2, 4])._repr_svg_()).tag.endswith("svg")
    assert [part.tag[-3:] for part in ET.fromstring(f"<p>{small.report()._repr_html_()}</p>")] == [
        "pre",
        "svg",
    ]


def test_the_command_has_its_exit_codes():
    assert run("--version").stdout == f"stonepurse {sp.__version__}\n"
    assert run("info", __file__).returncode == 1
    wrong = run("solve", "stones", "--must")
    assert wrong.returncode == 2
    assert "--must" in wrong.stderr


@unix_only
def test_the_command_winds_up_at_ctrl_c():
    words = [COMMAND, "search", "kalah", "--seeds", "9", "--memory", "200M", "--json"]
    with subprocess.Popen(
        words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as child:
        assert child.stderr.readline().startswith("Searching")
        child.send_signal(signal.SIGINT)
        out, err = child.communicate()
    assert (child.returncode, "Traceback" in err) == (130, False)
    assert '"stopped":"interrupt"' in out


@pytest.mark.skipif(sys.platform != "linux", reason="it counts threads in /proc")
def test_a_probe_that_solves_a_tier_again_starts_no_threads():
    code = (
        "import os, stonepurse as sp; solution = sp.Stones().solve(threads=1);"
        "threads = os.listdir('/proc/self/task'); solution.probe('1:0,0:0,0:0/28:30/g');"
        "assert os.listdir('/proc/self/task') == threads"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_the_command_loads_neither_numpy_nor_pyarrow():
    code = (
        "import sys, stonepurse.__main__; sys.exit(bool({'numpy', 'pyarrow'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.skipif(not sysconfig.get_config_var("Py_GIL_DISABLED"), reason="the GIL is always on")
def test_a_free_threaded_python_turns_its_gil_on():
    script = "import sys, stonepurse; print(sys._is_gil_enabled())"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "True\n"
