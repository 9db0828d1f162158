"""What all games do."""

from __future__ import annotations

from functools import partial
from typing import Any, ClassVar

from . import _arguments, _native
from ._arguments import Kernel, Size, StrPath
from ._position import Variant
from ._progress import ShowProgress, listening
from ._searcher import Searcher
from ._solution import Solution
from .records import Estimate, Search
from .reports import Report

# The library plays by its own rules, and would never call a subclass's form of these.
_RULES = (
    "name", "rules", "start", "actions", "position", "moves", "play", "legal", "step",
    "to_move", "result", "score", "standing", "canonical",
)  # fmt: skip


class Game(Variant):
    """A `Variant` that can be solved and searched: the base of `Stones`, `Purses` and `Kalah`.

    Games with the same rules are equal, and they can be hashed and pickled. A subclass may add
    methods, but one that overrides a rule, such as `moves`, is refused with a `TypeError`.
    """

    _report_type: ClassVar[type[Report]]

    def __init__(self, **options: object) -> None:
        refuse_other_rules(type(self))
        texts = [
            (_arguments.flag(keyword), _arguments.option_text(value))
            for keyword, value in options.items()
            if value is not None
        ]
        super().__init__(_native.Game(self.name, texts))

    def solve(
        self,
        *,
        up_to: int | None = None,
        save: StrPath | None = None,
        spill: StrPath | None = None,
        threads: int | None = None,
        memory: Size | None = None,
        kernel: Kernel = "auto",
        progress: ShowProgress = False,
    ) -> Solution:
        """Solve every position. The solution keeps to ``threads`` and ``memory`` too.

        Args:
            up_to: Solve only the endgame with so many stones a side, or coins or seeds in play.
            save: Save the table here. After a stop, the same call goes on from the tiers written.
            spill: Keep in this folder what the memory cannot hold.
            threads: The default is all.
            memory: Bytes, or a size such as "8G". The default is what is free.
            kernel: The vector instructions. Values do not depend on them.
            progress: True, or a function that takes a `Progress`.

        Raises:
            TooLargeError: At once, with the estimate.
        """
        request = _native.Request(_arguments.limit("up_to", up_to), save, spill)
        settings = _arguments.settings(threads, memory, kernel)
        with listening(progress) as listener:
            return Solution(self, self._native.solve(request, settings, listener))

    def estimate(
        self,
        *,
        up_to: int | None = None,
        save: StrPath | None = None,
        spill: StrPath | None = None,
        threads: int | None = None,
        memory: Size | None = None,
    ) -> Estimate:
        """Say what `solve` would take. The time comes from a trial of a second or so."""
        request = _native.Request(_arguments.limit("up_to", up_to), save, spill)
        estimate = self._native.estimate(request, _arguments.settings(threads, memory))
        return self._decode(estimate, Estimate)

    def report(
        self,
        *,
        threads: int | None = None,
        memory: Size | None = None,
        progress: ShowProgress = False,
    ) -> Report:
        """Solve the variant, and measure its first-move advantage and more."""
        with listening(progress) as listener:
            report = self._native.report(_arguments.settings(threads, memory), listener)
        return self._decode(report, self._report_type)

    def search(
        self,
        position: str | None = None,
        *,
        progress: ShowProgress = False,
        **settings: Any,
    ) -> Search:
        """Prove the value of a position, or of the start, without solving the variant.

        It takes the settings of a `Searcher`, such as ``time=10``.
        """
        with Searcher(self, **settings) as searcher:
            return searcher.search(position, progress=progress)

    def __repr__(self) -> str:
        options = ", ".join(f"{keyword}={value!r}" for keyword, value in self.rules.items())
        return f"{type(self).__name__}({options})"

    def __reduce__(self) -> tuple[partial[Game], tuple[()]]:
        return partial(type(self), **self.rules), ()


def refuse_other_rules(kind: type[Game]) -> None:
    """Refuse a subclass that seems to change the rules of a built-in game."""
    built_in = next((base for base in kind.__mro__ if Game in base.__bases__), kind)
    for name in _RULES:
        if getattr(kind, name, None) is not getattr(built_in, name, None):
            raise TypeError(
                f"{kind.__name__} overrides {name}, but it would be solved by the rules of "
                f"{built_in.__name__}; change those through their options, or write the game in "
                "Rust (docs/library.md)"
            )
