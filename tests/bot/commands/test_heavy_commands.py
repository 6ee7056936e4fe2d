from dataclasses import replace

import pytest

from bot.commands import records
from bot.sheets import importing
from bot.storage import sheets
from bot.storage.sheet_changes import Stamp
from rules.forum import orders
from rules.forum.odds import clash_odds
from rules.forum.state import ForumSheet
from rules.refusal import Refusal
from tests.support.table import text_of


async def test_a_busy_person_still_plays_rolls_and_takes_small_exports(table, monkeypatch):
    await table.forum()
    with table.app.slots.take("simulação", "ana"):
        await table("ana: /ataque alvo:Bia", "ana: /rolar dados:d6")
        await table("ana: /combate exportar", "ana: /ficha exportar")
        await table.refuses("ana: /chances dados:2d6", "simulação anterior")
        monkeypatch.setattr(records, "LARGE_RECORD", 0)
        await table.refuses("ana: /combate exportar", "simulação anterior")
        await table("bia: /combate exportar")


async def test_powers_are_counted_before_any_is_read(table, monkeypatch):
    monkeypatch.setattr(importing, "read_line", lambda *_: pytest.fail("a power was read"))
    data = 'nome;pv;poderes\nA;1;"{}"'.format("nome:a\n" * 26).encode()
    assert "no máximo 25 poderes" in text_of(await table.upload("ana", data))


async def test_a_sheet_is_erased_only_once_its_copy_has_arrived(table):
    async def lose(card):
        raise Refusal("não chegou")

    await table("ana: /ficha criar forum nome:Ana")
    request = replace(table.parse("ana: /ficha apagar nome:Ana"), hand_over=lose)
    await table.refuses(request, "não chegou")
    await table("ana: /ficha ver nome:Ana")


async def test_a_sheet_changed_meanwhile_is_copied_again(table):
    copies = []

    async def change_once(card):
        copies.append(card.files[0].data)
        if len(copies) == 1:
            await table("ana: /ficha editar nome:Ana pv:777")

    await table("ana: /ficha criar forum nome:Ana")
    await table.handle(replace(table.parse("ana: /ficha apagar nome:Ana"), hand_over=change_once))
    assert [b"777" in copy for copy in copies] == [False, True]


async def test_a_name_that_xml_cannot_hold_still_goes_through_xlsx(table):
    async with table.database.transaction() as tx:
        stored = sheets.NamedSheet("forum", "A\uffffna", ForumSheet())
        await sheets.add(tx, table.guild_id, "ana", [stored], Stamp("1", "ana", 0, ""), waits=False)
    saved = (await table("ana: /ficha exportar formato:xlsx")).files[0].data
    assert "atualizadas (1)\nAna" in text_of(await table.upload("ana", saved))
    assert "Bia ·" in text_of(await table("ana: /ficha criar forum nome:B\uffffia"))


async def test_a_tactic_makes_only_the_attacks_that_there_is_room_for(table, monkeypatch):
    monkeypatch.setattr("rules.forum.moves.MAX_TARGETS", 1)
    await table.forum()
    await table(
        "mestre: /ficha criar forum nome:Ogro",
        "mestre: /combate npc ficha:Ogro quantidade:2",
        "mestre: /postura tatica:ao_acaso como:todos",
        "mestre: /combate avancar",
    )
    assert len((await table.record()).fight.clashes) == 1


@pytest.mark.parametrize(("terms", "fits"), [(1, True), (200, False)])
async def test_long_formulas_leave_room_for_fewer_targets(table, terms, fits):
    rows = f'{{ se = "{"1+" * terms}margem > 999" }},' * 29
    rules = f'nome = "X"\n[atributos]\npv = 9\n[ataque]\n[aceitar]\nescada = [{rows} {{}}]'
    await table.upload("admin", rules.encode(), command="regras sistema")
    await table(
        "mestre: /combate abrir sistema:forum",
        "mestre: /ficha criar forum nome:Ogro",
        "mestre: /ficha criar forum nome:Rato",
        "mestre: /combate npc ficha:Ogro",
        "mestre: /combate npc ficha:Rato quantidade:49",
        "mestre: /iniciativa",
        "mestre: /ataque como:Ogro alvo:Rato* tipo:area",
    )
    twice = "mestre: /ataque como:Ogro alvo:Rato* tipo:area vezes:2"
    await (table(twice) if fits else table.refuses(twice, "passariam de 50 alvos"))


async def test_a_long_post_does_not_multiply_the_work_of_the_best_reaction(table, monkeypatch):
    allowed = []

    def counted(fight, clash, target, most_throws):
        allowed.append(most_throws)
        return clash_odds(fight, clash, target, most_throws=8)

    monkeypatch.setattr(orders, "clash_odds", counted)
    ladder = 'escada = [{ se = "alvo.pv_atual > 1", dano = "1" }, {}]'
    reactions = f"[defesa]\ncusto = 0\n{ladder}\n[aceitar]\n{ladder}"
    rules = f'nome = "X"\n[atributos]\npv = 999\n[ataque]\n{reactions}'
    await table.upload("admin", rules.encode(), command="regras sistema")
    await table(
        "mestre: /combate abrir sistema:forum tempo:20 resolucao:imediata",
        "mestre: /ficha criar forum nome:Ogro",
        "mestre: /combate npc ficha:Ogro quantidade:4",
        "mestre: /iniciativa",
        "mestre: /post texto:" + "".join(f"[Ogro {n}: ataque Ogro 4]" * 20 for n in (1, 2, 3)),
    )
    assert len(allowed) == 60 and allowed[0] == 1000 and sum(allowed) < 11_000
