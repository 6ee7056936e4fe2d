"""The largest legal use of every command, while somebody in another server keeps rolling.

It goes on to `crowded` and `many_servers`, each of which can also be run by itself.
"""

import asyncio
import io
import json
import re
import time
from dataclasses import replace

from openpyxl import Workbook

from benchmarks import crowded, many_servers
from benchmarks.roller import Neighbours
from benchmarks.sizes import IS_TINY, sized
from benchmarks.uploads import SHEETS, hostile_uploads
from tests.support.costly_files import COSTLY, HEAD, reactions
from tests.support.table import picture

CHEAP_TEST = 'dado = "1d6"'
CHEAP_FILE = HEAD + "[ataque]\n" + CHEAP_TEST + "\n" + reactions(CHEAP_TEST, [])
# In a tiny run, a power summons one creature and strikes one blow.
CHAINS = sized(COSTLY["chains"], tiny=re.sub("(quantos|golpes) = 10", r"\1 = 1", COSTLY["chains"]))
SIDE = sized(25, tiny=3)  # Each of a fight's two sides has this many NPCs.
COSTLY_SIDE = sized(25, tiny=16)
BLOWS = sized(20, tiny=1)
TOO_MANY_BLOWS = sized(20, tiny=21)
ONE_MORE = sized("refused", tiny="accepted")  # Only a full fight has no room for another.
OWN_SHEETS = sized(496, tiny=3)
PROSE = "palavra " * sized(700, tiny=7)
LONG = "N" * 70
FORUM = "pv:1000000 pm:1000 ataque:4 defesa:3 esquiva:3 dano:10"
CRONICAS = "ataque:50 esquiva:50 escudo:50 ela:50 alcance:pontaria metros:50"
DICE = sized("100#100d1000000+100d1000000", tiny="1d6")
# These fights are endless, so a simulation takes all the time that it may. A tiny run has none.
SIMULATION = sized("simular", tiny="combate status")
# Even with one creature for each summoner, this takes seconds.
COSTLY_ADVANCE = sized("combate avancar", tiny="combate status")
ROUND_OF_FORUM = f"""
postura reacao:perguntar como:todos
ataque como:A* alvo:B* tipo:area vezes:{TOO_MANY_BLOWS} | refused
ataque como:A* alvo:B* tipo:area vezes:2
combate status
pendencias
chances como:B{LONG} 1
defesa como:todos ataque:todos
combate avancar
ataque como:A* alvo:B* tipo:area vezes:2
combate avancar
ataque como:A* alvo:B{LONG} 3 vezes:10
esquiva como:todos ataque:todos
combate avancar
ataque como:A* alvo:B{LONG} 3 vezes:10
revidar como:todos ataque:todos
combate avancar
ataque como:A{LONG} 1 alvo:B* com:A*
aceitar como:todos ataque:todos
combate avancar
usar como:A* poder:Cura alvo:*
juntar como:todos | refused
recusar como:todos | refused
contra-ataque como:todos | either
ataque como:A* alvo:B{LONG} 3 vezes:10
cancelar como:todos
movimento como:todos
passar como:todos
postura reacao:melhor como:todos
ataque como:A* alvo:B* tipo:area vezes:2
combate avancar
post texto:"{PROSE[:4000]} [A*: ataque B{LONG} 1 x4] [B*: ataque A{LONG} 1 x4]"
combate avancar
postura tatica:ao_acaso como:todos
combate avancar
combate avancar
efeito alvo:* nome:Veneno tipo:dano valor:1 rodadas:100
combate ajustar alvo:* campo:pv valor:-1
{SIMULATION}"""
ROUND_OF_CRONICAS = f"""
tabuleiro elevar casas:a1-z26
tabuleiro obstaculo casas:a1-z4 tipo:parede
tabuleiro posicionar alvo:todos casa:m13
tabuleiro ver inteiro:sim
modificador alvo:todos nome:exausto
chances como:A{LONG} 1
virtude virtude:Grito como:A{LONG} 1
escudo como:A{LONG} 1
destino alvo:* estado:mutilado
ataque como:B* alvo:A{LONG} 1 ela:sim
passar como:A*
escolher como:todos opcao:nada | either
mover como:todos casa:ficar | either
teste como:todos | refused
post texto:"{PROSE} [A*: ataque B{LONG} 1] [B*: ataque A{LONG} 2] [todos: aproximar]"
postura tatica:mais_proximo como:todos
combate avancar
combate avancar | either
{SIMULATION}
render-se como:A* | either"""
IN_ANY_FIGHT = f"""
narrar texto:{PROSE}
rolar dados:{DICE}
combate prazo prazo:90d
combate narrador pessoa:ana
combate pausar
combate retomar
combate desfazer
combate historico
combate salvar nome:Horda
combate exportar formato:json
combate exportar formato:html
combate exportar
combate entrar personagem:A{LONG} | {ONE_MORE}
combate sair como:A{LONG} 1 | either
combate remover alvo:A*
combate encerrar"""
UNDER_A_COSTLY_FILE = f"""
ataque como:A1 alvo:B* tipo:area vezes:2
post texto:{"".join(f"[A{n}: ataque B{n}]" * BLOWS for n in range(2, 12))} | either
post texto:{"[A14: ataque B14]" * BLOWS}{"[A15: ataque B15]" * BLOWS}
postura reacao:perguntar como:B*
ataque como:A12 alvo:B* tipo:area
combate status
reagir reacao:defesa como:todos ataque:todos
postura tatica:curar como:todos
combate avancar
rolar dados:1d6+pv como:A13 | either
chances como:A13 alvo:B1 | either
ficha ver nome:A1
ficha editar nome:A1 bloqueia_balas:sim
regras sistema
regras poder nome:P20 dano:1d6
ajuda tema:forum
combate historico
combate exportar formato:html
combate encerrar
combate abrir encontro:Caro
combate encerrar
rolar dados:1d6+pv | refused
ficha apagar todas:sim"""
# Five NPCs summon a full fight of creatures, which then act by themselves.
# Its simulation is refused if none of its fights has ended in the time that it may take.
WITH_SUMMONS = f"""
combate abrir tempo:20 resolucao:imediata
combate npc ficha:Eco quantidade:3 lado:A nome:A
combate npc ficha:Eco quantidade:2 lado:B nome:B
iniciativa
usar como:todos poder:P20
ataque como:A 1 alvo:B 1 poder:P0, P1, P2 vezes:{sized(8, tiny=1)}
{COSTLY_ADVANCE}
{COSTLY_ADVANCE}
combate status
desativar como:A 1 | either
combate remover alvo:B 1
{SIMULATION} | either
combate encerrar"""
PAIRS = "a: 1 " * sized(1150, tiny=2)
IN_A_SCENE = f"""
cena abrir sistema:forum
cena renomear nome:{LONG}
combate npc ficha:A{LONG} quantidade:{SIDE}
combate npc ficha:B{LONG} quantidade:{SIDE - 1}
combate entrar personagem:F1
cena teste teste:100d1000 quem:A*, B* dificuldade:9999999999 | refused
cena teste teste:100d1000 quem:A*, B* dificuldade:999999 falha:100d2, 100d2, 100d2, 100d2
cena teste teste:Ataque quem:A*, B*, F1 secreto:sim na_hora:sim
recompensa xp:1000000 item:Corda quantidade:1000 descansar:sim
recompensa xp:1 jogador:admin quem:{", ".join(f"F{n}" for n in range(min(50, OWN_SHEETS)))}
mochila usar:Corda quantidade:20
mochila
iniciativa
cena encerrar"""
OUTSIDE = f"""
simular | refused
ficha exportar formato:xlsx
ficha exportar formato:json
ficha exportar
ficha colar texto:"Nome: F2; {PAIRS}"
rolar dados:(ataque)d6 salvar:golpe como:F1
rolagens
ficha listar
ficha ver nome:F1
ficha usar nome:F1
ficha compartilhar nome:F1
ficha aprovar
personagens
atividade | either
duelo oponente:ana personagem:F1
combate abrir encontro:Horda
ficha editar nome:F1 pv:2
ficha poder ficha:F1 nome:P1 bonus:2
chances dados:1000d100 | refused
chances dados:100d20
ficha arma ficha:A{LONG} nome:Faca
ficha curar nome:A{LONG} | refused
ficha descansar nome:A{LONG}
regras ver
regras sistema modelo:abaixo
regras sistema modelo:forum
regras servidor prazo:90d
regras forum dado:100d100
regras cronicas sucesso:1
ajuda
servidor exportar
ficha apagar todas:sim | either
servidor apagar confirmar:apagar tudo"""


class LargestCommands(Neighbours):
    async def fight(self, system: str, opening: str, sheet: str, script: str) -> None:
        self.table.channel_id += 10
        await self.play(f"combate abrir sistema:{system} {opening}")
        for side in "AB":
            await self.play(f"ficha criar {system} nome:{side}{LONG} {sheet}")
            if system == "forum":
                await self.play(f"ficha poder ficha:{side}{LONG} nome:Cura cura:1 tipo:area")
            await self.play(f"combate npc ficha:{side}{LONG} quantidade:{SIDE} lado:{side}")
        await self.play(f"iniciativa{script}")
        await self.measure("rascunho", self.table.press("admin", "Minha vez"))
        await self.play(IN_ANY_FIGHT)

    async def costly_system(self, text: str) -> None:
        """Each of 50 NPCs has a sheet of its own, and the bot starts with nothing worked out."""
        table = self.table
        table.channel_id += 10
        await self.upload(text.encode(), "regras sistema")
        held = [{"nome": f"P{n}"} for n in range(25)] if "[poderes]" in text else []
        sheets = [
            {"nome": f"{side}{n}", "a": n + 1, "b": ord(side), "poderes": held}
            for side in "AB"
            for n in range(COSTLY_SIDE)
        ]
        await self.upload(json.dumps(sheets).encode(), sistema="forum")
        await self.play("combate abrir tempo:20 resolucao:imediata")
        for sheet in sheets:
            await self.play(f"combate npc ficha:{sheet['nome']} lado:{sheet['nome'][0]}")
        await self.play("combate salvar nome:Caro\niniciativa")
        for line in UNDER_A_COSTLY_FILE.strip().splitlines():
            self.forget_rule_files()
            await self.play(line)
            if line.startswith("post") and "either" not in line:
                await self.measure("contas", table.press("admin", "Contas"))
                await self.measure("rascunho", table.press("admin", "Minha vez"))

    async def summons(self) -> None:
        self.table.channel_id += 10
        await self.upload(CHAINS.encode(), "regras sistema")
        await self.play(WITH_SUMMONS, "with summons")

    async def hostile_files(self) -> None:
        for command, data in await asyncio.to_thread(hostile_uploads):
            options = {"nome": "F1"} if command == "ficha retrato" else {}
            await self.upload(data, command, "either", **options)

    async def long_story(self) -> None:
        """Here the neighbour also exports a sheet, behind five chronicles."""
        table = self.table
        table.channel_id += 10
        post = f"\npost texto:a {'[' * sized(5990, tiny=9)}x"
        await self.play("combate abrir" + post * sized(40, tiny=1))
        exports = [table.parse("admin: /combate exportar formato:html") for _ in range(5)]
        running = asyncio.gather(*map(table.app.handle, exports))
        await asyncio.sleep(sized(0.3, tiny=0))
        start = time.perf_counter()
        await table.app.handle(
            replace(table.parse("zed: /ficha exportar"), guild_id=7, channel_id=7)
        )
        print(f"behind five chronicles, its export took {time.perf_counter() - start:.2f} s")
        await self.measure("combate exportar", asyncio.ensure_future(_first(running)))

    async def files(self) -> None:
        table = self.table
        book, too_many = Workbook(), io.BytesIO()
        book.active.append(["nome", "pv", "poderes"])
        for n in range(SHEETS):
            book.active.append([f"F{n}", 10, "nome:a\n" * 4600])
        await asyncio.to_thread(book.save, too_many)
        await self.measure("ficha importar", table.upload("admin", too_many.getvalue()), "refused")
        powers = [{"nome": f"P{n}", "bonus": 1, "dano": 2, "pm": 3} for n in range(25)]
        sheets = [
            {"sistema": "forum", "nome": f"F{n}", "poderes": powers} for n in range(OWN_SHEETS)
        ]
        await self.measure("ficha importar", table.upload("admin", json.dumps(sheets).encode()))
        photo = await asyncio.to_thread(picture, sized((12000, 9900), tiny=(40, 30)))
        await self.measure(
            "ficha retrato", table.upload("admin", photo, command="ficha retrato", nome="F1")
        )


async def _first(answers):
    return (await answers)[0]


async def largest_commands() -> None:
    async with LargestCommands.rolling() as both:
        await both.long_story()
        for text in sized(list(COSTLY.values()), tiny=[CHEAP_FILE]):
            await both.costly_system(text)
        await both.summons()
        await both.play("regras sistema modelo:forum")
        await both.fight("forum", "tempo:20", FORUM, ROUND_OF_FORUM)
        await both.fight(
            "cronicas", "tabuleiro:26", f"{CRONICAS} virtudes:Grito de Guerra", ROUND_OF_CRONICAS
        )
        await both.files()
        await both.hostile_files()
        await both.play(IN_A_SCENE)
        await both.erase_writing()
        await both.play(OUTSIDE)
    typed = {c.name for c in both.table.app.registry.commands.values() if c.typed}
    measured = {name.partition(",")[0] for name in both.worst}  # A case's name may follow.
    assert typed <= measured, typed - measured


async def main() -> None:
    await largest_commands()
    if not IS_TINY:  # The tests run each of these by itself.
        await crowded.main()
        await many_servers.main()


if __name__ == "__main__":
    asyncio.run(main())
