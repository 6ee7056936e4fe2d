import re

import pytest

from bot.discord_ui.client import login_delay
from bot.discord_ui.tree import command_tree
from tests.support.lines import REGISTRY
from tests.support.simulated import simulated_server


@pytest.fixture
async def server(database_url, tmp_path):
    async with simulated_server(database_url, tmp_path) as server:
        yield server


async def start(server, system="forum", **sheet):
    await server.admin.slash(server.channel, "regras forum", dado="1d1", dado_iniciativa="1d1")
    await server.slash("mestre", "combate abrir", sistema=system)
    for name in "Ana", "João":
        await server.slash(name, f"ficha criar {system}", nome=name, ataque=4, esquiva=3, **sheet)
        await server.slash(name, "combate entrar", lado=name)
    return await server.slash("mestre", "iniciativa")


def body(result):
    return result.response.embeds[0].description


async def test_an_attacks_buttons_work_after_a_restart_and_only_for_their_owner(server):
    await start(server)
    attack = await server.slash("Ana", "ataque", alvo="joao")
    assert server["João"].mention in attack.response.content
    await server.restart()
    assert (await server["Zeca"].click(attack.response, label="Esquivar")).ephemeral
    result = await server["João"].click(attack.response, label="Esquivar")
    assert not result.ephemeral and "100 → **90** PV" in body(result)


async def test_a_thread_holds_its_own_fight(server):
    await start(server)
    opening = server.channel.history()[0]
    await opening.create_thread(name="beco")
    [server.channel] = server.channel.threads
    assert (await server.slash("Ana", "passar")).ephemeral
    assert not (await server.slash("Ana", "combate abrir")).ephemeral


async def test_names_autocomplete_on_any_part_and_in_lists(server):
    await start(server)
    for typed, offered in ("oao", ["João"]), ("João, a", ["João, Ana"]), ("zz", []):
        choices = await server["Ana"].autocomplete(server.channel, "ataque", "alvo", typed)
        assert [choice["value"] for choice in choices] == offered


async def test_a_form_takes_several_paragraphs(server):
    await start(server)
    form = await server.slash("mestre", "narrar")
    result = await server["mestre"].submit_modal(form, {"texto": "Chove.\n\nA ponte cede."})
    assert re.search("> Chove.\n> .\n> A ponte cede.", body(result))


async def test_a_menu_declares_the_alvo_and_the_board_comes_with_alt_text(server):
    opening = await start(server, "cronicas")
    result = await server["Ana"].select(opening.response, ["#2|#0"])
    [board] = result.response.attachments
    assert "mira **João**" in body(result)
    assert board.filename == "tabuleiro.png" and (await board.read()).startswith(b"\x89PNG")


async def test_files_go_in_and_out(server):
    await server.slash("Ana", "ficha importar", arquivo=("f.csv", "nome;pv\nDragão;1.200".encode()))
    [file] = (await server.slash("Ana", "ficha exportar")).response.attachments
    assert "Dragão;1200" in (await file.read()).decode()


async def test_a_narrator_role_and_a_second_narrator(server):
    role = server.guild.create_role("Narração")
    await server.admin.slash(server.channel, "regras servidor", cargo=role)
    assert (await server.slash("Ana", "combate abrir")).ephemeral
    narrator = server.guild.add_member(server.env.create_user("mestre"), roles=[role])
    await narrator.slash(server.channel, "combate abrir")
    await narrator.slash(server.channel, "combate narrador", pessoa=server["Ana"])
    assert not (await server.slash("Ana", "combate pausar")).ephemeral


def test_the_command_tree_is_within_discords_limits():
    def characters(node):
        inner, choices = node.get("options", []), node.get("choices", [])
        assert re.fullmatch(r"[a-z_-]{1,32}", node["name"]) and 1 <= len(node["description"]) <= 100
        assert len(inner) <= 25 and len(choices) <= 25
        required = [option.get("required", False) for option in inner]
        assert required == sorted(required, reverse=True)
        own = node["name"] + node["description"] + "".join(c["name"] + c["value"] for c in choices)
        return len(own) + sum(map(characters, inner))

    assert (
        len(command_tree(REGISTRY)) <= 100 and max(map(characters, command_tree(REGISTRY))) <= 8000
    )


def test_a_crash_loop_never_uses_up_the_days_logins():
    clock, remaining = 0, 1000
    while (clock := clock + 1 + login_delay(1000, remaining, 86400 - clock)) < 86400:
        remaining -= 1
    assert 100 <= remaining < 500
