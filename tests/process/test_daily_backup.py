import asyncio
import os
import time
from collections import namedtuple

import pytest

from bot.cli import daily_backup
from bot.cli.daily_backup import DAY, make_if_due
from bot.host_error import HostError
from bot.storage import backup
from tests.support.table import text_of


@pytest.fixture(autouse=True)
def as_the_bot_is_set_up(table, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", table.url)
    monkeypatch.setattr(daily_backup, "FIRST_LOOK", 0)


def dailies(folder):
    return sorted(folder.glob("*-diario.db"))


@pytest.mark.database
async def test_one_is_made_each_day_and_only_the_oldest_of_those_go(table, tmp_path):
    folder, start, made = tmp_path / "copies", time.time(), []
    other = await backup.safety_copy(table.database, folder, "antes-de-migrar")
    for day in range(3):
        await table(f"ana: /ficha criar forum nome:Dia{day}")
        for hours in 0, 23:
            await make_if_due(
                table.database.file, folder, 2, start + day * (DAY + 1) + hours * 3600
            )
            os.utime(dailies(folder)[-1], (start + day * (DAY + 1),) * 2)
        made.append(dailies(folder)[-1])
    assert dailies(folder) == made[1:] and other.exists()
    await backup.restore(table.database, made[1], folder, replace=True)
    listed = text_of(await table("ana: /ficha listar"))
    assert "Dia1" in listed and "Dia2" not in listed


async def test_a_disk_with_little_room_gets_no_copy_and_loses_none(table, tmp_path, monkeypatch):
    await make_if_due(table.database.file, tmp_path, 1, time.time())
    before = dailies(tmp_path)
    monkeypatch.setattr("shutil.disk_usage", lambda _: namedtuple("Usage", "free")(1000))
    with pytest.raises(HostError, match="espaço"):
        await make_if_due(table.database.file, tmp_path, 1, time.time() + 2 * DAY)
    assert dailies(tmp_path) == before


async def test_it_runs_by_itself_unless_it_is_turned_off(table, tmp_path, caplog):
    caplog.set_level("INFO")
    await daily_backup.keep_making(table.database.file, tmp_path, 0)
    assert not dailies(tmp_path)
    making = asyncio.create_task(daily_backup.keep_making(table.database.file, tmp_path, 1))
    async with asyncio.timeout(60):
        while "Backup salvo" not in caplog.text:
            await asyncio.sleep(0.01)
    assert dailies(tmp_path)
    making.cancel()
    await asyncio.wait([making])


async def test_a_backup_that_fails_says_why_and_removes_none(table, tmp_path, monkeypatch):
    (earlier := tmp_path / "0-diario.db").touch()
    monkeypatch.setenv("DATABASE_URL", f"sqlite:///{tmp_path}/gone.db")
    with pytest.raises(HostError, match="Não há banco"):
        await make_if_due(None, tmp_path, 1, time.time() + 2 * DAY)
    assert dailies(tmp_path) == [earlier]
