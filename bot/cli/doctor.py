"""`swordbreaker doctor` checks the settings, the database and the token. It changes nothing."""

import asyncio
import logging
import os
import sys
from argparse import ArgumentParser, Namespace

import discord

from bot.cogs.framework.invite import invite_link
from bot.hosting.login import log_in
from bot.hosting.settings import Settings, load_settings
from bot.refusal import Refusal
from bot.storage.admin.migrate import examine
from bot.storage.database import Database, StorageFailure


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--offline", action="store_true", help="do not ask Discord about the token")


def run(args: Namespace) -> int:
    logging.basicConfig(stream=sys.stdout, format="note  %(message)s")
    return asyncio.run(_check(load_settings(), args.offline))


async def _check(settings: Settings, offline: bool) -> int:
    print("ok    settings")
    failed = False
    for name, check in (("database", _database(settings)), ("token", _token(settings, offline))):
        try:
            print(f"ok    {name}: {await check}")
        except Refusal as refusal:
            print(f"FAIL  {name}: {refusal}")
            failed = True
    return int(failed)


async def _database(settings: Settings) -> str:
    database = Database(settings.database_url)
    file = database.address.file
    if file and not os.access(file.absolute().parent, os.W_OK):
        raise Refusal(f"The folder of DATABASE_URL ({file}) is missing or read-only. Create it.")
    if file and not file.exists():
        return f"{database.address} will be created at the first start"
    try:
        return f"{database.address} {await examine(database)}"
    except StorageFailure as failure:
        raise Refusal(failure.for_host(str(database.address))) from None
    finally:
        await database.close()


async def _token(settings: Settings, offline: bool) -> str:
    token = settings.require_token()
    if offline:
        return "it is set; Discord was not asked"
    async with discord.Client(intents=discord.Intents.none()) as client:
        await log_in(client, token)
        return f"it is {client.user}'s. Invite it with {invite_link(client.application_id)}"
