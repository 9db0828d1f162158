"""The results of probes, searches, sweeps and games. See docs/commands.md for their keys."""

from typing import Any, Generic, Literal, TypeAlias

from ._position import Position, Score, Side
from ._record import P, Record, record, slotted_record

Outcome: TypeAlias = Literal["win", "draw", "loss"]


@record
class Heading(Record):
    """The variant that a record is about, with every default filled in."""

    game: str
    rules: dict[str, Any]


@slotted_record
class Move(Record, Generic[P]):
    """A legal move, with its value for the side that makes the move."""

    move: str
    to: P
    value: float
    outcome: Outcome
    plies_to_end: int | None


@record
class StartRule(Record):
    """Who begins stage two of the purse game, and why.

    Attributes:
        red_carry: The coins that Red's best carry would bank.
        green_carry: The coins that Green's best carry would bank.
        red_begins: The value for Red if Red begins.
        green_begins: The value for Red if Green begins.
    """

    red_carry: int
    green_carry: int
    begins: Side
    red_begins: float
    green_begins: float


@record
class Answer(Heading, Generic[P]):
    """What a solution says of a position.

    Attributes:
        value: The final value with best play, for the side to move.
        plies: The number of plies until the score changes or the game ends. None where play cannot
            cycle, as in Kalah, and if neither side can get more than endless play would give.
        plies_to_end: The plies until the game is over, in a game whose values say only who wins.
            None in the built-in games.
        score: What each side has captured or banked. None in a game of `Rules`.
        best: The moves that keep the value. Always playing ``best[0]`` achieves that value.
        moves: Every legal move, best first.
        start_rule: None, unless the last coin of the purse game has just been placed.
    """

    position: P
    to_move: Side
    value: float
    outcome: Outcome
    plies: int | None
    plies_to_end: int | None
    score: Score | None
    best: list[str]
    moves: list[Move[P]]
    start_rule: StartRule | None = None


@record
class Puzzle(Answer[P]):
    """A position with at least five moves, of which only ``best[0]`` wins.

    Attributes:
        difficulty: The fewest plies that a player must look ahead to find the winning move.
    """

    difficulty: int


@record
class Bounds(Record):
    """What a search has proved.

    Attributes:
        value: The exact value, or None if ``lower`` and ``upper`` differ.
        outcome: The outcome, or None if the bounds allow more than one outcome.
    """

    value: float | None
    outcome: Outcome | None
    exact: bool
    lower: float
    upper: float


@record
class SearchedMove(Bounds):
    """A legal move, with the proved bounds on its value."""

    move: str
    to: Position


@record
class Search(Bounds, Heading):
    """What a search has found of a position.

    Attributes:
        best: A list of one best move, or an empty list if no move is proved best.
        stopped: Why the search ended early, if it did.
        guess: The suggested move, if no move is proved best.
        moves: Every legal move, best first, if the search was run with ``moves=True``.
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
    """The estimated cost of a solve.

    Attributes:
        fits: Whether ``memory_bytes`` is within the memory limit.
        seconds: The estimated time, or None if even the smallest trial solve was too large.
    """

    positions: int
    memory_bytes: int
    fits: bool
    disk_bytes: int
    seconds: float | None


@record
class Annotation(Record, Generic[P]):
    """One move of a recorded game.

    Attributes:
        game: The game's number in the text, from 1.
        value: The value before the move, for the side that made the move.
        loss: How much the move lowered that value.
        verdict: An inaccuracy lowers the value but keeps the outcome. A blunder worsens the
            outcome.
        position: The position before the move.
    """

    game: int
    ply: int
    side: Side
    move: str
    value: float
    loss: float
    best: list[str]
    verdict: Literal["best", "inaccuracy", "blunder"]
    position: P


@record
class Simulation(Heading):
    """The results of games between players who sometimes move at random.

    Each ``…_error`` is the standard error of that mean, or None if only one game was played.

    Attributes:
        value: The value of the start, with best play.
        red: The number of games that Red has won.
        mean_value: The mean final value, for Red.
        mean_risk: The mean share of the legal moves that would worsen the outcome, over the turns
            with a choice.
        mean_choices: The mean number of legal moves.
        edge: Red's share of the wins less Green's, from -1 to 1.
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
    mean_choices: float
    mean_choices_error: float | None
    edge: float
    edge_error: float | None


@record
class SweepRow(Heading):
    """The value of the start of one variant in a sweep or a comparison.

    A variant that is too large has no results, except perhaps ``positions``. The keys from
    ``games`` on are as in `Simulation`, and are None unless the sweep simulated games.

    Attributes:
        changed: In a comparison, the one option in which the variant differs from the given one.
        to_move: None, unless Green moves first. ``value`` is for the side that moves first.
        moves: The number of legal openings.
        only_who_wins: Whether the games were played by values that say only who wins. A player
            who is behind does not resist then, which inflates any ``edge``.
    """

    changed: str | None = None
    status: Literal["solved", "too_large"]
    to_move: Side | None = None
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
    mean_choices: float | None = None
    mean_choices_error: float | None = None
    edge: float | None = None
    edge_error: float | None = None
    only_who_wins: bool = False


@record
class AgentScore(Record):
    """How an agent has fared against the engine. Values and outcomes are for the agent.

    Attributes:
        mean_value: The mean final value.
        perfect_value: The mean value that a perfect agent would have got on the same sides,
            against perfect play.
        regret: ``perfect_value`` minus ``mean_value``. Against perfect play, the regret is 0
            only for a perfect agent. Against a lower level it may be negative.
        regret_error: The standard error of ``regret``, or None if only one game was played.
        moves: The number of moves that the agent made in positions with a choice.
        inaccuracies: How many of ``moves`` lowered the value but kept the outcome.
        blunders: How many of ``moves`` worsened the outcome.
        accuracy: The share of ``moves`` that kept the value, or None if ``moves`` is 0.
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
