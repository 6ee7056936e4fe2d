"""A post's text as prose, actions and rolls."""

import re
from collections.abc import Container, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from itertools import islice

from bot.inputs.bracket_words import Names, Verb, read_words
from rules.dice.labels import FUNCTION
from rules.dice.naming import starts_with_saved
from rules.events import ROLL_MARK
from rules.move import Move
from rules.names import fold, shorten
from rules.prose import MAX_ROLLS
from rules.refusal import Refusal

MAX_ACTIONS = 200
SHORT_BRACKET = 8  # words
MAX_BRACKET = 300
LONGEST_VERB = 3
# Code, an escaped bracket and a link are prose. A bracket may hold others, one level deep.
SCAN = re.compile(
    r"```[\s\S]*?```|``[\s\S]+?``|`[^`]+`|\\.|\[[^\[\]\n]*\]\(<?https?://"
    r"|\[(?P<inside>(?:[^\[\]\n]|\[[^\[\]\n]*\])*)(?P<closed>\])?"
)
DIE = re.compile(
    rf"(?:[0-9]+\s*#\s*)?(?:[(\s]|{FUNCTION})*"
    r"(?:(?:[0-9]+\s*)?d(?:[0-9%]|f\b)|[0-9]+d(?:[-+(>]|$| [-+])|[\w\s+*/-]+(?<=\w)\)d[0-9(])",
    re.IGNORECASE,
)
LABELLED_ROLL = re.compile(r"[\s:][0-9]*d[0-9]", re.IGNORECASE)
WORD = re.compile(r"[\w\u0300-\u036f]+(?:-[\w\u0300-\u036f]+)*")
WRAPPERS = ("||", "***", "**", "*", "__", "_")
SENTENCE_ENDED = re.compile(r"(?:^|\n|[.!?…:][*_|~”\"')]*)[ \t]*\Z")
SENTENCE_STARTS = re.compile(r"[ \t]*(?:\Z|\n|[*_|~“\"'(—–-]*\s*[A-ZÀ-Ý0-9])")
LINE_ENDS = re.compile(r"[.!…]*[ \t]*(?:\Z|\n)")
LEADS_IN = re.compile(r"(?:,|\b(?:e|eu|ele|ela|vou|vai|então|depois|mas|para|um|o))[ \t]*\Z", re.I)
WITHHELD = "[…]"


@dataclass(frozen=True)
class Bracket:
    text: str
    start: int
    end: int
    move: Move | None = field(default=None, hash=False)  # None: a roll
    notation: str = ""
    roller: str = ""  # the name before a roll's colon


@dataclass(frozen=True)
class Reading:
    text: str
    brackets: list[Bracket]
    near_misses: list[str]  # prose, though it may have been meant as an action
    saved: Mapping[str, str]  # the saved rolls that it was read with

    @property
    def actions(self) -> list[tuple[Bracket, Move]]:
        return [(bracket, bracket.move) for bracket in self.brackets if bracket.move]

    @property
    def rolls(self) -> list[Bracket]:
        return [each for each in self.brackets if each.notation]

    def prose(self, secret: Container[Bracket] = ()) -> str:
        """An action between sentences is taken out. One inside a sentence stays, unless secret."""
        shown = ""
        position = 0
        for run in self._runs():
            start, end = self._with_wrapper(run)
            shown += self.text[position:start]
            position = end
            if run[0].notation:
                shown += ROLL_MARK
            elif _stands_apart(shown[-40:], self.text[end : end + 40]):
                shown = shown.rstrip(" \t")
                position += _spare_after(shown, self.text[end : end + 40])
            else:
                kept = " ".join(
                    dict.fromkeys(WITHHELD if each in secret else each.text for each in run)
                )
                shown += f"{self.text[start : run[0].start]}{kept}{self.text[run[-1].end : end]}"
        return (shown + self.text[position:]).strip()

    def _runs(self) -> list[list[Bracket]]:
        """Actions written one after another go or stay together."""
        runs: list[list[Bracket]] = []
        for bracket in self.brackets:
            last = runs[-1][-1] if runs else None
            gap = self.text[last.end : bracket.start] if last else ""
            if last and last.move and bracket.move and not gap.strip(" \t,"):
                runs[-1].append(bracket)
            else:
                runs.append([bracket])
        return runs

    def _with_wrapper(self, run: list[Bracket]) -> tuple[int, int]:
        """The marks of `**[ataque Ogro]**` would be left around nothing."""
        start = run[0].start
        end = run[-1].end
        if run[0].move:
            for marks in WRAPPERS:
                apart = self.text[: start - len(marks)][-1:].strip() == ""
                if (
                    apart
                    and self.text.endswith(marks, 0, start)
                    and self.text.startswith(marks, end)
                ):
                    return start - len(marks), end + len(marks)
        return start, end


def _stands_apart(before: str, after: str) -> bool:
    """Between two sentences, or closing a line that does not lead into it."""
    if SENTENCE_ENDED.search(before):
        return bool(SENTENCE_STARTS.match(after))
    return bool(LINE_ENDS.match(after)) and not LEADS_IN.search(before)


def _spare_after(before: str, after: str) -> int:
    """The space, or the whole line, that an action taken out would leave empty."""
    at_line_start = not before or before.endswith("\n")
    spare = re.match(r"[ \t]*\n?", after) if at_line_start else None
    return spare.end() if spare else 0


@contextmanager
def blaming(what: str) -> Iterator[None]:
    try:
        yield
    except Refusal as cause:
        raise Refusal(f"{shorten(what, 80)}: {cause}") from None


def read_post(typed: str, verbs: Mapping[str, Verb], names: Names) -> Reading:
    text = typed.replace(ROLL_MARK, "").replace("\r\n", "\n")
    brackets = []
    near_misses: list[str] = []
    position = 0
    while match := SCAN.search(text, position):
        position = match.end()
        if match["inside"] is None:
            continue
        with blaming(match[0]):
            bracket = _read_bracket(match, verbs, names)
        if bracket:
            brackets.append(bracket)
        elif not match["closed"] or match["inside"].startswith("["):
            position = match.start() + 1  # a stray or doubled bracket may have an action inside
        elif not near_misses and (
            _resembles_an_action(match["inside"], verbs) or _names_a_deed(match["inside"], names)
        ):
            near_misses.append(match[0])
    reading = Reading(text, brackets, near_misses, names.saved)
    _check_limits(reading)
    return reading


def _names_a_deed(inside: str, names: Names) -> bool:
    """`[Fúria]`, or a verb that is none of the game's, as in `[golpeio o Ogro]`."""
    text = fold(inside[:MAX_BRACKET])
    words = text.split()
    if ":" in text or not 0 < len(words) <= SHORT_BRACKET:
        return False
    if any(f" {name} " in f" {text} " for name in names.gear):
        return True
    first_person = words[0].endswith("o") and not names.width_at(words, 0)
    return first_person and any(text.endswith(f" {name}") for name in names.combatants)


def has_action(text: str, verbs: Mapping[str, Verb]) -> bool:
    """Whether it was meant to, with no fight to read it against."""
    try:
        return bool(read_post(text, verbs, Names()).brackets)
    except Refusal:
        return True


def _read_bracket(match: re.Match[str], verbs: Mapping[str, Verb], names: Names) -> Bracket | None:
    actor, inside = _split_actor(match["inside"].strip(), names)
    verb, rest = _split_verb(inside, verbs)
    start = inside[:MAX_BRACKET]
    if not (verb or DIE.match(start) or starts_with_saved(start, names.saved)):
        return None
    if not match["closed"]:
        raise Refusal("Falta fechar o colchete, na mesma linha.")
    if len(match[0]) > MAX_BRACKET:
        raise Refusal(f"Um colchete tem no máximo {MAX_BRACKET} caracteres.")
    bracket = Bracket(match[0], match.start(), match.end())
    if verb is None:
        return replace(bracket, notation=inside, roller=actor)
    move = verb(read_words(rest, names))
    return replace(
        bracket, move=Move(move.name, {**move.options, "como": actor}) if actor else move
    )


def _resembles_an_action(inside: str, verbs: Mapping[str, Verb]) -> bool:
    words = WORD.findall(fold(inside[:MAX_BRACKET]))[:4]
    if not words or words[0] in ("off", "ooc"):
        return False
    if LABELLED_ROLL.search(inside[:MAX_BRACKET]):
        return True
    long_verbs = [verb for verb in verbs if len(verb) > 4]
    return bool(set(words) & set(long_verbs) or get_close_matches(words[0], long_verbs, 1, 0.8))


def _split_actor(inside: str, names: Names) -> tuple[str, str]:
    """The last colon that follows a name, since a name may have colons of its own."""
    for colon in reversed(list(re.finditer(":", inside[:MAX_BRACKET]))):
        if names.means_somebody(actor := inside[: colon.start()].strip()):
            return actor, inside[colon.end() :].strip()
    return "", inside


def _split_verb(inside: str, verbs: Mapping[str, Verb]) -> tuple[Verb | None, str]:
    words = list(islice(WORD.finditer(inside), LONGEST_VERB))
    for word in reversed(words):
        written = inside[: word.end()]
        rest = inside[word.end() :].strip().lstrip(":,").rstrip(".!")
        is_pronoun = written.lower() == "ela" and rest  # `[ela sorri]` spends no Elã
        if not is_pronoun and (verb := verbs.get(fold(written.replace("-", " ")))):
            return verb, rest
    return None, inside


def _check_limits(reading: Reading) -> None:
    if len(reading.actions) > MAX_ACTIONS:
        raise Refusal(f"Um post tem no máximo {MAX_ACTIONS} ações.")
    if len(reading.rolls) > MAX_ROLLS:
        raise Refusal(f"Um post tem no máximo {MAX_ROLLS} rolagens.")
