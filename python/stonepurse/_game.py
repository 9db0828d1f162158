"""What all games do."""

from __future__ import annotations

from abc import ABC, abstractmethod
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, ClassVar, SupportsIndex, TypeVar

import msgspec

from . import _arguments, _native
from ._arguments import Kernel, Size, StrPath
from ._arrays import Positions, actions_of, parts_of
from ._position import Position
from ._progress import ShowProgress, listening
from ._searcher import Searcher
from ._solution import Solution
from .records import Estimate, Heading, Search
from .reports import Report

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

T = TypeVar("T")

# The library plays by its own rules, and would never call a subclass's form of these.
_RULES = (
    "name", "rules", "start", "actions", "position", "moves", "play", "legal", "step",
    "to_move", "result", "score", "standing", "canonical",
)  # fmt: skip


class Game(ABC):
    """A game under one set of rules: `Stones`, `Purses` or `Kalah`.

    Games with the same rules are equal, and they can be hashed and pickled. A subclass may add
    methods, but one that overrides a rule, such as `moves`, is refused with a `TypeError`.
    """

    name: ClassVar[str]
    """The game's name in records and on the command line."""

    _report_type: ClassVar[type[Report]]

    def __init__(self, **options: object) -> None:
        refuse_other_rules(type(self))
        texts = [
            (_arguments.flag(keyword), _arguments.option_text(value))
            for keyword, value in options.items()
            if value is not None
        ]
        self._native = _native.Game(self.name, texts)

    @property
    def rules(self) -> dict[str, Any]:
        """The rule options, with every default filled in."""
        return self._decode(self._native.heading(), Heading).rules

    @property
    def start(self) -> Position:
        """Where play begins."""
        return self._position(self._native.start())

    @property
    def actions(self) -> list[str]:
        """Every move that the variant has, in the order of the columns of ``move_values``."""
        return list(self._actions)

    @cached_property
    def _actions(self) -> list[str]:
        return self._native.actions()

    @property
    def part_names(self) -> list[str]:
        """The names of the columns of ``parts``. The last two are "turn" and "flag"."""
        return self._native.part_names()

    def position(self, text: str) -> Position:
        """Read a position, or moves from the start with spaces between them."""
        return self._position(self._native.position(_arguments.position_text(text)))

    def moves(self, position: str) -> list[str]:
        """Return the legal moves, in the order of the rules. A finished position has none."""
        return self._native.moves(_arguments.position_text(position))

    def play(self, position: str, move: str | SupportsIndex) -> Position:
        """Return the position after a move, which is its text or its index in `actions`."""
        step = _arguments.move_text(move, self._actions)
        return self._position(self._native.play(_arguments.position_text(position), step))

    def parts(self, positions: Positions) -> NDArray[np.int32]:
        """Return a row of parts for each position."""
        parts = parts_of(self._native, positions)
        self._native.check(parts)
        return parts

    def positions(self, parts: Positions) -> list[Position]:
        """Return the position that each row of parts names."""
        return [self._position(text) for text in self._native.texts(parts_of(self._native, parts))]

    def legal(self, positions: Positions) -> NDArray[np.bool_]:
        """Return a row for each position, which marks those of the `actions` that are legal."""
        return self._native.legal(parts_of(self._native, positions))

    def step(self, positions: Positions, actions: ArrayLike) -> NDArray[np.int32]:
        """Return the parts of each position after its move, which is an index in `actions`."""
        parts = parts_of(self._native, positions)
        return self._native.step(parts, actions_of(actions, len(parts)))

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

    @abstractmethod
    def _draw(self, position: Position) -> str:
        """Return the board as SVG."""

    def _position(self, text: str) -> Position:
        """Take a text that the library has written."""
        return self._read_position(Position, text)

    def _read_position(self, kind: type[Position], text: str) -> Position:
        position = kind(text)
        position.game = self
        return position

    def _or_start(self, position: str | None) -> str:
        return self._native.start() if position is None else _arguments.position_text(position)

    def _decode(self, json: bytes, kind: type[T]) -> T:
        return msgspec.json.decode(json, type=kind, dec_hook=self._read_position)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and self._native.heading() == other._native.heading()

    def __hash__(self) -> int:
        return hash(self._native.heading())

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
