"""The bot, on an event loop that, like Windows's, takes no signal handlers."""

import asyncio
import sys

from bot.cli import main

asyncio.SelectorEventLoop.add_signal_handler = asyncio.AbstractEventLoop.add_signal_handler
sys.exit(main())
