"""Logs in to Discord, and tells the host what to do when that fails."""

import logging
import ssl
import sys

import aiohttp
import discord

from bot.cogs.framework.invite import add_app_leaves_the_bot_out
from bot.hosting.settings import TOKEN_HELP, BadSetting
from bot.refusal import Refusal

log = logging.getLogger(__name__)

_LONGEST_WAIT = 30


async def log_in(client: discord.Client, token: str) -> None:
    # Without this limit, discord.py waits for as long as Discord asks, which can be hours.
    client.http.max_ratelimit_timeout = _LONGEST_WAIT
    try:
        await client.login(token)
    except discord.LoginFailure:
        raise BadSetting(f"Discord rejected DISCORD_TOKEN. {TOKEN_HELP}") from None
    except ssl.SSLCertVerificationError as error:
        raise Refusal(_explain_certificate_error(error)) from None
    except (aiohttp.ClientError, OSError, discord.DiscordServerError) as error:
        raise Refusal(
            f"Discord cannot be reached ({error or type(error).__name__}). Check the network, and "
            "try again."
        ) from None
    except (discord.RateLimited, discord.HTTPException) as error:
        raise Refusal(_explain_rejection(error)) from None
    finally:
        client.http.max_ratelimit_timeout = None
    if client.application and add_app_leaves_the_bot_out(client.application):
        log.warning(
            "Discord's Add App link gives a server the commands without the bot, and so no "
            "trackers. In the Developer Portal, under Installation, Default Install Settings, add "
            "the scope bot to Guild Install"
        )


def wait_asked(error: discord.RateLimited | discord.HTTPException) -> str | None:
    """Say in words how long a rate limit (HTTP 429) lasts. Return None for any other error."""
    if isinstance(error, discord.RateLimited):
        seconds = error.retry_after
    elif error.status == 429:
        header = error.response.headers.get("Retry-After", "")
        seconds = float(header) if header.isdecimal() else 3600
    else:
        return None
    return f"{max(2, round(seconds / 60))} minutes"


def _explain_rejection(error: discord.RateLimited | discord.HTTPException) -> str:
    if wait := wait_asked(error):
        return (
            f"Discord is turning this address away for too many requests (429). Wait {wait} "
            "before you start the bot again, and stop whatever restarts it meanwhile. On a shared "
            "host the cause may be a neighbour: ask for an address of your own."
        )
    assert isinstance(error, discord.HTTPException)
    return (
        f"The login was answered with HTTP {error.status}. Check that no proxy or firewall stands "
        "between this machine and Discord, and try again."
    )


def _explain_certificate_error(error: ssl.SSLCertVerificationError) -> str:
    remedy = (
        "Check this machine's clock, and install its ca-certificates package. Behind a proxy with "
        "a certificate of its own, name that file in the environment variable SSL_CERT_FILE."
    )
    if sys.platform == "darwin":
        remedy = (
            "Python from python.org comes without certificates: open Applications, then Python "
            f"3.{sys.version_info.minor}, and run Install Certificates.command."
        )
    why = getattr(getattr(error, "certificate_error", error), "verify_message", "it is not trusted")
    return f"Python could not verify Discord's certificate ({why}). {remedy}"
