"""What all records share. They are read from the JSON that the command line prints."""

import dataclasses
from typing import Any, TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform(frozen_default=True, kw_only_default=True)
def record(cls: type[T]) -> type[T]:
    """Make a class of fields immutable. A field with a default is a key that may be left out."""
    return dataclasses.dataclass(frozen=True, kw_only=True)(cls)


@dataclass_transform(frozen_default=True, kw_only_default=True)
def slotted_record(cls: type[T]) -> type[T]:
    """Do the same for a record that comes in numbers, and is no base of another."""
    return dataclasses.dataclass(frozen=True, kw_only=True, slots=True)(cls)


@record
class Record:
    """A result, with the keys of the command line's JSON as attributes."""

    __slots__ = ()

    def to_dict(self) -> dict[str, Any]:
        """Return it as the command line's ``--json`` has it."""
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
