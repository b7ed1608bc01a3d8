"""Serves an HTTP health check for tools such as Docker, if HEALTH_PORT is set."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from bot.hosting.client import Swordbreaker
from bot.hosting.settings import BadSetting
from bot.storage.database import StorageFailure


async def _find_problem(client: Swordbreaker) -> str | None:
    """Say what is wrong with the bot, or return None if it is healthy."""
    if not client.is_ready() or any(shard.is_closed() for shard in client.shards.values()):
        return "not connected to Discord"
    try:
        async with client.database.read():
            return None
    except StorageFailure as failure:
        return f"the database is {failure.trouble}"


@asynccontextmanager
async def health_check(client: Swordbreaker) -> AsyncIterator[None]:
    host, port = client.settings.health_host, client.settings.health_port
    if port is None:
        yield
        return
    from aiohttp import web

    async def respond(_: web.BaseRequest) -> web.Response:
        problem = await _find_problem(client)
        return web.Response(text=problem or "ok", status=503 if problem else 200)

    runner = web.ServerRunner(web.Server(respond, access_log=None))
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except OSError as error:
            raise BadSetting(
                f"The health check cannot listen: {error.strerror}. Change HEALTH_PORT."
            ) from None
        yield
    finally:
        await runner.cleanup()
