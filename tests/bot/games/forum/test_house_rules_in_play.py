"""What one rule file says is played, whatever was worked out before or is hidden."""

import pytest

from tests.support.academy import load
from tests.support.table import labels_of, text_of

RULES = """
nome = "Bosque"
[atributos]
vigor = 0
[derivados]
pv = "30"
[ataque]
dado = "1d1"
dano = "2"
[reacoes.esquiva]
dado = "1d6"
total = "dado + vigor"
{when}
escada = [{{ nome = "Errou", contra_ataque = true }}]
[aceitar]
escada = [{{ dano = "atacante.completo" }}]
[condicoes]
urso = {{ grupo = "forma" }}
coruja = {{ grupo = "forma" }}
preso = {{ impede = "agir" }}
[poderes]
Forma = {{ ao_usar = {{ aplica = {{ {forms} }} }} }}
Pisão = {{ dano = "12 / vigor", npc = true }}
[fichas]
Ogro = {{ npc = true, vigor = 3, poderes = ["Pisão"] }}
"""


async def fight(table, forms="urso = 0", when="", npc=""):
    await load(table, RULES.format(forms=forms, when=when))
    await table(
        'ana: /ficha colar texto:"Nome: Ana; Vigor: 2; Poderes: Forma"',
        "mestre: /combate abrir resolucao:imediata",
        "ana: /combate entrar",
        f"mestre: /combate npc ficha:Ogro {npc}",
        "mestre: /iniciativa",
    )


async def test_two_powers_that_differ_only_in_order_each_play_their_own(table):
    for forms, last in ("urso = 0, coruja = 0", "coruja"), ("coruja = 0, urso = 0", "urso"):
        table.guild_id += 1
        table.channel_id += 1
        await fight(table, forms)
        await table("ana: /usar poder:Forma")
        [ana] = [each for each in (await table.record()).fight.present if not each.npc]
        assert [effect.condition for effect in ana.effects] == [last]


async def test_a_player_has_her_own_odds_against_a_hidden_attackers_formula(table):
    await fight(table, npc="oculto:sim")
    await table("mestre: /ataque alvo:Ana poder:Pisão")
    assert "de 3 a 8" in text_of(await table("ana: /chances"))


@pytest.mark.parametrize("when", ["", 'quando = "vigor >= 0"'])
@pytest.mark.parametrize("is_held", [False, True])
async def test_only_somebody_who_can_act_earns_a_counter_attack(table, when, is_held):
    await fight(table, when=when)
    if is_held:
        await table("mestre: /efeito alvo:Ana nome:preso rodadas:3")
    await table("mestre: /ataque alvo:Ana")
    card = await table("ana: /esquiva")
    assert any("Contra-atacar" in label for label in labels_of(card)) != is_held
    assert ("perde a chance" in text_of(card)) == is_held


async def test_a_bracket_that_calls_an_ally_is_not_read_as_an_attack_alone(table):
    await table("admin: /regras sistema modelo:aventura", "mestre: /combate abrir")
    await table("ana: /combate entrar personagem:Brida", "bia: /combate entrar personagem:Isolda")
    await table("mestre: /combate npc ficha:Ogro", "mestre: /iniciativa")
    post = 'ana: /post texto:"Vem comigo! [ataque Ogro com Isolda]"'
    await table.refuses(post, "não há ataques conjuntos")
