"""Translates the parameters that hosting providers put in a PostgreSQL URL for asyncpg."""

import logging
import re
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from sqlalchemy import URL

from bot.storage.engine.failures import UnusableDatabase

log = logging.getLogger(__name__)

_SECONDS_TO_CONNECT = 9
_SSL_MODES = ("disable", "allow", "prefer", "require", "verify-ca", "verify-full")
_FILES = ("sslrootcert", "sslcert", "sslkey", "sslcrl")
# asyncpg understands these only inside a URL of its own.
_IN_A_DSN = (
    *_FILES,
    *("sslmode", "sslpassword", "sslnegotiation", "dbname"),
    *("ssl_min_protocol_version", "ssl_max_protocol_version"),
)
_PASSED_ON = (
    *("host", "port", "user", "password", "database", "passfile", "service", "servicefile"),
    *("target_session_attrs", "krbsrvname", "gsslib", "direct_tls", "command_timeout", "timeout"),
    "prepared_statement_cache_size",
)
# These only tune libpq or the connection pools of other libraries.
_IGNORED = (
    *("keepalives", "keepalives_idle", "keepalives_interval", "keepalives_count"),
    *("tcp_user_timeout", "sslcompression", "sslsni", "client_encoding"),
    *("fallback_application_name", "pgbouncer", "supa", "connection_limit", "pool_timeout"),
)


def translate(url: URL) -> tuple[URL, dict[str, Any]]:
    """Return the URL for SQLAlchemy, and the arguments for `asyncpg.connect`."""
    given = {key: values[-1] for key, values in url.normalized_query.items()}
    for key in (*_PASSED_ON, *_IGNORED):
        given.pop(key, None)
    if given.get("gssencmode") in ("disable", "prefer"):
        del given["gssencmode"]
    # PgBouncer refuses nearly every other start-up parameter.
    start_up = {"application_name": given.pop("application_name", "swordbreaker")}
    if "options" in given:
        start_up["options"] = given.pop("options")
    arguments = {
        "timeout": _timeout(given.pop("connect_timeout", str(_SECONDS_TO_CONNECT))),
        "server_settings": start_up,
        # Without a cache, statements have no names, so they also work through PgBouncer.
        "statement_cache_size": 0,
        **_tls(given),
    }
    for key in given.keys() - _IN_A_DSN:
        # An odd name may be part of a password that was not escaped, so it is not quoted.
        name = f"the parameter {key}" if re.fullmatch(r"[a-z_]{1,30}", key) else "a parameter"
        raise UnusableDatabase(f"DATABASE_URL has {name}, which the bot cannot honour. Remove it.")
    arguments["dsn"] = f"postgresql://?{urlencode(given)}"
    query = {key: value for key, value in url.query.items() if key in _PASSED_ON}
    return url.set(drivername="postgresql+asyncpg", query=query), arguments


def _timeout(text: str) -> int | None:
    if not re.fullmatch(r"[0-9]{1,6}", text):
        raise UnusableDatabase("connect_timeout in DATABASE_URL must be a number of seconds.")
    return int(text) or None


def _tls(given: dict[str, str]) -> dict[str, Any]:
    """Check the TLS parameters, and return any extra arguments for `asyncpg.connect`.

    This changes `given`, and leaves in it the parameters that asyncpg can read by itself.
    """
    if mode := given.pop("ssl", None):
        given.setdefault("sslmode", {"true": "require", "false": "disable"}.get(mode, mode))
    if given.get("sslmode", "prefer") not in _SSL_MODES:
        raise UnusableDatabase(f"sslmode in DATABASE_URL must be one of {', '.join(_SSL_MODES)}.")
    binding = given.pop("channel_binding", None)
    if given.get("sslrootcert") == "system":
        if given.get("sslmode", "verify-full") != "verify-full" or "sslcert" in given:
            raise UnusableDatabase(
                "sslrootcert=system in DATABASE_URL goes with sslmode=verify-full, and no sslcert."
            )
        return {"ssl": True}
    for key in _FILES:
        if key in given:
            given[key] = str(Path(given[key]).expanduser())
            if not Path(given[key]).is_file():
                raise UnusableDatabase(f"{key} in DATABASE_URL names no file: {given[key]}")
    if binding == "require":
        if given.get("sslmode", "prefer") in ("allow", "prefer"):
            given["sslmode"] = "require"
        if given["sslmode"] != "verify-full":
            log.warning(
                "The PostgreSQL driver cannot do DATABASE_URL's channel_binding. To be as sure of "
                "the server, set sslmode=verify-full with sslrootcert=system or the provider's file"
            )
    return {}
