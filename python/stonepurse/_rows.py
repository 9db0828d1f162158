"""Records of one kind, as a list and as a table."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, Generic, TypeVar, overload

from ._record import Record
from ._tabular import Tabular

if TYPE_CHECKING:
    import pyarrow as pa

R = TypeVar("R", bound=Record)


class Rows(Tabular, Generic[R]):
    """A read-only sequence of records that is also an Arrow stream."""

    def __init__(self, kind: type[R], records: list[R], text: Callable[[Any], str] = str) -> None:
        self._kind = kind
        self._records = records
        self._text = text
        self._table: pa.Table | None = None

    def to_arrow(self) -> pa.Table:
        """Return a column for each key, with ``rules`` expanded to a column per rule option.

        Positions become their texts.
        """
        from . import _arrow

        if self._table is None:
            self._table = _arrow.of_records(self._kind, self._records, self._text)
        return self._table

    def __len__(self) -> int:
        return len(self._records)

    def __iter__(self) -> Iterator[R]:
        return iter(self._records)

    @overload
    def __getitem__(self, index: int) -> R: ...
    @overload
    def __getitem__(self, index: slice) -> Rows[R]: ...
    def __getitem__(self, index: int | slice) -> R | Rows[R]:
        if isinstance(index, slice):
            return Rows(self._kind, self._records[index], self._text)
        return self._records[index]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rows) and self._records == other._records

    def __repr__(self) -> str:
        most = 10
        lines = [f"  {record!r},\n" for record in self._records[:most]]
        more = f"  ... {len(self) - most:,} more\n" if len(self) > most else ""
        inside = f"\n{''.join(lines)}{more}" if lines else ""
        return f"{type(self).__name__}([{inside}])"
