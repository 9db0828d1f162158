"""Results that are tables."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pyarrow as pa


class Tabular(ABC):
    """A result that exports an Arrow stream, so that Polars and DuckDB can read it directly."""

    @abstractmethod
    def to_arrow(self) -> pa.Table:
        """Return the result as an Arrow table."""

    def to_pandas(self) -> Any:
        """Return the result as a pandas frame. Numeric columns without nulls are not copied."""
        return self.to_arrow().to_pandas(split_blocks=True)

    def _as_positions(self, part_names: list[str]) -> object:
        """Return the table or array to read when this result is passed as ``positions``."""
        return self

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.to_arrow().__arrow_c_stream__(requested_schema)
