"""Games that are written in Python. The two classes share a module, as each refers to the other."""

from __future__ import annotations

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from types import SimpleNamespace
from typing import Generic, SupportsIndex

from . import _arguments, _native, _options
from ._actions import Actions
from ._arguments import Size, StrPath
from ._errors import PositionError, RulesError
from ._position import Side
from ._progress import ShowProgress, listening
from ._record import P
from ._solved import Solved
from .reports import RulesReport


class Rules(ABC, Generic[P]):
    """A game of two players with perfect information, in which one's gain is the other's loss.

    Write `start`, `to_move`, `moves` and `result`. A position is anything hashable but None, and
    holds all that decides how play goes on. Play may go round in circles, and a side may move twice
    in a row. Every value is for the side to move, and is a multiple of a half.
    """

    @abstractmethod
    def start(self) -> P:
        """Return the position in which play begins."""

    @abstractmethod
    def to_move(self, position: P) -> Side:
        """Return "red" or "green". If the game is over, `result` is from this side's view."""

    @abstractmethod
    def moves(self, position: P) -> Iterable[tuple[str, P]]:
        """Return or yield each move's text and the position after it; none if the game is over."""

    @abstractmethod
    def result(self, position: P) -> float:
        """Return the final value of a position without moves, such as -1 for a loss."""

    def standing(self, position: P) -> float:
        """Return what endless play would pay the side to move, usually its lead. By default, 0."""
        return 0

    def canonical(self, position: P) -> P:
        """Return one position for all that play alike, so that they are solved and counted once.

        They may be mirror images, or differ in their colours or in the score so far.
        """
        return position

    def text(self, position: P) -> str:
        """Return the position as tables and reports write it. The default is `str`."""
        return str(position)

    def board(self, position: P) -> str:
        """Return the board, as lines of text or as SVG. The default is the position's `text`."""
        return self.text(position)

    def parts(self, position: P) -> Sequence[float] | None:
        """Return the position as numbers, always as many, for an agent in `env` to observe.

        With None, the default, an agent observes a number that identifies the position.
        """
        return None

    def solve(
        self,
        *,
        threads: int | None = None,
        memory: Size | None = None,
        progress: ShowProgress = False,
    ) -> RulesSolution[P]:
        """Solve every position that play can reach.

        Args:
            threads: The threads that solve the game once it is listed. The default is every core.
            memory: A limit in bytes, or a size such as "8G", which covers the positions too. The
                default is the free memory.
            progress: True, or a function that takes a `Progress`.

        Raises:
            RulesError: If a method breaks a promise. The message names a position. An exception of
                the method's own comes through as it is, with the position in a note.
            TooLargeError: If the positions outgrow the memory.
        """
        return RulesSolution(self, self.start(), _arguments.settings(threads, memory), progress)

    def _name_in_records(self) -> str:
        """Return the game's name in records."""
        return type(self).__name__

    def _guide(self) -> list[str]:
        """Return the rules in paragraphs: the docstrings of the user's classes, and the options."""
        own = [kind for kind in reversed(type(self).__mro__) if _is_described(kind)]
        texts = [inspect.cleandoc(kind.__doc__ or "") for kind in own]
        paragraphs = [" ".join(part.split()) for text in texts for part in text.split("\n\n")]
        options = [f"{name}={value!r}" for name, value in _options.held_by(self).items()]
        return paragraphs + ([f"This variant has {', '.join(options)}."] if options else [])

    def _numbered_actions(self) -> Actions | None:
        """Return the game's own numbering of its moves, if it has one."""
        return None

    def _as_position(self, given: P) -> P:
        """Return the position that a caller means."""
        return given

    def _check_listing(self, root: P, listing: _native.Listing) -> None:
        """Make any further checks of what follows ``root``, before it is solved."""


def _is_described(kind: type) -> bool:
    """Whether a class is a user's game with a docstring. A dataclass makes one of its signature."""
    is_own = issubclass(kind, Rules) and not kind.__module__.startswith(f"{__package__}.")
    return is_own and not (kind.__doc__ or kind.__name__ + "(").startswith(kind.__name__ + "(")


def _methods(rules: Rules[P], *, is_symmetric: bool) -> SimpleNamespace:
    """Return the methods that a listing calls, with None for a default that need not be called."""

    def if_overridden(name: str) -> object:
        method = getattr(rules, name)
        return None if getattr(method, "__func__", None) is getattr(Rules, name) else method

    return SimpleNamespace(
        to_move=rules.to_move,
        moves=rules.moves,
        result=rules.result,
        standing=if_overridden("standing"),
        canonical=if_overridden("canonical") if is_symmetric else None,
        text=rules.text,
        board=rules.board,
        guide=rules._guide(),
    )


class RulesSolution(Solved[P, P]):
    """The exact values of a game of `Rules`, from `Rules.solve`.

    Calls take the game's own positions, and records hold them. A position that play cannot reach is
    answered by solving what follows from it.

    Attributes:
        game: The rules.
    """

    def __init__(
        self,
        game: Rules[P],
        root: P,
        settings: _native.Settings,
        progress: ShowProgress = False,
        *,
        main: _native.Listing | None = None,
        is_symmetric: bool = True,
    ) -> None:
        methods = _methods(game, is_symmetric=is_symmetric)
        with listening(progress) as listener:
            listing = _native.Listing(
                game._name_in_records(), methods, root, main, settings, listener
            )
            game._check_listing(root, listing)
            super().__init__(listing.solve(listener))
        self.game = game
        self._root = root
        self._is_folded = methods.canonical is not None
        self._actions = game._numbered_actions()
        self._settings = settings
        self._listing = listing
        self._aside: RulesSolution[P] | None = None

    @property
    def positions(self) -> int:
        """The number of positions that play can reach. Those with one canonical form count once."""
        return self._native.positions()

    def report(
        self, *, output: StrPath | None = None, progress: ShowProgress = False
    ) -> RulesReport[P]:
        """Report what moving first is worth, and other statistics.

        ``output`` names an .html file, which then gets the report as one page. The page takes its
        rules from the docstring of the game's class.
        """
        with listening(progress) as listener:
            return self._decode(self._native.report(output, listener), RulesReport)

    def _locate(self, position: P | None) -> tuple[RulesSolution[P], str]:
        own = self._root if position is None else self.game._as_position(position)
        try:
            hash(own)
        except TypeError as error:
            raise PositionError(f"{own!r} is no position, since it cannot be hashed") from error
        for solved in filter(None, [self, self._aside]):
            if (text := solved._listing.text_of(own)) is not None:
                return solved, text
        try:
            self._aside = aside = RulesSolution(self.game, own, self._settings, main=self._listing)
        except RulesError as error:
            raise PositionError(f"play cannot reach {own!r}, and from there {error}") from error
        return aside._locate(None)

    def _position(self, text: str) -> P:
        position: P = self._listing.position_of(text)
        return position

    def _move_text(self, position: P, move: str | SupportsIndex) -> str:
        if self._actions is not None:
            return self._actions.move(position, move)
        if not isinstance(move, str):
            raise TypeError(f"the agent must return the text of a move, not {move!r}")
        return move

    def _text(self) -> Callable[[P], str]:
        return self.game.text

    def __repr__(self) -> str:
        return f"<Solution of {self.game._name_in_records()}: {self.positions:,} positions>"
