from collections import Counter

from bot.games.forum.words import REACTIONS
from bot.views.card import MAX_CHOICES, Button, Choice, Menu, Row
from bot.views.presenter import ALL_MINE, Offer
from rules.fight import Demand
from rules.forum.moves import legal_reactions
from rules.forum.state import ForumFight
from rules.names import shorten

ForumOffer = Offer[ForumFight]
MOST_CLASHES = 2  # more rows of the same four buttons would only confuse; the rest come next


def controls(offer: ForumOffer) -> list[Row]:
    asked = offer.of_kind("react", "join")
    by_clash: dict[int, list[Demand]] = {}
    for demand in [d for d in asked if d in offer.fresh] or asked:
        by_clash.setdefault(demand.ref, []).append(demand)
    numbered = len({demand.ref for demand in asked}) > 1
    rows = [_clash_row(offer, each, numbered) for each in list(by_clash.values())[:MOST_CLASHES]]
    rows += _answer_all(offer) + _attack_menu(offer, crowded=bool(rows))
    last = _pass(offer) + _counters(offer)
    return [*rows, last] if last else rows


def _clash_row(offer: ForumOffer, demands: list[Demand], numbered: bool) -> Row:
    fight = offer.fight
    first = demands[0]
    clash = next(clash for clash in fight.clashes if clash.id == first.ref)
    suffix = f" #{clash.id}" if numbered else ""
    # One row serves all the targets of an attack: it acts for whoever presses it.
    options = {"ataque": f"#{clash.id}", "como": ALL_MINE if demands[1:] else f"#{first.combatant}"}
    if first.kind == "join":
        return [
            Button(f"Juntar{suffix}", offer.link("juntar", **options), "good"),
            Button(f"Recusar{suffix}", offer.link("recusar", **options)),
        ]
    legal = {r for d in demands for r in legal_reactions(fight[d.combatant or 0], clash)}
    return [
        Button(label + suffix, offer.link(reaction, **options), "notice")
        for reaction, label in REACTIONS.items()
        if reaction in legal
    ]


def _answer_all(offer: ForumOffer) -> list[Row]:
    fight = offer.fight
    asked = offer.of_kind("react")
    attacks = Counter(person for person, _ in {(d.person, d.ref) for d in asked})
    if max(attacks.values(), default=0) < 2:
        return []
    clashes = {clash.id: clash for clash in fight.clashes}
    legal = {
        reaction
        for demand in asked
        if attacks[demand.person] > 1
        for reaction in legal_reactions(fight[demand.combatant or 0], clashes[demand.ref])
    }
    return [
        [
            Button(f"{label} todos", offer.link_now(reaction, ataque="todos", como=ALL_MINE))
            for reaction, label in REACTIONS.items()
            if reaction in legal
        ]
    ]


def _attack_menu(offer: ForumOffer, *, crowded: bool) -> list[Row]:
    fight = offer.fight
    posts = offer.of_kind("post")
    round_begins = any(demand in offer.fresh for demand in posts)
    if not posts or not (offer.viewer or (round_begins and not crowded)):
        return []
    sides = {fight[demand.combatant or 0].side for demand in posts}
    targets = sorted(fight.standing, key=lambda c: c.side in sides)
    label = "Atacar…"
    link = offer.link_now("ataque", alvo="")
    if offer.viewer or len(posts) == 1:
        own = {demand.combatant for demand in posts}
        targets = [c for c in targets if c.id not in own]
        link = offer.link_now(
            "ataque", alvo="", como=ALL_MINE if posts[1:] else f"#{posts[0].combatant}"
        )
        label = "Atacar com todos os meus…" if posts[1:] else label
    choices = [Choice.of(shorten(c.name, 90), f"#{c.id}") for c in targets[:MAX_CHOICES]]
    return [Menu(label, link, choices)] if choices else []


def _pass(offer: ForumOffer) -> list[Button]:
    posts = Counter(demand.person for demand in offer.of_kind("post"))
    labels = {ALL_MINE: "Passar"} if 1 in posts.values() else {}
    if max(posts.values(), default=0) > 1:
        labels["todos"] = "Passar todos os meus"
    return [
        Button(text, offer.link_now("passar", como=who), "good") for who, text in labels.items()
    ]


def _counters(offer: ForumOffer) -> list[Button]:
    holders = [c for c in offer.fight.combatants if c.openings and offer.viewer in (None, c.owner)]
    holders.sort(key=lambda c: -c.openings[-1].id)
    return [
        Button(
            f"Contra-atacar ({shorten(c.name, 24)})",
            offer.link("contra-ataque", como=f"#{c.id}", ataque=f"#{c.openings[-1].id}"),
            "danger",
        )
        for c in holders[:2]
    ]
