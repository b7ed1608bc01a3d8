"""Serve the page to this computer only, with one WebSocket for each tab."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from importlib.resources import files
from itertools import chain
from pathlib import Path
from typing import Any
from urllib.parse import quote

import msgspec
from aiohttp import WSMsgType, web
from aiohttp.typedefs import Handler
from msgspec import Struct

from bot.practice.completion import offers
from bot.practice.web.names import NamesFile
from bot.practice.web.room import Room, Tab
from bot.practice.web.scene import scene
from bot.refusal import Refusal

_HOSTS = ("127.0.0.1", "localhost")
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_LARGEST_REQUEST = 16 << 20
_MOST_WAITING = 20
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class _Request(Struct, tag_field="do", tag=str.lower):
    pass


class Sit(_Request):
    member: str
    channel: str


class Send(_Request):
    text: str
    uploads: dict[str, bytes] = {}


class Press(_Request):
    message: str
    control: str
    values: list[str] | None = None


class RightClick(_Request):
    message: str
    command: str


class Submit(_Request):
    values: dict[str, str]
    uploads: dict[str, bytes] = {}


class Cancel(_Request):
    pass


class Complete(_Request):
    line: str


_REQUESTS = msgspec.json.Decoder(Sit | Send | Press | RightClick | Submit | Cancel | Complete)


@asynccontextmanager
async def serve(room: Room, database: Path, port: int | None = None) -> AsyncIterator[str]:
    """Serve the page while the block runs, and yield its address."""
    site = _Site(room, NamesFile(room.table.server, database))
    app = web.Application(middlewares=[_only_our_page])
    app.router.add_get("/socket", site.socket)
    app.router.add_get("/files/{id}", site.attachment)
    app.router.add_get("/{name:[^/]*}", site.page)
    app.on_shutdown.append(site.close)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, _HOSTS[0], port or 0).start()
        except (OSError, OverflowError) as error:
            raise Refusal(f"The table cannot be served: {error}. Try another --port.") from None
        yield f"http://{_HOSTS[0]}:{runner.addresses[0][1]}/"
    finally:
        await runner.cleanup()


@web.middleware
async def _only_our_page(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Refuse requests that do not come from our own page.

    Any other site that is open in the browser could connect to this port, or point its own host
    name at this address.
    """
    ours = f"http://{request.host}"
    origin = request.headers.get("Origin", None if request.path == "/socket" else ours)
    if request.host.partition(":")[0] not in _HOSTS or origin != ours:
        raise web.HTTPForbidden(text="The practice table answers only its own page.")
    return await handler(request)


class _Outbox:
    """Sends news to one tab in the background, so that a tab that stops reading delays nobody."""

    def __init__(self, socket: web.WebSocketResponse) -> None:
        self.socket = socket
        self._waiting: asyncio.Queue[str] = asyncio.Queue(_MOST_WAITING)
        self.stop = asyncio.create_task(self._send()).cancel

    def put(self, news: dict[str, Any]) -> None:
        # Each scene is complete, so a tab that is far behind can do without the oldest one.
        if self._waiting.full():
            self._waiting.get_nowait()
        self._waiting.put_nowait(msgspec.json.encode(news).decode())

    async def _send(self) -> None:
        with suppress(ConnectionError):
            while True:
                await self.socket.send_str(await self._waiting.get())


class _Site:
    def __init__(self, room: Room, names: NamesFile) -> None:
        self._room = room
        self._names = names
        self._tabs: dict[_Outbox, Tab] = {}
        self._page = {it.name: it for it in (files(__package__) / "page").iterdir()}
        names.load()

    async def page(self, request: web.Request) -> web.Response:
        name = request.match_info["name"] or "index.html"
        if name not in self._page or not (kind := _TYPES.get(Path(name).suffix)):
            raise web.HTTPNotFound
        body = self._page[name].read_bytes()
        return web.Response(body=body, content_type=kind, charset="utf-8", headers=_HEADERS)

    async def attachment(self, request: web.Request) -> web.Response:
        server = self._room.table.server
        messages = chain.from_iterable(map(server.all_messages, server.channels.values()))
        for file in chain.from_iterable(message.attachments for message in messages):
            if file["id"] == request.match_info["id"]:
                saved_as = f"attachment; filename*=UTF-8''{quote(file['filename'])}"
                headers = _HEADERS | {"Content-Disposition": saved_as}
                body = server.download(file)
                return web.Response(body=body, content_type=file["content_type"], headers=headers)
        raise web.HTTPNotFound

    async def socket(self, request: web.Request) -> web.WebSocketResponse:
        socket = web.WebSocketResponse(max_msg_size=_LARGEST_REQUEST, compress=False)
        await socket.prepare(request)
        tab, outbox = self._room.new_tab(), _Outbox(socket)
        try:
            async for frame in socket:
                if frame.type is WSMsgType.TEXT:
                    await self._answer(outbox, tab, _REQUESTS.decode(frame.data))
        except msgspec.DecodeError:
            await socket.close(code=1003, message=b"That is no request of the practice table.")
        finally:
            outbox.stop()
            self._tabs.pop(outbox, None)
        return socket

    async def close(self, _: web.Application) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(1):
                await asyncio.gather(*(outbox.socket.close() for outbox in self._tabs))

    async def _answer(self, outbox: _Outbox, tab: Tab, request: _Request) -> None:
        room = self._room
        async with room.turn_of(tab):
            match request:
                case Complete(line):
                    outbox.put({"line": line, "offers": await offers(room.table, line)})
                    return
                case Sit(member, channel):
                    await room.switch_to(member, channel)
                case Send(text, uploads):
                    await room.play(text, uploads)
                case Press(message, control, values):
                    await room.press(message, control, values)
                case RightClick(message, command):
                    await room.right_click(message, command)
                case Submit(values, uploads):
                    await room.submit(values, uploads)
                case Cancel():
                    room.close_form()
        self._tabs[outbox] = tab
        self._names.save()
        for other, other_tab in list(self._tabs.items()):
            async with room.turn_of(other_tab):
                other.put({"scene": await scene(room), "yours": other is outbox})
