"""The menus of a Fórum draft.

They show the fighter's legal moves with their odds. They add shortcuts for whoever plays several
fighters, and ways to change the latest attack. `picking.py` puts what was picked into the draft.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import partial

from bot.commands.posts.postures import posture_picks, tactic_picks
from bot.dispatch import lookup
from bot.dispatch.posting import DraftMenu, Pick, text_of
from bot.dispatch.verbs import LegalMove
from bot.games.forum.commands.options import boost_named
from bot.games.forum.commands.verbs import ANSWER, DEED, FREE, VERBS
from bot.games.forum.draft import hints
from bot.games.forum.draft.picking import (
    AMENDMENT,
    ForumDrafting,
    accepts,
    amended,
    place_of_last_deed,
    post_after,
)
from bot.games.forum.draft.strengthening import strengthenings
from bot.games.forum.legal_moves import (
    LegalAttack,
    LegalMoves,
    LegalReaction,
    LegalUse,
    attacks_on,
    legal_among,
    on_other_sides,
    power_choices,
    reaction_move,
    short_name,
)
from bot.games.forum.text.words import IF_THE_TARGET_FALLS, labels, orders
from bot.views.card import MAX_CHOICES
from bot.views.markup import count
from rules.forum.play import moves, powers
from rules.forum.play.posting import Post
from rules.forum.rulefile.ruleset import Ruleset
from rules.forum.state import Fighter, ForumFight
from rules.table.move import Move
from rules.text.lists import listing

MOST_GROUP_TARGETS = MAX_CHOICES // 3


def legal_moves(drafting: ForumDrafting, post: Post) -> Iterator[LegalMove]:
    """Yield all that the draft's fighter may add to the post."""
    return LegalMoves(drafting.play, drafting.actor).in_a_fight(post, partial(accepts, post))


def moves_to_rank(drafting: ForumDrafting, gear: Collection[str]) -> Iterator[LegalMove]:
    """Yield the fighter's moves for a reading, as if nothing else were in the post."""
    post = post_after(drafting, [])
    legal = LegalMoves(drafting.play, drafting.actor, among=gear)
    if post.fight.between_fights:
        return legal.between_fights(post)
    return legal.in_a_fight(post, partial(accepts, post))


def questions(drafting: ForumDrafting) -> list[DraftMenu]:
    """Return a fight's three menus. A move goes in the one for the slot of its verb."""
    post = post_after(drafting, _firm_moves(drafting))
    actor = post.fight[drafting.actor.id]
    when = post.when(actor) if post.is_ahead(actor) else "ou passar"
    stronger = strengthenings(drafting)
    menus = {
        ANSWER: list(_group_reactions(drafting)),
        DEED: list(_group_deeds(drafting)),
        FREE: [*stronger, *_amendments(drafting)],
    }
    for pick in _as_picks(drafting, legal_moves(drafting, post)):
        menus[VERBS.slots[pick.move.name]].append(pick)
    return [
        DraftMenu("Reagir…", menus[ANSWER]),
        DraftMenu(f"Atacar {when}…", menus[DEED]),
        DraftMenu(_title_of_the_last_menu(post.fight.rules, menus[FREE]), menus[FREE]),
    ]


def _title_of_the_last_menu(rules: Ruleset, picks: list[Pick]) -> str:
    """Return a title that names only what these rules have, and this menu."""
    topics = ["poder", "aliados" if rules.joint else "alvos"]
    if rules.has_counters:
        topics.append("contra-ataque")
    if any(pick.move.options.get("grau") for pick in picks):
        topics.insert(0, "grau")
    if any(pick.move.name == "desativar" for pick in picks):
        topics.append("desativar")
    return f"{listing(topics).capitalize()}…"


def between_fights(drafting: ForumDrafting) -> list[DraftMenu]:
    """Return the one menu of a scene with no fight, where a fighter only uses or ends powers."""
    post = post_after(drafting, drafting.moves)
    legal = LegalMoves(drafting.play, drafting.actor).between_fights(post)
    return [DraftMenu("Usar…", [*strengthenings(drafting), *_as_picks(drafting, legal)])]


def _firm_moves(drafting: ForumDrafting) -> Sequence[Move]:
    """Return the draft's moves without the deeds that the bot proposed, which a pick replaces."""
    repeated_deeds = [move for move in drafting.repeated if VERBS.slots[move.name] == DEED]
    return [move for move in drafting.moves if move not in repeated_deeds]


def _as_picks(drafting: ForumDrafting, legal: Iterable[LegalMove]) -> Iterator[Pick]:
    """Give each move that is worth offering its hint, which is only worked out if it is shown."""
    sight = drafting.sight
    attack_hints = hints.AttackHints(sight, drafting.actor)
    for each in legal:
        hint: Callable[[], str]
        match each:
            case LegalUse(is_pointless=True):
                continue
            case LegalUse():
                hint = partial(hints.using, sight, drafting.actor, each.power, each.targets)
            case LegalReaction():
                hint = partial(hints.reacting, sight, each.clash, drafting.actor, each.answer)
            case LegalAttack(targets=[target]):
                hint = partial(attack_hints.on, target.id, each.boost)
            case LegalAttack():
                hint = partial(hints.without_odds, sight.fight, drafting.actor, each.boost)
            case _:
                hint = partial(str, each.note)
        yield Pick(each.label, each.move, hint)


def _group_reactions(drafting: ForumDrafting) -> Iterator[Pick]:
    """Offer one reaction for all of the author's fighters, if another of them is attacked."""
    fight = drafting.sight.fight
    attacked = [fighter for fighter in drafting.group if attacks_on(fight, fighter)]
    if attacked and attacked != [drafting.actor]:
        for reaction, label in labels(fight.rules).items():
            for_all = reaction_move(reaction, como="todos", ataque="todos")
            yield Pick(f"Todos os meus: {label.lower()}", for_all)


def _group_deeds(drafting: ForumDrafting) -> Iterator[Pick]:
    """Offer one attack or pass for all of the author's fighters, if there are several."""
    if len(drafting.group) < 2:
        return
    foes = on_other_sides(drafting.sight.fight, drafting.actor)
    if len(foes) > 1:
        yield Pick(
            "Todos os meus atacam, divididos",
            Move("ataque", {"como": "todos"}),
            lambda: "um ataque cada, repartidos entre os oponentes",
        )
    for foe in foes[:MOST_GROUP_TARGETS]:
        yield Pick(
            f"Todos os meus atacam {short_name(foe)}",
            Move("ataque", {"como": "todos", "alvo": f"#{foe.id}"}),
        )
    yield Pick("Os que faltam passam", Move("passar", {"como": "resto"}))


def _amendments(drafting: ForumDrafting) -> Iterator[Pick]:
    """Offer the changes to the latest attack or use that leave it legal."""
    place = place_of_last_deed(drafting.moves)
    if place is None:
        return
    deed = drafting.moves[place]
    post = post_after(drafting, drafting.moves[:place])
    fighter = lookup.combatant(post.fight, str(deed.options["como"]))
    whose = f"{short_name(fighter)}: " if len(drafting.own) > 1 else ""
    for pick in _legal_amendments(post, fighter, deed):
        yield Pick(whose + pick.label, pick.move, pick.hint)


def _legal_amendments(post: Post, fighter: Fighter, deed: Move) -> Iterator[Pick]:
    """Yield the ways to give the deed another power, an ally, or one more target."""

    def is_legal(pick: Pick) -> bool:
        return accepts(post, amended(deed, pick.move))

    others = _not_involved(post.fight, fighter, deed)
    allies = [other for other in others if other.side == fighter.side]
    if deed.name != "ataque":
        yield from filter(is_legal, _more_targets(deed, allies))
        return
    yield from filter(is_legal, _other_powers(post, fighter, deed))
    armed = powers.armed(fighter, boost_named(fighter, text_of(deed, "poder")))
    foes = [other for other in others if other.side != fighter.side]
    yield from legal_among(_invitations(allies), armed, is_legal)
    if "com" in deed.options or powers.strikes_an_area(fighter, armed):
        yield from legal_among(_more_targets(deed, foes), armed, is_legal)


def _invitations(allies: list[Fighter]) -> list[Pick]:
    picks = []
    for ally in allies:
        if not moves.why_not_attack(ally):
            label = f"chamar {short_name(ally)} para o último ataque"
            picks.append(Pick(label, Move(AMENDMENT, {"com": f"#{ally.id}"})))
    return picks


def _more_targets(deed: Move, targets: list[Fighter]) -> list[Pick]:
    if deed.options.get("alvo", "todos") == "todos":
        return []
    return [
        Pick(f"atingir também {short_name(target)}", Move(AMENDMENT, {"alvo": f"#{target.id}"}))
        for target in targets
    ]


def _other_powers(post: Post, fighter: Fighter, attack: Move) -> Iterator[Pick]:
    used = boost_named(fighter, text_of(attack, "poder"))
    later = post.at_next_deed(fighter)
    for choice in power_choices(later, later.fight[fighter.id], "ataque"):
        if choice.boost != used:
            yield Pick(
                f"último ataque{choice.suffix}",
                Move(AMENDMENT, {"poder": choice.reference}),
                partial(hints.without_odds, post.fight, fighter, choice.boost),
            )


def _not_involved(fight: ForumFight, fighter: Fighter, deed: Move) -> list[Fighter]:
    """Return those who can act and whom the deed names neither as targets nor as allies."""
    involved = [fighter]
    for option in ("alvo", "com"):
        typed = text_of(deed, option)
        if typed and typed != "todos":
            involved += lookup.targets(fight, typed)
    ids = {each.id for each in involved}
    return [other for other in fight.actors if other.id not in ids]


def postures(drafting: ForumDrafting) -> list[DraftMenu]:
    """Return the menus of standing orders, which take effect as soon as they are picked."""
    fight = drafting.sight.fight
    reactions = [
        (f"Ao sofrer um ataque, {words}", {"reacao": order})
        for order, words in orders(fight.rules).items()
    ]
    # Where reactions are counted apart, a posture spends no actions, and so none need be reserved.
    actions = 0 if fight.rules.reactions_a_round else fight.tempo_of(drafting.actor)
    reserves = [
        (f"Guardar {count(reserve, 'ação', 'ações')}", {"reservar": reserve})
        for reserve in range(actions)
    ]
    tactics = tactic_picks(drafting, ["manual", "ao_acaso", "mais_fraco", "curar"])
    fallen_target = [
        (f"Se o alvo cair, {words}", {"alvo_caido": order})
        for order, words in IF_THE_TARGET_FALLS.items()
    ]
    if drafting.actor.ahead:
        tactics.insert(0, Pick("Retirar o post adiantado", drafting.move("cancelar")))
    return [
        DraftMenu("Reagir sem me esperar…", posture_picks(drafting, reactions)),
        DraftMenu("Ações que a postura não gasta…", posture_picks(drafting, reserves)),
        DraftMenu(
            "Quando a rodada abrir, ou o alvo cair…",
            tactics + posture_picks(drafting, fallen_target),
        ),
    ]
