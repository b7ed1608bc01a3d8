"""Turns DATABASE_URL, as people write it, into what the async drivers need."""

from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from bot.storage.engine import libpq
from bot.storage.engine.failures import UnusableDatabase

_FORMS = "Write sqlite:///swordbreaker.db or postgresql://USER:PASSWORD@HOST/DATABASE."


@dataclass(frozen=True)
class Address:
    url: URL = field(repr=False)
    file: Path | None
    """The SQLite file, or None on PostgreSQL."""
    arguments: dict[str, Any] = field(default_factory=dict, repr=False)
    """The arguments for the driver's `connect`."""

    def __str__(self) -> str:
        """Return a form that is safe to log. It has no password, and no query that may hold one."""
        if self.file:
            return str(self.file)
        return self.url.set(drivername="postgresql", query={}).render_as_string()


def parse_address(text: str) -> Address:
    # No refusal here quotes the text, because in a malformed URL the password could be anywhere.
    try:
        url = make_url(text)
    except (ArgumentError, ValueError):
        raise UnusableDatabase(f"DATABASE_URL is not a database URL. {_FORMS}") from None
    match url.get_backend_name():
        case "sqlite":
            return _sqlite(url)
        case "postgres" | "postgresql":
            return _postgresql(url)
    raise UnusableDatabase(f"DATABASE_URL must name SQLite or PostgreSQL. {_FORMS}")


def _sqlite(url: URL) -> Address:
    if url.host or url.username or url.query or url.database in (None, "", ":memory:"):
        raise UnusableDatabase(
            "DATABASE_URL must name a file and nothing more, as in sqlite:///swordbreaker.db "
            "(three slashes) or sqlite:////var/lib/swordbreaker.db (four, for a full path)."
        )
    file = Path(str(url.database)).expanduser().absolute()
    return Address(URL.create("sqlite+aiosqlite", database=str(file)), file)


def _postgresql(url: URL) -> Address:
    if "@" in f"{url.host}{url.database}":
        raise UnusableDatabase(
            "DATABASE_URL has more than one @. In a password, write @ as %40 and / as %2F."
        )
    if find_spec("asyncpg") is None:
        raise UnusableDatabase(
            "DATABASE_URL names PostgreSQL, whose driver is not installed. "
            'In the project\'s folder, run: pip install ".[postgres]"'
        )
    url, arguments = libpq.translate(url)
    return Address(url, None, arguments)
