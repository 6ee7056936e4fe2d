"""Races, repeats and faults. A twin is a second bot on the same database."""

import asyncio
import logging
import sqlite3
import threading
from contextlib import asynccontextmanager, closing
from dataclasses import replace

import pytest
from sqlalchemy import event

from bot.app import App
from bot.storage import addresses, database, receipts
from bot.storage.database import Unavailable, Unconfirmed
from bot.storage.pending import Territory
from rules.refusal import Refusal
from rules.table import engine
from tests.support.mission import scene
from tests.support.table import HOUR, Table, refused, text_of


@pytest.fixture
async def twin(table):
    twin = await Table(table.url, table.folder).start()
    yield twin
    await twin.stop()


@pytest.mark.database
async def test_simultaneous_presses_count_once(table, twin):
    await table.forum()
    await table("ana: /ataque alvo:Bia vezes:2")
    cards = await asyncio.gather(
        *(t.handle(table.pressing("bia", "Esquivar #1")) for t in [table, twin] * 5)
    )
    assert sum(not refused(card) for card in cards) == 1
    assert (await table.column("acoes"))["Bia"] == 4


@pytest.mark.database
async def test_no_update_is_lost_between_two_bots(table, twin):
    await table.forum()
    await asyncio.gather(
        *(t("mestre: /combate ajustar alvo:Bia campo:pv valor:-1") for t in [table, twin] * 15)
    )
    assert (await table.column("pv"))["Bia"] == 70


@pytest.mark.database
async def test_a_remembered_state_never_refuses_what_the_stored_one_allows(table, twin):
    await table.forum()
    await table("ana: /movimento")
    await twin("ana: /ataque alvo:Bia")
    assert "100 → 93" in text_of(await table("bia: /defesa"))


@pytest.mark.database
async def test_a_remembered_state_is_not_shown_once_another_bot_has_moved(table, twin):
    await table.forum()
    await table("ana: /movimento")
    await twin("mestre: /combate ajustar alvo:Bia campo:pv valor:61")
    assert "61/100" in text_of(await table("ana: /combate status"))


@pytest.mark.database
async def test_a_post_may_use_what_another_bot_has_just_paid(table, twin):
    await scene(table)
    await table("mestre: /combate ajustar alvo:Ana campo:pv valor:5")
    await twin("admin: /recompensa item:Poção quem:Ana")
    assert "Poção" in text_of(await table('ana: /post texto:"Bebo. [usar Poção]"'))


@pytest.mark.database
async def test_a_receipt_is_kept_for_a_day(table):
    async with table.database.transaction() as tx:
        await receipts.stamp(tx, "old", table.now - 25 * HOUR)
        await receipts.stamp(tx, "new", table.now - 23 * HOUR)
    await table.background.purge()
    async with table.database.transaction() as tx:
        assert not await receipts.was_applied(tx, "old")
        assert await receipts.was_applied(tx, "new")


@pytest.mark.database
async def test_two_opening_at_once_make_one_fight(table, twin):
    cards = await asyncio.gather(
        *(t.handle(t.parse("ana: /combate abrir")) for t in [table, twin] * 2)
    )
    assert sum(not refused(card) for card in cards) == 1


@pytest.mark.database
@pytest.mark.parametrize(
    "line",
    [
        "ana: /ataque alvo:Bia",
        "ana: /passar",
        "mestre: /combate desfazer",
        "ana: /ficha editar pv:3",
        "ana: /rolar dados:d6",
    ],
)
async def test_an_event_delivered_twice_counts_once_even_across_a_restart(table, line):
    await table.forum()
    request = table.parse(line)
    assert not refused(await table.handle(request))
    after = await table.record()
    await table.restart()
    assert await table.handle(request) is None
    assert await table.record() == after


@pytest.mark.database
@pytest.mark.parametrize("player_first", [True, False])
async def test_a_deadline_racing_a_player_counts_once(table, twin, player_first):
    await table.forum()
    await table("ana: /ataque alvo:Bia", "ana: /passar")
    press = table.handle(table.pressing("bia", "Defender"))
    rivals = [table.wait(48 * HOUR), twin.wait(48 * HOUR)]
    await asyncio.gather(*([press, *rivals] if player_first else [*rivals, press]))
    assert (await table.column("pv"))["Bia"] in (90, 93)
    assert sum("Ataque #1" in entry["texto"] for entry in (await table.export())["registro"]) == 1


@pytest.mark.database
async def test_each_shard_sweeps_only_its_own_servers(table):
    for table.guild_id, table.channel_id in (
        (10**18 >> 23 << 23, 1),
        ((10**18 >> 23 << 23) + (1 << 22), 2),
        (0, 3),
    ):
        await table.forum()
    odd = await Table(table.url, table.folder, Territory(2, (1,))).start()
    await odd.wait(48 * HOUR)
    await odd.stop()
    paused = []
    for table.channel_id in 1, 2, 3:
        paused.append((await table.export())["pausado"])
    assert paused == [False, True, False]


@pytest.mark.database
async def test_a_fault_in_the_answer_changes_nothing_and_is_logged(table, monkeypatch, caplog):
    await table.forum()
    monkeypatch.setattr("bot.views.turns.public_controls", lambda *_: 1 / 0)
    await table.refuses("ana: /passar", "erro interno")
    assert [record.levelno for record in caplog.records if record.exc_info] == [logging.ERROR]
    caplog.clear()


async def test_a_locked_database_refuses_clearly_then_recovers(table, monkeypatch):
    await table.forum()
    monkeypatch.setattr(addresses, "LOCK_WAIT", 0.05)
    await table.restart()
    with closing(sqlite3.connect(table.database.file)) as other:
        other.execute("BEGIN IMMEDIATE")
        await table.refuses("ana: /passar", "ocupado")
        await table.refuses("ana: /ficha editar pv:1", "ocupado")
    await table("ana: /passar")


async def test_a_full_disk_refuses_clearly_then_recovers(table):
    async def allow_pages(most):
        async with table.database.transaction() as tx:
            await tx.exec_driver_sql(f"PRAGMA max_page_count = {most}")

    await table.forum()
    await allow_pages(1)
    line = "ana: /movimento descricao:" + "".join(
        chr(0x4E00 + n * 7919 % 20000) for n in range(6000)
    )
    await table.refuses(line, "disco")
    await allow_pages(10**6)
    await table(line)


async def test_sqlite_is_durable_and_sweeps_read_only_indexes(table):
    await table.forum()
    await table.handle(table.parse("ana: /passar"), delivered=False)
    statements = []
    event.listen(
        table.database.engine.sync_engine,
        "before_cursor_execute",
        lambda *a: statements.append(a[2:4]),
    )
    await table.wait(48 * HOUR)
    await table("ana: /pendencias")
    swept = [(sql, values) for sql, values in statements if isinstance(values, tuple)]
    async with table.database.transaction() as tx:
        pragmas = [
            (await tx.exec_driver_sql(f"PRAGMA {name}")).scalar()
            for name in ("journal_mode", "synchronous")
        ]
        plans = [
            row[3]
            for sql, values in swept
            for row in await tx.exec_driver_sql(f"EXPLAIN QUERY PLAN {sql}", values)
        ]
    assert pragmas == ["wal", 2]
    assert len(plans) > 10 and not [plan for plan in plans if plan.startswith("SCAN")]


@pytest.mark.database
async def test_a_database_that_does_not_exist_is_unavailable_not_a_fault(table):
    missing = database.Database(table.database.url.set(database="no/such"))
    with pytest.raises(database.Unavailable):
        async with missing.transaction():
            pass
    await missing.aclose()


@pytest.mark.parametrize("committed", [True, False])
@pytest.mark.parametrize("comes_back", [True, False])
@pytest.mark.database
async def test_a_commit_whose_answer_is_lost_is_looked_up(table, committed, comes_back):
    await table.forum()
    transaction = table.database.transaction
    lost = []

    @asynccontextmanager
    async def losing_one_answer(**how):
        if lost and not comes_back:
            raise Unavailable("o banco de dados não responde")
        first = not lost
        lost.append(True)
        async with transaction(**how) as tx:
            yield tx
            if first and not committed:
                await tx.rollback()
        if first:
            raise Unconfirmed("o banco de dados não responde")

    table.database.transaction = losing_one_answer
    told = text_of(await table.handle(table.parse("ana: /ataque alvo:Bia")))
    table.database.transaction = transaction
    assert "Nada mudou" not in told and ("Não sei se" in told) != comes_back
    assert (await table.column("acoes"))["Ana"] == (4 if committed or comes_back else 5)


@pytest.mark.database
async def test_a_slow_move_holds_up_no_other_server_and_loses_to_a_faster_writer(
    table, monkeypatch
):
    await table("admin: /regras sistema modelo:d20")
    await table.forum()
    started, go_on = threading.Event(), threading.Event()
    step = engine.step

    def slow_step(*arguments, **options):
        if threading.current_thread() is not threading.main_thread() and not started.is_set():
            started.set()
            assert go_on.wait(60)
        return step(*arguments, **options)

    monkeypatch.setattr(engine, "step", slow_step)
    slow = asyncio.create_task(table("ana: /post texto:Um. [ataque Bia]"))
    await asyncio.to_thread(started.wait, 60)
    elsewhere = replace(table.parse("caio: /rolar dados:d6"), guild_id=7, channel_id=7)
    assert not refused(await table.handle(elsewhere))
    other_process = App(table.database, lambda: table.now)
    assert not refused(await other_process.handle(table.parse("bia: /passar")))
    go_on.set()
    await slow
    assert [each["comando"] for each in (await table.export())["registro"][-2:]] == [
        "passar",
        "post",
    ]


@pytest.mark.database
async def test_a_transaction_that_has_written_keeps_its_connection_and_stays_whole(table):
    with pytest.raises(Refusal):
        async with table.database.transaction() as tx:
            await receipts.stamp(tx, "1", table.now)
            await database.wait_lending_connection(tx, asyncio.sleep(2 * database.BRIEF))
            assert await receipts.was_applied(tx, "1")
            raise Refusal
    async with table.database.transaction() as tx:
        assert not await receipts.was_applied(tx, "1")


@pytest.mark.database
async def test_a_transaction_that_has_only_read_lends_its_connection_and_then_goes_on(table):
    async def write_elsewhere():
        await asyncio.sleep(2 * database.BRIEF)
        async with table.database.transaction() as other:
            await receipts.stamp(other, "1", table.now)

    async with table.database.transaction() as tx:
        assert not await receipts.was_applied(tx, "1")
        await database.wait_lending_connection(tx, write_elsewhere())
        assert not tx.is_connected
        assert await receipts.was_applied(tx, "1")
        await receipts.stamp(tx, "2", table.now)
    async with table.database.transaction() as tx:
        assert await receipts.was_applied(tx, "2")


async def test_many_short_transactions_in_a_row_let_whoever_waits_go_between_them(table):
    turns = []

    async def in_a_row(who, times):
        for _ in range(times):
            async with table.database.transaction() as tx:
                await receipts.was_applied(tx, "1")
                turns.append(who)

    await asyncio.gather(in_a_row("a purge", 10), in_a_row("a player", 1))
    assert turns.index("a player") <= 1
