"""The panel, announcements and deadlines, on a simulated clock."""

import asyncio

import pytest

from bot.delivery import announcer
from bot.storage import fights, pending
from bot.storage.pending import EntryKey
from tests.support.table import HOUR, text_of

pytestmark = pytest.mark.database


async def test_many_actions_make_one_edit_of_the_pinned_panel(table):
    await table.forum()
    await table.wait(2)
    await table(
        "ana: /ataque alvo:Bia vezes:2",
        "bia: /defesa",
        "mestre: /efeito alvo:Ana nome:Fúria tipo:bonus valor:2",
    )
    await table.wait(2)
    await table.wait(2)
    assert table.channel.calls == ["send", "pin", "edit"]
    for part in (
        "Rodada 1",
        "93/100 PV",
        "#2 Ana → Bia",
        "Fúria: +2",
        "@bia (Bia): 🛡️ Reagir",
        "vence",
    ):
        assert part in text_of(table.channel.panel)
    await table("mestre: /combate encerrar")
    await table.wait(2)
    assert not table.channel.pinned


@pytest.mark.parametrize("why", ["message gone", "not editable"])
async def test_a_panel_that_cannot_be_edited_is_replaced(table, why):
    await table.forum()
    await table.wait(2)
    table.channel.failures["edit"] = why
    await table("ana: /ataque alvo:Bia", "bia: /defesa")
    await table.wait(2)
    assert "93/100" in text_of(table.channel.panel) and len(table.channel.messages) == 1


async def test_without_permission_to_pin_the_narrator_is_told_once(table):
    table.channel.failures["pin"] = "forbidden"
    await table.forum()
    for _ in range(3):
        await table("ana: /movimento")
        await table.wait(2)
        await table.restart()
    assert [card.notify for card in table.channel.saying("Fixar")] == [["mestre"]]
    assert table.channel.calls.count("pin") == 1


async def test_what_was_saved_but_not_announced_goes_out_once_and_in_order(table):
    await table.forum()
    for line in "ana: /ataque alvo:Bia descricao:primeiro", "bia: /esquiva descricao:segundo":
        await table.handle(table.parse(line), delivered=False)
    await table.restart(down_for=HOUR)
    table.channel.failures["send"] = "temporary"
    await table.wait(0)
    table.channel.failures.clear()
    await table.wait(5)
    await table.wait(600)
    first, second, more_time = (card for card in table.channel.messages.values() if card.entry)
    assert (first.parts[0].text, second.parts[0].text) == ("primeiro", "segundo")
    assert "prazo" in more_time.body


async def test_a_channel_out_of_reach_is_given_up_and_its_fight_stays_whole(table):
    await table.forum(options="prazo:60d")
    await table.wait(2)
    await table.handle(table.parse("ana: /ataque alvo:Bia"), delivered=False)
    table.channel.failures["send"], table.channel.calls = "forbidden", []
    for _ in range(70):
        await table.wait(24 * HOUR)
    assert table.channel.calls.count("send") == len(announcer.RETRIES) + 1
    assert "Nenhum" in text_of(await table("bia: /pendencias"))
    table.channel.failures.clear()
    await table("bia: /defesa")
    await table.wait(HOUR)
    assert (await table.column("pv"), (await table.export())["rodada"]) == (
        {"Ana": 100, "Bia": 93},
        1,
    )
    assert not table.channel.saying("venceu")


async def test_a_deadline_reminds_once_and_fires_once(table):
    await table.forum(options="prazo:12h")
    await table("ana: /ataque alvo:Bia", "ana: /passar")
    for _ in range(13):
        await table.wait(HOUR)
        await table.restart()
    assert [card.notify for card in table.channel.saying("o combate espera você")] == [["bia"]]
    assert len(table.channel.saying("O prazo de @bia (Bia) venceu")) == 1
    assert (await table.column("pv"))["Bia"] == 90


async def test_players_get_time_again_after_the_bot_was_down(table):
    await table.forum()
    await table.restart(down_for=100 * HOUR)
    await table.wait(0)
    await table.wait(47 * HOUR)
    assert table.channel.saying("fora do ar") and not table.channel.saying("venceu")
    await table.wait(HOUR)
    assert table.channel.saying("Combate pausado")


async def test_no_deadline_runs_while_paused_or_off(table):
    await table.forum()
    for stop, start in ("pausar", "retomar"), ("prazo prazo:sem prazo", "prazo prazo:2d"):
        await table(f"mestre: /combate {stop}")
        await table.wait(500 * HOUR)
        await table(f"mestre: /combate {start}")
        await table.wait(23 * HOUR)
    assert not [card for card in table.channel.messages.values() if card.entry]


async def test_pendencias_lists_my_fights_in_this_server_by_urgency(table):
    for table.guild_id, table.channel_id, deadline in (
        (2, 9, "1h"),
        (1, 5, "3d"),
        (1, 6, "1d"),
        (1, 7, "2d"),
    ):
        await table.forum(options=f"prazo:{deadline}")
    await table("ana: /passar")
    assert [
        line[:2] for line in text_of(await table("ana: /pendencias")).split("\n") if "#" in line
    ] == ["#6", "#5"]


@pytest.mark.parametrize("system", ["forum", "cronicas"])
async def test_three_weeks_with_an_absent_player_and_restarts(table, system):
    """Ana looks in daily and Bia never; the bot is down for a night each week."""
    if system == "forum":
        await table.forum()
        circling, striking = ["ana: /passar"], ["ana: /ataque alvo:Bia vezes:3", "ana: /passar"]
    else:
        await table.cronicas("ataque:4 ela:0", "esquiva:1 ela:0 virtudes:Casca Grossa")
        circling = ["ana: /esquiva casa:ficar"]
        striking = ["ana: /ataque alvo:Bia se_vencer:nada casa:ficar"]
    for day in range(1, 22):
        if day % 7 == 0:
            await table.restart(down_for=10 * HOUR)
        for line in circling if day < 18 else striking:
            await table.handle(table.parse(line))  # refused while it is still Bia's move
        for _ in range(4):
            await table.wait(6 * HOUR)
    assert table.channel.saying("segundo seguido")
    assert any("@bia (Bia) está ausente" in text_of(card) for card in table.cards)
    assert await table.column("ativo") == {"Ana": True, "Bia": False}
    assert "Combate encerrado" in text_of(await table("mestre: /combate encerrar"))


async def test_of_two_bots_only_one_makes_an_announcement(table):
    await table.forum()
    await table.handle(table.parse("ana: /ataque alvo:Bia"), delivered=False)
    key = EntryKey((record := await table.record()).id, record.revision)
    async with table.database.transaction() as tx:
        claims = [await pending.claim(tx, key, 0, table.now + 2) for _ in range(2)]
        await pending.mark_announced(tx, {key: None})
        claims.append(await pending.claim(tx, key, 1, table.now + 2))
    assert claims == [True, False, False]


async def test_a_lost_claim_sends_nothing(table, monkeypatch):
    unannounced = pending.unannounced

    async def then_a_rival_claims(tx, fight_id):
        waiting = await unannounced(tx, fight_id)
        for number, attempts in waiting:
            await pending.claim(tx, EntryKey(fight_id, number), attempts, table.now + HOUR)
        return waiting

    await table.forum()
    await table.handle(table.parse("ana: /ataque alvo:Bia"), delivered=False)
    monkeypatch.setattr(pending, "unannounced", then_a_rival_claims)
    await table.wait(10)
    assert not [card for card in table.channel.messages.values() if card.entry]


async def test_a_panel_that_changes_during_its_edit_is_edited_again(table):
    edit = table.channel.edit

    async def slow_edit(*what):
        table.channel.edit = edit
        await table("bia: /defesa")
        await edit(*what)

    await table.forum()
    await table.wait(2)
    await table("ana: /ataque alvo:Bia")
    table.channel.edit = slow_edit
    await table.wait(2)
    assert "93/100" not in text_of(table.channel.panel)
    await table.wait(2)
    assert "93/100" in text_of(table.channel.panel)


async def test_a_command_does_not_wait_for_every_job_of_a_sweep(table, monkeypatch):
    if not table.database.is_sqlite:
        pytest.skip("With several connections, the order of their work is not fixed.")
    for _ in range(10):
        table.channel_id += 10
        await table("mestre: /cena abrir sistema:forum")
    read_by_jobs = []
    by_id = fights.by_id

    async def noting_by_id(tx, fight_id, *recent):
        read_by_jobs.append(fight_id)
        return await by_id(tx, fight_id, *recent)

    monkeypatch.setattr(fights, "by_id", noting_by_id)
    table.now += 5
    await table.background.sweep()
    await asyncio.sleep(0)  # Each job asks for a connection before the command does.
    async with table.database.transaction():
        served_first = len(read_by_jobs)
    await table.background.finish()
    assert served_first <= 2 and len(set(read_by_jobs)) == 10
