"""`swordbreaker run`, without the pause in which a tracker waits for the rest of a burst."""

import asyncio

from bot.dice import SystemDice
from bot.hosting.client import Swordbreaker
from bot.hosting.process import serve
from bot.hosting.settings import load_settings

if __name__ == "__main__":
    asyncio.run(serve(Swordbreaker(load_settings(), SystemDice(), tracker_pause=0)))
