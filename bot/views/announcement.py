"""An entry as a card. It is made from what was stored, so that it can be made again."""

from bot.storage.documents import Action
from bot.storage.fights import Entry
from bot.views import story, turns
from bot.views.card import Button, Card, Link
from bot.views.markup import clip, count, mention
from bot.views.presenter import AnyPresenter, Offer
from rules import events
from rules.engine import Outcome
from rules.fight import AnyFight, F, Person
from rules.names import size
from rules.secrecy import AnySight, Sight

LONG_PROSE = 2000


def heading(presenter: AnyPresenter, fight: AnyFight) -> str:
    if fight.closed or not fight.round:
        return f"{fight.name} · {'Encerrado' if fight.closed else 'Preparação'}"
    return f"{fight.name} · {presenter.stage(fight)}"


def people_to_notify(outcome: Outcome[F]) -> list[Person]:
    """Everybody awaited is named on each card, but pinged only when the move comes to them."""
    undone = any(isinstance(event, events.Undone) for event in outcome.events)
    called = outcome.demands if outcome.relieved or undone else outcome.fresh
    told = [
        event.person
        for event in outcome.events
        if isinstance(event, events.Reminded | events.TimeGiven | events.Missed)
    ]
    return list(dict.fromkeys([demand.person for demand in called] + told))


def announcement(presenter: AnyPresenter, entry: Entry, *, late: bool = False) -> Card:
    fight = entry.fight
    action = entry.action
    sight = Sight(presenter.system, fight)
    key = entry.fight_id, entry.number
    if isinstance(first := action.events[0], events.FreeRoll):
        return roll_card(first, action.id, action.person, entry=key)
    demands = sight.demands
    lines = _prose_last_if_long(presenter, action, sight)
    if hold_up := presenter.hold_up(sight.fight):
        lines.append(hold_up)
    if fight.closed:
        rolled = count(action.first_die + len(action.dice), "dado rolado", "dados rolados")
        lines.append(f"-# {rolled} em {count(entry.number, 'ação', 'ações')}.")
    if late:
        lines.append(f"-# Ação nº {entry.number}, anunciada com atraso: o combate já seguiu.")
    lead = turns.who_is_next(presenter, sight.fight, demands)
    missed = [mention(person) for person in action.notify if mention(person) not in lead]
    return Card(
        title=heading(presenter, fight),
        body="\n".join(lines).strip(),
        lead=clip(f"{lead}\n⌛ Prazo vencido: {' '.join(missed)}", 2000) if missed else lead,
        notify=action.notify,
        rows=turns.controls(
            presenter, Offer(sight, entry.fight_id, demands, sight.veil_demands(action.fresh))
        ),
        tone="danger" if action.dice else "plain",
        picture=presenter.picture(sight.fight) if action.illustrated else None,
        entry=key,
    )


def _prose_last_if_long(presenter: AnyPresenter, action: Action, sight: AnySight) -> list[str]:
    """What overflows a message goes into a file, and that should not be the result."""
    long = [e for e in action.events if isinstance(e, events.Prose) and size(e.text) > LONG_PROSE]
    return story.tell(presenter, [e for e in action.events if e not in long] + long, sight)


def receipt(presenter: AnyPresenter, entry: Entry) -> Card:
    """The private answer to a secret action."""
    if isinstance(first := entry.action.events[0], events.SecretRoll):
        return roll_card(first, entry.action.id, entry.action.person)
    sight = Sight.of(presenter.system, entry.fight, entry.action.person)
    secrets = [event for event in entry.action.events if isinstance(event, events.Secret)]
    return Card(
        title=heading(presenter, entry.fight),
        body="\n".join(story.tell(presenter, secrets, sight)),
        private=True,
    )


def roll_card(
    roll: events.FreeRoll | events.SecretRoll,
    roll_id: str,
    person: Person | None,
    entry: tuple[int, int] | None = None,
) -> Card:
    secret = isinstance(roll, events.SecretRoll)
    row = [Button("Rolar de novo", Link("rolar de novo", {"rolagem": roll_id}))]
    if secret:
        row.append(Button("Revelar", Link("revelar", {"rolagem": roll_id})))
    rows = [] if isinstance(roll, events.FreeRoll) and roll.revealed else [row]
    lead = f"{mention(person)} rolou:" if person else ""
    return Card(story.free_roll(roll), lead=lead, rows=rows, private=secret, entry=entry)
