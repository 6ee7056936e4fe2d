import pytest

from rules.secrecy import Sight
from tests.support.table import labels_of, text_of

STATS = "pv:987654 pm:876543 ataque:765432 defesa:654321 esquiva:543210"
STATS += " iniciativa:432109 armadura:321098"
TELLTALES = ["9876", "8765", "7654", "6543", "5432", "4321", "3210", "2109", "1098"]


async def all_that_is_seen_by(table, who):
    await table.wait(10)
    public = [card for card in [*table.cards, *table.channel.messages.values()] if not card.private]
    asked = ["combate status", "combate historico", "combate historico pagina:1", "pendencias"]
    texts = [
        text_of(card) for card in [*public, *[await table(f"{who}: /{line}") for line in asked]]
    ]
    for kind in "markdown", "html":
        texts.append(
            (await table(f"{who}: /combate exportar formato:{kind}")).files[0].data.decode()
        )
    export = await table.export(who)
    return "\n".join(
        [*texts, str(export["combatentes"]), *(e["texto"] for e in export["registro"])]
    )


@pytest.mark.parametrize("who", ["ana", "mestre"])
async def test_a_hidden_npcs_numbers_reach_only_the_narrator(table, who, monkeypatch):
    monkeypatch.setattr("bot.commands.opening.new_seed", lambda: "0" * 64)
    await table(
        f"mestre: /ficha criar forum nome:Ogro {STATS}",
        "mestre: /ficha poder nome:Pancada bonus:210987 pm:109876",
    )
    await table.forum(options="resolucao:imediata")
    await table(
        "mestre: /combate npc ficha:Ogro",
        "mestre: /combate desfazer",
        "mestre: /combate desfazer",
        "mestre: /combate npc ficha:Ogro",
        "mestre: /iniciativa",
        "ana: /ataque alvo:Ogro",
        "mestre: /ataque alvo:Bia poder:Pancada",
        "bia: /revidar",
        "mestre: /ataque como:Ana alvo:Ogro surpresa:sim",
        "mestre: /combate ajustar alvo:Ogro campo:pv valor:-1",
        "mestre: /ataque alvo:Ana",
        "mestre: /efeito alvo:Ogro nome:Veneno tipo:dano valor:1",
    )
    odds = text_of(await table(f"{who}: /chances como:Ana"))
    await table("mestre: /combate avancar")
    seen = await all_that_is_seen_by(table, who)
    assert bool([number for number in TELLTALES if number in seen]) == (who == "mestre")
    assert ("dano esperado" in odds) == (who == "mestre")
    assert await table.suggest(f"{who}: /ataque alvo:Bia como:Ogro poder:", "poder") == [
        "Pancada"
    ] * (who == "mestre")


async def test_a_hidden_cronicas_npc_shows_its_dice_but_not_its_virtues_or_ela(table):
    await table.cronicas()
    await table(
        "mestre: /ficha criar cronicas nome:Orc ela:37 virtudes:Gigantesco",
        "mestre: /combate npc ficha:Orc lado:Bia",
    )
    await table("mestre: /ataque alvo:Ana", "ana: /ataque alvo:Orc", "bia: /esquiva")
    seen = (await all_that_is_seen_by(table, "ana")).replace("Elã 0", "")
    assert "+1 Virtude" in seen and "Gigantesco" not in seen and "Elã 37" not in seen


async def test_postures_and_secret_rolls_are_their_owners(table):
    await table.forum()
    assert (await table("bia: /postura reacao:revidar")).private
    assert (await table("bia: /rolar dados:1d1+98765 furtividade secreto:sim")).private
    seen = await all_that_is_seen_by(table, "ana")
    assert not any(word in seen for word in ("Postura", "98766", "furtividade"))
    assert (await table.export("ana"))["registro"][-1]["dados"] == []
    assert (await table.export("bia"))["registro"][-1]["dados"] == [{"faces": 1, "valor": 1}]


async def test_a_posture_that_answers_at_once_is_private_and_its_result_public(table):
    await table.forum()
    await table("ana: /ataque alvo:Bia")
    assert (await table("bia: /postura reacao:defesa")).private
    await table.wait(0)
    [result] = table.channel.saying("100 → 93")
    assert "Postura de" not in text_of(result)


async def test_a_posture_is_out_of_everybody_elses_sight(table):
    await table.forum()
    await table("bia: /postura reacao:revidar reservar:2")
    table.channel_id = 2
    await table.cronicas()
    await table("bia: /postura interceptar:não ela:sempre")
    for table.channel_id in 1, 2:
        record = await table.record()
        for viewer in None, "ana", "bia", "mestre":
            ana, bia = Sight.of(record.system, record.fight, viewer).fight.combatants
            assert (bia.posture != ana.posture) == (viewer in ("bia", "mestre"))


async def test_a_hidden_npcs_second_roll_does_not_name_its_virtue(table):
    await table.cronicas(ana="ataque:6 ela:0")
    await table(
        "mestre: /ficha criar cronicas nome:Orc virtudes:Reflexos Afiados",
        "mestre: /combate npc ficha:Orc lado:Bia",
        "mestre: /ataque alvo:Ana",
        "ana: /ataque alvo:Orc",
    )
    asking = await table("bia: /esquiva")
    assert "de novo" not in f"{text_of(asking)} {asking.rows}"
    assert "Rolar de novo: Orc" in labels_of(await table("mestre: /combate status"))
    await table.press("mestre", "Rolar de novo")
    assert "eflexos" not in await all_that_is_seen_by(table, "ana")
