"""What follows the verb in a bracket: `Ogro com Raio x2 +1`."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from rules.move import Move, Value
from rules.names import fold, shorten
from rules.refusal import Refusal

TIMES = re.compile(r"[x×] ?([0-9]{1,7})|([0-9]{1,7}) ?(?:[x×]|vez(?:es)?)")
TIMES_IN_WORDS = {"duas vezes": "x2", "tres vezes": "x3", "quatro vezes": "x4", "cinco vezes": "x5"}
BONUS = re.compile(r"[+−-] ?[0-9]{1,7}")
ON = ("em", "no", "na", "nos", "nas", "contra")
FILLERS = {
    "o",
    "a",
    "os",
    "as",
    "ao",
    "do",
    "da",
    "de",
    "para",
    "pra",
    "meu",
    "minha",
    "seu",
    "sua",
}


class Names:
    """The names that a post may hold. Each is read whole, whatever words are inside it."""

    def __init__(
        self,
        combatants: Iterable[str] = (),
        gear: Iterable[str] = (),
        saved: Mapping[str, str] | None = None,
    ) -> None:
        self.saved = saved or {}  # the author's saved rolls, by key
        self.combatants = set(map(fold, combatants))
        self.gear = set(map(fold, gear))  # powers, weapons and virtues
        self._all = self.combatants | self.gear
        self._widths = sorted({len(name.split()) for name in self._all}, reverse=True)

    def width_at(self, words: list[str], start: int) -> int:
        """How many words the longest name that starts there has, or 0."""
        for width in self._widths:
            text = fold(" ".join(words[start : start + width]))
            if start + width <= len(words) and {text, text.removesuffix(",")} & self._all:
                return width
        return 0

    def means_gear(self, typed: str) -> bool:
        return any(f" {fold(typed)}" in f" {name}" for name in self.gear)

    def means_somebody(self, typed: str) -> bool:
        """As commands read names: whole, in a list, by a prefix, or as `Goblin*`."""
        if fold(typed) in self.combatants or fold(typed) in ("todos", "todas", "*"):
            return True
        starts = [fold(part).removesuffix("*") for part in typed.split(",")]
        return all(
            start and any(f" {start}" in f" {name}" for name in self.combatants) for start in starts
        )


@dataclass
class Words:
    names: Names
    subject: str = ""
    using: list[str] = field(default_factory=list)  # each after `com`
    on: str = ""  # after `em`
    times: int | None = None
    bonus: int | None = None

    def allow(self, *parts: str) -> None:
        """Nothing that was written is passed over in silence."""
        written = {
            "subject": self.subject,
            "using": self.using and f"com {self.using[0]}",
            "on": self.on and f"em {self.on}",
            "times": self.times and f"x{self.times}",
            "bonus": self.bonus and f"{self.bonus:+}",
        }
        if spare := [text for part, text in written.items() if text and part not in parts]:
            raise Refusal(f"Não sei o que fazer com “{shorten(str(spare[0]), 60)}” nessa ação.")

    @property
    def whom(self) -> str:
        """`Ogro`, or `no Ogro`."""
        if self.subject and self.on:
            raise Refusal(
                f"Entendi “{shorten(self.subject, 60)}”, mas não “{shorten(self.on, 60)}”. "
                "Deixe a descrição fora do colchete."
            )
        return self.subject or self.on

    @property
    def tool(self) -> str:
        if len(self.using) > 1:
            raise Refusal(f"Só dá para usar um de cada vez: {self.using[0]} ou {self.using[1]}.")
        return "".join(self.using)


Verb = Callable[[Words], Move]


def move(name: str, **options: Value | None) -> Move:
    return Move(name, {option: value for option, value in options.items() if value})


def bare(name: str) -> Verb:
    """A verb that takes nothing after it."""

    def read(words: Words) -> Move:
        words.allow()
        return Move(name)

    return read


def read_words(text: str, names: Names) -> Words:
    words = text.split()
    found = Words(names)
    subject: list[str] = []
    on: list[str] = []
    using: list[list[str]] = []
    current = subject
    place = 0
    while place < len(words):
        word = fold(words[place])
        width = names.width_at(words, place)
        if not width and (taken := _read_number(found, words[place : place + 2])):
            place += taken
            continue
        if width:
            current += words[place : place + width]
        elif word == "com" or (word == "e" and using and current is using[-1]):
            using.append(current := [])
        elif word == "de" and list(map(fold, words[place:])) == ["de", "novo"]:
            break
        elif word in ON:
            current = on
        elif word == "e" and current:
            current[-1] += ","
        elif word not in FILLERS or (current and not current[-1].endswith(",")):
            current.append(words[place])
        place += width or 1
    if [] in using:
        raise Refusal("Falta dizer com o quê.")
    found.subject = _joined(subject)
    found.on = _joined(on)
    found.using = [_joined(each) for each in using]
    return found


def _joined(words: list[str]) -> str:
    return " ".join(words).rstrip(",")


def _read_number(found: Words, words: list[str]) -> int:
    """Notes a count or a bonus, and says how many words it took. `x 3` is two."""
    for width in range(1, len(words) + 1):
        text = " ".join(words[:width]).lower().rstrip(",")
        if times := TIMES.fullmatch(TIMES_IN_WORDS.get(fold(text), text)):
            if found.times is not None or not int(times[1] or times[2]):
                raise Refusal("Diga quantas vezes com um número só, de 1 para cima: x2.")
            found.times = int(times[1] or times[2])
            return width
        if BONUS.fullmatch(text):
            found.bonus = (found.bonus or 0) + int(text.replace("−", "-").replace(" ", ""))
            return width
    return 0
