"""A stand-in for Discord on 127.0.0.1. It serves a real bot process, and can fail on cue."""

import asyncio
import itertools
import json
import os
import re
import sys
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from aiohttp import web

ROOT = Path(__file__).parents[2]
TOKEN = "stand.in-token"
APP, GM = 900_000_000_000_000_001, 900_000_000_000_000_002
GUILD, CHANNEL = 1000 << 22, 800_000_000_000_000_000
PERMISSIONS = 274878024704
MEMBER = PERMISSIONS | 1 << 31
"""An ordinary member's permissions. They include Use Application Commands."""
SECONDS_TO_ANSWER = 3
NEW_YEAR = "2026-01-01T00:00:00+00:00"


def user(user_id):
    return {"id": str(user_id), "username": "someone", "discriminator": "0", "avatar": None}


def as_channel(channel_id, kind):
    """Describe a channel, with the keys that a thread or a voice channel needs too."""
    about = {"archived": False, "auto_archive_duration": 60, "archive_timestamp": NEW_YEAR}
    thread = {"parent_id": "1", "owner_id": str(GM), "message_count": 0, "member_count": 1}
    more = {**thread, "thread_metadata": about, "bitrate": 64000, "user_limit": 0}
    return {"id": str(channel_id), "type": kind, "name": "table", "position": 0, **more}


def as_json(body, status=200, headers=None):
    # discord.py wants exactly this type, with no charset.
    headers = {"Content-Type": "application/json", **(headers or {})}
    return web.Response(body=json.dumps(body).encode(), status=status, headers=headers)


def error(status, code=0, retry_after=0.05, banned=False):
    """Build an error response. `banned` gives the page that Discord's proxy sends instead."""
    if banned:
        return web.Response(text="<html>", status=status, headers={"Retry-After": str(retry_after)})
    body = {"code": code, "message": "Injected", "retry_after": retry_after, "global": False}
    return as_json(body, status, {"Via": "stand-in"})


@dataclass
class Interaction:
    payload: dict
    sent_at: float = 0.0
    response_type: int | None = None
    expired: bool = False
    refused_as_expired: bool = False
    acknowledged_after: float | None = None
    deferred: bool = False
    flags: int = 0
    """This comes from the first response. A later edit does not change it."""
    said: list = field(default_factory=list)
    answered: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def text(self):
        return "\n".join(message.get("content") or "" for message in self.said)

    @property
    def refused(self):
        return self.text.startswith("⛔")

    async def reply(self, seconds=20):
        await asyncio.wait_for(self.answered.wait(), seconds)
        return self


class StandIn:
    def __init__(self, folder, database_url):
        self.folder, self.database_url = folder, database_url
        self.calls = []
        self.messages = {}
        self.interactions = {}
        self.sockets = {}
        self.shard_count = 1
        self.syncs = self.connections = self.knocks = 0
        self.commands = {}
        self.installs = {0: {}}
        self.gateway_is_silent = False
        self.changed = asyncio.Event()
        self._faults = []
        self._sequence = itertools.count(1)
        self._processes = []
        self._serial = itertools.count()
        self.clock_error = 0
        """The seconds by which Discord's clock is ahead of the bot's."""
        self.closed_channels = set()
        """The bot is not let into these, as with a private thread."""

    def _new_id(self, age=0):
        milliseconds = int((time.time() + self.clock_error - age) * 1000) - 1420070400000
        return milliseconds << 22 | next(self._serial) % (1 << 22)

    async def __aenter__(self):
        self._runner = web.ServerRunner(
            web.Server(self._handle, access_log=None), shutdown_timeout=0.1
        )
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=1024).start()
        self.port = self._runner.addresses[0][1]
        return self

    async def __aexit__(self, *_):
        for process in self._processes:
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()
        await self._runner.cleanup()

    async def spawn(self, *arguments, module="bot", **settings):
        environment = {k: v for k, v in os.environ.items() if k in ("PATH", "HOME", "SYSTEMROOT")}
        environment |= {"PYTHONPATH": str(ROOT), "DISCORD_TOKEN": TOKEN}
        environment |= {"DATABASE_URL": self.database_url, **settings}
        with open(self.folder / "bot.log", "ab") as log:  # noqa: ASYNC230
            process = await asyncio.create_subprocess_exec(
                *(sys.executable, Path(__file__).with_name("launch.py"), str(self.port), module),
                *arguments,
                cwd=self.folder,
                env=environment,
                stdout=log,
                stderr=log,
            )
        self._processes.append(process)
        return process

    async def start(self, module="bot", **settings):
        """Start the bot, and return once it has connected to the gateway."""
        before = self.connections
        process = await self.spawn("run", module=module, **settings)
        await self.until(lambda: self.connections > before or process.returncode is not None)
        assert process.returncode is None, self.log
        return process

    @property
    def log(self):
        return (self.folder / "bot.log").read_text()

    async def until(self, condition, seconds=40):
        async with asyncio.timeout(seconds):
            while not condition():
                self.changed.clear()
                with suppress(TimeoutError):
                    async with asyncio.timeout(0.05):
                        await self.changed.wait()

    def fail(self, call, status, code=0, times=1, **details):
        """Make calls fail. `call` is a pattern for their method and path."""
        self._faults += [(call, status, code, details)] * times

    def count(self, call):
        return sum(bool(re.search(call, made)) for made in self.calls)

    def tracker(self, channel=CHANNEL):
        posted = [m for m in self.messages.values() if m["channel_id"] == str(channel)]
        return next((m for m in reversed(posted) if m["embeds"]), None)

    def command(self, name, /, *, where=None, **options):
        kinds = {str: 3, int: 4, bool: 5}
        values = [{"name": k, "type": kinds[type(v)], "value": v} for k, v in options.items()]
        root, _, sub = name.partition(" ")
        values = [{"name": sub, "type": 1, "options": values}] if sub else values
        return self._interaction(2, {"id": "1", "name": root, "type": 1, "options": values}, where)

    def click(self, message, label, where=None):
        buttons = {it.get("label"): it for row in message["components"] for it in row["components"]}
        data = {"custom_id": buttons[label]["custom_id"], "component_type": 2}
        interaction = self._interaction(3, data, where)
        interaction.payload["message"] = dict(message)
        return interaction

    async def deliver(self, interaction, shard=None):
        if shard is None:
            shard = (int(interaction.payload["guild_id"]) >> 22) % self.shard_count
        interaction.sent_at = time.perf_counter()
        await self._dispatch(self.sockets[shard], "INTERACTION_CREATE", interaction.payload)
        return interaction

    async def do(self, name, /, **options):
        return await (await self.deliver(self.command(name, **options))).reply()

    async def join_server(self):
        await self._dispatch(self.sockets[0], "GUILD_CREATE", {"id": str(GUILD), "name": "Home"})

    async def kick(self):
        """Remove the bot from the server, which also loses the server's own commands."""
        self.commands.pop(GUILD, None)
        await self._dispatch(self.sockets[0], "GUILD_DELETE", {"id": str(GUILD)})

    async def add_to_thread(self, thread_id):
        self.closed_channels.discard(thread_id)
        thread = as_channel(thread_id, 12) | {"guild_id": str(GUILD)}
        await self._dispatch(self.sockets[0], "THREAD_CREATE", thread)

    def _interaction(self, kind, data, where):
        where = {"guild": GUILD, "channel": CHANNEL, "user": GM, "granted": PERMISSIONS} | (
            where or {}
        )
        number = self._new_id(where.get("age", 0))
        member = {"user": user(where["user"]), "roles": [], "flags": 0}
        member["permissions"] = str(where.get("permissions", MEMBER))
        channel = as_channel(where["channel"], where.get("channel_type", 0))
        self.interactions[f"t{number}"] = Interaction(
            {
                "id": str(number),
                "token": f"t{number}",
                "application_id": str(APP),
                "type": kind,
                "version": 1,
                "data": data,
                "guild_id": str(where["guild"]),
                "channel": channel,
                "member": member,
                "authorizing_integration_owners": (
                    {"1": str(where["user"])}
                    if where.get("user_install")
                    else {"0": str(where["guild"])}
                ),
                "app_permissions": str(where["granted"]),
                "attachment_size_limit": 10 * 1024 * 1024,
            },
            expired=where.get("age", 0) > SECONDS_TO_ANSWER,
        )
        return self.interactions[f"t{number}"]

    async def _dispatch(self, socket, event, data):
        await socket.send_json({"op": 0, "t": event, "s": next(self._sequence), "d": data})

    async def _gateway(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        self.knocks += 1
        if not self.gateway_is_silent:
            await socket.send_json({"op": 10, "d": {"heartbeat_interval": 41250}})
        async for frame in socket:
            op, data = frame.json()["op"], frame.json()["d"]
            if op == 1:
                await socket.send_json({"op": 11})
            elif op == 2:
                shard, self.shard_count = data.get("shard", (0, 1))
                self.intents = data["intents"]
                ready = {
                    "user": user(APP),
                    "guilds": [],
                    "session_id": str(shard),
                    "resume_gateway_url": f"ws://127.0.0.1:{self.port}/",
                    "application": {"id": str(APP), "flags": 0},
                    "shard": [shard, self.shard_count],
                }
                await self._dispatch(socket, "READY", ready)
            elif op == 6:
                shard = int(data["session_id"])
                await self._dispatch(socket, "RESUMED", {})
            if op in (2, 6):
                self.sockets[shard] = socket
                self.connections += 1
                self.changed.set()
        return socket

    async def _handle(self, request):
        if not request.path.startswith("/api"):
            return await self._gateway(request)
        call = f"{request.method} {request.path.removeprefix('/api')}"
        if request.content_type.startswith("multipart"):
            form = await request.clone(client_max_size=2**25).post()
            body = json.loads(form["payload_json"])
        else:
            body = await request.json() if request.can_read_body else {}
        self.calls.append(call)
        self.changed.set()
        for fault in self._faults:
            if re.search(fault[0], call):
                self._faults.remove(fault)
                return error(*fault[1:3], **fault[3])
        if call == "GET /users/@me" and request.headers["Authorization"] != f"Bot {TOKEN}":
            return error(401)
        return self._route(call.replace(" /", "/").split("/"), body)

    def _route(self, call, body):
        match call:
            case ["GET", "users", "@me"]:
                return as_json(user(APP))
            case ["GET", "oauth2", "applications", "@me"]:
                blank = dict.fromkeys(("name", "description", "verify_key"), "")
                flags = {"icon": None, "bot_public": True, "bot_require_code_grant": False}
                installs = {"integration_types_config": self.installs}
                return as_json({"id": str(APP), "owner": user(GM), **blank, **flags, **installs})
            case ["PUT", "applications", _, *scope, "commands"]:
                if any(set(it.get("integration_types") or ()) - {*self.installs} for it in body):
                    return error(400, 50035)
                self.syncs += 1
                self.commands[int(scope[1]) if scope else None] = body
                return self._route(["GET", *call[1:]], None)
            case ["GET", "applications", _, *scope, "commands"]:
                listed = self.commands.get(int(scope[1]) if scope else None, [])
                ids = {"application_id": str(APP), "description": ""}
                return as_json([ids | each | {"id": str(n)} for n, each in enumerate(listed, 1)])
            case [_, "channels", channel, *_] if int(channel) in self.closed_channels:
                return error(403, 50001)
            case ["POST", "interactions", _, token, "callback"]:
                return self._callback(self.interactions[token], body)
            case ["PATCH", "webhooks", _, token, *_]:
                interaction = self.interactions[token]
                return as_json(self._say(interaction, body | {"flags": interaction.flags}))
            case ["POST", "webhooks", _, token]:
                return as_json(self._say(self.interactions[token], body))
            case ["POST", "channels", channel, "messages"]:
                message = self._message(channel, body)
                self.messages[message["id"]] = message
                return as_json(message)
            case [_, "channels", _, "messages", number] if number not in self.messages:
                return error(404, 10008)
            case ["PATCH", "channels", _, "messages", number]:
                self.messages[number] |= body | {"content": body.get("content") or ""}
                return as_json(self.messages[number])
            case ["DELETE", *_, number]:
                self.messages.pop(number, None)
                return web.Response(status=204)
        return error(404)

    def _callback(self, interaction, body):
        if interaction.acknowledged_after is not None:
            return error(400, 40060)
        if interaction.expired:
            interaction.refused_as_expired = True
            return error(404, 10062)
        interaction.acknowledged_after = time.perf_counter() - interaction.sent_at
        interaction.deferred = body["type"] == 5
        interaction.response_type = body["type"]
        interaction.flags = (body.get("data") or {}).get("flags", 0)
        about = {"id": interaction.payload["id"], "type": 2}
        resource = {"type": body["type"]}
        if body["type"] == 4:
            resource["message"] = self._say(interaction, body["data"])
            about["response_message_id"] = resource["message"]["id"]
        elif body["type"] == 7 and body["data"].get("content"):
            resource["message"] = self._say(interaction, body["data"])
        return as_json({"interaction": about, "resource": resource})

    def _say(self, interaction, body):
        message = self._message(interaction.payload["channel"]["id"], body)
        if clicked := interaction.payload.get("message"):
            # Discord shows this as a reply to the clicked message.
            message["message_reference"] = {"message_id": clicked["id"], "channel_id": "1"}
        if body.get("content") != "…":
            interaction.said.append(message)
            interaction.answered.set()
        return message

    def _message(self, channel, body):
        unset = dict.fromkeys(("tts", "pinned", "mention_everyone"), False)
        empty = {key: [] for key in ("embeds", "components", "mentions", "mention_roles")}
        fixed = {"id": str(self._new_id()), "channel_id": channel, "author": user(APP), "type": 0}
        times = {"timestamp": NEW_YEAR, "edited_timestamp": None}
        filled = {"content": body.get("content") or "", "attachments": []}
        return {**unset, **empty, **body, **fixed, **times, **filled}
