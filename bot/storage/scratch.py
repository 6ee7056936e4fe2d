"""A temporary folder that the next one clears away if its process was killed."""

import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

PREFIX = ".escaramuca-parcial-"


@contextmanager
def scratch_in(parent: Path) -> Iterator[Path]:
    parent.mkdir(parents=True, exist_ok=True)
    for folder in parent.glob(f"{PREFIX}*"):
        with suppress(sqlite3.OperationalError):  # its process is alive
            _claim(folder).close()
            shutil.rmtree(folder, ignore_errors=True)
    with (
        tempfile.TemporaryDirectory(prefix=PREFIX, dir=parent) as name,
        closing(_claim(Path(name))),
    ):
        yield Path(name)


def _claim(folder: Path) -> sqlite3.Connection:
    """SQLite's file lock ends with its process, on any system."""
    connection = sqlite3.connect(folder / "em-uso", timeout=0)
    connection.execute("BEGIN EXCLUSIVE")
    return connection
