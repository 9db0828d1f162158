"""The filter that selects the rows and columns of a table or an export."""

from collections.abc import Iterable
from typing import Literal, TypedDict, Unpack, get_args

from . import _arguments, _native
from ._errors import RequestError
from .records import Outcome


class Filter(TypedDict, total=False):
    """The flags of ``stonepurse export``, which are explained in docs/commands.md."""

    layer: str | int
    outcome: Outcome
    sample: int
    seed: int
    reachable: bool
    stage: Literal["one", "two"]
    within: int
    columns: Iterable[str]
    moves: bool


def native_filter(**given: Unpack[Filter]) -> _native.Filter:
    """Validate the keywords of a filter, and convert them for the Rust library."""
    _arguments.check_keywords("filter", given, Filter.__annotations__)
    if given.get("within") is not None and "stage" in given:
        raise RequestError("within= has both stages, so it takes no stage=")
    layer = given.get("layer")
    outcome = given.get("outcome")
    outcomes = get_args(Outcome)
    sample = given.get("sample")
    columns = given.get("columns")
    if isinstance(columns, str):
        columns = columns.split(",")
    return _native.Filter(
        stage_one=_arguments.one_of("stage", given.get("stage", "two"), "one", "two") == "one",
        layer=None if layer is None else str(layer),
        outcome=None if outcome is None else _arguments.one_of("outcome", outcome, *outcomes),
        reachable=_arguments.switch("reachable", given.get("reachable", False)),
        sample=None if sample is None else _arguments.whole("sample", sample),
        seed=_arguments.whole("seed", given.get("seed", 0)),
        within=_arguments.limit("within", given.get("within")),
        columns=None if columns is None else list(columns),
        moves=_arguments.switch("moves", given.get("moves", False)),
    )
