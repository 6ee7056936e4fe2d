"""Two fights that differ only in secrets look the same to a player.

The twins get the same dice and the same moves. Their secrets are picked so that no result differs,
since a result must be told.
"""

import itertools
from dataclasses import replace
from random import Random

import pytest

from bot.views.card import Card, Link
from tests.support.table import Table, refused

FORUM_SETUP = """\
mestre: /ficha criar forum nome:Ogro pv:{pv} pm:{pm} ataque:{high} defesa:{high} esquiva:{high} \
resistencia_natural:{high} resistencia_mental:{high} bloqueia_balas:{flag}
mestre: /ficha poder nome:Pancada bonus:{pm} pm:{low} usos:9{low}
mestre: /ficha poder nome:Calma{word} passivo:sim efeito:pm efeito_valor:{high}
mestre: /ficha poder nome:{word} bonus:1
ana: /ficha criar forum nome:Ana pv:900
bia: /ficha criar forum nome:Bia pv:900"""
FORUM_MOVES = """\
ana: /ataque alvo:Ogro 1 tipo:bala
ana: /ataque alvo:Ogro 2
ana: /ataque alvo:Ogro 1 com:Bia
bia: /juntar
mestre: /ataque como:Ogro 1 alvo:Ana poder:Pancada
mestre: /ataque como:Ogro 2 alvo:Ana, Bia tipo:area
mestre: /esquiva como:todos
mestre: /aceitar como:todos
mestre: /contra-ataque como:todos
mestre: /combate ajustar alvo:Ogro 1 campo:pm valor:+{low}
mestre: /postura reacao:perguntar reservar:{low} como:todos
bia: /postura reservar:{low}
bia: /rolar dados:{high} {word} secreto:sim
ana: /defesa
ana: /revidar
bia: /post texto:[passar] Eu [ataco Ogro {low}] depois. | mestre: /combate desfazer
mestre: /post texto:Ele [Ogro 1: ataca Ana +{high}] de novo. [Ogro 2: passar]
ana: /post texto:[defesa todos] [contra-ataque] [ataque Ogro 1]
bia: /passar"""
CRONICAS_SETUP = """\
mestre: /ficha criar cronicas nome:Ogro ela:{pm} virtudes:Casca Grossa, {automatic}, {lent}
mestre: /ficha arma nome:{word} alcance:curto
ana: /ficha criar cronicas nome:Ana agilidade:1 virtudes:Casca Grossa
bia: /ficha criar cronicas nome:Bia agilidade:3 escudo:3 virtudes:Casca Grossa"""
CRONICAS_MOVES = """\
ana: /ataque alvo:Ogro 1
ana: /ataque alvo:Ogro 2
mestre: /ataque como:todos alvo:Ana
mestre: /ataque como:todos alvo:Bia
mestre: /virtude como:Ogro 1 virtude:{lent} alvo:Bia
mestre: /virtude como:Ogro 2 virtude:{lent} alvo:Ogro 1
mestre: /combate ajustar alvo:Ogro 1 campo:ela valor:+{low}
mestre: /combate ajustar alvo:Bia campo:lado valor:oponentes
mestre: /automatico como:todos
bia: /ataque alvo:Ana
ana: /post texto:[ataque Ogro 1]
bia: /rolar dados:{high} {word} secreto:sim
ana: /teste
ana: /passar
bia: /passar"""
# Played first, since chance would seldom bring them about.
CRONICAS_OPENING = """\
bia: /{guard} casa:{square} descricao:{word}
mestre: /combate desfazer
bia: /post texto:{word} [{guard}]
mestre: /combate desfazer
mestre: /combate ajustar alvo:Bia campo:lado valor:oponentes
mestre: /virtude como:Ogro 1 virtude:{lent} alvo:Bia
mestre: /tabuleiro posicionar alvo:Ana casa:a1
mestre: /tabuleiro posicionar alvo:Bia casa:a2
bia: /ataque alvo:Ana ela:não
mestre: /combate avancar"""
NARRATION = ["mestre: /combate avancar", "mestre: /passar como:todos", "mestre: /combate desfazer"]
SECRETS = {
    "pv": (900_000, 700_000),
    "pm": (30, 40),
    "high": (500, 700),
    "low": (1, 2),
    "flag": ("sim", "não"),
    "word": ("Garra", "Cauda"),
    "automatic": ("Gigantesco", "Relíquia"),
    "lent": ("Motivar Aliado", "Preces Respondidas"),
    "guard": ("escudo", "esquiva"),
    "square": ("a1", "h8"),
}
LOOKS = ["combate status", "pendencias", "combate historico"]
EXPORTS = [f"combate exportar formato:{kind}" for kind in ("json", "markdown")]


class Twin:
    def __init__(self, table, which):
        self.table = table
        self.secrets = {name: values[which] for name, values in SECRETS.items()}
        self.ids = itertools.count(1)
        self.seen = []

    async def play(self, line):
        request = self.table.parse(line.format(**self.secrets))
        if not self.table.app.registry.commands[request.command].typed:
            request = replace(request, link=Link(request.command))
        card = await self.table.handle(replace(request, id=str(next(self.ids))))
        if request.caller.id == "ana" or not card.private:
            self.seen.append(card)
        return card

    async def look_around(self):
        for look in LOOKS:
            await self.play(f"ana: /{look}")
        draft = self.table.request("ana", "rascunho", {}, Link("rascunho"))
        self.seen.append(await self.table.handle(draft))
        for option in "alvo", "como", "poder", "arma", "virtude", "ataque":
            self.seen.append(await self.table.suggest("ana: /ataque alvo:", option))
        await self.table.wait(2)
        self.seen += self.table.channel.messages.values()


async def story(folder, which, system, seed):
    setup, moves = {
        "forum": (FORUM_SETUP, FORUM_MOVES),
        "cronicas": (CRONICAS_SETUP, CRONICAS_MOVES),
    }[system]
    twin = Twin(await Table(f"sqlite:///{folder}/{which}.db", folder).start(), which)
    start = ["mestre: /iniciativa", "mestre: /combate npc ficha:Ogro quantidade:2"]
    if system == "cronicas":
        start.reverse()  # in Fórum, coming late keeps the Ogros' initiative from being told
    entering = ["ana: /combate entrar", "bia: /combate entrar", *start]
    for line in [f"mestre: /combate abrir sistema:{system}", *setup.splitlines(), *entering]:
        assert not refused(await twin.play(line)), line
    await twin.play("mestre: /postura reacao:perguntar como:todos")
    for line in CRONICAS_OPENING.splitlines() if system == "cronicas" else []:
        assert not refused(await twin.play(line)), line
    chance = Random(seed)
    for step in range(60):
        first, _, undo = chance.choice([*moves.splitlines(), *NARRATION]).partition(" | ")
        if not refused(await twin.play(first)) and undo:
            await twin.play(undo)
        if step % 6 == 0:
            await twin.look_around()
    for export in EXPORTS:
        await twin.play(f"ana: /{export}")
    await twin.table.stop()
    return twin.seen


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("system", ["forum", "cronicas"])
async def test_a_player_cannot_tell_the_twins_apart(tmp_path, monkeypatch, system, seed):
    monkeypatch.setattr("bot.commands.opening.new_seed", lambda: f"{seed:064}")
    first, second = [await story(tmp_path, which, system, seed) for which in (0, 1)]
    assert sum(not card.private for card in first if isinstance(card, Card)) > 20
    for one, other in zip(first, second, strict=True):
        assert one == other
