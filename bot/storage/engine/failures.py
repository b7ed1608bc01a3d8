"""Explains a database's failures to players and to whoever hosts the bot."""

import ssl
from typing import Literal

from sqlalchemy.exc import DBAPIError

from bot.refusal import Refusal

Trouble = Literal["locked", "full", "read-only", "damaged", "unreachable"]

_FOR_PLAYERS: dict[Trouble, str] = {
    "locked": "The bot's database is locked, so nothing was changed. Try again in a moment.",
    "full": "The bot's database is full, so nothing was changed. Tell whoever hosts the bot.",
    "read-only": (
        "The bot's database is read-only, so nothing was changed. Tell whoever hosts the bot."
    ),
    "damaged": "The bot's database is damaged, so nothing was changed. Tell whoever hosts the bot.",
    # A connection lost during the commit leaves the outcome unknown, so this promises nothing.
    "unreachable": (
        "The bot cannot reach its database. Wait a moment, and check /fight show before you try "
        "again."
    ),
}

_FOR_HOSTS: dict[Trouble, str] = {
    "locked": "Stop the other program that holds its lock.",
    "full": "Free some space on its disk.",
    "read-only": "Give the bot's user the right to write to it (for SQLite, to its folder too).",
    "damaged": "Point DATABASE_URL at a Swordbreaker database, or restore a backup.",
    "unreachable": (
        "For SQLite, check that the folder exists and is writable; for PostgreSQL, that the server "
        "is running and that the host, database, user and password are right."
    ),
}

# The keys are the primary result codes in https://sqlite.org/rescode.html.
_SQLITE: dict[int, Trouble] = {
    3: "read-only",
    5: "locked",
    6: "locked",
    8: "read-only",
    10: "unreachable",
    11: "damaged",
    13: "full",
    14: "unreachable",
    26: "damaged",
}

# A key is a whole SQLSTATE code, or its first two characters.
_POSTGRESQL: dict[str, Trouble] = {
    "08": "unreachable",
    "25006": "read-only",
    "40": "locked",
    "42501": "read-only",
    "53": "unreachable",
    "53100": "full",
    "55P03": "locked",
    "57": "unreachable",
    "58": "unreachable",
    "XX001": "damaged",
    "XX002": "damaged",
}


class StorageFailure(Exception):
    """The database could not do its job. The message is for a player; `for_host` gives more."""

    def __init__(self, trouble: Trouble, detail: str, remedy: str = "") -> None:
        super().__init__(_FOR_PLAYERS[trouble])
        self.trouble = trouble
        self.detail = detail
        self.advice = f"{detail.rstrip('.')}. {remedy or _FOR_HOSTS[trouble]}"

    def for_host(self, database: str) -> str:
        return f"The database in DATABASE_URL ({database}) is {self.trouble}: {self.advice}"


class UnusableDatabase(Refusal):
    """DATABASE_URL names something that this version cannot work with."""


def diagnose(error: BaseException, *, connecting: bool = False) -> StorageFailure | None:
    """Turn a driver's error into a `StorageFailure`. Return None if it is a bug in the bot."""
    cause = error.orig if isinstance(error, DBAPIError) and error.orig else error
    state = getattr(cause, "sqlstate", None) or ""
    trouble = (
        _SQLITE.get(getattr(cause, "sqlite_errorcode", 0) & 0xFF)
        or _POSTGRESQL.get(state)
        or _POSTGRESQL.get(state[:2])
    )
    if isinstance(cause, TimeoutError):
        return StorageFailure("unreachable", "it did not answer in time")
    lost = isinstance(error, ConnectionError) or getattr(error, "connection_invalidated", False)
    if isinstance(cause, ssl.SSLCertVerificationError):
        return StorageFailure(
            "unreachable",
            f"its certificate is not trusted ({cause.verify_message})",
            "Check the host's name, and that sslrootcert is the provider's certificate file.",
        )
    if trouble is None and (connecting or lost):
        trouble = "unreachable"
    if trouble is None:
        return None
    return StorageFailure(trouble, (str(cause) or type(cause).__name__).splitlines()[0])
