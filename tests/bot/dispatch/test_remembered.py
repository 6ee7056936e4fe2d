"""A remembered fight saves unpacking it, and never differs from the stored one."""

import pytest

from bot.storage import codec, fights, ledger, pending
from bot.storage.sheet_changes import Stamp
from bot.storage.snapshots import FightSheets
from rules.refusal import Refusal
from rules.table.accounts import Change
from tests.bot.commands.server.test_privacy import erase
from tests.support.mission import scene
from tests.support.table import text_of


@pytest.fixture
def unpacked(monkeypatch):
    """It lists each stored state that is unpacked."""
    states = []
    unpack = FightSheets.unpack

    def noting(shelf, data, stored_format):
        states.append(data)
        return unpack(shelf, data, stored_format)

    monkeypatch.setattr(FightSheets, "unpack", noting)
    return states


async def test_a_fight_is_unpacked_once_whoever_reads_it_or_plays(table, unpacked):
    await table.forum()
    await table.restart()
    unpacked.clear()
    await table("ana: /combate status", "ana: /rolar dados:1d6", "bia: /pendencias")
    await table.press("ana", "Minha vez")
    await table('ana: /post texto:"Avanço. [ataque Bia]"', "bia: /defesa")
    await table.wait(5)  # The panel is redrawn.
    assert len(unpacked) == 1


async def test_what_is_remembered_is_what_is_stored_after_every_step(table):
    await scene(table)
    steps = [
        "admin: /recompensa xp:100 moedas:50 item:Poção",
        "mestre: /combate abrir resolucao:imediata",
        "mestre: /combate npc ficha:Lobo",
        "mestre: /iniciativa",
        "admin: /recompensa item:Espada quem:Ana",
        "mestre: /combate ajustar alvo:Ana campo:pv valor:5",
        'ana: /post texto:"Bebo. [usar Poção]"',
        "mestre: /combate desfazer",
        "ana: /rolar dados:1d6",
        "mestre: /combate encerrar",
    ]
    for step in steps:
        await table(step)
        async with table.database.transaction() as tx:
            remembered = await fights.latest(tx, table.channel_id, table.app.journal.recent)
        assert remembered.fight == (await table.record()).fight, step


@pytest.mark.database
async def test_what_was_read_in_a_transaction_that_failed_is_not_remembered(table):
    await scene(table)
    [ana, _] = (await table.record()).fight.characters
    stamp = Stamp("1", "admin", table.now, "recompensa")
    with pytest.raises(Refusal):
        async with table.database.transaction() as tx:
            await ledger.enter(tx, ana, [Change("coisa", 1, "Poção")], stamp)
            await fights.latest(tx, table.channel_id, table.app.journal.recent)
            raise Refusal("Nada mudou.")
    async with table.database.transaction() as tx:  # The row now counts one change again.
        await ledger.enter(tx, ana, [Change("moedas", 1)], stamp)
    async with table.database.transaction() as tx:
        record = await fights.latest(tx, table.channel_id, table.app.journal.recent)
    assert [each.backpack.things for each in record.fight.combatants] == [{}, {}]


@pytest.mark.database
async def test_erased_writing_does_not_come_back_from_a_remembered_fight(table):
    await table("ana: /ficha criar forum nome:Ana")
    await table('ana: /ficha poder nome:Grito bonus:1 texto:"um segredo de Ana"')
    await table("mestre: /combate abrir sistema:forum", "ana: /combate entrar")
    assert "um segredo de Ana" in text_of(await table("mestre: /ficha ver nome:Ana"))
    async with table.database.transaction() as tx:
        await pending.mark_unreachable(tx, table.channel_id)
    await table("mestre: /combate status")
    await erase(table, "ana")
    assert "um segredo de Ana" not in text_of(await table("mestre: /ficha ver nome:Ana"))


async def test_equal_sheets_are_not_packed_again_for_each_move(table, monkeypatch):
    await scene(table)
    await table("admin: /recompensa xp:100", "ana: /rolar dados:1d6")  # Each gets a new copy.
    packed = []
    pack = codec.pack

    def noting(document):
        packed.append(type(document))
        return pack(document)

    monkeypatch.setattr(codec, "pack", noting)
    await table("bia: /rolar dados:1d6")
    assert packed and (await table.record()).system.sheet_type not in packed
