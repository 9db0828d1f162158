"""Labelled positions, as arrays."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from ._errors import RequestError
from ._position import Position, Variant
from ._tabular import Tabular

if TYPE_CHECKING:
    import numpy as np
    import pyarrow as pa
    from numpy.typing import ArrayLike, NDArray


@dataclass(frozen=True, eq=False, repr=False)
class Batch(Tabular):
    """Positions with their values, one row per position. Select rows with a slice or a mask.

    Attributes:
        game: The variant.
        parts: A column for each of ``game.part_names``.
        values: The value of each position, for the side to move.
        move_values: A column for each of ``game.actions``, with NaN where that move is illegal. A
            finished position has no legal move.
    """

    game: Variant
    parts: NDArray[np.int32]
    values: NDArray[np.float32]
    move_values: NDArray[np.float32]

    @property
    def legal(self) -> NDArray[np.bool_]:
        """A mask of the legal moves: True wherever ``move_values`` is not NaN."""
        import numpy as np

        return np.logical_not(np.isnan(self.move_values))

    @property
    def positions(self) -> list[Position]:
        """The position that each row names."""
        return self.game.positions(self.parts)

    def to_arrow(self) -> pa.Table:
        """Return ``parts``, ``values`` and ``move_values`` as columns, without copying them."""
        from . import _arrow

        return _arrow.of_arrays(parts=self.parts, value=self.values, move_values=self.move_values)

    def _as_positions(self, part_names: list[str]) -> NDArray[np.int32]:
        if self.game.part_names != part_names:
            raise RequestError(f"the batch is of {self.game!r}, whose positions have other parts")
        return self.parts

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, rows: slice | ArrayLike) -> Batch:
        import numpy as np

        chosen = rows if isinstance(rows, slice) else np.atleast_1d(rows)
        return Batch(self.game, self.parts[chosen], self.values[chosen], self.move_values[chosen])

    def __repr__(self) -> str:
        return f"<Batch of {self.game!r}, of length {len(self):,}>"
