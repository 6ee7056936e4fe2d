from bot.commanding.game import Topic
from bot.views.markup import signed
from rules.cronicas import modifiers, virtues

CRONICAS = """\
**Alvos.** Da menor Agilidade para a maior: `/ataque`, ou só `/esquiva` ou `/escudo`. Quem manda \
antes da vez fica em segredo.
**Rolamentos.** `/teste`. Cada 4, 5 ou 6 é um Sucesso, e um Elã dá +3 dados.
**Resultados.** Empatar com o Alvo já o fere. Quem vence usa `/escolher`: mover, fugir ou ferir.
**Conclusão.** Quem não é Alvo de Manejo usa `/mover`, até 3 casas.

Com 2 Ferimentos se cai. Ferimentos e Elã gasto ficam na ficha até `/ficha descansar`.

A rodada inteira cabe numa ordem:
`/ataque alvo:Ogro ela:True se_vencer:mover casa:d3`"""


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
    "cronicas": Topic("O Combate Resumido de Crônicas", CRONICAS),
    "modificadores": Topic("Modificadores de Crônicas", MODIFIERS),
    "virtudes": Topic("Virtudes de Crônicas", VIRTUES),
}
