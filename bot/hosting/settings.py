"""Reads the settings from the environment, and from `.env` in the working folder."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from dotenv import dotenv_values

from bot.refusal import Refusal

TOKEN_HELP = (
    "In the Discord Developer Portal, open your application, choose Bot, then Reset Token, and "
    "put it in .env as DISCORD_TOKEN=..."
)

_LOG_LEVELS = ("DEBUG", "INFO", "WARNING", "ERROR")
_MOST_SHARDS = 4096


class BadSetting(Refusal):
    """A setting is wrong. The message names it, and says how to fix it."""


@dataclass(frozen=True)
class Settings:
    database_url: str = field(default="sqlite:///swordbreaker.db", repr=False)
    token: str = field(default="", repr=False)
    guild_id: int | None = None
    shard_count: int = 1
    shard_ids: tuple[int, ...] | None = None
    """The shards that this process runs. None means all of them."""
    keep_ended_days: int | None = 90
    """How many days an ended fight is stored. None means for ever."""
    health_host: str = "127.0.0.1"
    health_port: int | None = None
    log_level: str = "INFO"

    @property
    def shards(self) -> tuple[int, ...]:
        return self.shard_ids or tuple(range(self.shard_count))

    def serves(self, guild_id: int) -> bool:
        """Say whether this process runs that server's shard. Direct messages count as server 0."""
        return (guild_id >> 22) % self.shard_count in self.shards

    def require_token(self) -> str:
        if not self.token:
            raise BadSetting(f"DISCORD_TOKEN is not set. {TOKEN_HELP}")
        if not re.fullmatch(r"[!-~]+", self.token):
            raise BadSetting(f"DISCORD_TOKEN has a space or a stray character in it. {TOKEN_HELP}")
        return self.token


def load_settings() -> Settings:
    """Read the settings. A variable in the environment wins over its line in `.env`."""
    try:
        # Some Windows editors add a byte order mark. A "${" in a password must stay as it is.
        written = dotenv_values(Path(".env"), encoding="utf-8-sig", interpolate=False)
    except UnicodeDecodeError:
        raise BadSetting(".env is not UTF-8 text. Save it again as UTF-8.") from None
    except OSError as error:
        raise BadSetting(f".env cannot be read: {error.strerror}. Check its owner.") from None
    return parse_settings({**written, **{name: text for name, text in os.environ.items() if text}})


def parse_settings(variables: Mapping[str, str | None]) -> Settings:
    """Check the variables, and turn them into settings.

    No error quotes a value, because a token pasted on the wrong line must not reach the log.
    """
    given = {name: text.strip() for name, text in variables.items() if text and text.strip()}
    default = Settings()

    def number(name: str, least: int, most: int, wanted: str) -> int | None:
        if name not in given:
            return None
        if not re.fullmatch(r"[0-9]{1,19}", given[name]) or not least <= int(given[name]) <= most:
            raise BadSetting(f"{name} must be {wanted}. Correct it, or leave it empty.")
        return int(given[name])

    shard_count = number("SHARD_COUNT", 1, _MOST_SHARDS, f"a number from 1 to {_MOST_SHARDS}")
    keep_days = None
    if given.get("KEEP_ENDED_FIGHTS_DAYS", "").lower() != "forever":
        wanted = "a number of days from 1 to 36500, or the word forever"
        keep_days = number("KEEP_ENDED_FIGHTS_DAYS", 1, 36500, wanted) or default.keep_ended_days
    log_level = given.get("LOG_LEVEL", default.log_level).upper()
    if log_level not in _LOG_LEVELS:
        raise BadSetting(f"LOG_LEVEL must be one of {', '.join(_LOG_LEVELS)}.")
    return Settings(
        database_url=given.get("DATABASE_URL", default.database_url),
        token=given.get("DISCORD_TOKEN", "").removeprefix("Bot "),
        guild_id=number(
            "DISCORD_GUILD_ID", 1, 2**63 - 1, "the number that Copy Server ID gives in Discord"
        ),
        shard_count=shard_count or default.shard_count,
        shard_ids=_shard_ids(given["SHARD_IDS"], shard_count) if "SHARD_IDS" in given else None,
        keep_ended_days=keep_days,
        health_host=given.get("HEALTH_HOST", default.health_host),
        health_port=number("HEALTH_PORT", 1, 65535, "a port number from 1 to 65535"),
        log_level=log_level,
    )


def _shard_ids(text: str, count: int | None) -> tuple[int, ...]:
    if count is None:
        raise BadSetting("SHARD_IDS needs SHARD_COUNT, the number of shards in all processes.")
    ids: set[int] = set()
    for part in text.split(","):
        span = re.fullmatch(r"\s*([0-9]{1,9})(?:\s*-\s*([0-9]{1,9}))?\s*", part)
        if not span or not int(span[1]) <= int(span[2] or span[1]) < count:
            raise BadSetting(
                f"SHARD_IDS must list shards from 0 to {count - 1}, since SHARD_COUNT is {count}. "
                "Write numbers or ranges with commas between, as in 0,1 or 0-3."
            )
        ids.update(range(int(span[1]), int(span[2] or span[1]) + 1))
    return tuple(sorted(ids))
