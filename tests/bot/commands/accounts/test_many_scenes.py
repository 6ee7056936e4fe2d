"""A command's cost follows what it does, and not how many scenes its server has."""

import asyncio
import gc
import time
import weakref

import pytest

from bot.storage import fights, rule_files
from rules.forum.parts import ForumRuleFiles
from rules.forum.rulefile import compiler
from tests.support.mission import RULES, account, scene
from tests.support.table import text_of


@pytest.fixture
def fights_read(monkeypatch):
    ids = []
    read = fights._record

    async def counted(tx, row):
        ids.append(row.id)
        return await read(tx, row)

    monkeypatch.setattr(fights, "_record", counted)
    return ids


async def more_scenes(table, count):
    """Put Ana in that many more scenes, each of which waits for her."""
    for _ in range(count):
        table.channel_id += 10
        await table("mestre: /cena abrir", "ana: /combate entrar")
        await table("mestre: /cena teste teste:faro dificuldade:10 quem:Ana")


def forget_rule_files():
    rule_files._loaded.clear()
    compiler.compiled.cache_clear()


async def test_a_purchase_a_gift_and_autocomplete_read_only_this_channels_scene(table, fights_read):
    await scene(table)
    await table("admin: /recompensa moedas:50")
    here = await table.record()
    await more_scenes(table, 4)
    table.channel_id = here.channel_id
    fights_read.clear()
    await table("ana: /mochila comprar:Poção", "ana: /mochila dar:Poção para:Bia")
    await table.suggest("ana: /combate npc ficha:L", "ficha")
    assert set(fights_read) == {here.id}
    assert await account(table, "bia") == (0, 50, {"Poção": 1})


async def test_pendencies_read_only_the_scenes_that_fit_on_the_card(table, fights_read):
    await scene(table)
    await more_scenes(table, 90)
    await table.restart()  # No scene is remembered.
    fights_read.clear()
    text = text_of(await table("ana: /pendencias"))
    assert "Esperam por você em 90 canais" in text
    assert len(fights_read) == text.count("Fazer o teste") + 1 < 90


@pytest.mark.parametrize(("buyer", "tries"), [("bia", 1), ("ana", 2)])
async def test_a_slow_move_runs_again_only_for_a_purchase_by_somebody_in_it(
    table, monkeypatch, buyer, tries
):
    await scene(table)
    await table("admin: /recompensa moedas:50")
    purchase = table.parse(f"{buyer}: /mochila comprar:Poção")
    await more_scenes(table, 1)
    journal = table.app.journal
    in_a_thread = journal.in_a_thread
    append = fights.append
    purchases = [purchase]
    saves = []

    async def slow(guild_id, work):
        if purchases:
            await table.handle(purchases.pop())
        return await in_a_thread(guild_id, work)

    async def counted(*args, **options):
        saves.append(args)
        return await append(*args, **options)

    monkeypatch.setattr(journal, "in_a_thread", slow)
    monkeypatch.setattr(fights, "append", counted)
    await table("ana: /post texto:Espero.")
    assert (await account(table, buyer))[2] == {"Poção": 1}
    assert len(saves) == tries


async def test_a_remembered_fight_keeps_no_rule_file_in_memory(table, fights_read):
    await table.upload("admin", f"{RULES}# Só deste teste.".encode(), command="regras sistema")
    await table("ana: /ficha criar forum nome:Ana", "mestre: /cena abrir", "ana: /combate entrar")
    await table("mestre: /combate pausar")
    rules = weakref.ref((await table.record()).fight.house.rules)
    fights_read.clear()
    await table("mestre: /combate retomar")
    assert fights_read == []
    forget_rule_files()
    gc.collect()
    assert rules() is None
    await table("mestre: /combate pausar")
    assert len(fights_read) == 1


async def test_scenes_that_need_one_file_at_once_compile_it_once(table, monkeypatch):
    await scene(table)
    await more_scenes(table, 4)
    forget_rule_files()
    compiled = []
    attach = ForumRuleFiles.attach

    def slow(system, house, text):
        compiled.append(house)
        time.sleep(0.3)
        return attach(system, house, text)

    async def read(channel_id):
        async with table.database.transaction() as tx:
            return await fights.latest(tx, channel_id)

    monkeypatch.setattr(ForumRuleFiles, "attach", slow)
    records = await asyncio.gather(*(read(table.channel_id - 10 * n) for n in range(5)))
    assert [record.fight.house.rules.name for record in records] == ["Estrada"] * 5
    assert len(compiled) == 1


async def test_an_older_scenes_file_is_compiled_before_the_server_is_locked(table, monkeypatch):
    await scene(table)
    await table("admin: /recompensa moedas:50")
    await table.upload("admin", f"{RULES}# Outra versão.".encode(), command="regras sistema")
    forget_rule_files()
    holds_something = rule_files.holds_something
    was_locked = []

    async def noted(tx):
        was_locked.append(await holds_something(tx))
        return was_locked[-1]

    monkeypatch.setattr(rule_files, "holds_something", noted)
    await table("ana: /mochila comprar:Poção")
    assert was_locked == [False, False]
