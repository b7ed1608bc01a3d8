from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from bot.storage.admin import migrate as migrations
from bot.storage.database import Database
from bot.storage.tables import metadata


async def test_the_migrations_make_what_the_models_say(database):
    async with database.read() as connection:
        differences = await connection.run_sync(
            lambda sync: compare_metadata(MigrationContext.configure(sync), metadata)
        )
    assert differences == []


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
