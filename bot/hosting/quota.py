"""Stops discord.py from retrying an edit when a message has been edited too often."""

from contextlib import suppress

import aiohttp
import discord

from bot.cogs.tracker.trackers import EDITED_TOO_OFTEN


def edit_quota() -> aiohttp.TraceConfig:
    """Return an `http_trace` for the client, which raises as soon as that quota is used up.

    Discord reports the quota on edits to old messages as a 429. discord.py would sleep and retry
    five times without looking at its code, although the bot can post a new tracker at once.
    """
    trace = aiohttp.TraceConfig()
    trace.on_request_end.append(_raise_if_spent)
    return trace


async def _raise_if_spent(_: object, __: object, request: aiohttp.TraceRequestEndParams) -> None:
    if request.response.status == 429:
        with suppress(aiohttp.ContentTypeError, ValueError):
            body = await request.response.json()
            if isinstance(body, dict) and body.get("code") == EDITED_TOO_OFTEN:
                raise discord.HTTPException(request.response, body)
