"""The results of probes, searches, sweeps and games. The manual of commands explains each key."""

from typing import Any, Literal, TypeAlias

from ._position import Position, Score, Side
from ._record import Record, record, slotted_record

Outcome: TypeAlias = Literal["win", "draw", "loss"]


@record
class Heading(Record):
    """The variant that a record is about, with every default filled in."""

    game: str
    rules: dict[str, Any]


@slotted_record
class Move(Record):
    """A legal move, with what it is worth to the side that makes it."""

    move: str
    to: Position
    value: float
    outcome: Outcome


@record
class StartRule(Record):
    """Who begins stage two of the purse game and why, with Red's value for either beginner."""

    red_carry: int
    green_carry: int
    begins: Side
    red_begins: float
    green_begins: float


@record
class Answer(Heading):
    """What a solution says of a position.

    Attributes:
        value: The final value with best play, for the side to move.
        plies: The moves until a capture, a banked coin or the end, if a side gains by playing on.
        best: The moves that keep the value. Always playing the first one gets it.
        moves: Every legal move, best first.
        start_rule: Only where the purse game's last coin has just been placed.
    """

    position: Position
    to_move: Side
    value: float
    outcome: Outcome
    plies: int | None
    score: Score
    best: list[str]
    moves: list[Move]
    start_rule: StartRule | None = None


@record
class Puzzle(Answer):
    """A position with at least five moves, of which only ``best[0]`` wins.

    Attributes:
        difficulty: The fewest plies that one must look ahead to find that move.
    """

    difficulty: int


@record
class Bounds(Record):
    """What a search has proved.

    Attributes:
        value: None unless the bounds meet.
        outcome: None unless they settle it.
    """

    value: float | None
    outcome: Outcome | None
    exact: bool
    lower: float
    upper: float


@record
class SearchedMove(Bounds):
    """A legal move, with what is proved of its value."""

    move: str
    to: Position


@record
class Search(Bounds, Heading):
    """What a search has found of a position.

    Attributes:
        best: One of the best moves, if one is proved.
        stopped: Why the search ended early, if it did.
        guess: The move to play, if none is proved.
        moves: Every legal move, best first, if all were asked for.
    """

    position: Position
    to_move: Side
    score: Score
    best: list[str]
    nodes: int
    seconds: float
    stopped: Literal["time", "memory", "interrupt"] | None
    guess: str | None = None
    moves: list[SearchedMove] | None = None
    start_rule: StartRule | None = None


@record
class Estimate(Record):
    """About what a solve would take.

    Attributes:
        fits: Whether that much memory is allowed.
        seconds: None if even the smallest trial was too large.
    """

    positions: int
    memory_bytes: int
    fits: bool
    disk_bytes: int
    seconds: float | None


@record
class Annotation(Record):
    """One move of a recorded game.

    Attributes:
        value: The value before the move, for the side that made it.
        loss: What the move took from that.
        verdict: An inaccuracy keeps the outcome, and a blunder worsens it.
        position: The position before the move.
    """

    ply: int
    side: Side
    move: str
    value: float
    loss: float
    best: list[str]
    verdict: Literal["best", "inaccuracy", "blunder"]
    position: Position


@record
class Simulation(Heading):
    """How some games between players who err have ended.

    Each ``…_error`` is the standard error of its mean, which a single game does not have.

    Attributes:
        value: The start, with best play.
        red: The games that Red has won.
        mean_value: The final value, for Red.
        mean_risk: The share of the legal moves that would worsen the outcome.
    """

    value: float
    games: int
    red_errs: float
    green_errs: float
    seed: int
    red: int
    draw: int
    green: int
    mean_value: float
    mean_value_error: float | None
    mean_plies: float
    mean_plies_error: float | None
    mean_risk: float
    mean_risk_error: float | None


@record
class SweepRow(Heading):
    """What a sweep has found of the start of one variant.

    One that is too large has at most its ``positions``. The keys from ``games`` on are those of a
    `Simulation`, if the sweep has asked for one.

    Attributes:
        moves: The number of legal openings.
    """

    status: Literal["solved", "too_large"]
    value: float | None
    outcome: Outcome | None
    best: list[str]
    moves: int | None
    positions: float | None
    seconds: float | None
    games: int | None = None
    red_errs: float | None = None
    green_errs: float | None = None
    seed: int | None = None
    red: int | None = None
    draw: int | None = None
    green: int | None = None
    mean_value: float | None = None
    mean_value_error: float | None = None
    mean_plies: float | None = None
    mean_plies_error: float | None = None
    mean_risk: float | None = None
    mean_risk_error: float | None = None


@record
class AgentScore(Record):
    """How an agent has fared against perfect play. Values and outcomes are for the agent.

    Attributes:
        mean_value: The final value.
        perfect_value: What a perfect agent would have got on the same sides.
        regret: How much less than that this one has got. It is 0 only for perfect play.
        regret_error: The standard error of that, which a single game does not have.
        moves: The agent's moves in the positions where it had a choice.
        inaccuracies: Those that lowered the value and kept the outcome.
        blunders: Those that worsened the outcome.
        accuracy: The share that kept the value, or None if there was no choice.
    """

    games: int
    wins: int
    draws: int
    losses: int
    mean_value: float
    perfect_value: float
    regret: float
    regret_error: float | None
    moves: int
    inaccuracies: int
    blunders: int
    accuracy: float | None
