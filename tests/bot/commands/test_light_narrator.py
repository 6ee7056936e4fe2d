"""What a round costs each person, in interactions."""

from collections import Counter

from bot.views.card import Menu
from tests.support.table import controls_of, text_of

PLAYERS = ("ana", "bia", "caio")


async def test_a_forum_round_of_three_against_five_goblins_and_a_boss(table):
    await table.forum("Ana", "Bia", "Caio")
    await table(
        "mestre: /ficha criar forum nome:Goblin ataque:4",
        "mestre: /ficha criar forum nome:Chefe ataque:6",
    )
    await table(
        "mestre: /combate npc ficha:Goblin quantidade:5", "mestre: /combate npc ficha:Chefe"
    )
    spent = Counter()

    async def act(who, line):
        spent[who] += 1
        await (table(f"{who}: {line}") if line.startswith("/") else table.press(who, line))

    for number, player in enumerate(PLAYERS, 1):
        await act(player, f"/ataque alvo:Goblin {number} vezes:2")
    await act("mestre", "/ataque como:Goblin 1, Goblin 2, Goblin 3 alvo:Ana")
    await act("mestre", "/ataque como:Goblin* alvo:Bia")
    await act("mestre", "/ataque como:Chefe alvo:Caio vezes:2")
    await act("mestre", "Passar todos")
    for player in PLAYERS:
        await act(player, "Defender todos")
    await act("caio", "/passar")
    assert (await table.export())["rodada"] == 2
    assert spent["mestre"] <= 5 and max(spent[player] for player in PLAYERS) <= 3


async def three_against_four(table):
    await table("mestre: /combate abrir sistema:cronicas")
    weapons = "alcance:medio", "alcance:longo virtudes:Fúria", "arma:Arco alcance:pontaria"
    for player, weapon in zip(PLAYERS, weapons, strict=True):
        await table(
            f"{player}: /ficha criar cronicas nome:{player} ataque:5 {weapon}",
            f"{player}: /combate entrar",
        )
    await table("mestre: /ficha criar cronicas nome:Orc ataque:4 alcance:medio agilidade:3")
    await table("mestre: /combate npc ficha:Orc quantidade:4")
    return await table.press("mestre", "Começar")


def awaited(card):
    return card.lead.partition("<@")[2].partition(">")[0]


async def test_a_cronicas_round_of_three_against_four(table):
    card, spent = await three_against_four(table), Counter()
    while "Rodada 1" in card.title and "Desfecho" not in card.title:
        spent[who := awaited(card)] += 1
        if who == "mestre":
            batch = [c for c in controls_of(card) if c.label.startswith("Todos os meus")]
            control = (batch or controls_of(card))[0]
            answer = await table.press(who, control)
        elif "Alvos" in card.title:
            target = controls_of(card)[0].choices[0][0].partition(" (")[0]
            answer = await table(f"{who}: /ataque alvo:{target} ela:sim se_vencer:nada casa:ficar")
        else:
            answer = await table(f"{who}: /passar")
        card = card if answer.private else answer
    assert spent["mestre"] <= 5 and max(spent[player] for player in PLAYERS) <= 3


async def test_a_skirmish_with_an_archer_plays_to_desfecho_by_buttons_alone(table):
    card = await three_against_four(table)
    for _ in range(1000):
        if "Encerrado" in card.title:
            break
        who = awaited(card)
        mine = controls_of(await table.press(who, "Minha vez"))
        control = next((c for c in mine if c.label == "Aproximar"), mine[0])
        choosing = isinstance(control, Menu) and control.label.startswith("Escolha")
        answer = await table.press(who, control, "Nada" if choosing else "")
        card = card if answer.private else answer
    assert "Combate encerrado" in text_of(card)
    assert len({c["lado"] for c in (await table.export())["combatentes"] if c["ativo"]}) <= 1
