"""Lists the moves that a fighter may make in Fórum.

A draft's menus (`draft/menus.py`) show the whole list. A card's buttons (`text/controls.py`) show
its reactions, answers to invitations and counter-attacks, without powers. A reading of prose ranks
the list, with only the powers that the text speaks of.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import NamedTuple, TypeVar

from bot.dispatch.verbs import LegalMove
from bot.reading.bracket_words import move
from rules.forum.analysis import appraisal, tactics
from rules.forum.model import Power
from rules.forum.play import letting_go, moves, powers, prices, users_numbers
from rules.forum.play.moves import ForumPlay
from rules.forum.play.posting import Post
from rules.forum.rulefile.ruleset import USUAL_REACTIONS, Reaction
from rules.forum.rulefile.shapes import MAX_STACKED
from rules.forum.state import PLAIN, UNHURT, Answer, Boost, Clash, Fighter, ForumFight
from rules.table.move import Move
from rules.text.lists import listing
from rules.text.names import shorten

T = TypeVar("T")
# It says whether the post would take a move, by trying the move on a copy.
Accepts = Callable[[Move], bool]
MOST_COMBINED = 5  # Of the powers that a text speaks of, this many are tried together.


@dataclass(frozen=True, kw_only=True)
class LegalReaction(LegalMove):
    answer: Answer
    clash: Clash  # This is the first attack that it answers.


@dataclass(frozen=True, kw_only=True)
class LegalAttack(LegalMove):
    boost: Boost


@dataclass(frozen=True, kw_only=True)
class LegalUse(LegalMove):
    power: Power
    is_pointless: bool = False  # It would only heal somebody who is unhurt and under no attack.


class PowerChoice(NamedTuple):
    """It holds the powers that go with a move. One that is made with no arguments holds none."""

    boost: Boost = PLAIN
    reference: str = ""  # This is the value of the option `poder`, such as `#0, #2`.

    @property
    def gear(self) -> tuple[str, ...]:
        return tuple(power.name for power in reversed(self.boost.powers))

    @property
    def suffix(self) -> str:
        """Return the end of a label that names the powers, as in ` com Espada e Raio`."""
        if not self.boost.powers:
            return ""
        return " com " + listing(short_name(power) for power in reversed(self.boost.powers))


NO_POWER = PowerChoice()


def short_name(named: Fighter | Power) -> str:
    return shorten(named.name, 30)


def is_opponent(fight: ForumFight, fighter: Fighter, other: Fighter) -> bool:
    """Say whether the two are opponents. In a fight that never had two sides, all others are."""
    return other is not fighter and (other.side != fighter.side or not fight.contested)


def opponents(fight: ForumFight, fighter: Fighter) -> list[Fighter]:
    return [other for other in fight.targetable if is_opponent(fight, fighter, other)]


def on_other_sides(fight: ForumFight, fighter: Fighter) -> list[Fighter]:
    return [other for other in fight.targetable if other.side != fighter.side]


def attacks_on(fight: ForumFight, fighter: Fighter) -> list[Clash]:
    """Return the attacks that wait for the fighter's answer."""
    return [clash for clash in fight.clashes if fighter.id in clash.asking]


def reaction_move(reaction: Reaction, **options: str) -> Move:
    """Return the move of a reaction. One that a rule file adds has no verb of its own."""
    if reaction in USUAL_REACTIONS:
        return move(reaction, **options)
    return move("reagir", reacao=reaction, **options)


def reference_to(fighter: Fighter, boost: Boost) -> str:
    """Return the value of the option `poder` for the boost, with its powers in the order named."""
    names = [power.name for power in fighter.sheet.powers]
    return ", ".join(f"#{names.index(power.name)}" for power in reversed(boost.powers))


def legal_among(attacks: list[T], armed: Boost, is_legal: Callable[[T], bool]) -> list[T]:
    """Return the legal ones of these attacks, which differ only in one fighter who stands."""
    if any(power.reads_its_target for power in armed.powers):
        return [attack for attack in attacks if is_legal(attack)]
    # Otherwise any such fighter is as legal as any other, so one trial does for all.
    return attacks if attacks and is_legal(attacks[0]) else []


def power_choices(
    play: ForumPlay, fighter: Fighter, action: str, among: Collection[str] | None = None
) -> Iterator[PowerChoice]:
    """Yield the powers that may go with the action: of all, or of those whose names are `among`.

    A power that only helps is left out, except with a reaction, since it is listed as a use. So is
    a thing from the backpack that has no effect in the rules. No two powers are stacked.
    """
    if among is not None and not among:
        return
    is_a_reaction = action in play.fight.rules.reactions
    for boost in tactics.boosts(play, fighter, action, among):
        if boost.stacked:
            continue
        power = boost.power
        only_helps = power and power.on_use and not powers.strikes(power)
        is_a_mere_thing = power and power.carried and powers.is_only_told(power)
        if boost.powers and (is_a_reaction or not only_helps) and not is_a_mere_thing:
            yield PowerChoice(boost, reference_to(fighter, boost))


def stacked_choices(
    play: ForumPlay, fighter: Fighter, action: str, singles: list[PowerChoice], order: list[str]
) -> Iterator[PowerChoice]:
    """Yield the ways to put several of these powers on one blow, in the `order` of their names."""
    by_name = {each.boost.power.name: each.boost.power for each in singles if each.boost.power}
    named = [by_name[name] for name in order if name in by_name][:MOST_COMBINED]
    weapons = dict.fromkeys(each.boost.weapon for each in singles if each.boost.power)
    for size in range(2, MAX_STACKED + 1):
        for stack in combinations(named, size):
            if sum(not power.stacks for power in stack) > 1:
                continue
            for weapon in weapons if any(power.with_weapon for power in stack) else [None]:
                boost = Boost(stack[0], stacked=stack[1:], weapon=weapon)
                if moves.passes(partial(moves.check_boost, play, fighter, boost, action)):
                    yield PowerChoice(boost, reference_to(fighter, boost))


class LegalMoves:
    """It lists one fighter's moves, in the fight as its player may know it.

    With `among`, it leaves out the powers of any other name, and also stacks those that it has.
    """

    def __init__(
        self, play: ForumPlay, fighter: Fighter, *, among: Collection[str] | None = None
    ) -> None:
        self.play = play
        self.fight = play.fight
        self.fighter = fighter
        self.among = among

    def in_a_fight(self, post: Post, accepts: Accepts) -> Iterator[LegalMove]:
        """Yield every move, with the usual ones of each kind first.

        `post` holds the moves that were picked already, which an attack or a use must follow.
        """
        yield from self.reactions()
        for clash in self.fight.clashes:
            if self.fighter.id in clash.invited:
                yield from self.answers_to_invitation(clash)
        yield from self.counter_attacks()
        yield from self.deactivations(post.fight)
        yield from self.deeds(post, accepts)
        if self.fight.duel:
            giving_up = self._move("render-se")
            yield LegalMove(giving_up, "Render-se", note="perde o duelo", told_as="render")

    def between_fights(self, post: Post) -> Iterator[LegalMove]:
        yield from self.uses(post.dry_run)
        yield from self.deactivations(post.fight)

    def _move(self, verb: str, **options: str | int) -> Move:
        return move(verb, como=f"#{self.fighter.id}", **options)

    def _power_choices(self, action: str, later: ForumPlay | None = None) -> list[PowerChoice]:
        """Return the powers for the action, in the fight as it is now or as it will be `later`."""
        play = later or self.play
        fighter = play.fight[self.fighter.id]
        singles = list(power_choices(play, fighter, action, self.among))
        order = list(self.among or ())
        return [*singles, *stacked_choices(play, fighter, action, singles, order)]

    def _is_open_against(self, choice: PowerChoice, targets: Sequence[Fighter]) -> bool:
        """Say whether each `quando` in a blow with this choice holds of all these targets."""
        armed = powers.armed(self.fighter, choice.boost)
        return not powers.why_not_against(self.fight, self.fighter, armed, targets)

    def _cost_note(self, choice: PowerChoice, action: str) -> str:
        price = moves.price_of(self.fight, self.fighter, choice.boost, action)
        return listing(f"{cost} {self.fight.rules.label(bar)}" for bar, cost in price.bars.items())

    def _affords(self, action: str) -> bool:
        """Say whether it can pay for the action with no power. Its first weapon may have a cost."""
        price = moves.price_of(self.fight, self.fighter, PLAIN, action)
        return moves.passes(partial(prices.require, self.fight, self.fighter, price))

    def reactions(self) -> Iterator[LegalReaction]:
        """Yield the reactions to all attacks at once and then, if there are several, to each."""
        clashes = attacks_on(self.fight, self.fighter)
        if len(clashes) == 1:
            yield from self._reactions(clashes, "todos", "")
        elif clashes:
            yield from self._reactions(clashes, "todos", " todos")
            for clash in clashes:
                yield from self.reactions_to(clash)

    def reactions_to(self, clash: Clash) -> Iterator[LegalReaction]:
        suffix = f" #{clash.id} ({short_name(self.fight[clash.opener])})"
        return self._reactions([clash], f"#{clash.id}", suffix)

    def _reactions(self, clashes: list[Clash], which: str, suffix: str) -> Iterator[LegalReaction]:
        """Yield each reaction that answers any of these attacks, which a move calls `which`."""
        rules = self.fight.rules
        attackers = tuple(self.fight[clash.opener] for clash in clashes)
        means = prices.means_to_react(rules, self.fighter)
        for reaction, rule in rules.reactions.items():
            if rule.mandatory:
                continue
            label = rule.label + suffix
            # It cannot pay to meet them all, so the label says how many it meets.
            if rule.cost and rule.cost * len(clashes) > means:
                label = f"{rule.label} {means // rule.cost} e levar o resto"
            for choice in [NO_POWER, *self._power_choices(reaction)]:
                answer = Answer(reaction, choice.boost)
                if first := self._first_answered(clashes, answer):
                    made = reaction_move(
                        reaction, como=f"#{self.fighter.id}", ataque=which, poder=choice.reference
                    )
                    yield LegalReaction(
                        made,
                        label + choice.suffix,
                        attackers,
                        choice.gear,
                        told_as=f"reagir {reaction}" if rule.is_new else reaction,
                        answer=answer,
                        clash=first,
                    )

    def _first_answered(self, clashes: list[Clash], answer: Answer) -> Clash | None:
        for clash in clashes:
            if moves.passes(partial(moves.check_answer, self.play, self.fighter, clash, answer)):
                return clash
        return None

    def answers_to_invitation(self, clash: Clash) -> Iterator[LegalMove]:
        which = f"#{clash.id}"
        caller = self.fight[clash.opener]
        label = f"Juntar-se a {short_name(caller)} ({which})"
        targets = [self.fight[each] for each in clash.answers]
        if self._affords("juntar") and self._is_open_against(NO_POWER, targets):
            yield LegalMove(
                self._move("juntar", ataque=which), label, (caller,), note="gasta 1 ação"
            )
        for choice in self._power_choices("juntar"):
            if self._is_open_against(choice, targets):
                joining = self._move("juntar", ataque=which, poder=choice.reference)
                note = self._cost_note(choice, "juntar")
                yield LegalMove(joining, label + choice.suffix, (caller,), choice.gear, note)
        declining = self._move("recusar", ataque=which)
        yield LegalMove(declining, f"Recusar o convite {which}", (caller,))

    def counter_attacks(self) -> Iterator[LegalMove]:
        """Yield the ways to make a counter-attack that it has earned, or may yet earn."""
        if self.fighter.counter_chances:
            label, told_as = "Contra-atacar", "contra-ataque ganho"
        elif self._may_earn_a_counter():
            label, told_as = "Contra-atacar, se der", "contra-ataque"
        else:
            return
        if self._affords("contra-ataque"):
            plain = self._move("contra-ataque", ataque="todos")
            yield LegalMove(plain, label, note="não gasta ação", told_as=told_as)
        attackers = [chance.against for chance in self.fighter.counter_chances]
        attackers += [clash.opener for clash in attacks_on(self.fight, self.fighter)]
        for choice in self._power_choices("contra-ataque"):
            if any(self._is_open_against(choice, [self.fight[each]]) for each in attackers):
                with_power = self._move("contra-ataque", poder=choice.reference)
                note = self._cost_note(choice, "contra-ataque")
                yield LegalMove(
                    with_power, f"{label},{choice.suffix}", (), choice.gear, note, told_as
                )

    def deactivations(self, fight: ForumFight) -> Iterator[LegalMove]:
        """Yield the end of each condition that it keeps up: on all its bearers, and on each."""
        sheet = self.fighter.sheet
        for key, bearers in letting_go.kept_by(fight, self.fighter).items():
            name = shorten(fight.rules.conditions[key].name, 30)
            gear = tuple(p.name for p in sheet.powers if key in letting_go.conditions_laid(p))
            note = "não gasta ação"
            if len(bearers) > 1:
                on_all = self._move("desativar", condicao=key)
                yield LegalMove(on_all, f"Desativar {name} em todos", tuple(bearers), gear, note)
            for bearer in bearers:
                on_one = self._move("desativar", condicao=key, alvo=f"#{bearer.id}")
                label = f"Desativar {name} em {short_name(bearer)}"
                yield LegalMove(on_one, label, (bearer,), gear, note)

    def _may_earn_a_counter(self) -> bool:
        return self.fight.rules.has_counters and bool(attacks_on(self.fight, self.fighter))

    def deeds(self, post: Post, accepts: Accepts) -> Iterator[LegalMove]:
        """Yield the attacks, the uses and the pass that may come next in the post."""
        # `in_post` is the fighter after the post's moves so far. `by_then` is the fighter when its
        # next deed would happen, which may be in the next round.
        in_post = post.fight[self.fighter.id]
        later = post.at_next_deed(in_post)
        by_then = later.fight[self.fighter.id]
        foes = opponents(self.fight, self.fighter)
        weapons = self.fighter.sheet.weapons
        with_weapon = f" com {short_name(weapons[0])}" if weapons else ""

        yield from self._attacks(accepts, foes, with_weapon)
        yield from self._attacks(accepts, foes, f"{with_weapon} ×2", times=2)
        if post.fight.held or not (in_post.posted or in_post.id in post.ending):
            yield LegalMove(self._move("passar"), "Passar", note="encerra o post sem atacar")
        for choice in self._power_choices("ataque", later):
            on_all = self._move("ataque", alvo="todos", poder=choice.reference)
            is_for_many = len(foes) > 1 and powers.strikes_an_area(self.fighter, choice.boost)
            if is_for_many and accepts(on_all):
                label = f"Todos os oponentes{choice.suffix}"
                yield LegalAttack(on_all, label, tuple(foes), choice.gear, boost=choice.boost)
            yield from self._attacks(accepts, foes, choice.suffix, choice)
        yield from self.uses(later)
        if by_then.actions > 2:
            suffix = f" ×{by_then.actions}, sem sobrar para reagir"
            yield from self._attacks(accepts, foes, suffix, times=by_then.actions)
        not_allies = {self.fighter.id, *(foe.id for foe in foes)}
        allies = [other for other in self.fight.targetable if other.id not in not_allies]
        yield from self._attacks(accepts, allies, " (do seu lado)")

    def _attacks(
        self,
        accepts: Accepts,
        targets: Sequence[Fighter],
        suffix: str,
        choice: PowerChoice = NO_POWER,
        times: int = 0,
    ) -> list[LegalAttack]:
        """Return the same attack on each of the targets, if it is legal.

        With `times` at 0, the move has no option `vezes`, and is made once.
        """
        armed = powers.armed(self.fighter, choice.boost)
        gear = PowerChoice(armed).gear
        attacks = []
        for target in targets:
            made = self._move("ataque", alvo=f"#{target.id}", poder=choice.reference, vezes=times)
            label = short_name(target) + suffix
            attacks.append(LegalAttack(made, label, (target,), gear, boost=choice.boost))
        return legal_among(attacks, armed, lambda attack: accepts(attack.move))

    def uses(self, later: ForumPlay) -> Iterator[LegalUse]:
        """Yield the uses of each power. `later` holds the fight as the power would find it."""
        user = later.fight[self.fighter.id]
        for place, power in enumerate(user.sheet.powers):
            if self.among is not None and power.name not in self.among:
                continue
            power = users_numbers.of_power(later.fight, user, power)
            for use in self._possible_uses(later.fight, power, f"#{place}"):
                targets = [later.fight[target.id] for target in use.targets]
                if moves.passes(partial(moves.check_use, later, user, power, targets)):
                    yield use

    def _possible_uses(self, fight: ForumFight, power: Power, reference: str) -> Iterator[LegalUse]:
        """Yield the uses of one power that make sense, without asking whether they are legal."""

        def use(
            where: str, option: str, targets: list[Fighter], is_pointless: bool = False
        ) -> LegalUse:
            made = self._move("usar", poder=reference, alvo=option)
            label = f"Usar {short_name(power)}{where}"
            return LegalUse(
                made, label, tuple(targets), (power.name,), power=power, is_pointless=is_pointless
            )

        user = fight[self.fighter.id]
        if not powers.helps(power) or powers.only_summons(fight.rules, power):
            yield use("", "", [user])
            return
        foes = on_other_sides(self.fight, user)
        # A power that harms its target is offered on the foes too.
        if foes and appraisal.of_use(fight, user, power, foes[0]) < 0 and not power.gift:
            for foe in foes:
                yield use(f" em {short_name(foe)}", f"#{foe.id}", [foe])
        allies = [other for other in fight.present if other.side == user.side]
        allies.sort(key=lambda ally: (ally.health, ally is not user))
        reached = [ally for ally in allies if powers.reaches(fight, power, ally)]
        if len(reached) > 1:
            yield use(" em todo o seu lado", "todos", reached)
        for ally in reached:
            is_pointless = powers.only_heals(power) and not self._may_need_healing(ally)
            yield use(f" em {short_name(ally)}", f"#{ally.id}", [ally], is_pointless)

    def _may_need_healing(self, ally: Fighter) -> bool:
        return ally.health < UNHURT or any(ally.id in clash.answers for clash in self.fight.clashes)
