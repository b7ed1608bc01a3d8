"""The bot, with SQLite's own limit on pages standing in for a small disk."""

import sys

from sqlalchemy import Pool, event

from bot.cli import main


@event.listens_for(Pool, "connect")
def limit(connection, _):
    # SQLite raises the limit to the file's present size.
    connection.execute("PRAGMA max_page_count=1").close()


sys.exit(main())
