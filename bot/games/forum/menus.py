"""The menus of a Fórum draft: only what is legal after the moves that it already has."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import cycle

from bot.commanding import lookup
from bot.commanding.posting import Drafting, Pick, Question, by, text_of
from bot.commands.posts.tactics import posture_picks, tactic_picks
from bot.games.forum import hints
from bot.games.forum.options import boost as boost_of
from bot.games.forum.plan import ForumPlan
from bot.games.forum.power_words import what_is_left
from bot.games.forum.words import KINDS, labels, orders
from bot.views.card import MAX_CHOICES
from bot.views.markup import bold, count, escape
from rules.forum import moves, powers
from rules.forum.judging import TEST_OF
from rules.forum.moves import REACTIONS
from rules.forum.posting import Post
from rules.forum.state import UNHURT, Answer, Boost, Clash, Fighter, ForumFight, Power
from rules.move import Move
from rules.names import listing, shorten
from rules.refusal import Refusal

ForumDrafting = Drafting[ForumFight, Fighter]
ANSWER, COUNTER, DEED = range(3)
SLOTS = {
    **dict.fromkeys([*REACTIONS, "juntar", "recusar"], ANSWER),
    "contra-ataque": COUNTER,
    **dict.fromkeys(["ataque", "usar", "passar"], DEED),
}
MOST_THREATS = 4


def _short(fighter: Fighter | Power) -> str:
    return shorten(fighter.name, 30)


def _facing(fight: ForumFight, fighter: Fighter) -> list[Clash]:
    return [clash for clash in fight.clashes if fighter.id in clash.asking]


def _powers(fight: ForumFight, fighter: Fighter, test: str) -> Iterator[tuple[str, Power]]:
    for place, power in enumerate(fighter.sheet.powers):
        useful = not powers.why_useless(fight.rules, power, test)
        only_helps = test == "ataque" and power.gift and not powers.strikes(power)
        if useful and not only_helps and powers.affords(fight, fighter, Boost(power)):
            yield f"#{place}", power


def _after(drafting: ForumDrafting, draft_moves: Sequence[Move]) -> Post:
    plan = ForumPlan(drafting.play)
    for move in draft_moves:
        plan.add(move)
    plan.post.next_action()
    return plan.post


def threats(drafting: ForumDrafting) -> list[str]:
    fight = drafting.sight.fight
    fighter = drafting.actor
    facing = _facing(fight, fighter)
    lines = what_is_left(fight, fighter)
    for clash in facing[:MOST_THREATS]:
        attackers = listing(
            (bold(_short(fight[strike.fighter])) for strike in clash.strikes), most=2
        )
        kind = "" if clash.kind == "fisico" else f" ({KINDS[clash.kind]})"
        lines.append(f"🗡️ Ataque #{clash.id}{kind}, de {attackers}")
        if options := hints.reactions(drafting.sight, clash, fighter.id, {}):
            best = min(options, key=lambda each: each.damage_taken).reaction
            odds = hints.reacting(drafting.sight, clash, fighter, Answer(best))
            lines.append(
                f"-# O mais seguro é {escape(labels(fight.rules)[best].lower())}: {escape(odds)}."
            )
        elif (totals := f"-# {escape(hints.own_totals(fight, fighter, clash))}") not in lines:
            lines.append(totals)
    if len(facing) > MOST_THREATS:
        lines.append(f"… e mais {count(len(facing) - MOST_THREATS, 'ataque')}.")
    invitations = (clash for clash in fight.clashes if fighter.id in clash.invited)
    lines += [
        f"🤝 {bold(_short(fight[c.opener]))} chama para um ataque conjunto." for c in invitations
    ][:2]
    if fighter.ahead:
        targets = dict.fromkeys(fight[each].name for deed in fighter.ahead for each in deed.targets)
        lines.append(
            f"⏭️ Já há um post adiantado, com {escape(listing(targets, most=2))} como alvo. Outro o "
            "substitui, e `/cancelar` o retira."
        )
    return lines


def questions(drafting: ForumDrafting) -> list[Question]:
    # A deed that is only being repeated gives way to whichever is picked.
    firm = [m for m in drafting.moves if SLOTS[m.name] != DEED or m not in drafting.repeated]
    post = _after(drafting, firm)
    actor = post.fight[drafting.actor.id]
    when = post.when(actor) if post.is_ahead(actor) else "ou passar"
    return [
        Question(
            "Reagir…", [*_group_reactions(drafting), *_reactions(drafting), *_invitations(drafting)]
        ),
        Question(f"Atacar {when}…", [*_group_deeds(drafting), *_deeds(drafting, post)]),
        Question("Poder, aliados e contra-ataque…", [*_amendments(drafting), *_counters(drafting)]),
    ]


def _group_reactions(drafting: ForumDrafting) -> Iterator[Pick]:
    attacked = [fighter for fighter in drafting.own if _facing(drafting.sight.fight, fighter)]
    if attacked and attacked != [drafting.actor]:
        for reaction, label in labels(drafting.sight.fight.rules).items():
            yield Pick(
                f"Todos os meus: {label.lower()}",
                Move(reaction, {"como": "todos", "ataque": "todos"}),
            )


def _reactions(drafting: ForumDrafting) -> Iterator[Pick]:
    fighter = drafting.actor
    fight = drafting.sight.fight
    facing = _facing(fight, fighter)
    scopes = [("todos", " todos" if facing[1:] else "", facing)]
    if facing[1:]:
        scopes += [(f"#{c.id}", f" #{c.id} ({_short(fight[c.opener])})", [c]) for c in facing]
    for which, suffix, clashes in scopes:
        for reaction, label in labels(fight.rules).items():
            usable = _powers(fight, fighter, TEST_OF[reaction]) if reaction in TEST_OF else ()
            for place, power in [("", None), *usable]:
                answer = Answer(reaction, Boost(power))
                legal = [
                    c
                    for c in clashes
                    if not moves.why_not_react(fighter, c, reaction, answer.boost, fight)
                ]
                if legal and moves.cost_of(fight, reaction) <= fighter.actions:
                    using = f" com {_short(power)}" if power else ""
                    hint = partial(hints.reacting, drafting.sight, legal[0], fighter, answer)
                    yield Pick(
                        label + suffix + using,
                        drafting.move(reaction, ataque=which, poder=place),
                        hint,
                    )


def _invitations(drafting: ForumDrafting) -> Iterator[Pick]:
    fighter = drafting.actor
    fight = drafting.sight.fight
    for clash in (clash for clash in fight.clashes if fighter.id in clash.invited):
        which = f"#{clash.id}"
        label = f"Juntar-se a {_short(fight[clash.opener])} ({which})"
        yield Pick(label, drafting.move("juntar", ataque=which), lambda: "gasta 1 ação")
        for place, power in _powers(fight, fighter, "ataque"):
            yield Pick(
                f"{label} com {_short(power)}", drafting.move("juntar", ataque=which, poder=place)
            )
        yield Pick(f"Recusar o convite {which}", drafting.move("recusar", ataque=which))


def _foes(drafting: ForumDrafting, fighter: Fighter) -> list[Fighter]:
    return [c for c in drafting.sight.fight.standing if c.side != fighter.side]


def _group_deeds(drafting: ForumDrafting) -> Iterator[Pick]:
    if not drafting.own[1:]:
        return
    foes = _foes(drafting, drafting.actor)
    if foes[1:]:
        yield Pick(
            "Todos os meus atacam, divididos",
            Move("ataque", {"como": "todos"}),
            lambda: "um ataque cada, repartidos entre os oponentes",
        )
    for foe in foes[: MAX_CHOICES // 3]:
        yield Pick(
            f"Todos os meus atacam {_short(foe)}",
            Move("ataque", {"como": "todos", "alvo": f"#{foe.id}"}),
        )
    yield Pick("Os que faltam passam", Move("passar", {"como": "resto"}))


def _deeds(drafting: ForumDrafting, post: Post) -> Iterator[Pick]:
    fighter = drafting.actor
    then = post.at_next_deed(post.fight[fighter.id]).fight
    actions = then[fighter.id].actions
    others = [c for c in drafting.sight.fight.standing if c is not fighter]
    foes = _foes(drafting, fighter) or others

    @cache
    def hint(target: int, power: Power | None) -> str:
        return hints.attacking(drafting.sight, fighter, drafting.sight.fight[target], Boost(power))

    def attacks(
        targets: list[Fighter], suffix: str = "", power: Power | None = None, **options: str | int
    ) -> Iterator[Pick]:
        for target in targets:
            move = drafting.move("ataque", alvo=f"#{target.id}", **options)
            yield Pick(f"{_short(target)}{suffix}", move, partial(hint, target.id, power))

    if actions:
        yield from attacks(foes)
    if actions > 1:
        yield from attacks(foes, " ×2", vezes=2)
    if not (post.fight[fighter.id].posted or post.fight.held or fighter.id in post.ending):
        yield Pick("Passar", drafting.move("passar"), lambda: "encerra o post sem atacar")
    if not actions:
        return
    for place, power in _powers(then, then[fighter.id], "ataque"):
        if power.kind == "area" and 1 < len(foes) <= moves.room_for_attacks(then):
            everybody = drafting.move("ataque", alvo="todos", poder=place)
            cost = partial(hints.cost, then, Boost(power))
            yield Pick(f"Todos os oponentes com {_short(power)}", everybody, cost)
        yield from attacks(foes, f" com {_short(power)}", power, poder=place)
    yield from _uses(drafting, then)
    if actions > 2:
        yield from attacks(foes, f" ×{actions}, sem sobrar para reagir", vezes=actions)
    yield from attacks([c for c in others if c not in foes], " (do seu lado)")


def _uses(drafting: ForumDrafting, fight: ForumFight) -> Iterator[Pick]:
    """`fight` is as the power would find it."""
    fighter = fight[drafting.actor.id]
    allies = [c for c in fight.present if c.side == fighter.side]
    allies.sort(key=lambda c: (c.health, c is not fighter))
    for place, power in enumerate(fighter.sheet.powers):
        if powers.why_not_alone(power) or not powers.affords(fight, fighter, Boost(power)):
            continue
        reached = [c for c in allies if powers.reaches(power, c)]
        use = partial(drafting.move, "usar", poder=f"#{place}")
        if not powers.helps(power):
            yield Pick(f"Usar {_short(power)}", use(), partial(hints.cost, fight, Boost(power)))
            continue
        if power.kind == "area" and reached[1:]:
            hint = partial(hints.helping, drafting.sight, power, None)
            yield Pick(f"Usar {_short(power)} em todo o seu lado", use(alvo="todos"), hint)
        threatened = {target for clash in drafting.sight.fight.clashes for target in clash.answers}
        for target in (c for c in reached if power.gift or c.health < UNHURT or c.id in threatened):
            hint = partial(hints.helping, drafting.sight, power, target)
            yield Pick(f"Usar {_short(power)} em {_short(target)}", use(alvo=f"#{target.id}"), hint)


def _last_deed(draft_moves: Sequence[Move]) -> int | None:
    places = [n for n, move in enumerate(draft_moves) if move.name in ("ataque", "usar")]
    return places[-1] if places else None


def _amendments(drafting: ForumDrafting) -> Iterator[Pick]:
    """To the latest attack or power: another power, an ally, or one more target."""
    if (place := _last_deed(drafting.moves)) is None:
        return
    move = drafting.moves[place]
    post = _after(drafting, drafting.moves[:place])
    fight = post.fight
    fighter = lookup.combatant(fight, str(move.options["como"]))
    times = int(move.options.get("vezes", 1))
    used = boost_of(fighter, text_of(move, "poder")).power
    named = [text_of(move, key) for key in ("alvo", "com") if move.options.get(key) != "todos"]
    taken = [fighter, *(c for typed in named if typed for c in lookup.targets(fight, typed))]
    free = [c for c in fight.standing if c not in taken]
    whose = f"{_short(fighter)}: " if drafting.own[1:] else ""
    attack = move.name == "ataque"
    if attack:
        then = post.at_next_deed(fighter).fight
        for power_place, power in _powers(then, then[fighter.id], "ataque"):
            fits = power.kind == "area" or move.options.get("alvo") != "todos"
            if power != used and fits and powers.lasts(then[fighter.id], power, times):
                amend = Move("ajuste", {"poder": power_place})
                yield Pick(
                    f"{whose}último ataque com {_short(power)}",
                    amend,
                    partial(hints.cost, fight, Boost(power)),
                )
        allies = [c for c in free if c.side == fighter.side and not moves.why_not_attack(c)]
        for ally in allies if fight.rules.joint else ():
            yield Pick(
                f"{whose}chamar {_short(ally)} para o último ataque",
                Move("ajuste", {"com": f"#{ally.id}"}),
            )
    for_all = move.options.get("alvo", "todos") == "todos"
    if not for_all and ("com" in move.options or (used and used.kind == "area")):
        for target in (c for c in free if (c.side != fighter.side) == attack):
            yield Pick(
                f"{whose}atingir também {_short(target)}", Move("ajuste", {"alvo": f"#{target.id}"})
            )


def _counters(drafting: ForumDrafting) -> Iterator[Pick]:
    fighter = drafting.actor
    if fighter.openings or _facing(drafting.sight.fight, fighter):
        label = "Contra-atacar" if fighter.openings else "Contra-atacar, se der"
        yield Pick(label, drafting.move("contra-ataque", ataque="todos"), lambda: "não gasta ação")
        for place, power in _powers(drafting.sight.fight, fighter, "ataque"):
            yield Pick(f"{label}, com {_short(power)}", drafting.move("contra-ataque", poder=place))


def with_pick(drafting: ForumDrafting, pick: Move) -> list[Move]:
    draft_moves = list(drafting.moves)
    if pick.name == "ajuste":
        return _amended(draft_moves, pick)
    for move in _for_each(drafting, pick):
        draft_moves = _with_move(draft_moves, move)
    return draft_moves


def _amended(draft_moves: list[Move], pick: Move) -> list[Move]:
    if (place := _last_deed(draft_moves)) is not None:
        options = dict(draft_moves[place].options)
        for name, value in pick.options.items():
            adds = name != "poder" and name in options
            options[name] = f"{options[name]}, {value}" if adds else value
        draft_moves[place] = Move(draft_moves[place].name, options)
    return draft_moves


def _for_each(drafting: ForumDrafting, pick: Move) -> list[Move]:
    who = pick.options.get("como")
    if who == "resto":
        busy = {move.options["como"] for move in drafting.moves if SLOTS[move.name] == DEED}
        return [by(pick, c) for c in drafting.own if f"#{c.id}" not in busy and not c.posted]
    if who != "todos":
        return [pick]
    if pick.name != "ataque":
        return [by(pick, fighter) for fighter in drafting.own]
    allies = [c for c in drafting.own if c.side == drafting.actor.side]
    targets = cycle(f"#{foe.id}" for foe in _foes(drafting, drafting.actor))
    return [
        by(Move("ataque", {"alvo": target, **pick.options}), fighter)
        for fighter, target in zip(allies, targets, strict=False)
    ]


def _with_move(draft_moves: list[Move], move: Move) -> list[Move]:
    """Deeds add up. An answer takes the place of another to the same attack."""
    if move.name not in SLOTS or "como" not in move.options:
        raise Refusal("Não reconheço essa opção. Toque de novo em Minha vez.")
    which = move.options.get("ataque")

    def gives_way(other: Move) -> bool:
        if other.options["como"] != move.options["como"] or SLOTS[other.name] != SLOTS[move.name]:
            return False
        if SLOTS[move.name] == DEED:
            return "passar" in (move.name, other.name)
        both_reactions = move.name in REACTIONS and other.name in REACTIONS
        return (both_reactions and which == "todos") or other.options.get("ataque") == which

    kept = [other for other in draft_moves if not gives_way(other)]
    # An answer to one attack goes before an answer to all, which then takes the rest.
    return [move, *kept] if SLOTS[move.name] == ANSWER and which != "todos" else [*kept, move]


def postures(drafting: ForumDrafting) -> list[Question]:
    fight = drafting.sight.fight
    tempo = fight.tempo_of(drafting.actor)
    reactions = [
        (f"Ao sofrer um ataque, {words}", {"reacao": order})
        for order, words in orders(fight.rules).items()
    ]
    reserves = [(f"Guardar {count(n, 'ação', 'ações')}", {"reservar": n}) for n in range(tempo)]
    tactics = tactic_picks(drafting, ["manual", "ao_acaso", "mais_fraco"])
    if drafting.actor.ahead:
        tactics.insert(0, Pick("Retirar o post adiantado", drafting.move("cancelar")))
    return [
        Question("Reagir sem me esperar…", posture_picks(drafting, reactions)),
        Question("Ações que a postura não gasta…", posture_picks(drafting, reserves)),
        Question("Quando a rodada abrir…", tactics),
    ]
