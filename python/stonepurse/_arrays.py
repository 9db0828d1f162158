"""Arrays from the caller, checked and copied, since the library reads them without the GIL."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, TypeAlias

from . import _native
from ._errors import Error, MoveError, PositionError, RequestError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

Positions: TypeAlias = "Iterable[str] | ArrayLike"


def parts_of(game: _native.Game, positions: Positions) -> NDArray[np.int32]:
    """Return a row of parts for each of some texts, or a copy of some rows."""
    import numpy as np

    if isinstance(positions, str | bytes) or not isinstance(positions, Iterable):
        raise TypeError(f"give a list of positions or an array of parts, not {positions!r}")
    items = np.asarray(positions) if hasattr(positions, "__array__") else list(positions)
    is_flat = isinstance(items, list) or items.ndim == 1
    if is_flat and (len(items) == 0 or isinstance(items[0], str)):
        return game.parts(items if isinstance(items, list) else items.tolist())

    names = game.part_names()
    wanted = f"(n, {len(names)}), with the columns {', '.join(names)}"
    if isinstance(items, list):
        _check_lengths(items, len(names))
    array = np.asarray(items)
    if array.ndim != 2 or array.shape[1] != len(names):
        raise RequestError(f"the parts have the shape {array.shape}; it must be {wanted}")
    return _narrowed("parts", array, PositionError)


def actions_of(actions: ArrayLike, rows: int) -> NDArray[np.int32]:
    """Return a copy of the index of an action for each of so many rows."""
    import numpy as np

    array = np.asarray(actions)
    if array.shape != (rows,):
        raise RequestError(f"the actions have the shape {array.shape}; it must be ({rows},)")
    return _narrowed("actions", array, MoveError)


def _check_lengths(rows: Iterable[object], width: int) -> None:
    for number, row in enumerate(rows):
        if isinstance(row, list | tuple) and len(row) != width:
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
