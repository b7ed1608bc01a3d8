"""Run the bot as `swordbreaker run` does, but with two of its pauses made shorter.

A tracker does not wait for more commands before it is edited, and idle workers stop sooner.
"""

import asyncio

from bot.dice import SystemDice
from bot.hosting.client import Swordbreaker
from bot.hosting.process import serve
from bot.hosting.settings import load_settings
from bot.services.worker import Workers

IDLE_SECONDS = 15

if __name__ == "__main__":
    client = Swordbreaker(load_settings(), SystemDice(), tracker_pause=0)
    client.dispatcher.workers = Workers(idle_seconds=IDLE_SECONDS)
    asyncio.run(serve(client))
