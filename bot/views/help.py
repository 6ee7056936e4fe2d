"""The pages of /ajuda."""

from bot.views.markup import signed
from rules.cronicas import modifiers, virtues

START = """\
Eu cuido dos dados, das contas e de quem é a vez. Vocês escrevem a cena.

**Para jogar**
1. `/ficha criar forum` ou `/ficha criar cronicas`
2. `/combate entrar`, no canal do combate
3. Quando eu mencionar você, toque nos botões ou use `/ataque`. Seu texto vai em `descricao`.

**Para narrar**
`/combate abrir`, `/combate npc` e, com todos dentro, `/iniciativa`.

**Perdeu o fio?** `/combate status` devolve os seus botões, e `/pendencias` lista onde esperam \
por você. **Vai viajar?** Deixe ordens com `/postura`."""

FORUM = """\
Cada rodada dá 5 ações, ou o que quem narra definir. Poste quando quiser: os ataques se resolvem \
na ordem de iniciativa. Termine com `/passar`; o que sobrar ainda serve para reagir.

Um total é 1d6 + atributo + bônus. Contra o ataque A:
**Defender** (D): crítico se A > 2D; completo se A > 1,5D; parcial se A > D.
**Esquivar** (E): crítico se A > 2E; completo se A > E; parcial se A = E.
**Revidar**: o maior total causa o seu dano; crítico se passar do dobro.
**Aceitar** (não gasta ação): crítico se A > 3 × CA; completo se A > CA.

Crítico é +50%. Parcial desconta a Defesa ou a Esquiva. Passar do dobro do ataque ao defender ou \
esquivar dá um `/contra-ataque`.

Em `/ataque`: `vezes` repete, `com` chama aliados e `poder` usa o que você pôs em `/ficha poder`."""

CRONICAS = """\
**Alvos.** Da menor Agilidade para a maior: `/ataque`, ou só `/esquiva` ou `/escudo`. Quem manda \
antes da vez fica em segredo.
**Rolamentos.** `/teste`. Cada 4, 5 ou 6 é um Sucesso, e um Elã dá +3 dados.
**Resultados.** Empatar com o Alvo já o fere. Quem vence usa `/escolher`: mover, fugir ou ferir.
**Conclusão.** Quem não é Alvo de Manejo usa `/mover`, até 3 casas.

Com 2 Ferimentos se cai. Ferimentos e Elã gasto ficam na ficha até `/ficha descansar`.

A rodada inteira cabe numa ordem:
`/ataque alvo:Ogro ela:True se_vencer:mover casa:d3`"""

NARRATING = """\
**Preparar:** `/combate abrir`, `/combate npc`, `/tabuleiro`, `/simular`, `/iniciativa`.
**Vários NPCs de uma vez:** `como:Goblin*` ou `como:todos`, e o botão de passar todos. Em Fórum \
eles reagem sozinhos.
**Ritmo:** cada pessoa tem um prazo, com lembrete na metade. Veja `/combate prazo`, `avancar`, \
`pausar` e `retomar`.
**Corrigir:** `/combate desfazer`, `/combate ajustar`, `/cancelar`, `/efeito`, `/modificador`. \
Tudo fica no registro.
**Contar:** `/narrar` abre um formulário; `/combate historico` e `exportar` guardam a história.
**Fechar:** `/combate encerrar`. Para dividir ou passar a mesa, `/combate narrador`."""

DICE = """\
`/rolar dados:d20+5 ataque` rola e põe um rótulo.
`4d6k3` fica com os 3 maiores; `4d6kl3`, com os menores; `4d6d1` descarta o menor.
`4d6!` explode no 6; `4d6!5`, de 5 para cima.
`4d6>>4` conta os dados de 4 para cima; `4d6<<3`, de 3 para baixo.
`4d6++2` soma 2 a cada dado. `d%` vai de 1 a 100, e `4dF` são dados Fudge.
`d20+5>=15` diz se passou. `3#d20` rola três vezes. `4d6ns` não ordena.

`/chances` faz a conta exata. Cada combate lacra os dados ao abrir e revela a semente ao \
encerrar, para quem quiser conferir."""


def _modifiers(table: tuple[modifiers.ModifierRule, ...]) -> str:
    return "\n".join(f"{signed(r.value)} {r.name}{'' if r.times else ' 🎙️'}" for r in table)


MODIFIERS = (
    "Um saldo positivo vira dados, até +2; um negativo tira Sucessos. Os marcados com 🎙️ dependem "
    f"de quem narra, com `/modificador`.\n\n**Manejo**\n{_modifiers(modifiers.MANEJO)}\n\n"
    f"**Pontaria**\n{_modifiers(modifiers.PONTARIA)}"
)
USES = {
    "automatic": "Valem sozinhas",
    "declared": "Declaradas em /ataque ou /teste",
    "lent": "Para aliados, com /virtude",
    "reroll": "Depois de rolar",
    "passive": "Outras",
}
VIRTUES = "Virtudes não se somam: o teste ganha +1, no máximo.\n" + "\n".join(
    f"\n**{title}**\n"
    + "\n".join(
        f"{rule.name}: {rule.when}{', uma vez por dia' if rule.daily else ''}"
        for rule in virtues.TABLE
        if rule.use == use
    )
    for use, title in USES.items()
)
TOPICS = {
    "inicio": ("Escaramuça: primeiros passos", START),
    "forum": ("O sistema Fórum", FORUM),
    "cronicas": ("O Combate Resumido de Crônicas", CRONICAS),
    "modificadores": ("Modificadores de Crônicas", MODIFIERS),
    "virtudes": ("Virtudes de Crônicas", VIRTUES),
    "narrar": ("Para quem narra", NARRATING),
    "dados": ("Dados", DICE),
}
