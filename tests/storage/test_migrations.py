import itertools
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.migration import MigrationContext
from sqlalchemy import select, text

from bot.shipped import shipped
from bot.storage.admin import migrate as migrations
from bot.storage.database import Database
from bot.storage.tables import entries, metadata

RELEASED = sorted(Path(__file__).with_name("fixtures").glob("*/swordbreaker.db"))


async def test_the_migrations_make_what_the_models_say(database):
    async with database.read() as connection:
        differences = await connection.run_sync(
            lambda sync: compare_metadata(MigrationContext.configure(sync), metadata)
        )
    assert differences == []


def upgrade_to(connection, revision):
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(shipped("migrations")))
    command.upgrade(config, revision)


@pytest.mark.parametrize("file", RELEASED, ids=lambda file: file.parent.name)
async def test_released_entries_get_their_kind_and_command(file, empty_database_url):
    with closing(sqlite3.connect(f"{file.as_uri()}?immutable=1", uri=True)) as released:
        (revision,) = released.execute("SELECT version_num FROM alembic_version").fetchone()
        bodies = [body for (body,) in released.execute("SELECT body FROM entries")]
    # The migration reads 500 entries at a time.
    bodies = list(itertools.islice(itertools.cycle(bodies), 1100))
    expected = [(entry["kind"], entry["command"]) for entry in map(json.loads, bodies)]
    assert {"command", "answer", "undo"} <= {kind for kind, _ in expected}
    damaged = ["", "[]", '{"kind":"undo"', '{"kind":"undo","command":99999999999}']

    database = Database(empty_database_url)
    async with database.alter() as connection:
        await connection.run_sync(upgrade_to, revision)
        await connection.exec_driver_sql(
            "INSERT INTO fights (guild_id, channel_id, version, tracker_version, state) "
            "VALUES (1, 1, 0, 0, ''), (1, 2, 0, 0, '')"
        )
        await connection.execute(
            text("INSERT INTO entries VALUES (:fight, :number, NULL, 1, :body)"),
            [
                {"fight": 1 + place // 700, "number": 1 + place % 700, "body": body}
                for place, body in enumerate(damaged + bodies)
            ],
        )
    await migrations.migrate(database)
    async with database.read() as connection:
        query = select(entries.c["kind", "command"]).order_by(*entries.primary_key)
        found = list(await connection.execute(query))
    await database.close()
    assert found == [("", 0)] * len(damaged) + expected


async def test_sqlite_is_backed_up_before_a_migration(tmp_path, monkeypatch):
    database = Database(f"sqlite:///{tmp_path}/live.db")
    await migrations.migrate(database)
    known, seen = migrations.known_revisions(), []
    backup = tmp_path / "live.db.before-9999"
    monkeypatch.setattr(migrations, "known_revisions", lambda: [*known, "9999"])
    monkeypatch.setattr(migrations, "_upgrade", lambda _: seen.append(backup.exists()))
    await migrations.migrate(database)
    await database.close()
    copy = Database(f"sqlite:///{backup}")
    assert (seen, await migrations.revision_of(copy)) == ([True], known[-1])
    await copy.close()
