"""`Suggester` reads a post: it finds the legal moves that the text best supports.

It reads each bracket that is not exact and, where its author has played nothing and is awaited or
may act ahead, the whole text. It sees the fight only as that author may, and has no dice. What it
suggests is never played unasked: `publishing` puts it in the author's draft.
"""

import re
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from math import ceil

from bot.commands.posts.checking import Checked, gear_of
from bot.commands.posts.ranking import Choice, Ranking
from bot.commands.posts.whole_check import PostChecker, with_suggestion, without
from bot.dispatch import lookup
from bot.dispatch.posting import AnyPosting, Drafting, text_of
from bot.dispatch.verbs import LegalMove
from bot.reading.brackets import MAX_BRACKET, BadBracket, Bracket, Reading
from bot.reading.check_brackets import ASK_CHECK
from bot.reading.evidence.acts import Act, Clue, Manner
from bot.reading.evidence.costs import costs_in
from bot.reading.evidence.finding import ActFinder
from bot.reading.evidence.names import Gear
from bot.reading.evidence.passages import blanked, clauses_in
from bot.reading.evidence.verbs import PLAIN
from bot.reading.harm_brackets import HARM
from bot.reading.secret_brackets import has_secret
from bot.storage.drafts import ReadMove, Suggestion
from rules.refusal import Refusal
from rules.table import backpacks
from rules.table.fight import Combatant
from rules.table.move import Move
from rules.table.secrecy import AnySight
from rules.table.system import Play, no_dice
from rules.text import lists
from rules.text.folding import words_of
from rules.text.names import matching

# Each attempt checks the whole post on a copy of the fight.
MOST_ATTEMPTS = 120
MOST_ALTERNATIVES = 4  # This many moves are tried for one target.
DEEDS = ("ataque", "usar", "desativar")
PARTICLES = ("de", "da", "do", "das", "dos")  # These have no capital letter, even in a name.
SENTENCE_END = re.compile(r"[.!?\n]")
TOO_MUCH = "O texto tem jogadas demais, e li só as primeiras. Ponha as outras entre colchetes."
NO_SQUARE = "Para recuar, diga a casa, como em [mover d4], ou escolha uma no menu."


class OutOfAttempts(Exception):
    """The reading stops here, and keeps what it has found."""


def has_a_move_to_make(sight: AnySight) -> bool:
    """Say whether the viewer is awaited for a combatant, in a fight or for a test.

    In a paused fight nobody is, but a player's deeds are still read, and then told to be refused.
    """
    fight = sight.fight
    if fight.paused and fight.in_round and not sight.narrator:
        return any(each.can_act for each in lookup.controlled(fight, sight.viewer))
    own = [each for each in sight.demands if each.person == sight.viewer]
    return any(each.combatant and each.kind not in ("answer", "admit") for each in own)


@dataclass
class Suggester:
    """It reads one post, which may already have moves `picked` in a draft."""

    posting: AnyPosting
    sight: AnySight
    reading: Reading
    como: str | None = None
    picked: Sequence[Move] = ()
    # These brackets are not exact. Each has the reason why it was refused, if it was.
    loose: dict[Bracket, str] = field(default_factory=dict)
    chosen: list[tuple[Act, ReadMove]] = field(default_factory=list)
    failures: list[tuple[Act, str]] = field(default_factory=list)
    overruled: list[Act] = field(default_factory=list)  # A pick stands for each of these.
    guesses: list[str] = field(default_factory=list)
    attempts: int = 0
    is_cut_short: bool = False  # The text asks for more than is read.

    def __post_init__(self) -> None:
        sight = self.sight
        self.play = Play(sight.system, sight.fight, no_dice, actor=sight.viewer)
        self.checker = PostChecker(self.posting, self.play, self.reading, self.como, self.picked)
        controlled = lookup.controlled(sight.fight, sight.viewer)
        self.own: list[Combatant] = [each for each in controlled if each.can_act]

    def suggest(self) -> Suggestion | None:
        """Return the reading, or None if the post is exact. Refuse a bracket that has none."""
        self.checker.refuse_failed_secrets()
        self.checked = self._set_loose_brackets_apart()
        try:
            acts = sorted(self._acts(), key=self._first_come)
            for act in acts:
                self._choose_for(act)
            self._offer_the_test(acts)
        except OutOfAttempts:
            self.is_cut_short = True
        for bracket in self.loose:
            self._require_a_reading(bracket)
        left_out = [TOO_MUCH] if self.is_cut_short else []
        left_out += dict.fromkeys(cause for _, cause in self.failures)
        read = [each.text for each in self.loose if self.loose[each] or self._acts_read_in(each)]
        if not (self.chosen or left_out or read):
            return None
        moves = sorted((read for _, read in self.chosen), key=lambda read: read.place)
        guesses = list(dict.fromkeys(self.guesses))
        return Suggestion(moves, list(dict.fromkeys(read)), left_out, guesses=guesses)

    def tells_of_a_deed(self) -> bool:
        """Say whether the whole text clearly tells of a deed. Between fights, only a use is one."""
        self.exact = self.reading
        acts = self._acts_in(reads_all=True)
        if self.sight.fight.between_fights:
            return any(act.meaning == "usar" and act.is_plain for act in acts)
        return any(act.meaning in DEEDS and _is_clearly_told(act) for act in acts)

    def _set_loose_brackets_apart(self) -> Checked:
        """Note each bracket that is not exact, and return the check of the others."""
        reading = self.reading
        self.loose = dict.fromkeys(reading.others, "")
        while True:
            self.exact = without(reading, [each.text for each in self.loose])
            try:
                return self.checker.moves_of(self.exact)
            except BadBracket as bad:
                self.attempts += 1
                if self._is_beyond_reading(bad.bracket) or self.attempts > MOST_ATTEMPTS // 2:
                    raise self.checker.refusal(bad.bracket, bad.cause) from None
                equal = [each for each in reading.brackets if each.text == bad.bracket.text]
                cause = "" if self._is_a_remark(bad.bracket) else bad.cause
                self.loose |= dict.fromkeys(equal, cause)

    def _is_clear(self, bracket: Bracket) -> bool:
        """Say whether the exact grammar knows every word of the bracket."""
        reader = self.reading.reader
        tokens = reader.names.tokens(bracket.text[1:-1][:MAX_BRACKET])
        return all(reader.knows(token) or token.is_a("helper", "label") for token in tokens)

    def _is_a_remark(self, bracket: Bracket) -> bool:
        """Say whether it only tells of somebody else, as `[o ogro ataca sempre por cima]` does."""
        actors = [str(move.options.get("como", "")) for move in bracket.moves]
        own = self.reading.reader.names.own
        is_of_others = all(actor and not matching(actor, own) for actor in actors)
        return (
            bool(actors) and is_of_others and not (":" in bracket.text or self._is_clear(bracket))
        )

    def _is_beyond_reading(self, bracket: Bracket) -> bool:
        """Say whether it is secret, a narrator's order, about trade, or names with `#` or `*`.

        Nor is one read that leaves no doubt of what it asks for.
        """
        reader = self.reading.reader
        if has_secret(bracket.text) or self._leaves_no_doubt(bracket):
            return True
        for move in bracket.moves:
            names = "".join(map(str, move.options.values()))
            is_the_narrators = move.name == ASK_CHECK or (move.name == HARM and self.sight.narrator)
            if is_the_narrators or "#" in names or "*" in names:
                return True
        tokens = reader.names.tokens(bracket.text[1:-1][:MAX_BRACKET])
        things = [thing for each in self.own for thing in each.backpack.things]
        is_about_goods = any(
            token.is_a("goods") or matching(token.text, things) for token in tokens
        )
        return is_about_goods and bool(reader.backpack_fault(tokens))

    def _leaves_no_doubt(self, bracket: Bracket) -> bool:
        """Say whether it ends a condition, or clearly states a degree, allies or stacked powers.

        A reading of such a bracket could only do something other than what it says.
        """
        if any(move.name == "desativar" for move in bracket.moves):
            return True
        tokens = self.reading.reader.names.tokens(bracket.text[1:-1][:MAX_BRACKET])
        has_a_degree = any(token.is_a("degree") for token in tokens)
        powers = [
            lists.split(text_of(move, "poder") or "", at=lists.COMMAS) for move in bracket.moves
        ]
        has_a_stack = any(len(names) > 2 for names in powers)
        has_allies = any("com" in move.options for move in bracket.moves)
        return (has_a_degree or has_a_stack or has_allies) and self._is_clear(bracket)

    def _acts(self) -> list[Act]:
        """Return the acts of the loose brackets and, if it is to be read, of the rest."""
        has_an_action = bool(self.picked or self.exact.actions)
        if has_an_action or has_a_move_to_make(self.sight):
            return self._acts_in(reads_all=not has_an_action)
        ahead = {each.name for each in self.own if self.posting.acts_ahead(self.sight.fight, each)}
        acts = self._acts_in(reads_all=bool(ahead))
        return [act for act in acts if act.passage.is_bracket or ahead.intersection(act.doers)]

    def _acts_in(self, *, reads_all: bool) -> list[Act]:
        fight = self.sight.fight
        if not (self.own and (fight.round or fight.scene) and (self.loose or reads_all)):
            return []
        reader = self.reading.reader
        tests = [Gear(name, ["rolar"]) for name in reader.names.tested]
        usual = self._usual_doers()
        # A summoned creature plays by itself, so what the story tells of it is no order.
        unplayed = [each.name for each in self.own if each.summoning and each.name not in usual]
        played = [each for each in self.own if each.name not in unplayed]
        names = replace(reader.names, own=[n for n in reader.names.own if n not in unplayed])
        gear = [*tests, *gear_of(played, self.posting, fight)]
        finder = ActFinder(reader.language, names, gear)
        costs = list(costs_in(self.reading.text, reader.language.bars))
        clauses = clauses_in(
            # `+2 de Fôlego` is no bonus.
            blanked(self.reading.text, [each.span for each in costs if each.is_signed]),
            [each.span for each in self.loose],
            [*(each.span for each in self.exact.brackets), *self.reading.mere_prose],
            finder.is_another,
            only_brackets=not reads_all,
        )
        npcs = tuple(each.name for each in played if each.npc and self.sight.narrator)
        acts = finder.acts_in(clauses, usual, npcs, costs)
        self.is_cut_short = finder.is_cut_short
        return acts

    def _usual_doers(self) -> tuple[str, ...]:
        """Return who acts where the text names nobody: the only one who may, or is awaited."""
        if self.como:
            named = lookup.acting(self.sight.fight, self.sight.viewer, self.como, lambda _: None)
            return tuple(each.name for each in named)
        awaited = {each.combatant for each in self.sight.demands}
        characters = [each for each in self.own if not each.npc]
        asked = [each for each in self.own if each.id in awaited]
        for candidates in lookup.unsummoned(self.own), asked, characters:
            if len(candidates) == 1:
                return (candidates[0].name,)
        return ()

    def _first_come(self, act: Act) -> tuple[bool, bool, bool, float]:
        """Return a sort key. Where two acts do not both fit in the post, the first one is kept."""
        is_a_last_resort = self._is_a_last_resort(act)
        # Where a post is one order, its other parts depend on its attack.
        is_a_part = not self.posting.written_order_counts and act.meaning != "ataque"
        if act.is_an_answer:
            names_its_attack = bool(act.targets or act.numbers or act.ordinals)
            return is_a_last_resort, is_a_part, False, -min(act.strength, 2) - names_its_attack
        return is_a_last_resort, is_a_part, True, -act.strength

    def _is_a_last_resort(self, act: Act) -> bool:
        """Say whether it is only told in passing, unless its doer does nothing else."""
        return act.meaning == "aproximar"

    def _offer_the_test(self, acts: Sequence[Act]) -> None:
        """Take a deed that is no move now for the attempt, if its doer was asked for a test."""
        has_rolled = any(act.meaning == "rolar" for act, _ in self.chosen)
        has_fought = bool(self.chosen) and not self.sight.fight.between_fights
        if has_rolled or has_fought or not self.reading.reader.names.awaited:
            return
        tries = [act for act in acts if act.meaning not in ("usar", "rolar") and not act.targets]
        if tries:
            told = max(tries, key=lambda act: act.passage.is_bracket)
            self.failures = [(act, cause) for act, cause in self.failures if act not in tries]
            self._choose_for(replace(told, meaning="rolar", gear={}))

    def _choose_for(self, act: Act) -> None:
        """Add the act's moves to the reading, or note why it has none."""
        for actor in self.sight.fight.present:
            if actor.name not in act.doers:
                continue
            made = [part.move for part in self.checked.parts if part.planned.actor.id == actor.id]
            if self._is_a_last_resort(act) and made:
                continue
            if cause := self._why_lacking(act, actor):
                self._note_failure(act, cause)
                continue
            ranking = self._ranking(act, actor)
            if self._is_picked_already(ranking):
                self.overruled.append(act)
                continue
            if not any(self._takes(ranking, meaning) for meaning in ranking.meanings):
                self._try_as_told(ranking)

    def _why_lacking(self, act: Act, actor: Combatant) -> str | None:
        """Return a cause if the act is the use of an item of the shop that its doer lacks.

        The words of that item's name would otherwise pass for a power that does the like.
        """
        if act.meaning != "usar":
            return None
        fight = self.sight.fight
        rest = self.reading.text[max(act.sentence, act.passage.start) : act.passage.end]
        sentence = _spaced(SENTENCE_END.split(rest, maxsplit=1)[0])
        owned = [_spaced(each.name) for each in gear_of([actor], self.posting, fight)]
        for ware in self.sight.system.inventory.wares(fight.house):
            if not ware.is_item or ware.is_for_npcs:
                continue
            name = _spaced(ware.name)
            if name not in sentence or any(name in each for each in owned):
                continue
            besides = sentence.replace(name, " ")
            if not any(_spaced(each) in besides for each in act.gear):
                return backpacks.why_lacking(actor, ware.name)
        return None

    def _ranking(self, act: Act, actor: Combatant) -> Ranking:
        gear = self._gear_meant(act, actor)
        made = [part.move for part in self.checked.parts if part.move.name in self.posting.slots]
        drafting = Drafting(self.play, self.sight, self.own, actor, made, [])
        self._count_an_attempt()
        legal: list[LegalMove] = []
        with suppress(Refusal):  # No move is legal, and trying the act as told will say why.
            legal = list(self.posting.legal_moves(drafting, gear))
        has_answered = any(
            "ataque" in move.options for move in made if move.options["como"] == f"#{actor.id}"
        )
        return Ranking(act, actor, gear, legal, self.reading.reader, has_answered)

    def _gear_meant(self, act: Act, actor: Combatant) -> dict[str, float]:
        """Return those of the act's names that the actor has, or the tests that it may mean.

        Where a test was asked for, a story that merely has another's name still answers that one.
        """
        if not act.gear:
            return {}
        possible: Collection[str] = act.gear
        awaited = self.reading.reader.names.awaited
        if act.meaning != "rolar":
            possible = {each.name for each in gear_of([actor], self.posting, self.sight.fight)}
        elif awaited and not (act.passage.is_summary or act.weight(Clue.VERB) >= PLAIN):
            possible = awaited
        return {name: weight for name, weight in act.gear.items() if name in possible}

    def _is_picked_already(self, ranking: Ranking) -> bool:
        """Say whether the author has picked such a move from the menus, which then wins."""
        same = {each.move.name for each in ranking.legal if each.meaning in ranking.meanings}
        who = f"#{ranking.actor.id}"
        return any(move.name in same and move.options["como"] == who for move in self.picked)

    def _takes(self, ranking: Ranking, meaning: str) -> bool:
        """Add the best legal moves of that meaning, and say whether there were any."""
        act = ranking.act
        choices = ranking.choices(meaning)
        if not choices or (act.meaning == "ataque" and not all(choices)):
            return False
        choices = [choice for choice in choices if choice]
        has_figures = act.times > 1 or bool(act.bonus)
        cause = ""
        if meaning in ("ataque", "usar") and (has_figures or len(choices) > 1):
            try:
                cause = self._try(act, ranking.widened(choices))
            except Refusal as refusal:
                cause = str(refusal)
            if not cause:
                self._note_guesses(ranking, choices)
                return True
        causes = [self._try_in_turn(act, choice) for choice in choices]
        if all(causes):
            return False
        if cause := next(filter(None, causes), cause if has_figures else ""):
            self._note_failure(act, cause)
        self._note_guesses(
            ranking, [each for each, its in zip(choices, causes, strict=True) if not its]
        )
        return True

    def _note_guesses(self, ranking: Ranking, taken: Sequence[Choice]) -> None:
        """Tell the author of each target that the text did not single out."""
        fallen = [each.name for each in self.sight.fight.present if each.down]
        for choice in taken:
            if why := ranking.why_a_guess(choice, fallen):
                target = choice[0].targets[0].name
                self.guesses.append(f"{why}: escolhi {target}. Para trocar, use o menu.")

    def _try_in_turn(self, act: Act, choice: Choice) -> str:
        """Add the first of these moves that fits in the post. If none does, return the cause."""
        cause = ""
        for legal in choice[: MOST_ALTERNATIVES if act.is_an_answer else 1]:
            cause = self._try(act, [legal.move])
            if not cause:
                break
        return cause

    def _try_as_told(self, ranking: Ranking) -> None:
        """Try the act as its exact bracket would go, and note why if that is refused too."""
        act = ranking.act
        if act.meaning == "usar" and not ranking.gear:
            return
        try:
            cause = self._try(act, ranking.spelt_out())
        except Refusal as refusal:
            cause = str(refusal)
        if cause:
            self._note_failure(act, cause)

    def _note_failure(self, act: Act, cause: str) -> None:
        """Note a cause for the author. A story may tell of dodges and flights that are no move."""
        is_fighting = not self.sight.fight.between_fights
        if act.is_a_retreat and is_fighting and not self.reading.reader.language.lacks("mover"):
            self.failures.append((act, cause if act.square else NO_SQUARE))
        elif is_fighting and act.meaning in DEEDS:
            if _is_clearly_told(act):
                self.failures.append((act, cause))
        elif act.is_plain and act.passage.is_summary:
            is_only_story = act.is_an_answer and not (is_fighting or act.passage.is_bracket)
            if not is_only_story:
                self.failures.append((act, cause))

    def _try(self, act: Act, moves: Sequence[Move]) -> str:
        """Add the moves if the whole post is legal with them. If not, return the cause.

        Where only the act's degree is refused, they go in without it, and the author is told.
        """
        try:
            degree = act.degree or self._degree_by_its_cost(act, moves[0])
        except Refusal as refusal:
            against_the_degree = str(refusal)
        else:
            graded = [_with_option(move, "grau", degree) for move in moves] if degree else moves
            against_the_degree = self._try_counted(act, graded)
            if not (degree and against_the_degree):
                return against_the_degree
        cause = self._try_counted(act, moves)
        if not cause:
            self.failures.append((act, against_the_degree))
        return cause

    def _degree_by_its_cost(self, act: Act, move: Move) -> int:
        return self.posting.degree_costing(self.sight.fight, move, act.cost) if act.cost else 0

    def _try_counted(self, act: Act, moves: Sequence[Move]) -> str:
        """Try the moves. Where one use deals several blows, the act's count may be of those."""
        blows = 1
        if act.times > 1 and all(move.name == "ataque" for move in moves):
            with suppress(Refusal):  # Trying the move will say why.
                blows = self.posting.blows(self.sight.fight, moves[0])
        if blows == 1 or "vezes" not in moves[0].options:
            return self._try_exactly(act, moves)
        if not act.counts_blows:
            cause = self._try_exactly(act, moves)
            if not cause or act.times != blows:
                return cause
        uses = ceil(act.times / blows)
        return self._try_exactly(act, [_with_option(move, "vezes", uses) for move in moves])

    def _try_exactly(self, act: Act, moves: Sequence[Move]) -> str:
        self._count_an_attempt()
        new = [ReadMove(move, "", act.place) for move in moves]
        suggestion = Suggestion([*(read for _, read in self.chosen), *new], [])
        try:
            self.checked = self.checker.moves_of(with_suggestion(self.exact, suggestion))
        except BadBracket as bad:
            return bad.cause
        for read in new:
            labels = [part.planned.label for part in self.checked.parts if part.move == read.move]
            self.chosen.append((act, replace(read, label=", ".join(labels))))
        return ""

    def _count_an_attempt(self) -> None:
        self.attempts += 1
        if self.attempts > MOST_ATTEMPTS:
            raise OutOfAttempts

    def _acts_read_in(self, bracket: Bracket) -> list[Act]:
        acts = [act for act, _ in self.chosen] + self.overruled
        return [act for act in acts if _is_from(act, bracket)]

    def _require_a_reading(self, bracket: Bracket) -> None:
        """Refuse a bracket that was meant as a move, and suggests only what cannot be done.

        One whose every word is known is refused if any part of it cannot be done.
        """
        refused_for = self.loose[bracket]
        failed = [(act, cause) for act, cause in self.failures if _is_from(act, bracket)]
        if not (refused_for or failed):
            return
        is_clear = bool(refused_for) and self._is_clear(bracket)
        if self._acts_read_in(bracket):
            if (is_clear and failed) or self._strays_from(bracket):
                raise self.checker.refusal(bracket, refused_for)
            return
        if self.picked and not (failed or is_clear):
            return  # Its author has picked that move from the menus.
        cause = TOO_MUCH if self.is_cut_short else refused_for
        for act, its_cause in failed:
            # The exact grammar's cause may only be that it took the whole sentence for a name.
            if not refused_for or (not is_clear and act.meaning != "rolar"):
                cause = its_cause
        raise self.checker.refusal(bracket, cause)

    def _strays_from(self, bracket: Bracket) -> bool:
        """Say whether the reading drops a name that the bracket has, such as a stranger's."""
        acts = self._acts_read_in(bracket)
        names = self.reading.reader.names
        has_a_target = any(act.targets or Manner.FOR_ALL in act.manner for act in acts)
        has_gear = any(act.gear for act in acts)
        for move in bracket.moves:
            target = text_of(move, "alvo") if move.name == "ataque" else None
            gear = text_of(move, "poder") or text_of(move, "arma")
            if not has_a_target and _is_a_name(target, names.combatants):
                return True
            if move.name != "ataque" and gear and matching(gear, names.combatants):
                continue  # In `junto com Dalva`, the name is no power's.
            if not has_gear and _is_a_name(gear, names.gear):
                return True
        return False


def _is_clearly_told(deed: Act) -> bool:
    """Say whether the text leaves so little doubt of the deed that its author counts on it."""
    is_a_blow = deed.meaning == "ataque" and Clue.AIM in deed.clues and Clue.VERB in deed.clues
    return deed.is_plain or is_a_blow or bool(deed.targets and Clue.WEAPON in deed.clues)


def _with_option(move: Move, option: str, value: int) -> Move:
    return Move(move.name, {**move.options, option: value})


def _is_a_name(typed: str | None, known: Iterable[str]) -> bool:
    """Say whether the text is one of these names, or is written as a name is."""
    if not typed:
        return False
    main_words = [word for word in typed.split() if word not in PARTICLES]
    return " ".join(main_words).istitle() or bool(matching(typed, known))


def _spaced(text: str) -> str:
    """Return the folded words between spaces, so that a search finds only whole ones."""
    return f" {' '.join(words_of(text))} "


def _is_from(act: Act, bracket: Bracket) -> bool:
    return act.passage.is_bracket and act.passage.start == bracket.start
