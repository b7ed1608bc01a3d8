"""Makes a consistent copy of a SQLite database, even while the bot uses it."""

import os
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from bot.refusal import Refusal


def back_up(source: Path, target: Path) -> None:
    """Copy the database into one file, which appears at `target` only once it is checked."""
    if not source.is_file():
        raise Refusal(f"There is no database at {source}. Check DATABASE_URL.")
    if target.is_dir():
        raise Refusal(f"{target} is a folder. Name a file, such as {target / 'backup.db'}.")
    live = source.resolve()
    if str(target.resolve()) in (f"{live}{suffix}" for suffix in ("", "-wal", "-shm", "-journal")):
        raise Refusal(f"{target} is the database itself. Name another file.")
    try:
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".backup-") as folder:
            draft = Path(folder, "draft.db")
            draft.touch(mode=0o600)
            _copy(source, draft)
            os.replace(draft, target)
    except (OSError, sqlite3.Error) as error:
        cause = getattr(error, "strerror", None) or error
        raise Refusal(f"Could not copy {source} to {target}: {cause}.") from error


def _copy(source: Path, draft: Path) -> None:
    with closing(sqlite3.connect(source)) as live, closing(sqlite3.connect(draft)) as copy:
        live.backup(copy)
        # Without WAL mode, the copy needs no extra files and can be read from a read-only disk.
        copy.execute("PRAGMA journal_mode=DELETE")
        (verdict,) = copy.execute("PRAGMA quick_check(1)").fetchone()
    if verdict != "ok":
        raise sqlite3.DatabaseError(f"the database is damaged ({' '.join(verdict.split())})")
