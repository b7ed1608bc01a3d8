"""Logging in and syncing. The bot runs in the test's own process here, which is quicker."""

import asyncio
import shutil
import ssl
import sys

import pytest
from discord.http import Route

from bot.dice import SystemDice
from bot.hosting.client import Swordbreaker
from bot.hosting.login import log_in
from bot.hosting.settings import Settings
from bot.refusal import Refusal
from tests.stand_in.server import GUILD, TOKEN


@pytest.fixture
def backend():
    return "sqlite"


@pytest.fixture
def start(discord, monkeypatch):
    monkeypatch.setattr(Route, "BASE", f"http://127.0.0.1:{discord.port}/api")

    async def start(guild_id=None):
        settings = Settings(discord.database_url, guild_id=guild_id)
        async with Swordbreaker(settings, SystemDice()) as client, asyncio.timeout(20):
            try:
                await log_in(client, TOKEN)
            finally:
                await client.database.close()

    return start


def with_commands(discord):
    return {scope for scope, commands in discord.commands.items() if commands}


async def test_a_server_that_is_no_longer_the_setting_loses_its_own_commands(discord, start):
    await start(GUILD)
    await start(GUILD + 1)
    assert with_commands(discord) == {GUILD + 1}
    await start()
    assert with_commands(discord) == {None}
    syncs = discord.syncs
    await start()
    assert discord.syncs == syncs


async def test_a_server_that_has_removed_the_bot_is_asked_once(discord, start):
    await start(GUILD)
    discord.fail("PUT .*/guilds", 403, 50001)
    await start()
    await start()
    assert discord.count("PUT .*/guilds") == 2


async def test_a_development_server_does_not_take_the_commands_from_the_rest(
    discord, start, caplog
):
    await start()
    await start(GUILD)
    assert with_commands(discord) == {None, GUILD}
    assert "lists them twice" in caplog.text


async def test_user_install_is_asked_for_once_the_application_has_it(discord, start):
    def for_users():
        return {it["name"] for it in discord.commands[None] if 1 in it["integration_types"]}

    await start()
    assert not for_users()
    assert not any(2 in it["contexts"] for it in discord.commands[None])
    discord.installs[1] = {}
    await start()
    assert {"roll", "odds", "rules"} <= for_users()


async def test_an_add_app_link_without_the_bot_is_pointed_out(discord, start, caplog):
    for scopes in (["applications.commands", "bot"], ["applications.commands"]):
        discord.installs[0] = {"oauth2_install_params": {"scopes": scopes, "permissions": "0"}}
        await start()
        assert ("Default Install Settings" in caplog.text) == ("bot" not in scopes)


@pytest.mark.parametrize(
    ("call", "fault", "remedy"),
    [
        ("PUT", {"status": 400, "code": 50035}, "refused the commands .*50035.*Installation page"),
        ("PUT", {"status": 429, "code": 30034, "retry_after": 7200}, "commands .* 120 minutes"),
        ("GET /users", {"status": 429, "retry_after": 1800}, "too many requests .* 30 minutes"),
        ("GET /users", {"status": 429, "times": 5}, "too many requests"),
        ("GET /users", {"status": 429, "retry_after": 600, "banned": True}, "Wait 10 minutes"),
        ("GET /users", {"status": 403, "banned": True}, "HTTP 403.*proxy"),
    ],
)
async def test_a_start_that_discord_refuses_gets_one_line_with_the_remedy(
    discord, start, call, fault, remedy
):
    discord.fail(call, **fault)
    with pytest.raises(Refusal, match=remedy) as caught:
        await start()
    assert "\n" not in str(caught.value)


async def test_a_sync_that_failed_is_sent_again(discord, start):
    discord.fail("PUT", 400, 50035)
    with pytest.raises(Refusal):
        await start()
    await start()
    assert with_commands(discord) == {None}


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make a certificate")
async def test_an_untrusted_certificate_gets_the_platforms_remedy(start, tmp_path, monkeypatch):
    making = await asyncio.create_subprocess_exec(
        *("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=stand-in"),
        *("-keyout", tmp_path / "key", "-out", tmp_path / "certificate"),
    )
    await making.wait()
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "certificate", tmp_path / "key")
    async with await asyncio.start_server(lambda *_: None, "127.0.0.1", ssl=tls) as server:
        port = server.sockets[0].getsockname()[1]
        monkeypatch.setattr(Route, "BASE", f"https://127.0.0.1:{port}/api")
        for platform, remedy in ("linux", "ca-certificates"), ("darwin", "Install Certificates"):
            monkeypatch.setattr(sys, "platform", platform)
            with pytest.raises(Refusal, match=f"self.signed.*{remedy}"):
                await start()
