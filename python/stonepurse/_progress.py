"""News of long work."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeAlias


@dataclass(frozen=True)
class Progress:
    """How far some work has got. It comes about ten times a second, on the caller's thread.

    Attributes:
        task: A word such as "solving". One call may have several tasks.
        done: The work done, or in a search the nodes.
        total: All the work of the task. A search has none.
        lower: In a search, what the value is proved to be at least.
        upper: In a search, what it is proved to be at most.
    """

    task: str
    done: int
    total: int | None
    lower: float | None
    upper: float | None

    def __str__(self) -> str:
        if self.total is None:
            return f"{self.task}: from {self.lower:+g} to {self.upper:+g}, {self.done:,} nodes"
        return f"{self.task}: {100 * self.done // self.total if self.total else 100}%"


Listener: TypeAlias = Callable[[Progress], object]
ShowProgress: TypeAlias = bool | Listener


class _Line:
    """A line on standard error that is written over, as terminals and notebooks both allow."""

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
    """Give the listener that ``progress=`` asks for."""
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
