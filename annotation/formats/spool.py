"""Rows kept on disk between the passes of an import, so that memory stays flat."""

import marshal
import struct
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

KEYS_AT_ONCE = 500_000

_LENGTH = struct.Struct("Q")

Keys = NDArray[np.int64]
States = NDArray[np.uint8]


class Spool:
    """Chunks of plain values. The file has no name, so it goes even if the process is killed."""

    def __init__(self, folder: Path | None) -> None:
        self._file = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115

    def close(self) -> None:
        self._file.close()

    def append(self, chunk: Any) -> None:
        data = marshal.dumps(chunk, 2)  # Later versions look for shared objects, which is slow.
        self._file.write(_LENGTH.pack(len(data)) + data)

    def __iter__(self) -> Iterator[Any]:
        self._file.seek(0)
        while length := self._file.read(_LENGTH.size):
            yield marshal.loads(self._file.read(*_LENGTH.unpack(length)))


class KeyFile:
    """A random 64-bit key for each row, compared a share of the key space at a time."""

    def __init__(self, folder: Path | None) -> None:
        self._file = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115
        self.count = 0

    def close(self) -> None:
        self._file.close()

    def append(self, keys: Sequence[int] | Keys) -> None:
        self._file.write(np.asarray(keys, np.int64).tobytes())
        self.count += len(keys)

    def blocks(self) -> Iterator[tuple[int, Keys]]:
        self._file.seek(0)
        for start in range(0, self.count, KEYS_AT_ONCE):
            yield start, np.frombuffer(self._file.read(8 * KEYS_AT_ONCE), np.int64)

    def mark_repeats(self, states: States, among: int, mark: int) -> None:
        """Of the rows in state `among`, mark each whose key an earlier one has."""

        def firsts(keys: Keys, rows: Keys) -> tuple[Keys, Keys]:
            if np.diff(np.sort(keys)).all():  # Many times quicker than finding first places.
                return keys, rows
            distinct, first = np.unique(keys, return_index=True)
            states[np.delete(rows, first)] = mark
            return distinct, rows[first]

        for in_share in _shares(self.count):
            # Thinning each block first bounds memory even if all rows are the same.
            found = [firsts(*block) for block in self._select(in_share, states, among)]
            if len(found) > 1:
                firsts(*map(np.concatenate, zip(*found, strict=True)))

    def mark_members(self, others: "KeyFile", states: States, among: int, mark: int) -> None:
        """Of the rows in state `among`, mark each whose key is one of the others."""
        if not others.count:
            return
        for in_share in _shares(others.count):
            known = np.sort(np.concatenate([keys[in_share(keys)] for _, keys in others.blocks()]))
            for keys, rows in self._select(in_share, states, among) if len(known) else ():
                nearest = known[np.minimum(np.searchsorted(known, keys), len(known) - 1)]
                states[rows[nearest == keys]] = mark

    def _select(
        self, in_share: Callable[[Keys], NDArray[np.bool_]], states: States, state: int
    ) -> Iterator[tuple[Keys, Keys]]:
        for start, keys in self.blocks():
            rows = np.flatnonzero(in_share(keys) & (states[start : start + len(keys)] == state))
            yield keys[rows], rows + start


def _shares(count: int) -> Iterator[Callable[[Keys], NDArray[np.bool_]]]:
    mask = (1 << (count // KEYS_AT_ONCE).bit_length()) - 1
    for share in range(mask + 1):
        yield lambda keys, share=share: keys & mask == share  # type: ignore[misc]
