"""The bot, in a process that cannot import Alembic."""

import sys

from bot.cli import main

sys.modules["alembic"] = None
sys.exit(main())
