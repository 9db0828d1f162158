"""Results that are tables."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pyarrow as pa


class Tabular(ABC):
    """An Arrow stream, as ``pandas.DataFrame.from_arrow``, Polars and DuckDB take it."""

    @abstractmethod
    def to_arrow(self) -> pa.Table:
        """Return it as a table."""

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.to_arrow().__arrow_c_stream__(requested_schema)
