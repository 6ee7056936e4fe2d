"""Whose move it is, and the controls for it."""

from collections.abc import Iterable

from bot.views.card import MAX_BUTTONS, MAX_ROWS, Button, Menu, Row
from bot.views.markup import bold, mention, relative
from bot.views.presenter import AnyPresenter, Offer
from rules.fight import AnyFight, Demand, F, Person
from rules.names import listing, shorten, size

LEAD = 1900
# What is asked of the narrator, and the buttons for it.
NARRATOR_TASKS = {
    "start": "🎬 Começar, quando todos entrarem",
    "narrate": "📖 Narrar a rodada",
    "resume": "⏸️ Retomar o combate",
    "close": "🏁 Encerrar, se acabou",
}
NARRATOR_BUTTONS = {
    "start": [("Entrar", "combate entrar"), ("Começar", "iniciativa")],
    "narrate": [("Narrar", "narrar"), ("Seguir sem narrar", "combate avancar")],
    "resume": [("Retomar", "combate retomar")],
    "close": [("Encerrar", "combate encerrar")],
}


def tasks(presenter: AnyPresenter) -> dict[str, str]:
    return {**presenter.tasks, **NARRATOR_TASKS}


def _names(fight: AnyFight, demands: Iterable[Demand]) -> str:
    ids = dict.fromkeys(d.combatant for d in demands if d.combatant)
    return listing((bold(shorten(fight[each].name, 40)) for each in ids), most=2)


def _by_person(demands: Iterable[Demand]) -> dict[Person, list[Demand]]:
    grouped: dict[Person, list[Demand]] = {}
    for demand in demands:
        grouped.setdefault(demand.person, []).append(demand)
    return grouped


def who_is_next(presenter: AnyPresenter, fight: AnyFight, demands: list[Demand]) -> str:
    lines = []
    for kind, task in tasks(presenter).items():
        asked = _by_person(demand for demand in demands if demand.kind == kind)
        named = ((mention(person), _names(fight, own)) for person, own in asked.items())
        if people := ", ".join(f"{who} ({names})" if names else who for who, names in named):
            lines.append(f"{task}: {people}")
    if size("\n".join(lines)) > LEAD:
        lines = [f"⏳ Esperando: {' '.join(map(mention, _by_person(demands)))}"]
    if dues := {clock.due for clock in fight.clocks.values()}:
        which = "O primeiro prazo" if len(dues) > 1 else "O prazo"
        lines.append(f"-# {which} vence {relative(min(dues))}")
    return "\n".join(lines)


def owed(presenter: AnyPresenter, fight: AnyFight, person: Person, demands: list[Demand]) -> str:
    """All that is asked of one person, and until when."""
    parts = []
    for kind, task in tasks(presenter).items():
        if own := [d for d in demands if d.person == person and d.kind == kind]:
            names = _names(fight, own)
            parts.append(f"{task} ({names})" if names else task)
    if clock := fight.clocks.get(person):
        parts.append(f"vence {relative(clock.due)}")
    return " · ".join(parts)


def everybody_awaited(presenter: AnyPresenter, fight: AnyFight, demands: list[Demand]) -> str:
    people = _by_person(demands)
    text = "\n".join(f"{mention(p)}: {owed(presenter, fight, p, own)}" for p, own in people.items())
    if size(text) <= LEAD:
        return text
    dues = {p: relative(fight.clocks[p].due) if p in fight.clocks else "" for p in people}
    return f"⏳ Esperando: {listing((f'{mention(p)} {due}' for p, due in dues.items()), most=44)}"


def controls(presenter: AnyPresenter, offer: Offer[F]) -> list[Row]:
    fight = offer.fight
    if fight.closed:
        return []
    playing = fight.round and not fight.held and not fight.paused
    rows = presenter.controls(offer) if playing else []
    last = [
        Button(label, offer.link_now(command), "good")
        for demand in offer.of_kind(*NARRATOR_BUTTONS)
        for label, command in NARRATOR_BUTTONS[demand.kind]
    ]
    if offer.viewer is None and fight.round:
        last.append(Button("Minha vez", offer.link("combate status")))
    elif playing and offer.viewer in fight.narrators:
        last.append(Button("Avançar sem esperar", offer.link_now("combate avancar"), "danger"))
    if rows and not isinstance(rows[-1], Menu) and len(rows[-1]) + len(last) <= MAX_BUTTONS:
        last = [*rows[-1], *last]
        rows.pop()
    return [*rows[: MAX_ROWS - 1], last] if last else rows[:MAX_ROWS]
