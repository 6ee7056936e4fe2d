import asyncio
import json
import re
import shutil
import sqlite3
from contextlib import aclosing, closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from bot.cli.verification import verify
from bot.host_error import HostError
from bot.storage import backup, migrate
from bot.storage.database import Database, Unavailable
from bot.storage.tables import metadata
from bot.views.card import Button, Link
from tests.support.table import Table, text_of

RELEASES = sorted((Path(__file__).parents[2] / "fixtures").glob("release-*.sql"))


def next_release(folder, body='op.add_column("rolls", sa.Column("note", sa.Text))'):
    scripts = shutil.copytree(migrate.SCRIPTS, folder / "migrations")
    head = max(path.name[:4] for path in (scripts / "versions").glob("*.py"))
    (scripts / "versions" / "9999.py").write_text(
        "import sqlalchemy as sa\nfrom alembic import op\n"
        f'revision, down_revision = "9999", "{head}"\n'
        f"def upgrade():\n    {body}\n"
    )
    return scripts


async def differences(database):
    async with database.transaction() as tx:
        return await tx.run_sync(
            lambda sync: compare_metadata(MigrationContext.configure(sync), metadata)
        )


async def opened(path, folder):
    return await Table(f"sqlite:///{path}", folder).start()


@pytest.mark.database
async def test_the_migrations_build_the_schema_that_the_code_uses(table):
    assert await differences(table.database) == []


async def test_a_new_sqlite_database_is_what_the_migrations_would_build(table, tmp_path):
    def shape(path):
        with closing(sqlite3.connect(path)) as database:
            rows = database.execute("SELECT name, sql FROM sqlite_master WHERE sql IS NOT NULL")
            return {
                name: sorted(re.findall(r"\w+", sql)) for name, sql in rows if "alembic" not in name
            }

    async with aclosing(Database.in_file(tmp_path / "m.db")) as built, built.transaction() as tx:
        await migrate.upgrade(tx, "head")
        head = await migrate.stored_revision(tx)
    assert shape(tmp_path / "m.db") == shape(table.database.file)
    async with table.database.transaction() as tx:
        assert await migrate.stored_revision(tx) == head


@pytest.mark.database
async def test_two_starting_at_once_migrate_once_and_after_a_backup(table, tmp_path):
    await table.forum()
    scripts = next_release(tmp_path)
    async with aclosing(Database(table.url)) as other:
        await asyncio.gather(
            *(backup.prepare(d, tmp_path / "saved", scripts) for d in (table.database, other))
        )
    [saved] = (tmp_path / "saved").iterdir()
    assert [change[0] for change in await differences(table.database)] == ["remove_column"]
    before = await opened(saved, tmp_path)
    assert await before.column("pv") == {"Ana": 100, "Bia": 100}
    await before.stop()


@pytest.mark.database
async def test_a_migration_that_fails_leaves_nothing_behind(table, tmp_path):
    scripts = next_release(tmp_path, 'op.add_column("rolls", sa.Column("note", sa.Text)); 1 / 0')
    with pytest.raises(ZeroDivisionError):
        await backup.prepare(table.database, tmp_path, scripts)
    assert await differences(table.database) == []


async def test_a_database_from_a_newer_release_is_refused_untouched(table, tmp_path):
    await backup.prepare(table.database, tmp_path, next_release(tmp_path))
    await table.stop()
    before = table.database.file.read_bytes()
    with pytest.raises(HostError, match="mais nova"):
        await table.start()
    await table.stop()
    assert table.database.file.read_bytes() == before


@pytest.mark.database
async def test_a_backup_taken_during_play_is_whole(table, tmp_path):
    await table.forum()
    play = table(*["mestre: /combate ajustar alvo:Bia campo:pv valor:-1"] * 40)
    await asyncio.gather(play, backup.backup(table.database, tmp_path / "copy.db"))
    copy = await opened(tmp_path / "copy.db", tmp_path)
    export = await copy.export()
    assert export["combatentes"][1]["pv"] == 100 - (len(export["registro"]) - 4)
    await copy.stop()
    with pytest.raises(HostError, match="já existe"):
        await backup.backup(table.database, tmp_path / "copy.db")


@pytest.mark.database
async def test_restoring_never_overwrites_silently(table, tmp_path):
    await table.forum()
    await backup.backup(table.database, path := tmp_path / "copy.db")
    await table("ana: /ataque alvo:Bia", "bia: /esquiva")
    with pytest.raises(HostError, match="--substituir"):
        await backup.restore(table.database, path, tmp_path, replace=False)
    assert (await table.column("pv"))["Bia"] == 90
    replaced = await opened(
        await backup.restore(table.database, path, tmp_path, replace=True), tmp_path
    )
    assert ((await table.column("pv"))["Bia"], (await replaced.column("pv"))["Bia"]) == (100, 90)
    await replaced.stop()


@pytest.mark.database
@pytest.mark.parametrize("dump", RELEASES, ids=lambda path: path.stem)
async def test_what_each_release_stored_opens_and_plays_on(table, tmp_path, dump):
    """On PostgreSQL this is also a SQLite backup restored into it."""
    with closing(sqlite3.connect(path := tmp_path / "old.db")) as old:
        old.executescript(dump.read_text())
    await backup.restore(table.database, path, tmp_path, replace=False)

    assert await table.column("pv") == {"Ana": 100, "Bia": 93, "Ogro": 100}
    await table("bia: /esquiva", "mestre: /combate desfazer")
    button = Button("", Link.read("1:1::defesa:ataque=#2&como=#2"))
    assert "93 → 84" in text_of(await table.press("bia", button))
    table.channel_id = 2
    assert "Ferimento" in text_of(await table("ana: /teste ela:sim"))
    for table.channel_id in 1, 2:
        await table("mestre: /combate encerrar", "ana: /combate exportar formato:html")
        assert "Tudo confere" in verify(json.dumps(await table.export()))
    assert "Raio" in text_of(await table("ana: /ficha ver nome:Ana (Fórum)"))
    await table("mestre: /combate abrir", "zeca: /ficha criar forum nome:Zeca")


@pytest.mark.parametrize("content", [b"not a database at all", b""])
async def test_what_is_no_backup_is_not_restored(table, tmp_path, content):
    await table.forum()
    (path := tmp_path / "junk.db").write_bytes(content)
    with pytest.raises((HostError, Unavailable), match="não é um"):
        await backup.restore(table.database, path, tmp_path, replace=True)
    assert await table.record()
