"""Events in words: those of any fight here, and each system's own through its presenter."""

from collections.abc import Sequence

from bot.views.dice import show_roll
from bot.views.durations import duration
from bot.views.markup import bold, count, escape, mention, quote, relative, signed
from bot.views.presenter import AnyPresenter
from rules import events as e
from rules.fight import Effect
from rules.names import listing
from rules.secrecy import AnySight

EFFECT_KINDS = {
    "bonus": "bônus",
    "penalidade": "penalidade",
    "dano": "dano por rodada",
    "cura": "cura por rodada",
}


def tell(presenter: AnyPresenter, events: Sequence[e.Event], sight: AnySight) -> list[str]:
    told = (describe(presenter, event, sight) for event in sight.events(events))
    return [text for text in told if text]


def describe(presenter: AnyPresenter, event: e.Event, sight: AnySight) -> str:
    shared = _life(presenter, event, sight) or _people(presenter, event, sight)
    return shared or _time(event) or _asides(event) or presenter.describe(event, sight)


def _life(presenter: AnyPresenter, event: e.Event, sight: AnySight) -> str | None:
    match event:
        case e.Opened(commitment):
            return _opening(presenter, sight, commitment)
        case e.RoundBegan(number):
            return f"\n🔔 **Começa a rodada {number}**"
        case e.RoundHeld(number):
            return f"\n📖 **Fim da rodada {number}.** A próxima começa depois da narração."
        case e.Decided(None):
            return "\n🏁 **Ninguém ficou de pé.** Quem narra decide quando encerrar."
        case e.Decided(str(side)):
            return f"\n🏁 Só o lado {bold(side)} continua de pé. Quem narra decide quando encerrar."
        case e.Closed(seed):
            return f"{_summary(presenter, sight)}\n-# Semente dos dados: `{seed}`"
        case e.Undone(entry, command, commitment):
            what = {"prazo": "o vencimento do prazo", "": "em segredo"}.get(command, f"/{command}")
            reopened = f"\nO combate foi reaberto.\n{_commitment(commitment)}" if commitment else ""
            return f"↩️ Quem narra desfez a ação nº {entry} ({what}).{reopened}"
    return None


def _people(presenter: AnyPresenter, event: e.Event, sight: AnySight) -> str | None:
    fight = sight.fight
    match event:
        case e.Joined(ids):
            names = listing(bold(fight[i].name) for i in ids)
            verb = "entram" if ids[1:] else "entra"
            return f"➕ {names} {verb} no combate, do lado {bold(fight[ids[0]].side)}."
        case e.Left(name):
            return f"➖ {bold(name)} sai do combate."
        case e.NarratorsChanged(narrators):
            return f"🎙️ A narração agora é de {listing(map(mention, narrators))}."
        case e.Adjusted(who, field, change):
            values = f": {escape(change[0])} → {bold(change[1])}" if change else ""
            return f"🔧 Quem narra ajustou {escape(field)} de {bold(fight[who].name)}{values}."
        case e.PostureSet(_, who):
            posture = presenter.posture(fight[who])
            return f"🤫 Postura de {bold(fight[who].name)}: {posture}."
        case e.EffectBegan(who, effect, last):
            gains = f"{bold(fight[who].name)} recebe {bold(effect.name)}"
            return f"✨ {gains}: {effect_text(effect)}, até o fim da rodada {last}."
        case e.EffectEnded(who, name):
            return f"⌛ Acaba o efeito {bold(name)} em {bold(fight[who].name)}."
    return None


def _time(event: e.Event) -> str | None:
    match event:
        case e.Paused(by_silence=True):
            return "⏸️ **Combate pausado:** ninguém agiu na rodada. Qualquer jogada o retoma."
        case e.Paused():
            return "⏸️ **Combate pausado.** Não correm jogadas nem prazos."
        case e.Resumed():
            return "▶️ **O combate continua**, com os prazos contando de novo."
        case e.Hurried():
            return "⏩ Quem narra avançou o combate: vale a regra do silêncio."
        case e.DeadlineSet(seconds):
            return f"⏰ Prazo para cada resposta, a contar de agora: **{duration(seconds)}**."
        case e.NarrationSet(holds):
            return f"📖 As rodadas {'passam a' if holds else 'deixam de'} esperar a narração."
        case e.Reminded(person, due):
            return f"⏰ {mention(person)}, o combate espera você. O prazo vence {relative(due)}."
        case e.TimeGiven(person, due):
            return (
                f"🔌 Estive fora do ar, então o prazo de {mention(person)} vence {relative(due)}."
            )
        case e.Missed(person, now_absent=True):
            return (
                f"⌛ O prazo de {mention(person)} venceu. Foi o segundo seguido: não espero mais, "
                "até que volte a agir."
            )
        case e.Missed(person):
            return f"⌛ O prazo de {mention(person)} venceu."
        case e.Skipped(person):
            return f"💤 {mention(person)} está ausente: vale a regra do silêncio."
    return None


def _asides(event: e.Event) -> str | None:
    match event:
        case e.Prose(_, text):
            return f"{quote(text)}\n"
        case e.FreeRoll() | e.SecretRoll():
            return free_roll(event)
    return None


def free_roll(event: e.FreeRoll | e.SecretRoll) -> str:
    shown = show_roll(event.notation, event.faces)
    if isinstance(event, e.SecretRoll):
        return f"🤫 Rolagem secreta\n{shown}"
    return f"👁️ Rolagem secreta revelada\n{shown}" if event.revealed else shown


def effect_text(effect: Effect) -> str:
    if effect.kind in ("dano", "cura"):
        return f"{effect.amount} de {effect.kind} ao fim de cada rodada"
    amount = signed(effect.amount if effect.helpful else -effect.amount)
    return f"{amount} em {listing(effect.tests)}" if effect.tests else f"{amount} nos testes"


def _commitment(commitment: str) -> str:
    return f"-# Lacre dos dados, para conferir no fim: `{commitment}`"


def _opening(presenter: AnyPresenter, sight: AnySight, commitment: str) -> str:
    fight = sight.fight
    held = " Cada rodada espera a narração." if fight.narrated else ""
    return "\n".join(
        [
            f"⚔️ **Combate aberto** em {sight.system.title}, por {mention(fight.narrators[0])}.",
            presenter.setup(fight),
            f"Prazo para cada resposta: {duration(fight.deadline)}.{held}",
            "\nPara jogar, faça sua ficha com `/ficha criar` e entre com `/combate entrar`.",
            "Quem narra chama NPCs com `/combate npc` e começa com `/iniciativa`.",
            _commitment(commitment),
        ]
    )


def _summary(presenter: AnyPresenter, sight: AnySight) -> str:
    fight = sight.fight
    sides = sight.fight.sides_standing
    length = f"na rodada {fight.round}" if fight.round else "antes de começar"
    winner = f" Vitória do lado {bold(sides[0])}." if fight.decided and sides else ""
    vitals = presenter.vitals
    lines = [f"🏁 **Combate encerrado** {length}.{winner}"]
    for title, group in ("De pé", fight.standing), ("Fora", [c for c in fight.present if c.down]):
        if group:
            names = listing(f"{bold(c.name)} ({vitals(c, sight)})" for c in group)
            lines.append(f"{title}, {count(len(group), 'combatente')}: {names}.")
    return "\n".join([*lines, "A história inteira sai em `/combate exportar`."])
