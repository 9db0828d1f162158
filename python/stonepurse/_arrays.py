"""Validation of the caller's arrays, which are copied because Rust reads them without the GIL."""

from __future__ import annotations

from collections.abc import Iterable, Sized
from typing import TYPE_CHECKING, Any, TypeAlias

from . import _native
from ._errors import Error, MoveError, PositionError, RequestError
from ._tabular import Tabular

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

Positions: TypeAlias = "Iterable[str] | ArrayLike | Tabular"


def parts_of(game: _native.Game, positions: Positions) -> NDArray[np.int32]:
    """Return a new array with a row of parts for each position, from texts, rows or a table."""
    import numpy as np

    names = game.part_names()
    given = _from_columns(positions, names)
    _check_unmasked(given)
    items = np.asarray(given) if hasattr(given, "__array__") else given
    if isinstance(items, str | bytes) or not np.iterable(items):
        raise TypeError(f"give a list of positions or an array of parts, not {given!r}")
    if not isinstance(items, np.ndarray):
        items = list(items)
    elif items.ndim == 1 and items.dtype.kind in "OUT":
        items = items.tolist()
    if len(items) == 0 and np.ndim(items) == 1:
        return game.parts([])
    if isinstance(items, list):
        if isinstance(items[0], str):
            return game.parts(items)
        _check_lengths(items, len(names))
    array = np.asarray(items)
    if array.ndim != 2 or array.shape[1] != len(names):
        wanted = f"(n, {len(names)}), with the columns {', '.join(names)}"
        raise RequestError(f"the parts have the shape {array.shape}; it must be {wanted}")
    return _narrowed("parts", array, PositionError)


def _from_columns(given: Any, names: list[str]) -> Any:
    """Return the columns of a table that hold its positions. Other input is returned unchanged."""
    import numpy as np

    if isinstance(given, Tabular):
        given = given._as_positions(names)
    table = _with_columns_at_hand(given)
    columns = list(getattr(table, "column_names", getattr(table, "columns", ())))
    if not any(isinstance(column, str) for column in columns):
        return given
    if set(names) <= set(columns):
        return np.column_stack([table[name] for name in names])
    for name in "parts", "position":
        if name in columns:
            return table[name]
    missing = ", ".join(name for name in names if name not in columns)
    raise RequestError(f"the table has no column position, and of the parts it lacks {missing}")


def _with_columns_at_hand(given: Any) -> Any:
    """Read an Arrow stream, such as `Rows` or a DuckDB query, into a table. Leave arrays alone."""
    if hasattr(given, "__array__") or not hasattr(given, "__arrow_c_stream__"):
        return given
    import pyarrow as pa

    return pa.table(given)


def actions_of(actions: ArrayLike, rows: int) -> NDArray[np.int32]:
    """Return a copy of ``actions`` as int32, after checking that there is one action per row."""
    import numpy as np

    _check_unmasked(actions)
    array = np.asarray(actions)
    if array.shape != (rows,):
        raise RequestError(f"the actions have the shape {array.shape}; it must be ({rows},)")
    return _narrowed("actions", array, MoveError)


def _check_unmasked(given: object) -> None:
    import numpy as np

    if isinstance(given, np.ma.MaskedArray) and given.ndim > 0 and given.mask.any():
        row = np.argwhere(given.mask)[0, 0]
        raise RequestError(f"row {row}: it is masked; fill it in, or leave it out")


def _check_lengths(rows: Iterable[object], width: int) -> None:
    for number, row in enumerate(rows):
        if isinstance(row, str):
            raise TypeError(f"row {number}: {row!r} is a text among rows of parts")
        if isinstance(row, Sized) and len(row) != width:
            raise RequestError(f"row {number}: it has {len(row)} parts, and a position has {width}")


def _narrowed(name: str, array: NDArray[np.generic], error: type[Error]) -> NDArray[np.int32]:
    import numpy as np

    if array.size > 0 and not np.issubdtype(array.dtype, np.integer):
        raise TypeError(f"the {name} have the dtype {array.dtype}; they must be integers")
    narrow = array.astype(np.int32, order="C")
    if not np.can_cast(array.dtype, np.int32) and (wrapped := narrow != array).any():
        first = tuple(np.argwhere(wrapped)[0])
        raise error(f"row {first[0]}: {array[first]} is out of range")
    return narrow
