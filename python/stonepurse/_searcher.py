"""Proving values by alpha-beta."""

import os
from typing import Self

from . import _arguments, _native
from ._arguments import Size, StrPath
from ._position import Variant
from ._progress import ShowProgress, listening
from .records import Search


class Searcher:
    """Proves values in a variant that is too large to solve, and reuses its earlier proofs.

    A searcher saves its checkpoint on leaving a ``with`` block, even after Ctrl-C.

    Args:
        game: The variant.
        time: The time limit of each search, in seconds. A search that runs out of time returns the
            bounds proved so far.
        moves: Whether to find the value of every move too.
        hash: The size to which the transposition table may grow. The default is a quarter of the
            memory.
        table: The path of a saved endgame table, True to build endgame tables during the search, or
            False to use no table.
        checkpoint: A file in which proofs are saved. If the file exists, its proofs are loaded.
        threads: The number of threads. The default is to use every core.
        memory: A limit in bytes, or a size such as "8G". The default is the free memory.
    """

    def __init__(
        self,
        game: Variant,
        *,
        time: float | None = None,
        moves: bool = False,
        hash: Size | None = None,
        table: StrPath | bool = True,
        checkpoint: StrPath | None = None,
        threads: int | None = None,
        memory: Size | None = None,
    ) -> None:
        if not isinstance(table, bool | str | os.PathLike):
            raise TypeError(f"table= takes a path, True or False, not {table!r}")
        self.game = game
        self._native = _native.Searcher(
            game._native,
            time=_arguments.seconds("time", time),
            moves=_arguments.switch("moves", moves),
            hash=_arguments.size("hash", hash),
            table=table,
            checkpoint=checkpoint,
            settings=_arguments.settings(threads, memory),
        )

    def search(self, position: str | None = None, *, progress: ShowProgress = False) -> Search:
        """Search a position, or the start. After Ctrl-C, the next call reuses the proofs so far."""
        with listening(progress) as listener:
            found = self._native.search(self.game._or_start(position), listener)
        return self.game._decode(found, Search)

    def save(self) -> None:
        """Write the checkpoint, if there is one."""
        self._native.save()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.save()
