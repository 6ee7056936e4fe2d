import json
import re
from contextlib import ExitStack
from copy import deepcopy

import pytest

from bot.cli.verification import verify
from bot.commands.fights import forecasts
from bot.host_error import HostError
from tests.support.table import text_of


async def test_a_roll_can_be_made_again_after_a_restart_by_anybody(table):
    assert "704" in text_of(await table("ana: /rolar dados:4d1+700 dano"))
    await table.restart()
    card = await table.press("bia", "Rolar de novo")
    assert "@bia" in text_of(card) and "704" in text_of(card)


@pytest.mark.parametrize("in_fight", [False, True])
async def test_a_secret_roll_is_revealed_once_and_by_its_roller(table, in_fight):
    if in_fight:
        await table.forum()
    secret = await table("ana: /rolar dados:d1000000 secreto:sim")
    await table.restart()
    await table.refuses(table.pressing("bia", "Revelar"), "Só quem fez")
    shown = await table.press("ana", "Revelar")
    assert (secret.private, shown.private) == (True, False)
    assert shown.body.splitlines()[-1] == secret.body.splitlines()[-1]
    await table.refuses(table.pressing("ana", "Revelar"), "já foi revelada")


@pytest.mark.parametrize(
    "text", ["20#1000d1000000", "100#" + "d6+" * 150 + "1", "1000d6!", "1" + "*d1000000" * 100]
)
async def test_a_long_roll_is_summarised_to_fit(table, text):
    assert not (await table(f"ana: /rolar dados:{text}")).private


@pytest.fixture
async def closed(table):
    """An export with an undone action, a secret roll and a reopening, as a player gets it."""
    await table("admin: /regras forum dado:1d1000", "mestre: /combate abrir")
    for name in "ana", "bia":
        await table(f"{name}: /ficha criar forum nome:{name}", f"{name}: /combate entrar")
    await table(
        "mestre: /iniciativa", "bia: /rolar dados:3d20 secreto:sim", "mestre: /combate encerrar"
    )
    await table("mestre: /combate desfazer", "ana: /ataque alvo:bia", "mestre: /combate avancar")
    assert "semente" not in await table.export()
    await table(
        "mestre: /combate desfazer", "mestre: /combate avancar", "mestre: /combate encerrar"
    )
    return await table.export("ana")


async def test_an_honest_export_verifies_against_what_was_published(table, closed):
    assert "4 dados em 12 ações" in verify(json.dumps(closed))
    public = [card for card in table.cards if not card.private]
    assert not any(card.files for card in public)
    lines = [line for card in public for line in card.body.splitlines()]
    assert all(line.startswith("-# ") for line in lines if re.search("[0-9a-f]{64}", line))
    said = "\n".join(map(text_of, public))
    assert len(set(closed["lacres"])) == 2
    assert all(
        each in said
        for each in [*closed["lacres"], closed["semente"], "4 dados rolados em 12 ações"]
    )


async def test_no_die_or_entry_can_be_changed_or_removed(closed):
    def forgeries():
        for number, entry in enumerate(closed["registro"]):
            yield lambda export, n=number: export["registro"].pop(n)
            for place in range(len(entry["dados"])):
                yield lambda export, n=number, p=place: export["registro"][n]["dados"].pop(p)
                yield lambda export, n=number, p=place: export["registro"][n]["dados"][p].update(
                    valor=0
                )
        yield lambda export: export.update(semente="ab" * 32)
        yield lambda export: export.pop("sementes_anteriores")
        yield lambda export: export.update(encerrado=False)

    for forge in forgeries():
        forge(forged := deepcopy(closed))
        with pytest.raises(HostError):
            verify(json.dumps(forged))


async def test_chances_of_a_roll_come_with_a_histogram(table):
    card = await table("ana: /chances dados:2d6>=7")
    assert card.private and "58,3% (7/12)" in text_of(card)
    assert card.picture.draw().data.startswith(b"\x89PNG")
    await table.refuses("ana: /chances dados:d1000000", "combinações demais")


async def test_a_histogram_colours_the_totals_that_succeed_and_no_others(table):
    bars = (await table("ana: /chances dados:1d20>=15")).picture.bars
    assert [bar.start for bar in bars if bar.success] == [15, 16, 17, 18, 19, 20]
    grouped = (await table("ana: /chances dados:1d100<=40")).picture
    assert sum(bar.success for bar in grouped.bars) * 100 == 40 and "laranja" in grouped.title
    for uncoloured in "1d20", "1d20>=1d6":
        picture = (await table(f"ana: /chances dados:{uncoloured}")).picture
        assert picture.title == "Barras mais altas: 5% cada"


async def test_chances_in_each_system_leave_the_fight_alone(table):
    await table.forum()
    await table("ana: /ataque alvo:Bia")
    before = await table.record()
    assert "Defender · dano esperado: 7" in text_of(await table("bia: /chances"))
    assert "Aceitar · dano esperado: 15" in text_of(await table("bia: /chances alvo:Ana bonus:5"))
    assert await table.record() == before
    table.channel_id = 2
    await table.cronicas("ataque:2 ela:1")
    plain, with_ela = text_of(await table("ana: /chances")).split("Com Elã")
    assert "Ferir: 0%" in plain and "Ferir: 100%" in with_ela


async def test_a_simulation_reports_without_touching_the_fight(table):
    await table.cronicas("ataque:9", "ataque:1")
    before = await table.record()
    text = text_of(await table("mestre: /simular"))
    assert (
        "1000 combates" in text and "Vitória de Ana: 100% (± 0,4%)" in text and "Bia 100%" in text
    )
    assert await table.record() == before


async def test_simulations_are_bounded_in_time_and_in_number(table, monkeypatch):
    await table.cronicas()
    with ExitStack() as others:
        for person in "abcdefgh":
            others.enter_context(table.app.slots.take("simulação", person))
        await table.refuses("mestre: /simular", "8 dessas de cada vez")
    monkeypatch.setattr(forecasts, "SECONDS", 0)
    await table.refuses("mestre: /simular", "nenhuma simulação")
