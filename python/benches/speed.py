"""Measure the package on the standard stone game: ``python benches/speed.py``."""

import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import stonepurse as sp

ROWS = 1_000_000
PROBES = 40_000
RUNS = 5


def seconds(work: Callable[[], object]) -> float:
    """Time one run."""
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def measure(name: str, fresh: Callable[[], sp.Solution]) -> None:
    """Print the rate of each job: first on a fresh solution, then repeated on that solution."""
    known = fresh()
    parts = known.sample(ROWS, seed=2).parts
    texts = [str(position) for position in known.game.positions(parts)]
    reachable = known.sample(PROBES, seed=3, reachable=True).positions
    jobs: dict[str, tuple[int, Callable[[sp.Solution], object]]] = {
        "sample, with all moves' values": (ROWS, lambda solution: solution.sample(ROWS, seed=1)),
        "the same of reachable positions": (
            ROWS,
            lambda solution: solution.sample(ROWS, seed=1, reachable=True),
        ),
        "values of an array": (ROWS, lambda solution: solution.values(parts)),
        "values of texts": (ROWS, lambda solution: solution.values(texts)),
        "single values": (PROBES, lambda solution: sum(map(solution.value, texts[:PROBES]))),
        "single probes": (PROBES, lambda solution: probe_all(solution, texts[:PROBES])),
        "the same of reachable ones": (PROBES, lambda solution: probe_all(solution, reachable)),
        "the same of the start": (
            PROBES,
            lambda solution: probe_all(solution, [solution.game.start] * PROBES),
        ),
    }
    print(f"{name:<34}{'first':>12}{'later':>12}  positions a second")
    for job, (count, work) in jobs.items():
        first, later = zip(*(twice(fresh(), work) for _ in range(RUNS)), strict=True)
        rates = (count / statistics.median(times) for times in (first, later))
        print(f"  {job:<32}" + "".join(f"{rate:>12,.0f}" for rate in rates), flush=True)


def twice(solution: sp.Solution, work: Callable[[sp.Solution], object]) -> tuple[float, float]:
    """Time two runs of a job in a row, on the same solution."""
    return seconds(lambda: work(solution)), seconds(lambda: work(solution))


def probe_all(solution: sp.Solution, positions: list[str] | list[sp.Position]) -> int:
    """Probe one position after another, and count their moves."""
    return sum(len(solution.probe(position).moves) for position in positions)


def main() -> None:
    """Measure a solution in memory, and then a solution opened from a file."""
    game = sp.Stones()
    measure(f"solved by the {game.solve().kernel} kernel", game.solve)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "standard.spt"
        game.solve(save=path)
        measure("open from a file", lambda: sp.open(path))


if __name__ == "__main__":
    main()
