"""The one 429 that is not worth waiting for."""

from contextlib import suppress

import aiohttp
import discord

from bot.cogs.tracker.trackers import EDITED_TOO_OFTEN


def edit_quota() -> aiohttp.TraceConfig:
    """For the client's `http_trace`.

    Discord reports the quota on edits to old messages as a 429. discord.py would sleep and retry
    five times without looking at its code, while a fresh post would do at once.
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
