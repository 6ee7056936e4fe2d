"""A round in a few lines, to narrate from."""

from bot.views.markup import bold
from bot.views.presenter import AnyPresenter
from rules.events import RoundEnded
from rules.names import listing
from rules.secrecy import AnySight


def title(number: int) -> str:
    return f"📜 Resumo da rodada {number}"


def lines(presenter: AnyPresenter, event: RoundEnded, sight: AnySight) -> list[str]:
    fight = sight.fight
    deeds: dict[int, list[str]] = {}
    for blow in sorted(event.blows, key=lambda blow: not blow.hits):
        told = presenter.blow(blow, bold(fight[blow.victim].name))
        deeds.setdefault(blow.attacker, []).append(told)
    blows = [f"{bold(fight[who].name)} {listing(told)}." for who, told in deeds.items()]
    changes = [
        presenter.change(change, fight[change.combatant], fight)
        for change in sorted(event.changes, key=lambda change: change.out)
    ]
    return [*(blows or ["Ninguém trocou golpes."]), *changes]
