"""Evoluir: what it offers, what it charges, and what Desfazer takes back."""

import asyncio

import pytest

from bot.storage import rewards, sheets
from bot.storage.documents import Payment, Reward
from tests.support.academy import ACADEMY
from tests.support.pupils import enrol, evolve, in_the_scene, load, offered, spend, undoing, written
from tests.support.table import labels_of, refused, text_of

TRICKS = "".join(f'"Truque {n}" = {{ dano = 1 }}\n' for n in range(30))
MANY = ACADEMY.replace("[loja]", f"{TRICKS}[loja]")


async def test_it_offers_only_legal_steps_each_with_its_cost_and_a_line(table):
    card = await enrol(table)
    assert card.private and "Atributos 2 · Lições 2" in text_of(card)
    assert offered(card) == {
        "Vigor 2 → 3 · 1 ponto de Atributos": "conta em Ataque e dano",
        "Saber 0 → 1 · 1 ponto de Atributos": "conta onde um teste ou um poder pedir",
        "Estocada · 1 ponto de Lições": "+2 de dano",
        "Florete · 1 ponto de Lições": "arma; +1 de dano",
    }
    card = await spend(table, "Vigor", "Saber", "Estocada", "Florete")
    assert card.replaces and offered(card) == {}
    assert await written(table) == (3, 1, ["Estocada", "Florete"])


async def test_a_large_budget_also_buys_several_points_at_once(table):
    card = await enrol(table, rules=ACADEMY.replace('total = "3 + nível"', 'total = "50"'))
    assert [label for label in offered(card) if "Vigor" in label] == [
        "Vigor 2 → 3 · 1 ponto de Atributos",
        "Vigor 2 → 7 · 5 pontos de Atributos",
        "Vigor 2 → 22 · 20 pontos de Atributos",
    ]
    card = await spend(table, "→ 22", "→ 20", "→ 25")
    assert sum("→" in label for label in offered(card)) == 2
    assert await in_the_scene(table) == (22, 25, [])
    await table.press("ana", undoing(card))
    assert await written(table) == await in_the_scene(table) == (22, 20, [])


async def test_a_double_tap_buys_once(table):
    await enrol(table)
    taps = [table.pressing("ana", "Gastar em", "Vigor") for _ in range(2)]
    cards = await asyncio.gather(*map(table.handle, taps))
    [second] = filter(refused, cards)
    assert "Vigor está em 3" in second.lead and await written(table) == (3, 0, [])


async def test_a_stale_menu_buys_only_what_still_fits(table):
    await enrol(table, "Vigor: 3")
    saber, estocada = (table.pressing("ana", "Gastar em", name) for name in ("Saber", "Estocada"))
    await spend(table, "Vigor")
    assert refused(await table.handle(saber)) and not refused(await table.handle(estocada))
    assert await written(table) == (4, 0, ["Estocada"])


@pytest.mark.parametrize(
    ("now", "cause"),
    [
        ("dano = 2, pontos = { lições = 2 }", "O preço de Estocada mudou: 2 pontos"),
        ("dano = 2, pontos = { lições = 3 }", "Gastou 1 ponto a mais"),
        ('dano = 2, pontos = { lições = 1 }, requer = "saber > 0"', "requer Saber > 0"),
        ("dano = 2, npc = true", "saiu do catálogo"),
    ],
)
async def test_a_step_is_checked_against_todays_file(table, now, cause):
    await enrol(table)
    await load(table, ACADEMY.replace("dano = 2, pontos = { lições = 1 }", now))
    await table.refuses(table.pressing("ana", "Gastar em", "Estocada"), cause)
    assert await written(table) == (2, 0, [])


async def test_a_file_without_points_has_no_steps(table):
    await enrol(table)
    await table("admin: /regras sistema modelo:d20")
    await table.refuses(table.pressing("ana", "Gastar em", "Vigor"), "não há pontos")
    assert "Evoluir" not in labels_of(await table("ana: /ficha ver"))


async def test_only_its_owner_spends_a_characters_points(table):
    await enrol(table)
    for who in "bia", "admin":
        await table.refuses(table.pressing(who, "Gastar em", "Vigor"), "não é sua")
    table.guild_id += 1
    await table.refuses(table.pressing("ana", "Gastar em", "Vigor"), "não é sua")


async def test_the_menu_has_pages_and_a_sheet_takes_25_powers(table):
    first = await enrol(table, rules=MANY)
    second = await spend(table, "Mais opções")
    assert len(offered(first)) == 25 and "Truque 29 · de graça" in offered(second)
    assert "Gastar em… (2 de 2)" in labels_of(await spend(table, "Truque 29"))
    card = await spend(table, "Voltar", *(f"Truque {n} " for n in range(24)))
    assert all("→" in label for label in offered(card)) and "máximo 25" in text_of(card)
    await table.refuses(table.pressing("ana", first.rows[0], "Estocada"), "não tem lugar")


async def test_a_step_needs_no_approval_and_carries_no_waiting_change(table):
    await enrol(table, in_a_scene=False)
    await table("admin: /regras servidor aprovar:sim", "ana: /ficha editar valores:vigor:9")
    assert "Atributos 2" in text_of(await evolve(table))
    await spend(table, "Saber", "Estocada", "Vigor")
    await table("mestre: /cena abrir", "ana: /combate entrar")
    assert await in_the_scene(table) == (3, 1, ["Estocada"])
    assert await written(table) == (9, 1, ["Estocada"])
    assert "Vigor: 3 → 9" in text_of(await table("admin: /ficha aprovar"))


async def test_undoing_a_step_spares_the_waiting_versions_own_power(table):
    await enrol(table, in_a_scene=False)
    await table("admin: /regras servidor aprovar:sim")
    await load(table, ACADEMY.replace("Estocada", "Bote"))
    await table("ana: /ficha poder nome:Estocada dano:9")
    await load(table)
    before = text_of(await table("ana: /ficha ver"))
    await table.press("ana", "Evoluir")
    await table.press("ana", undoing(await spend(table, "Estocada")))
    assert text_of(await table("ana: /ficha ver")) == before


async def test_steps_are_taken_back_from_the_last_and_each_once(table):
    await enrol(table)
    first = undoing(await spend(table, "Vigor"))
    second = undoing(await spend(table, "Estocada"))
    await table.refuses(table.pressing("ana", first), "não é o último")
    card = await table.press("ana", second)
    await table.refuses(table.pressing("ana", second), "não é o último")
    assert "Desfazer" not in labels_of(await table.press("ana", undoing(card)))
    assert await written(table) == await in_the_scene(table) == (2, 0, [])


@pytest.mark.parametrize(
    "playing",
    [
        ["ana: /post texto:Avanço."],
        ["ana: /rolar dados:1d20+vigor"],
        ["mestre: /cena teste teste:Vigor dificuldade:3 secreto:sim na_hora:sim"],
        ['mestre: /post texto:"[dano 3 em Ana]"'],
        ["mestre: /combate npc ficha:Gigante", "mestre: /iniciativa", "mestre: /combate desfazer"],
        ["ana: /post texto:Avanço.", "ana: /combate sair", "mestre: /cena encerrar"],
    ],
)
async def test_a_step_that_was_played_with_is_final(table, playing):
    await enrol(table)
    undo = undoing(await spend(table, "Vigor"))
    await table(*playing)
    await table.refuses(table.pressing("ana", undo), "já jogou")
    assert "Desfazer" not in labels_of(await evolve(table))


async def test_entering_a_fight_under_way_makes_a_step_final(table):
    await enrol(table, in_a_scene=False)
    undo = undoing(await spend(table, "Vigor"))
    await table("mestre: /combate abrir", "mestre: /combate npc ficha:Gigante quantidade:2")
    await table("mestre: /iniciativa", "ana: /combate entrar")
    await table.refuses(table.pressing("ana", undo), "já jogou")


async def test_entering_a_scene_and_the_narrators_prose_are_not_playing(table):
    await enrol(table, in_a_scene=False)
    undo = undoing(await spend(table, "Estocada"))
    await table("mestre: /cena abrir", "ana: /combate entrar", "mestre: /post texto:Chove.")
    await table.press("ana", undo)
    assert await in_the_scene(table) == (2, 0, [])


async def test_a_purchase_makes_a_step_final(table):
    await enrol(table, in_a_scene=False)
    await table("admin: /recompensa quem:Ana moedas:45")
    undo = undoing(await spend(table, "Vigor"))
    await table("ana: /mochila comprar:Montante")
    await table.refuses(table.pressing("ana", undo), "houve compra")


async def test_what_its_owner_has_since_asked_of_staff_holds_a_step(table):
    await enrol(table, in_a_scene=False)
    undo = undoing(await spend(table, "Saber"))
    asked = Reward(
        person="ana", channel_id=1, at=table.now, payments=[Payment(1, "Ana", "ana", ())]
    )
    async with table.database.transaction() as tx:
        await rewards.add(tx, table.guild_id, rewards.StoredReward("1", "waiting", asked))
    await table.refuses(table.pressing("ana", undo), "atividade")


async def test_undoing_leaves_no_prerequisite_broken(table):
    await enrol(table)
    await table("admin: /recompensa xp:50")
    undo = undoing(await spend(table, "Estocada"))
    await table("ana: /ficha poder nome:Redemoinho")
    await table.refuses(table.pressing("ana", undo), "Redemoinho requer")


async def test_undoing_refunds_nothing_that_was_edited_since(table):
    await enrol(table)
    undo = undoing(await spend(table, "Vigor"))
    await table("ana: /ficha editar valores:vigor:0")
    await table.refuses(table.pressing("ana", undo), "mudou na ficha")


async def test_a_step_whose_level_was_taken_away_can_be_given_up(table):
    await enrol(table, "Vigor: 4")
    reward = await table("admin: /recompensa xp:50")
    await table.press("ana", "Evoluir")
    step = await spend(table, "Saber")
    await table.press("admin", undoing(reward))
    await table.press("ana", undoing(step))
    assert await written(table) == (4, 0, [])


async def test_a_reward_that_brings_points_says_so_and_leads_to_them(table):
    await enrol(table)
    assert "Evoluir" not in labels_of(await table("admin: /recompensa xp:10"))
    card = await table("admin: /recompensa xp:40")
    assert "Ana ganhou 1 ponto de Atributos e 1 ponto de Lições" in text_of(card)
    await table.refuses(table.pressing("bia", "Evoluir"), "Nenhum personagem seu")
    opened = await table.press("ana", "Evoluir")
    assert opened.private and not opened.replaces and "Atributos 3" in text_of(opened)
    assert "Evoluir" not in labels_of(await table.press("admin", undoing(card)))


async def test_whoever_is_paid_from_the_staffs_channel_gets_the_button_too(table):
    await enrol(table)
    await table("admin: /regras servidor canal_da_staff:9")
    table.channel_id = 9
    await table("admin: /recompensa quem:Ana jogador:ana xp:50")
    await table.wait(1)
    [(channel_id, told)] = [each for each in table.channel.sent if "ganhou" in each[1].body]
    assert channel_id == 1 and labels_of(told) == ["Evoluir", "Mochila"]
    assert "Evoluir Ana" in text_of(await table.press("ana", told.rows[0][0]))


async def test_somebody_with_two_characters_in_a_reward_is_asked_which(table):
    await enrol(table)
    await table("ana: /ficha criar forum nome:Lia", "ana: /combate entrar personagem:Lia")
    await table("admin: /recompensa quem:Ana, Lia xp:50")
    await table.press("ana", "Evoluir")
    assert "Evoluir Lia" in text_of(await table.press("ana", "Escolher a ficha", "Lia"))


async def test_evoluir_replaces_the_catalogue_for_players(table):
    await enrol(table)
    assert offered(await table("ana: /ficha ver"), "Pegar") == {}
    staffs = offered(await table("admin: /ficha ver jogador:ana"), "Pegar")
    assert staffs["Florete"] == "1 ponto de Lições · preço 12 · arma; +1 de dano"
    assert not staffs.keys() & {"Tônico", "Pisão"}
    await table.press("admin", "Pegar", "Florete")
    assert await written(table) == (2, 0, ["Florete"])


async def test_the_catalogue_has_pages_where_there_are_no_points(table):
    powers = "".join(f'"Truque {n}" = {{ dano = 1, preco = {n + 1} }}\n' for n in range(60))
    rules = f"{ACADEMY.partition('[pontos')[0]}[poderes]\n{powers}"
    await load(table, rules)
    await table("ana: /ficha criar forum nome:Ana")
    await table.press("ana", "Pegar", "Mais opções")
    card = await table.press("ana", "Pegar", "Mais opções")
    assert card.replaces and offered(card, "(3 de 3)")["Truque 59"] == "preço 60 · +1 de dano"
    await table.press("ana", "Pegar", "Truque 59")
    await load(table, rules.replace("Truque 0", "Outro"))
    await table.refuses(table.pressing("ana", "Pegar", "Truque 0"), "saiu do catálogo")
    assert await written(table) == (0, 0, ["Truque 59"])


async def test_it_tells_when_a_step_overspends_the_version_that_waits(table):
    await enrol(table, "Vigor: 1")
    await table("ana: /ficha poder nome:Raio dano:9", 'ana: /ficha colar texto:"Vigor: 4"')
    assert "gasta a mais" not in text_of(await evolve(table))
    assert "gasta a mais: 1 ponto de Atributos" in text_of(await spend(table, "Saber"))


async def test_a_sheet_that_a_new_file_holds_for_staff_is_not_invited_to_play(table):
    await table('ana: /ficha colar texto:"Nome: Ana; Poderes: Raio (dano 9)"')
    await load(table)
    await table("mestre: /cena abrir")
    card = await evolve(table)
    assert "só joga depois que a staff aprovar" in text_of(card)
    assert "Jogar com Ana" not in labels_of(card)


@pytest.mark.parametrize("is_spent", [False, True])
async def test_taking_back_a_reward_tells_if_its_points_were_spent(table, is_spent):
    await enrol(table, "Vigor: 4")
    undo = undoing(await table("admin: /recompensa xp:50"))
    if is_spent:
        await evolve(table)
        await spend(table, "Vigor")
    card = await table.press("admin", undo)
    assert ("deixou de cumprir as regras" in text_of(card)) == is_spent


@pytest.mark.parametrize(("pasted", "kept"), [("Vigor: 2; Saber: 1", 2), ("Vigor: 1; Saber: 1", 1)])
async def test_undoing_a_step_leaves_a_waiting_version_as_it_was_before_the_step(
    table, pasted, kept
):
    await enrol(table, "Vigor: 1", in_a_scene=False)
    await table("admin: /regras servidor aprovar:sim")
    await table(f'ana: /ficha colar texto:"Nome: Ana; {pasted}"')
    await evolve(table)
    await spend(table, "Vigor")
    await table.press("ana", "Desfazer")
    async with table.database.transaction() as tx:
        [stored] = await sheets.owned(tx, table.guild_id, "ana")
    assert stored.approved.sheet.values["vigor"] == 1
    assert stored.sheet.values["vigor"] == kept


async def test_the_card_tells_what_a_passive_adds_in_a_fight(table):
    await table("admin: /regras sistema modelo:aventura", 'ana: /ficha colar texto:"Nome: Ana"')
    await table("ana: /ficha ver")
    assert "Começa o combate" not in text_of(await table.press("ana", "Evoluir"))
    await table(
        'ana: /ficha colar texto:"Nome: Ana; Vigor: 2; Poderes: Robustez"', "ana: /ficha ver"
    )
    assert "Começa o combate com PV" in text_of(await table.press("ana", "Evoluir"))
