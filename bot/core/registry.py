"""Every command, declared once. Both adapters are built from this table."""

from collections.abc import Awaitable, Callable, Container, Iterable
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Generic, Literal, TypeVar

from bot.core.call import Call
from bot.core.options import Option, options_of
from bot.views.card import Card
from rules import rounds
from rules.names import listing
from rules.refusal import Refusal
from rules.system import AnyPlay, AnySystem

Handler = Callable[..., Awaitable[Card]]
H = TypeVar("H", bound=Handler)
R = TypeVar("R")
M = TypeVar("M", bound=Callable[..., None])
Who = Literal["anybody", "narrator", "narrator or manager"]
PROSE = Option("Seu texto: o que acontece na cena", name="descricao")
Description = Annotated[str, PROSE]


@dataclass
class Command:
    name: str
    help: str
    handler: Handler
    options: dict[str, Option]
    typed: bool = True  # False: only controls lead to it

    def read(self, given: dict[str, Any]) -> dict[str, Any]:
        if unknown := [name for name in given if name not in self.options]:
            known = listing(self.options, most=25) or "nenhuma"
            raise Refusal(f"/{self.name} não tem a opção {unknown[0]}. Opções: {known}.")
        if missing := [o.name for o in self.options.values() if o.required and o.name not in given]:
            raise Refusal(f"/{self.name} precisa de {listing(missing)}.")
        return {name: self.options[name].read(value) for name, value in given.items()}


COMMANDS: dict[str, Command] = {}


def command(
    name: str, help: str, options: Iterable[Option] = (), *, typed: bool = True
) -> Callable[[H], H]:
    def register(handler: H) -> H:
        declared = options_of(handler) | {option.name: option for option in options}
        COMMANDS[name] = Command(name, help, handler, declared, typed)
        return handler

    return register


class SystemParts(Generic[R]):
    """A decorator for each system's part of a shared command. The part's options join it."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._parts: dict[str, Callable[..., R]] = {}

    def __call__(self, system: AnySystem) -> Callable[[Callable[..., R]], None]:
        def register(part: Callable[..., R]) -> None:
            self._parts[system.key] = part
            COMMANDS[self.name].options |= options_of(part)

        return register

    def run(self, system: AnySystem, *args: Any, **options: Any) -> R:
        part = self._parts[system.key]
        _refuse_foreign(system, options, options_of(part))
        return part(*args, **options)


def _refuse_foreign(system: AnySystem, given: Iterable[str], own: Container[str]) -> None:
    if foreign := [name for name in given if name not in own and name != PROSE.name]:
        raise Refusal(f"A opção {foreign[0]} não existe em {system.title}, o sistema do combate.")


@dataclass
class _Variant:
    make: Callable[..., None]
    options: dict[str, Option]
    who: Who
    in_round: bool


@dataclass
class _Move:
    """A command that each system may give its own meaning, such as /ataque."""

    name: str
    private: bool
    variants: dict[str | None, _Variant] = field(default_factory=dict)

    async def __call__(self, call: Call, **options: Any) -> Card:
        return await call.play(lambda play: self.make(call, play, options), private=self.private)

    def make(self, call: Call, play: AnyPlay, options: dict[str, Any]) -> None:
        title = play.system.title
        variant = self.variants.get(play.system.key)
        if not (variant := variant or self.variants.get(None)):
            raise Refusal(f"/{self.name} não existe em {title}, que é o sistema deste combate.")
        _refuse_foreign(play.system, options, variant.options)
        if variant.who != "anybody":
            call.require_narrator(play.fight, or_manager=variant.who != "narrator")
        if variant.in_round:
            rounds.require_running(play)
        if PROSE.name not in variant.options:
            call.narrate(play, options.get(PROSE.name, ""))
        variant.make(play, **{n: value for n, value in options.items() if n in variant.options})


def move(
    name: str,
    help: str = "",
    system: AnySystem | None = None,
    *,
    who: Who = "anybody",
    in_round: bool = False,
    private: bool = False,
    typed: bool = True,
) -> Callable[[M], M]:
    """A command that is one move in the channel's fight. Public ones all take `descricao`."""

    def register(make: M) -> M:
        declared = COMMANDS.setdefault(name, Command(name, help, _Move(name, private), {}, typed))
        assert isinstance(declared.handler, _Move)
        options = options_of(make)
        variant = _Variant(make, options, who, in_round)
        declared.handler.variants[system.key if system else None] = variant
        for each in options.values():
            first = declared.options.setdefault(each.name, each)
            declared.options[each.name] = replace(first, required=first.required and each.required)
        if not private:
            declared.options[PROSE.name] = declared.options.pop(PROSE.name, PROSE)
        return make

    return register
