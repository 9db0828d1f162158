"""The rule options of a game of `Rules`, which are the parameters of its class."""

import inspect
from collections.abc import Iterator
from enum import Enum
from typing import Any, Literal, get_args, get_origin

import msgspec

from ._position import Variant


def parameters(kind: type) -> dict[str, inspect.Parameter]:
    """Return the parameters that can be given by name, with their annotations resolved."""
    try:
        signature = inspect.signature(kind, eval_str=True)
    except NameError:
        signature = inspect.signature(kind)
    return {
        name: parameter
        for name, parameter in signature.parameters.items()
        if parameter.kind in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY)
    }


def held_by(game: object) -> dict[str, Any]:
    """Return the options that a game keeps in attributes of the same names."""
    return {name: getattr(game, name) for name in parameters(type(game)) if hasattr(game, name)}


def as_rules(options: dict[str, Any]) -> dict[str, Any]:
    """Return options as the ``rules`` of a record. A built-in game stands as its own options."""
    rules: dict[str, Any] = {}
    for name, value in options.items():
        rules |= value.rules if isinstance(value, Variant) else {name: _plain(value)}
    return rules


def _plain(value: object) -> object:
    match value:
        case Enum():
            return value.name
        case None | int() | float() | str():
            return value
        case tuple():
            return [_plain(item) for item in value]
        case _:
            return repr(value)


def steps(value: object, annotation: object = None) -> Iterator[object]:
    """Yield the values that are one step from ``value``. A text or a float has none."""
    if get_origin(annotation) is Literal:
        yield from (word for word in get_args(annotation) if word != value)
        return
    match value:
        case bool():
            yield not value
        case Enum():
            yield from (member for member in type(value) if member is not value)
        case int():
            yield from (step for step in (value - 1, value + 1) if step >= min(value, 0))
        case tuple():
            for at, item in enumerate(value):
                yield from ((*value[:at], step, *value[at + 1 :]) for step in steps(item))
        case Variant():
            kind: Any = type(value)
            yield from (kind(**rules) for rules in msgspec.json.decode(value._native.neighbours()))
