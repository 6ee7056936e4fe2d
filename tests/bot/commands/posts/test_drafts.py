import asyncio

import pytest

from bot.views.card import Button, Link, Menu
from tests.support.table import FORUM, WRITE, controls_of, refused, text_of


def menu(card, label):
    return next(c for c in controls_of(card) if isinstance(c, Menu) and label in c.label)


def choices(card, label):
    return {choice.label: choice.hint for choice in menu(card, label).choices}


def listed(card):
    return [line[2:] for line in text_of(card).splitlines() if line[:1].isdigit()]


async def pick(table, who, *picks):
    card = await table.press(who, "Minha vez")
    for label, choice in picks:
        card = await table.press(who, menu(card, label), choice)
        assert card.private and card.replaces
    return card


async def test_it_shows_the_threats_and_the_odds_of_each_legal_choice(table):
    await table.forum()
    await table("ana: /ataque alvo:Bia tipo:area")
    before = await table.record()
    card = await pick(table, "bia")
    assert "Ataque #1 (em área), de Ana" in text_of(card) and "mais seguro é defender" in text_of(
        card
    )
    assert choices(card, "Reagir") == {
        "Defender": "100% de levar dano, 7 em média",
        "Aceitar": "100% de levar dano, 10 em média",
    }
    assert (
        choices(card, "Atacar")["Ana"]
        == "100% de ferir, 7 de dano em média; se revidar, você leva 1 · alvo com 100 PV"
    )
    assert await table.record() == before


async def test_against_a_hidden_sheet_it_shows_only_ones_own_side(table):
    await table.forum()
    await table("mestre: /ficha criar forum nome:Ogro", "mestre: /combate npc ficha:Ogro")
    card = await pick(table, "ana")
    assert choices(card, "Atacar")["Ogro"] == "ataque 5, dano 10 · alvo sem ferimentos"


@pytest.mark.database
async def test_it_is_stored_published_once_and_starts_from_the_last_post(table):
    await table.forum()
    await table("ana: /post texto:[ataque Bia]")
    await pick(table, "bia", ("Atacar", "Ana"), ("Atacar", "Ana"), ("Reagir", "Esquivar"))
    await table.fill("bia", await table.press("bia", "Escrever"), "Um.\n\nDois.")
    await table.restart()
    assert listed(await pick(table, "bia")) == [
        "Esquivar do ataque de Ana",
        "Atacar Ana",
        "Atacar Ana",
    ]
    cards = await asyncio.gather(
        *(table.handle(table.pressing("bia", "Publicar")) for _ in range(3))
    )
    [post] = [card for card in cards if not refused(card)]
    assert post.parts[0].text == "Um.\n\nDois." and "Publicado" in post.leaves.lead
    await table("ana: /aceitar ataque:todos")
    again = await pick(table, "bia")
    assert listed(again) == ["Atacar Ana", "Atacar Ana"] and "Dois" not in text_of(again)
    assert listed(await pick(table, "bia", ("Atacar", "×5"))) == ["Atacar Ana ×5"]
    assert listed(await table.press("bia", "Tirar a última")) == []


async def test_a_pick_that_has_become_illegal_is_taken_out_with_its_cause(table):
    await table.forum("Ana", "Bia", "Caio")
    await pick(table, "ana", ("Atacar", "Caio"), ("Atacar", "Bia"))
    await table("caio: /combate sair")
    await table.refuses(table.pressing("ana", "Publicar"), "já não está no combate")
    card = await pick(table, "ana")
    assert listed(card) == ["Atacar Bia"] and "Uma ação saiu do rascunho" in text_of(card)


async def test_brackets_in_its_text_take_the_place_of_repeated_actions(table):
    await table.forum("Ana", "Bia", "Caio")
    await table("ana: /post texto:[ataque Bia]", "mestre: /combate avancar")
    await pick(table, "ana")
    card = await table.fill("ana", await table.press("ana", "Escrever"), "Viro. [ataque Caio]")
    assert listed(card) == ["Atacar Caio"]
    await table.press("ana", "Publicar")
    assert (await table.column("acoes"))["Ana"] == 4


async def test_powers_allies_and_more_targets_need_no_typing(table):
    await table(
        f"ana: /ficha criar forum nome:Ana {FORUM}", "ana: /ficha poder nome:Nova tipo:area pm:2"
    )
    await table("ana: /ficha poder nome:Bênção efeito:bonus efeito_valor:1")
    await table.forum("Ana", "Bia")
    await table(
        "mestre: /ficha criar forum nome:Rato", "mestre: /combate npc ficha:Rato quantidade:2"
    )
    card = await pick(
        table,
        "ana",
        ("Atacar", "Rato 1"),
        ("Poder", "com Nova"),
        ("Poder", "também Rato 2"),
        ("Poder", "chamar Bia"),
        ("Atacar", "Usar Bênção em Bia"),
    )
    assert listed(card) == ["Atacar Rato 1 e Rato 2 com Nova, chamando Bia", "Usar Bênção em Bia"]
    await table.press("ana", "Publicar")
    assert listed(await pick(table, "bia", ("Reagir", "Juntar-se"))) == ["Juntar-se a Ana"]


async def test_a_long_menu_has_pages(table):
    await table.forum()
    await table(
        "mestre: /ficha criar forum nome:Rato", "mestre: /combate npc ficha:Rato quantidade:30"
    )
    card = await pick(table, "ana", ("Atacar", "Mais opções"), ("Atacar", "Rato 30"))
    assert listed(card) == ["Atacar Rato 30"] and "(1 de 4)" in menu(card, "Atacar").label


async def test_a_narrators_draft_goes_through_the_npcs_or_stays_with_the_one_picked(table):
    await table.forum()
    await table(
        "mestre: /ficha criar forum nome:Rato", "mestre: /combate npc ficha:Rato quantidade:4"
    )
    card = await pick(
        table,
        "mestre",
        ("Atacar", "Ana ×2"),
        ("Atacar", "Bia ×2"),
        ("Agindo", "Rato 1"),
        ("Atacar", "Bia ×2"),
        ("Atacar", "Os que faltam"),
    )
    assert listed(card) == [
        "Rato 1: Atacar Ana ×2",
        "Rato 2: Atacar Bia ×2",
        "Rato 1: Atacar Bia ×2",
        "Rato 3: Passar",
        "Rato 4: Passar",
    ]


async def test_postures_are_set_from_it_at_once(table):
    await table.forum()
    await table("ana: /ataque alvo:Bia")
    await pick(table, "bia")
    card = await table.press(
        "bia", menu(await table.press("bia", "Posturas"), "Reagir"), "defender"
    )
    assert "Bia: defender" in text_of(card) and (await table.column("pv"))["Bia"] == 93


async def test_in_cronicas_it_gives_the_whole_order_with_modifiers_and_the_best_squares_first(
    table,
):
    await table("ana: /ficha criar cronicas nome:Ana ataque:5 alcance:medio virtudes:Fúria")
    await table("ana: /ficha arma nome:Faca ataque:3")
    await table.cronicas(bia="ela:0 virtudes:Casca Grossa")
    card = await pick(table, "ana")
    assert (
        choices(card, "Alvo")["Bia com Arma"]
        == "100% de ferir, 0% de se ferir · 5 dados, −1 Sucesso · −1 Alcance ruim"
    )
    hints = [hint for label, hint in choices(card, "Movimento").items() if label.startswith("Ir")]
    assert "Alcance ideal" in hints[0] and "Alcance ideal" not in hints[-1]
    card = await pick(
        table,
        "ana",
        ("Alvo", "com Arma"),
        ("Alvo", "com Faca"),
        ("Elã", "Gastar"),
        ("Elã", "Fúria"),
        ("Elã", "mover para c4"),
        ("Movimento", "Ficar"),
    )
    assert listed(card) == [
        "Atacar Bia com Faca",
        "Gastar um Elã",
        "Usar Fúria",
        "Se vencer, mover para c4",
        "Ficar onde está",
    ]
    await table.press("ana", "Publicar")
    await table("bia: /post texto:[esquiva]")
    assert ((await table.column("casa"))["Ana"], (await table.column("ela"))["Ana"]) == ("c4", 3)


async def test_an_old_publicar_does_not_publish_a_changed_draft(table):
    await table.forum()
    await table.fill("ana", await table.press("ana", WRITE), "Avanço. [ataque Bia]")
    shown = table.control("Publicar")
    await table.fill("ana", await table.press("ana", WRITE), "Recuo. [passar]")
    await table.refuses(table.pressing("ana", shown), "mudou")


async def test_a_draft_repeats_no_cost_and_says_what_it_leaves_undone(table):
    await table(
        f"ana: /ficha criar forum nome:Ana {FORUM}", "ana: /ficha poder nome:Raio pm:2 dano:1"
    )
    await table.forum()
    await table("ana: /post texto:[Raio na Bia]", "bia: /post texto:[aceitar] [passar]")
    await table("bia: /ataque alvo:Ana vezes:3")
    draft = text_of(await table.press("ana", "Minha vez"))
    assert "Atacar Bia\n" in draft and "Ana deixa 3 ataques sem resposta" in draft
    await table("mestre: /combate ajustar alvo:Ana campo:acoes valor:1")
    await table.press("ana", "Minha vez")
    draft = text_of(await table.press("ana", "Reagir", "Defender 1 e levar o resto"))
    assert "Defender-se do ataque de Bia, e levar 2 golpes" in draft
    draft = text_of(await table.press("ana", "Tirar do post", "Defender"))
    assert "Defender-se do" not in draft and "Atacar Bia" in draft


async def test_a_cronicas_draft_proposes_an_alvo_and_its_hints_follow_the_weapon(table):
    await table(
        "ana: /ficha criar cronicas nome:Ana ela:2", "ana: /ficha arma nome:Pique alcance:medio"
    )
    await table.cronicas()
    assert "Atacar Bia" in text_of(await table.press("ana", "Minha vez"))
    for pick, reach in ("Bia com Arma", "Alcance ideal"), ("Bia com Pique", "Alcance ruim"):
        card = await table.press("ana", "Alvo ou defesa", pick)
        [walks] = [menu for menu in controls_of(card) if "Movimento" in menu.label]
        assert reach in next(each.hint for each in walks.choices if "Ficar" in each.label)
    await table.press("ana", "Elã", "Gastar um Elã")
    assert "você só se defende" in text_of(await table.press("ana", "Tirar do post", "Atacar"))


@pytest.mark.database
@pytest.mark.parametrize("has_a_draft", [False, True])
async def test_writing_that_is_saved_while_the_card_is_drawn_is_not_lost(
    table, monkeypatch, has_a_draft
):
    await table.forum()
    if has_a_draft:
        await table.press("ana", "Minha vez")
    journal = table.app.journal
    in_a_thread = journal.in_a_thread

    async def interrupted(guild_id, work):
        monkeypatch.setattr(journal, "in_a_thread", in_a_thread)
        await table.fill("ana", await table.press("ana", WRITE), "Uma hora de escrita.")
        return await in_a_thread(guild_id, work)

    monkeypatch.setattr(journal, "in_a_thread", interrupted)
    await table.handle(table.pressing("ana", Button("", Link("rascunho tirar", {"todas": "1"}))))
    opened = await table.press("ana", WRITE)
    assert opened.form.text == "Uma hora de escrita."
