"""Solves "All or Nothing", "Whose Purse Is Better" and Kalah, and games of your own.

>>> import stonepurse as sp
>>> game = sp.Stones(piles=(3, 6, 9))
>>> answer = game.solve().probe(game.start)
>>> answer.value, answer.outcome
(3.5, 'win')

Every value is for the side to move, and includes what is already captured or banked. Any call that
takes a position also takes its text, or the moves that lead to it, such as "1+2+0 0+1+2".

Calls that can take long release the GIL and stop at Ctrl-C. They take ``progress=True`` for a line
on standard error, or a function that is called with each `Progress`.
"""

from ._batch import Batch
from ._errors import (
    Error,
    MoveError,
    OutsideError,
    PositionError,
    RequestError,
    RulesError,
    TableError,
    TooLargeError,
)
from ._explorer import Explorer
from ._game import Game, Solution
from ._games import Kalah, Purses, Stones, open
from ._house_rule import HouseRule
from ._learning import env
from ._native import __version__
from ._openspiel import from_openspiel
from ._position import Position, Variant
from ._progress import Progress
from ._rows import Rows
from ._rules import Rules, RulesSolution
from ._searcher import Searcher
from ._sweep import Sweep, compare, sweep
from .records import (
    AgentScore,
    Annotation,
    Answer,
    Estimate,
    Move,
    Puzzle,
    Search,
    Simulation,
    SweepRow,
)
from .reports import KalahReport, PurseReport, Report, RulesReport, StoneReport

__all__ = [
    "AgentScore",
    "Annotation",
    "Answer",
    "Batch",
    "Error",
    "Estimate",
    "Explorer",
    "Game",
    "HouseRule",
    "Kalah",
    "KalahReport",
    "Move",
    "MoveError",
    "OutsideError",
    "Position",
    "PositionError",
    "Progress",
    "PurseReport",
    "Purses",
    "Puzzle",
    "Report",
    "RequestError",
    "Rows",
    "Rules",
    "RulesError",
    "RulesReport",
    "RulesSolution",
    "Search",
    "Searcher",
    "Simulation",
    "Solution",
    "StoneReport",
    "Stones",
    "Sweep",
    "SweepRow",
    "TableError",
    "TooLargeError",
    "Variant",
    "__version__",
    "compare",
    "env",
    "from_openspiel",
    "open",
    "sweep",
]
