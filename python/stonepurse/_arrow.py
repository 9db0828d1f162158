"""Results as Arrow tables. This module is imported lazily, because pyarrow is slow to load."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from msgspec import inspect
from numpy.typing import NDArray

from . import _native
from ._record import Record


def of_arrays(**arrays: NDArray[Any]) -> pa.Table:
    """Wrap arrays as a table without copying. A matrix becomes a column of fixed-size lists."""

    def column(array: NDArray[Any]) -> pa.Array:
        cells = pa.array(array.ravel())
        return (
            cells if array.ndim == 1 else pa.FixedSizeListArray.from_arrays(cells, array.shape[1])
        )

    return pa.table({name: column(array) for name, array in arrays.items()})


def of_export(columns: Sequence[_native._Column], heading: bytes) -> pa.Table:
    """Wrap an export's columns as a table without copying, with a Parquet export's metadata."""
    arrays = {}
    for name, is_present, offsets, cells in columns:
        validity = None if is_present is None else np.packbits(is_present, bitorder="little")
        if offsets is None:
            kind, rows, buffers = pa.from_numpy_dtype(cells.dtype), len(cells), [validity, cells]
        else:
            kind, rows, buffers = pa.large_string(), len(offsets) - 1, [validity, offsets, cells]
        shared = [None if buffer is None else pa.py_buffer(buffer) for buffer in buffers]
        arrays[name] = pa.Array.from_buffers(kind, rows, shared)
    return pa.table(arrays, metadata={"stonepurse": heading})


def of_records(
    kind: type[Record], records: Sequence[Record], text: Callable[[Any], str]
) -> pa.Table:
    """Make a table with a column for each key. An optional key that no record has is left out."""
    about = inspect.type_info(kind)
    rows = [_with_texts(record.to_dict(), about, text) for record in records]
    assert isinstance(about, inspect.DataclassType)
    columns = {}
    for field in about.fields:
        if field.name == "rules":
            for option in rows[0]["rules"] if rows else ():
                columns[option] = pa.array([row["rules"][option] for row in rows])
        elif field.required or any(field.name in row for row in rows):
            # A seed may need all 64 bits.
            cells = pa.uint64() if field.name == "seed" else _arrow_type(field.type)
            column = [row.get(field.name, field.default) for row in rows]
            columns[field.name] = pa.array(column, cells)
    return pa.table(columns)


def _with_texts(plain: Any, kind: inspect.Type, text: Callable[[Any], str]) -> Any:
    """Return plain data of some type, with each position replaced by its text."""
    match kind:
        case inspect.CustomType():
            return text(plain)
        case inspect.ListType():
            return [_with_texts(item, kind.item_type, text) for item in plain]
        case inspect.DataclassType():
            fields = (field for field in kind.fields if field.name in plain)
            return {
                field.name: _with_texts(plain[field.name], field.type, text) for field in fields
            }
        case _:
            return plain


def _arrow_type(kind: inspect.Type) -> pa.DataType:
    match kind:
        case inspect.BoolType():
            return pa.bool_()
        case inspect.IntType():
            return pa.int64()
        case inspect.FloatType():
            return pa.float64()
        case inspect.ListType():
            return pa.list_(_arrow_type(kind.item_type))
        case inspect.DataclassType():
            return pa.struct([(field.name, _arrow_type(field.type)) for field in kind.fields])
        case inspect.UnionType():
            (present,) = (one for one in kind.types if not isinstance(one, inspect.NoneType))
            return _arrow_type(present)
        case inspect.StrType() | inspect.LiteralType() | inspect.CustomType():
            return pa.string()
        case _:
            raise TypeError(f"no Arrow type is known for {kind}")
