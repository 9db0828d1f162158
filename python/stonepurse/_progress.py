"""Progress reports from long calls."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeAlias


@dataclass(frozen=True)
class Progress:
    """A progress report. Reports arrive about ten times a second, on the caller's thread.

    Attributes:
        task: A word such as "solving". One call may have several tasks.
        done: The work done so far. In a search, the number of nodes searched, and in a listing, the
            number of positions found.
        total: The total work of the task, or None in a search or a listing.
        lower: In a search, the proved lower bound on the value.
        upper: In a search, the proved upper bound on the value.
    """

    task: str
    done: int
    total: int | None
    lower: float | None
    upper: float | None

    def __str__(self) -> str:
        if self.total is None and self.lower is None:
            return f"{self.task}: {self.done:,} positions"
        if self.total is None:
            return f"{self.task}: from {self.lower:+g} to {self.upper:+g}, {self.done:,} nodes"
        return f"{self.task}: {100 * self.done // self.total if self.total else 100}%"


Listener: TypeAlias = Callable[[Progress], object]
ShowProgress: TypeAlias = bool | Listener


class _Line:
    """A progress line on standard error, redrawn in place in both terminals and notebooks."""

    def __init__(self) -> None:
        self._text = ""

    def __call__(self, progress: Progress) -> None:
        if (text := str(progress)) != self._text:
            print("\r" + text.ljust(len(self._text)), end="", file=sys.stderr, flush=True)
            self._text = text

    def end(self) -> None:
        if self._text:
            print(file=sys.stderr)


@contextmanager
def listening(progress: ShowProgress) -> Iterator[Listener | None]:
    """Yield the callback for a ``progress=`` argument, or None if no progress is to be shown."""
    if callable(progress):
        yield progress
    elif progress:
        line = _Line()
        try:
            yield line
        finally:
            line.end()
    else:
        yield None
