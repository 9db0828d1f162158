"""Time the solve of a game in Python beside a bare listing of it: ``python benches/rules.py``."""

import statistics
import time
from collections.abc import Callable, Iterator
from typing import Any, Literal

import stonepurse as sp

PAIRS = 3

Side = Literal["red", "green"]
Heaps = tuple[int, int, Side]


class TwoHeaps(sp.Rules[Heaps]):
    """Take from one of two heaps. The moves cost very little, so the solver's share is large."""

    def __init__(self, left: int, right: int, most: int) -> None:
        self.left, self.right = left, right
        self.takes = [(f"l{n}", f"r{n}", n) for n in range(1, most + 1)]

    def start(self) -> Heaps:
        """Return the full heaps."""
        return self.left, self.right, "red"

    def to_move(self, position: Heaps) -> Side:
        """Return the side to move."""
        return position[2]

    def moves(self, position: Heaps) -> Iterator[tuple[str, Heaps]]:
        """Yield each way to take from one heap."""
        left, right, side = position
        other: Side = "green" if side == "red" else "red"
        for from_left, from_right, taken in self.takes:
            if taken <= left:
                yield from_left, (left - taken, right, other)
            if taken <= right:
                yield from_right, (left, right - taken, other)

    def result(self, position: Heaps) -> float:
        """Return a loss, since the opponent has taken the last one."""
        return -1


class Refill(TwoHeaps):
    """A player may also fill the left heap again, so play can go round in circles."""

    def moves(self, position: Heaps) -> Iterator[tuple[str, Heaps]]:
        """Yield the ways to take and, while the right heap lasts, the way to refill."""
        yield from super().moves(position)
        if position[1]:
            yield "refill", (self.left, position[1], "green" if position[2] == "red" else "red")


def bare_listing(rules: sp.Rules[Any]) -> int:
    """Count the positions that play reaches, and do nothing else."""
    waiting = [rules.start()]
    seen = set(waiting)
    while waiting:
        for _, after in rules.moves(waiting.pop()):
            if after not in seen:
                seen.add(after)
                waiting.append(after)
    return len(seen)


def timed(count: Callable[[sp.Rules[Any]], int], rules: sp.Rules[Any]) -> tuple[float, int]:
    """Return the seconds that a count of the positions takes, and the count."""
    began = time.perf_counter()
    positions = count(rules)
    return time.perf_counter() - began, positions


def main() -> None:
    """Print the medians of alternating runs, for games of a million positions."""
    games = {
        "two moves a turn": TwoHeaps(999, 999, 1),
        "one very long heap": TwoHeaps(500_000, 0, 3),
        "with cycles": Refill(706, 706, 3),
    }
    for name, rules in games.items():
        pairs = []
        for _ in range(PAIRS):
            bare, listed = timed(bare_listing, rules)
            solve, solved = timed(lambda rules: rules.solve().positions, rules)
            assert listed == solved
            pairs.append((bare, solve, solve / bare))
        bare, solve, ratio = map(statistics.median, zip(*pairs, strict=True))
        print(
            f"{name}: {solved:,} positions, listed in {bare:.2f} s "
            f"and solved in {solve:.2f} s, {ratio:.2f} times as long"
        )


if __name__ == "__main__":
    main()
