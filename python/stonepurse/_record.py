"""The base of all records. Records are decoded from the same JSON as the command line prints."""

import dataclasses
from collections.abc import Hashable
from typing import Any, TypeVar, dataclass_transform

T = TypeVar("T")

P = TypeVar("P", bound=Hashable)
"""The type of a game's positions: `Position` in a built-in game."""


@dataclass_transform(frozen_default=True, kw_only_default=True)
def record(cls: type[T]) -> type[T]:
    """Make a frozen, keyword-only dataclass. A field with a default is an optional JSON key."""
    return dataclasses.dataclass(frozen=True, kw_only=True)(cls)


@dataclass_transform(frozen_default=True, kw_only_default=True)
def slotted_record(cls: type[T]) -> type[T]:
    """Make a `record` with slots, for a class that has many instances and no subclasses."""
    return dataclasses.dataclass(frozen=True, kw_only=True, slots=True)(cls)


@record
class Record:
    """A result, with the keys of the command line's JSON as attributes."""

    __slots__ = ()

    def to_dict(self) -> dict[str, Any]:
        """Return the record as plain data, equal to the command line's ``--json`` output."""
        return {
            field.name: _plain(value)
            for field in dataclasses.fields(self)
            if field.repr and (value := getattr(self, field.name)) is not field.default
        }


def _plain(value: object) -> object:
    match value:
        case Record():
            return value.to_dict()
        case list():
            return [_plain(item) for item in value]
        case dict():
            return {str(key): _plain(item) for key, item in value.items()}
        case str():
            return str(value)
        case _:
            return value
