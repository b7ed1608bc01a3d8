"""What the page's server lets in, without a browser."""

import aiohttp
import pytest

from bot.practice.web.room import Room
from bot.practice.web.scene import scene
from bot.practice.web.site import serve
from bot.refusal import Refusal


@pytest.fixture
async def address(table, tmp_path):
    async with serve(Room(table), tmp_path / "table.db") as address:
        yield address


@pytest.fixture
async def client(address):
    async with aiohttp.ClientSession(address) as client:
        yield client


async def test_only_the_tables_own_page_is_answered(client, address):
    assert (await client.get("/")).status == 200
    assert (await client.get("/", headers={"Host": "elsewhere.invalid"})).status == 403
    assert (await client.get("/..%2Fsite.py")).status == 404
    for origin in (None, "null", "http://elsewhere.invalid", "http://127.0.0.1:1"):
        with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
            await client.ws_connect("/socket", origin=origin)


async def test_a_browser_cannot_attach_a_path(client, address, tmp_path):
    (file := tmp_path / "foes.csv").write_text("name,hp\nGhast,4")
    async with client.ws_connect("/socket", origin=address.rstrip("/")) as socket:
        await socket.send_json({"do": "send", "text": f"/bestiary import file:{file}"})
        [note] = (await socket.receive_json())["scene"]["messages"]
        assert "cannot be attached" in note["content"]
        await socket.send_json({"do": "send", "text": 5})
        assert (await socket.receive()).type is aiohttp.WSMsgType.CLOSE


async def test_a_port_that_is_taken_is_refused(table, address, tmp_path):
    port = int(address.rstrip("/").rpartition(":")[2])
    with pytest.raises(Refusal, match="another --port"):
        async with serve(Room(table), tmp_path / "table.db", port):
            pass


async def test_pasted_lines_keep_a_stat_block_whole_and_hide_no_refusal(table):
    room = Room(table)
    played = await room.play("ann: /nothing stats:AC: 5\r\nHD: 2\n\ndice 3\nbob: /roll 1d6", {})
    lines = ["ann: /nothing stats:AC: 5 HD: 2", "dice 3", "bob: /roll 1d6"]
    assert [line for line, _ in played] == lines
    roll, note = (await scene(room))["messages"]
    assert roll["cause"] == ("bob", "/roll 1d6")
    assert "refused.\nann: " in note["content"]


async def test_a_tab_that_stops_reading_delays_no_other(client, address, monkeypatch):
    async def large_scene(room):
        return "x" * 1_000_000

    monkeypatch.setattr("bot.practice.web.site.scene", large_scene)
    origin = address.rstrip("/")
    asleep, awake = [await client.ws_connect("/socket", origin=origin) for _ in range(2)]
    await asleep.send_json({"do": "cancel"})
    await asleep.receive()
    for _ in range(50):
        await awake.send_json({"do": "cancel"})
        assert (await awake.receive_json(timeout=10))["yours"]
