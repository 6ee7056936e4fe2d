"""Finds the verbs of a clause that tell of a move, by the table in `words.TELLINGS`."""

from collections.abc import Container, Iterator, Mapping
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from bot.reading.clauses import Language
from bot.reading.evidence.passages import Clause
from bot.reading.evidence.roots import KnownWords, has_a_suffix, has_another_letter, kernel, root
from bot.reading.evidence.words import ADVERBS, DETERMINERS, IS, SMALL_WORDS, TELLINGS
from bot.reading.vocabulary import NUMBERS, ORDINALS, SAYINGS, conjugated
from rules.text import lists

PLAIN, FAINT = 2, 1  # These are the weights of the two kinds of phrase.
WORDS_BEFORE, WORDS_AFTER = 2, 5  # The other words of a phrase stand this near its verb.
# The stemmer parts the forms of a short verb, such as `uso` and `usei`, so each is indexed.
OTHER_TENSES = {
    "ar": ("ei", "ou", "aria", "ava"),
    "er": ("i", "eu", "eria", "ia"),
    "ir": ("i", "iu", "iria", "ia"),
}
LONG_WORD = 8  # In a story, only so long a word is taken for a slip.
SHORTEST_REGULAR = 4  # `ir`, `dar` and `ver` have their forms listed.


class Form(Enum):
    """This is what a verb's ending tells of who does it."""

    FIRST = auto()  # The author does it: `ataco`, `ataquei`.
    THIRD = auto()  # The clause's subject does it: `ataca`, `atacou`.
    OPEN = auto()  # It may be either: `atacar`, `atacando`, `atacaria`, `um ataque`.
    NO_DEED = auto()  # Nobody does it now: `atacado`, `atacasse`, `atacava`.


class Phrase(NamedTuple):
    meaning: str
    weight: int
    companions: frozenset[str] = frozenset()  # One of these must stand near the verb.


class VerbClue(NamedTuple):
    place: int  # It counts the words of the clause.
    meaning: str
    weight: int
    form: Form
    companion: int | None = None  # This is the place of the phrase's other word.
    is_a_noun: bool = False


def _alternatives(written: str) -> list[str]:
    words: list[str] = []
    for each in filter(None, written.split("|")):
        words += IS[each[1:]] if each.startswith("$") else [each]
    return words


def forms_of(verb: str) -> list[str]:
    """Return a regular verb's usual forms. Any other word is its only form."""
    if len(verb) < SHORTEST_REGULAR:
        return [verb]
    return [*conjugated(verb), *(verb[:-2] + each for each in OTHER_TENSES.get(verb[-2:], ()))]


def _table() -> Iterator[tuple[str, Phrase]]:
    """Yield each form of each verb in the table, with its phrase."""
    for meaning, telling in TELLINGS.items():
        for weight, phrases in (PLAIN, telling.plain), (FAINT, telling.faint):
            for written in lists.split(phrases, at=lists.COMMAS):
                verbs, *others = written.split()
                phrase = Phrase(meaning, weight, frozenset(_alternatives("|".join(others))))
                for verb in _alternatives(verbs):
                    for form in forms_of(verb):
                        yield form, phrase


# The indexes of every form take a megabyte, so each is built when prose is first read.
@cache
def _phrases_by_root() -> dict[str, list[Phrase]]:
    index: dict[str, list[Phrase]] = {}
    for form, phrase in _table():
        phrases = index.setdefault(root(form), [])
        if phrase not in phrases:
            phrases.append(phrase)
    return index


@cache
def _roots_of_using() -> set[str]:
    return {root(form) for form, phrase in _table() if phrase.meaning == "usar"}


@cache
def _telling_words() -> KnownWords:
    """Return the words that are evidence by themselves. A slip is only mended into one of them."""
    forms = [form for form, phrase in _table() if phrase.weight == PLAIN and not phrase.companions]
    return KnownWords([*forms, *NOUNS])


def _nouns() -> dict[str, str]:
    nouns: dict[str, str] = {}
    for meaning, telling in TELLINGS.items():
        nouns |= dict.fromkeys(_alternatives(telling.nouns), meaning)
    return nouns


def _forms_of_kind(kind: str) -> frozenset[str]:
    forms: set[str] = set()
    for verb in IS[kind]:
        forms.update(forms_of(verb))
    return frozenset(forms)


NOUNS = _nouns()
NOUN_BY_KERNEL = {kernel(noun): noun for noun in NOUNS}
CALM = _forms_of_kind("calm")
RECALLING = _forms_of_kind("recalling")
# These only end as another tense does: `crava` is no imperfect, and `revida` no participle.
PRESENT = frozenset(
    form[:-1] + ending for form, _ in _table() if form.endswith("ar") for ending in ("", "m")
)
MUSING = _forms_of_kind("musing")


def form_of(word: str) -> Form:
    """Say what a verb's ending tells."""
    if word in ("defendo", "rendo", "mando", "ando", "escondo", "dou", "vou", "sou", "estou"):
        return Form.FIRST  # These only look like a gerund or a third person.
    if word.endswith(("ndo", "r", "ria", "riam")):
        return Form.OPEN
    if word in PRESENT:
        return Form.THIRD
    if word.removesuffix("s").endswith(("ado", "ada", "ido", "ida", "sse", "ssem", "ava", "avam")):
        return Form.FIRST if word in ("revido", "agrido") else Form.NO_DEED
    if word.endswith(("o", "i", "mos")) and word not in ("vai", "foi", "sai"):
        return Form.FIRST
    return Form.THIRD


def is_imperfect(word: str) -> bool:
    """Say whether it tells of a habit, as `treinava` does."""
    return word.endswith(("ava", "avam")) and word not in PRESENT


def is_past(word: str) -> bool:
    """Say whether a verb is in a past tense."""
    has_the_ending = word.endswith(("i", "ou", "eu", "iu", "ram", "ia", "iam", "fiz", "fez"))
    is_present = word in PRESENT or word in ("vou", "dou", "sou", "estou", "vai", "sai")
    return is_imperfect(word) or (has_the_ending and not is_present)


def is_an_adverb(keys: list[str], place: int) -> bool:
    """Say whether the word only looks like a verb. In `me junto com ela`, it is one."""
    following = ADVERBS.get(keys[place].removesuffix("s"), ())
    is_reflexive = place > 0 and keys[place - 1] == "me"
    return not is_reflexive and any(key in following for key in keys[place + 1 : place + 2])


def noun_meant(word: str) -> str:
    """Return the noun of a move that the word is, be it `socos` or `socão`, or else the word."""
    singular = word.removesuffix("s")
    if singular in NOUNS:
        return singular
    return NOUN_BY_KERNEL.get(kernel(word), word) if has_a_suffix(word) else word


def is_a_verb(word: str) -> bool:
    return word not in SMALL_WORDS and root(word) in _phrases_by_root()


def follows_a_determiner(keys: list[str], place: int) -> bool:
    """Say whether the word is a noun by its place. In `e o ataco`, the `o` is a pronoun."""
    before = keys[place - 1] if place else ""
    if before in NUMBERS or before in ORDINALS or before.isdecimal() or before in IS["again"]:
        return noun_meant(keys[place]) in NOUNS
    if before not in DETERMINERS or keys[place].endswith(("r", "ndo")):
        return False
    may_be_a_pronoun = before in ("o", "a", "os", "as") and is_a_verb(keys[place])
    if not may_be_a_pronoun or noun_meant(keys[place]) in NOUNS:
        return True
    # It is a pronoun if only fillers come before it. Looking backwards stops at the nearest word.
    return any(keys[earlier] not in IS["filler"] for earlier in reversed(range(place - 1)))


class VerbFinder:
    """It finds verbs in one game, whose rule file may have words of its own for its reactions."""

    def __init__(self, language: Language) -> None:
        self.has_upkeep = not language.lacks("desativar")
        self.own_phrases: Mapping[str, Phrase] = {
            root(form): Phrase(saying.meaning, PLAIN)
            for form, saying in language.sayings.items()
            if form not in SAYINGS or saying.meaning.startswith("reagir")
        }

    def find(self, clause: Clause, taken: Container[int]) -> list[VerbClue]:
        """Return the clause's verbs. The words in the `taken` places are names."""
        keys = [self._mended(key, clause) for key in clause.keys]
        found: list[VerbClue] = []
        for place in range(len(keys)):
            if place not in taken and not any(place == verb.companion for verb in found[-2:]):
                found += self._verbs_at(keys, place, clause)
        if not found and clause.passage.is_summary and not taken:
            found += _said_alone(keys)
        return [verb for verb in found if self.has_upkeep or verb.meaning != "desativar"]

    def _mended(self, word: str, clause: Clause) -> str:
        """Return the word that an unknown one sounds like or, if it may, is a slip for."""
        if is_a_verb(word) or root(word) in self.own_phrases or word in MUSING or word in CALM:
            return word
        if clause.passage.is_summary:
            return _telling_words().nearest(word) or word
        nearest = _telling_words().nearest(word) if len(word) >= LONG_WORD else None
        if nearest and not has_another_letter(word, nearest):
            return nearest
        return _telling_words().sounding_like(word) or word

    def _verbs_at(self, keys: list[str], place: int, clause: Clause) -> list[VerbClue]:
        """Return what the word there tells of: one plain meaning, or else its faint ones."""
        word = keys[place]
        if word in SMALL_WORDS or is_an_adverb(keys, place):
            return []
        form = _form_in_place(keys, place, clause)
        noun = NOUNS.get(noun_meant(word))
        if form is Form.NO_DEED or not (is_a_verb(word) or root(word) in self.own_phrases):
            return _as_a_noun(keys, place, noun, clause) if noun else []
        own = self.own_phrases.get(root(word))
        fitting = []
        for phrase in [own] if own else _phrases_by_root()[root(word)]:
            companion = _companion(keys, place, phrase.companions)
            verb = VerbClue(place, phrase.meaning, phrase.weight, form, companion)
            if (companion is not None or not phrase.companions) and _makes_sense(verb, keys):
                fitting.append(verb)
        if plain := [verb for verb in fitting if verb.weight == PLAIN]:
            return [min(plain, key=_most_exact_first)]
        if noun and clause.passage.is_summary and not fitting:
            return _as_a_noun(keys, place, noun, clause)
        return fitting


def _form_in_place(keys: list[str], place: int, clause: Clause) -> Form:
    """Say what a word's ending tells, given the words around it. A noun is no deed."""
    word = keys[place]
    is_summary = clause.passage.is_summary
    opens_a_story = not (place or clause.opener or is_summary)
    if keys[place + 1 : place + 2] in (["lo"], ["la"]):
        return Form.OPEN
    follows_de = place > 0 and keys[place - 1] == "de" and form_of(word) is not Form.OPEN
    if word in IS["no_verb"] or (follows_de and not is_summary):
        return Form.NO_DEED
    if follows_a_determiner(keys, place) or (opens_a_story and word.endswith("r")):
        return Form.NO_DEED  # `Atacar agora seria tolice` is as much a noun as `o ataque`.
    form = form_of(word)
    is_a_moves_name = is_summary and word in NOUNS and form is Form.THIRD
    is_supposed = form is Form.NO_DEED and keys[0] in ("se", "caso")
    if is_a_moves_name or is_supposed:
        return Form.OPEN
    return form


def _makes_sense(verb: VerbClue, keys: list[str]) -> bool:
    """Say whether the words around a phrase let it mean what the table says."""
    if verb.meaning == "se_vencer":
        return _supposes(keys, verb.place)
    if verb.companion is None:
        return True
    if verb.meaning == "esquiva":  # In `jogo ele para trás`, it is somebody else who moves.
        return keys[verb.place + 1 : verb.place + 2] not in (["ele"], ["ela"], ["lo"], ["la"])
    return verb.meaning != "ataque" or not _is_a_known_blow(keys, verb.companion)


def _supposes(keys: list[str], place: int) -> bool:
    """Say whether the verb only supposes, as in `se eu vencer` or `vencendo`."""
    return keys[0] in ("se", "caso", "ao") or keys[place].endswith("ndo")


def _is_a_known_blow(keys: list[str], place: int) -> bool:
    """Say whether it is `o golpe` or `o primeiro golpe`, which is not the author's new one."""
    leading = [key for key in keys[max(0, place - 2) : place] if key not in NUMBERS]
    before = leading[-1] if leading else ""
    is_a_blow = NOUNS.get(noun_meant(keys[place])) == "ataque"
    return is_a_blow and (before in IS["definite"] or before in ORDINALS)


def _most_exact_first(verb: VerbClue) -> int:
    """Return a sort key: a shield, and then the phrase whose words stand closest."""
    if verb.meaning == "escudo":
        return 0
    return WORDS_AFTER + 1 if verb.companion is None else abs(verb.companion - verb.place)


def _as_a_noun(keys: list[str], place: int, meaning: str, clause: Clause) -> list[VerbClue]:
    """Read a noun as the author's move: plainly in a summary or after `com`, and else faintly."""
    leading = keys[max(0, place - 2) : place]
    is_the_means = not {"com", "num", "numa", "atras"}.isdisjoint(leading)
    is_plain = clause.passage.is_summary or is_the_means or meaning == "ela"
    is_used = any(root(key) in _roots_of_using() for key in leading[:1])
    is_only_a_thing = not IS["definite"].isdisjoint(leading[-1:]) and meaning not in (
        "ela",
        "rolar",
    )
    if _is_a_known_blow(keys, place) or (is_only_a_thing and not (is_the_means or is_used)):
        return []
    return [VerbClue(place, meaning, PLAIN if is_plain else FAINT, Form.OPEN, is_a_noun=True)]


def _companion(keys: list[str], place: int, wanted: frozenset[str]) -> int | None:
    """Return the place of the nearest wanted word that stands close enough to the verb."""
    after = range(place + 1, min(len(keys), place + WORDS_AFTER + 1))
    before = range(place - 1, max(-1, place - WORDS_BEFORE - 1), -1)
    for side in after, before:
        is_beside = True
        for other in side if wanted else ():
            word = keys[other]
            may_lead = word in ("me", "se", "contra", "alvo")
            is_wanted = not wanted.isdisjoint((word, word.removesuffix("s"), noun_meant(word)))
            if (is_wanted or (is_beside and f"{word}_" in wanted)) and (side is after or may_lead):
                return other
            is_beside = is_beside and word in DETERMINERS
    return None


def _said_alone(keys: list[str]) -> list[VerbClue]:
    """Read a clause that is only a verb of the exact grammar, such as `passo` or `aceito`."""
    saying = SAYINGS.get("".join(key for key in keys if key not in IS["filler"]))
    if saying is None or keys == ["ela"]:
        return []
    place = len(keys) - 1
    return [VerbClue(place, saying.meaning, PLAIN, Form.OPEN, companion=place)]
