import asyncio
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import select, text

from bot.cli import main
from bot.refusal import Refusal
from bot.storage.admin.migrate import migrate
from bot.storage.admin.move import move
from bot.storage.database import Database
from bot.storage.queries import fights
from bot.storage.tables import metadata
from tests.table import ScriptedTable


@pytest.fixture
def backend():
    return "postgresql"


@pytest.fixture
def file(tmp_path):
    """In the oldest schema, so the move has to migrate it."""
    return Path(shutil.copy(Path(__file__).with_name("fixtures") / "format-1.db", tmp_path))


def change(file, script):
    with closing(sqlite3.connect(file)) as connection:
        connection.executescript(script)


async def everything(database):
    async with database.read() as connection:
        return {
            table.name: set(await connection.execute(select(table)))
            for table in metadata.sorted_tables
        }


async def test_every_row_arrives_and_the_fights_play_on(file, empty_database_url, capsys, tmp_path):
    change(
        file,
        """UPDATE sqlite_sequence SET seq = 700 WHERE name = 'fights';
        WITH RECURSIVE n(i) AS (SELECT 1000 UNION ALL SELECT i + 1 FROM n WHERE i < 2100)
        INSERT INTO entries SELECT 1, i, NULL, 5, 'é' || i FROM n""",
    )
    before = file.read_bytes()
    line = ["move-database", empty_database_url, "--from", str(file)]
    assert await asyncio.to_thread(main, line) == 0
    assert file.read_bytes() == before
    assert await asyncio.to_thread(main, line) == 2
    assert "already has rows" in capsys.readouterr().err

    old, new = Database(f"sqlite:///{file}"), Database(empty_database_url)
    await migrate(old)
    assert await everything(new) == await everything(old)
    async with new.write(1) as connection:
        assert (await fights.create(connection, 1, 1)).id == 701
    await old.close()
    await new.close()
    async with ScriptedTable(empty_database_url, files=tmp_path) as table:
        await table.play("""
            channel hp
            bob: /answer choice:Bucky
            expect Steve: hp=7
            bob: /character create name:Newcomer
        """)


async def test_a_row_that_arrives_changed_undoes_the_move(file, empty_database_url):
    target = Database(empty_database_url)
    await migrate(target)
    async with target.alter() as connection:
        for statement in (
            "CREATE FUNCTION spoil() RETURNS trigger LANGUAGE plpgsql AS "
            "$$BEGIN NEW.body = upper(NEW.body); RETURN NEW; END$$",
            "CREATE TRIGGER spoil BEFORE INSERT ON entries FOR EACH ROW EXECUTE FUNCTION spoil()",
        ):
            await connection.execute(text(statement))
    with pytest.raises(Refusal, match="entries arrived changed"):
        await move(file, target)
    assert not any((await everything(target)).values())
    await target.close()


async def test_a_row_that_postgresql_cannot_hold_is_named(file, database):
    change(file, "UPDATE sheets SET body = 'a' || char(0)")
    with pytest.raises(Refusal, match="refused a row of sheets"):
        await move(file, database)


async def test_a_file_that_a_bot_has_open_is_refused(file, database):
    running = Database(f"sqlite:///{file}")
    await migrate(running)
    await everything(running)
    with pytest.raises(Refusal, match="Stop the bot"):
        await move(file, database)
    await running.close()
