"""The values of a sweep's options, as the texts that the Rust library takes."""

import math
from collections.abc import Iterable
from itertools import islice, product
from numbers import Real
from typing import Any

from . import _arguments
from ._errors import RequestError, RulesError

# The Rust library refuses a sweep of this many variants. Reading no more items than this from an
# iterator keeps an infinite iterator from hanging the call.
TOO_MANY = 100_001


def _is_one(value: object) -> bool:
    """Whether the Rust library reads the value as one item: a number, a word or a step-1 range."""
    if isinstance(value, range):
        return value.step == 1 and bool(value)
    return isinstance(value, str | bytes) or not isinstance(value, Iterable)


def _item(value: object) -> str:
    if isinstance(value, range) and _is_one(value):
        return f"{value.start}..{value.stop - 1}"
    return str(value)


def listed(keyword: str, values: Any) -> list[Any]:
    """Return the values of an option, of which there must be some."""
    if items := list(islice(values, TOO_MANY)):
        return items
    raise RulesError(f"{keyword}= is empty; give it at least one value")


def texts(keyword: str, values: object) -> list[str]:
    """Return an option's values as command-line arguments, one per repetition of the flag."""
    if _is_one(values):
        return [_item(values)]
    items = listed(keyword, values)
    if keyword == "piles" and all(isinstance(item, range | Real) for item in items):
        return _pile_texts(items)
    return [text for item in items for text in texts(keyword, item)]


def _pile_texts(piles: list[Any]) -> list[str]:
    if all(map(_is_one, piles)):
        return [",".join(map(_item, piles))]
    # The Rust library has no syntax for a range with a step, so the combinations are listed here.
    norms = [listed("piles", pile) if isinstance(pile, range) else [pile] for pile in piles]
    if math.prod(map(len, norms)) >= TOO_MANY:
        raise RequestError(f"a sweep takes at most {TOO_MANY - 1} variants; narrow piles=")
    by_norms: dict[tuple[int, ...], str] = {}
    for chosen in product(*norms):
        by_norms.setdefault(tuple(sorted(chosen)), _arguments.option_text(chosen))
    return list(by_norms.values())
