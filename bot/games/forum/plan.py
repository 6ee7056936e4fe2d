"""A Fórum post's moves, from their names to the combatants and attacks that are meant."""

from collections.abc import Callable

from bot.commanding import lookup
from bot.commanding.posting import Plan, Planned, text_of
from bot.games.forum.options import aimed_at, boost, clashes_meant, helped, means_all, power_named
from bot.games.forum.words import labels
from rules.events import Prose
from rules.forum.moves import REACTIONS, ForumPlay
from rules.forum.posting import Post
from rules.forum.state import (
    MAX_TEMPO,
    MAX_VALUE,
    Answer,
    Boost,
    Clash,
    Counter,
    Deed,
    Fighter,
    ForumFight,
    Reaction,
)
from rules.move import Move
from rules.names import listing
from rules.prose import speak
from rules.refusal import Refusal, require_range


class ForumPlan(Plan[ForumFight]):
    def __init__(self, play: ForumPlay) -> None:
        self.post = Post(play)
        self.fight = self.post.fight

    def perform(self, play: ForumPlay, prose: Prose) -> None:
        speak(play, prose)
        self.post.perform(play)

    def add(self, move: Move) -> list[Planned]:
        self.post.next_action()
        if reaction := next((each for each in REACTIONS if each == move.name), None):
            return self._react(move, reaction)
        return {
            "ataque": self._attack,
            "usar": self._use,
            "juntar": self._answer_invitation,
            "recusar": self._answer_invitation,
            "contra-ataque": self._counter,
            "passar": self._pass,
        }[move.name](move)

    def _actors(
        self, move: Move, why_not: Callable[[Fighter], str | None] = lambda _: None
    ) -> list[Fighter]:
        return lookup.acting(
            self.fight,
            self.post.trial.actor,
            text_of(move, "como"),
            lambda fighter: lookup.why_not_standing(fighter) or why_not(fighter),
        )

    def _react(self, move: Move, reaction: Reaction) -> list[Planned]:
        which = text_of(move, "ataque")
        meant = {clash.id for clash in clashes_meant(self.fight, which)}

        def facing(fighter: Fighter) -> list[Clash]:
            return [clash for clash in self.post.facing(fighter) if clash.id in meant]

        def why_not(fighter: Fighter) -> str | None:
            if facing(fighter) or means_all(which):
                return None
            return f"{fighter.name} não tem {'esse ataque' if which else 'ataque'} para responder."

        planned = []
        for fighter in filter(facing, self._actors(move, why_not)):
            answer = Answer(reaction, _boost(fighter, move))
            clashes = facing(fighter)
            if means_all(which):
                self.post.react_to_all(fighter, clashes, answer)
            else:
                if _times(move) > len(clashes):
                    raise Refusal(
                        f"Há menos de {_times(move)} ataques para {fighter.name} responder."
                    )
                del clashes[_times(move) :]
                for clash in clashes:
                    self.post.react(fighter, clash, answer)
            what = f"{len(clashes)} ataques"
            if len(clashes) == 1:
                what = f"o ataque de {self.fight[clashes[0].opener].name}"
            label = labels(self.fight.rules)[reaction]
            if label == "Esquivar":
                what = f"d{what}" if len(clashes) == 1 else f"de {what}"
            planned.append(Planned(fighter, f"{label} {what}{_with(answer.boost)}", False))
        return planned

    def _attack(self, move: Move) -> list[Planned]:
        fighters = self._actors(move)
        invited = lookup.targets(self.fight, com) if (com := text_of(move, "com")) else []
        if invited and fighters[1:]:
            raise Refusal("Um ataque conjunto é aberto por um só, que chama os outros.")
        planned = []
        for fighter in fighters:
            targets = self._targets(fighter, move)
            times = _times(move)
            if fighters[1:]:  # of a group, each does as much as it can
                times = min(times, self.post.spare(fighter)[0])
            allies = [ally for ally in invited if ally is not fighter]
            deed = Deed("attack", _ids(targets), _boost(fighter, move), times, _ids(allies))
            if times:
                label = f"Atacar {listing(c.name for c in targets)}{_with(deed.boost)}"
                if allies:
                    label += f", chamando {listing(c.name for c in allies)}"
                planned.append(self._do(fighter, deed, label))
        if not planned:
            raise Refusal("Não sobra nenhuma ação para esse grupo.")
        return planned

    def _targets(self, fighter: Fighter, move: Move) -> list[Fighter]:
        if typed := text_of(move, "alvo"):
            return aimed_at(self.fight, fighter, typed)
        foes = [c for c in self.fight.standing if c.side != fighter.side]
        foes = foes or [c for c in self.fight.standing if c is not fighter]
        if len(foes) != 1:
            raise Refusal(
                f"Diga quem é o alvo: {listing((c.name for c in foes), 'ou') or 'não há'}."
            )
        return foes

    def _use(self, move: Move) -> list[Planned]:
        if "poder" not in move.options:
            raise Refusal("Diga qual poder, como em [usar Cura em Bia].")
        planned = []
        for fighter in self._actors(move):
            power = power_named(fighter, str(move.options["poder"]))
            targets = helped(self.fight, fighter, power, text_of(move, "alvo"))
            deed = Deed("power", _ids(targets), Boost(power), _times(move))
            label = f"Usar {power.name} em {listing(c.name for c in targets)}"
            planned.append(self._do(fighter, deed, label))
        return planned

    def _do(self, fighter: Fighter, deed: Deed, label: str) -> Planned:
        ahead = self.post.is_ahead(fighter)
        when = self.post.when(fighter)
        self.post.do(fighter, deed)
        if deed.times > 1:
            label += f" ×{deed.times}"
        return Planned(fighter, f"{label} ({when})" if ahead else label, ahead)

    def _answer_invitation(self, move: Move) -> list[Planned]:
        which = text_of(move, "ataque")

        def inviting(fighter: Fighter) -> list[Clash]:
            return [c for c in clashes_meant(self.fight, which) if fighter.id in c.invited]

        def why_not(fighter: Fighter) -> str | None:
            return None if inviting(fighter) else f"{fighter.name} não tem convite para responder."

        planned = []
        for fighter in self._actors(move, why_not):
            joining = _boost(fighter, move) if move.name == "juntar" else None
            clashes = inviting(fighter)[: None if means_all(which) else _times(move)]
            for clash in clashes:
                self.post.answer_invitation(fighter, clash, joining)
            openers = listing(self.fight[clash.opener].name for clash in clashes)
            label = (
                f"Juntar-se a {openers}{_with(joining)}"
                if joining
                else f"Recusar o convite de {openers}"
            )
            planned.append(Planned(fighter, label, False))
        return planned

    def _counter(self, move: Move) -> list[Planned]:
        which = text_of(move, "ataque")
        planned = []
        for fighter in self._actors(move):
            against = None
            if which and not means_all(which):
                against = lookup.combatant(self.fight, which).id
            times = min(MAX_TEMPO, _times(move))
            if means_all(which):
                times = len(fighter.openings) + sum(
                    fighter.id in c.answers for c in self.fight.clashes
                )
            self.post.counter(fighter, Counter(_boost(fighter, move), against), times)
            label = f"Contra-atacar{_with(_boost(fighter, move))}"
            planned.append(
                Planned(fighter, label if fighter.openings else f"{label}, se der", False)
            )
        return planned

    def _pass(self, move: Move) -> list[Planned]:
        fighters = self._actors(move)
        passing = [fighter for fighter in fighters if not fighter.posted]
        for fighter in passing:
            self.post.end(fighter)
        return [Planned(fighter, "Encerrar o post", False) for fighter in passing]


def _times(move: Move) -> int:
    return int(move.options.get("vezes", 1))


def _boost(fighter: Fighter, move: Move) -> Boost:
    bonus = require_range("O bônus", int(move.options.get("bonus", 0)), -MAX_VALUE, MAX_VALUE)
    return boost(fighter, text_of(move, "poder"), bonus)


def _with(used: Boost) -> str:
    power = f" com {used.power.name}" if used.power else ""
    return f"{power} ({used.bonus:+})" if used.bonus else power


def _ids(fighters: list[Fighter]) -> tuple[int, ...]:
    return tuple(fighter.id for fighter in fighters)
