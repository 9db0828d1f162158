"""The reports on a variant. Their keys are explained in docs/commands.md."""

import dataclasses
import html
from typing import Generic

from ._position import Position
from ._record import P, Record, record
from .records import Heading, Move


@record
class Outcomes(Record):
    """Counts of positions, by the outcome for the side to move."""

    win: int
    draw: int
    loss: int


@record
class Comparisons(Record):
    """Counts of positions, by how two cases compare, such as having the move and not having it."""

    better: int
    equal: int
    worse: int


@record
class Branching(Record):
    """The mean and the largest number of legal moves, over the unfinished positions."""

    mean: float
    max: int


@record
class Pie(Record):
    """The opener's value and best openings, if Green may change sides after the first move."""

    value: float
    openings: list[str]


@record
class Longest(Record):
    """The first position with the largest distance to progress."""

    plies: int
    position: Position


@record
class ByReserve(Record):
    """The value of the empty board for Red, with ``stones`` stones in each reserve."""

    stones: int
    value: float


@record
class Handicap(Record):
    """The value of the empty board for Red, with these reserves and nothing captured."""

    red: int
    green: int
    value: float


@record
class Gain(Record):
    """The number of layouts in which a player gets ``gain`` more by beginning stage two."""

    gain: float
    layouts: int


@record
class ByTie(Record):
    """The value of the start for Red, under each setting of ``tie=``."""

    red: float
    green: float


@record
class ByStarter(ByTie):
    """The same statistic under each setting of ``starter=``."""

    weaker: float
    stronger: float


@record
class Figures(Record):
    """What beginning stage two of the purse game is worth, over all layouts that end stage one."""

    value: float
    layouts: int
    ties: int
    starter: Outcomes
    first_move: Comparisons
    gains: list[Gain]
    mean_gain: float
    weaker_stands: Comparisons
    by_starter: ByStarter
    by_tie: ByTie
    mean_margin: ByStarter
    rule_helps: bool


@record
class Report(Heading):
    """The first-move advantage in one variant, and its statistics.

    A report prints as sentences and tables, and a notebook also shows the report's chart.

    Attributes:
        value: The value of the start, for the side that moves first.
        plies: How many positions have each distance to progress. None where play cannot cycle.
        mutual_zugzwangs: None in a game of `Rules`.
        text: The sentences and tables.
        svg: The chart.
    """

    value: float
    outcomes: Outcomes
    plies: dict[int, int] | None = None
    branching: Branching
    mutual_zugzwangs: int | None
    zugzwang_examples: list[Position]
    text: str = dataclasses.field(repr=False)
    svg: str = dataclasses.field(repr=False)

    def __str__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(self.text)}</pre>{self.svg}"


@record
class LongestWin(Record, Generic[P]):
    """The first position in which the side to move needs the most plies to win."""

    plies_to_end: int
    position: P


@record
class RulesReport(Report, Generic[P]):
    """The report on a game of `Rules`.

    Attributes:
        longest: None unless the values say only who wins.
    """

    openings: list[Move[P]]
    longest: LongestWin[P] | None = None


@record
class KalahReport(Report):
    """The report on Kalah."""

    openings: list[Move[Position]]


@record
class StoneReport(Report):
    """The report on the stone game. Its counts are over the positions with Red to move."""

    openings: list[Move[Position]]
    reachable: Outcomes
    first_move: Comparisons
    endless: int | None
    endless_share: float | None
    longest: Longest | None
    by_reserve: list[ByReserve]
    handicaps: list[Handicap] | None = None
    pie: Pie


@record
class PurseReport(Report, Figures):
    """The report on the purse game."""

    without_passing: Figures | None = None
    reachable: Outcomes
    pie: Pie
