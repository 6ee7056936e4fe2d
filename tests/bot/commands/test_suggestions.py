import pytest

from tests.support.lines import REGISTRY

SUGGESTING = [
    (c.name, o.name) for c in REGISTRY.commands.values() for o in c.options.values() if o.suggest
]


async def offered(table):
    found = {}
    for who in "ana", "mestre", "zeca":
        for command, option in SUGGESTING:
            values = await table.app.suggest(table.request(who, command, {option: ""}), option)
            found[who, command, option] = values
    return found


@pytest.mark.parametrize("system", ["forum", "cronicas"])
async def test_every_autocomplete_answers_at_every_stage(table, system):
    assert not (await offered(table))["ana", "ataque", "alvo"]
    await table(f"mestre: /combate abrir sistema:{system}")
    await table(f"ana: /ficha criar {system} nome:Ana", "ana: /combate entrar")
    await table(f"mestre: /ficha criar {system} nome:Orc")
    await table("mestre: /combate npc ficha:Orc quantidade:2")
    for line in "iniciativa", "ataque como:Orc* alvo:Ana", *["combate avancar"] * 3:
        found = await offered(table)
        assert found["ana", "ataque", "alvo"][-1].startswith(("Ana", "Orc"))
        assert found["zeca", "ataque", "como"] == []
        await table.handle(table.parse(f"mestre: /{line}"))
    assert found["ana", "ficha ver", "nome"] == ["Ana"]
