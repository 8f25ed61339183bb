"""Disk space that is held back in a file, because SQLite needs room for its log even to delete."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_LARGEST = 8 << 20


class Reserve:
    """A file of random bytes beside the database."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.size = min(_LARGEST, shutil.disk_usage(path.parent).total // 4 or _LARGEST)

    def take(self) -> None:
        """Fills the reserve, as far as the disk has room."""
        block = os.urandom(1 << 16)  # Zeros would take no room on a file system that compresses.
        with suppress(OSError), self._path.open("ab", buffering=0) as file:
            while (missing := self.size - file.tell()) > 0:
                file.write(block[:missing])

    @contextmanager
    def released(self) -> Iterator[None]:
        """Lends the reserve's space to the work inside, and then takes it back."""
        with suppress(OSError):
            os.truncate(self._path, 0)
        try:
            yield
        finally:
            self.take()

    def room_beside(self) -> int:
        """The disk's free bytes that do not belong in the reserve."""
        try:
            return shutil.disk_usage(self._path.parent).free + self._path.stat().st_size - self.size
        except OSError:  # A full disk may not even have taken the empty file.
            return 0
