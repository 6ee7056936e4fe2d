"""A command's options, read from its handler's signature."""

import inspect
import re
import types
import typing
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from rules.names import fold, listing, shorten
from rules.refusal import Refusal, require_range

if TYPE_CHECKING:
    from bot.core.call import Call

Suggest = Callable[["Call", str], Awaitable[list[str]]]
WHOLE = re.compile(r"[+-]?(?:[0-9]{1,15}|[1-9][0-9]{0,2}(?:(?:\.[0-9]{3}){1,4}|( [0-9]{3}){1,4}))")
ZERO_DECIMALS = re.compile(r"(?<=[0-9])[.,]00?$")
YES = {"sim", "s", "true", "verdadeiro", "1", "x", "yes"}
NO = {"nao", "n", "false", "falso", "0", "no"}
MAX_TEXT = 6000  # Discord's own limit


@dataclass(frozen=True)
class Option:
    help: str
    choices: Mapping[Any, str] = field(default_factory=dict)  # value to label
    bounds: tuple[int, int] | None = None
    suggest: Suggest | None = None
    check: Callable[[str], object] | None = None  # refuses text that it cannot read
    name: str = ""
    kind: Any = str
    required: bool = False

    def read(self, given: Any) -> Any:
        """Discord sends typed values; the terminal, buttons and spreadsheets send text."""
        if self.kind is bool:
            return self._flag(given)
        if self.kind is int:
            whole = self._whole(given)
            return require_range(f"O valor de {self.name}", whole, *self.bounds or (whole, whole))
        if self.choices:
            return self._choice(str(given))
        if self.kind is not str:
            return given
        if len(text := str(given)) > MAX_TEXT:
            raise Refusal(f"O texto de {self.name} passa do limite de {MAX_TEXT} caracteres.")
        # Neither a lone surrogate nor NUL can be stored as text.
        text = text.encode(errors="replace").decode().replace("\0", "")
        if self.check:
            self.check(text)
        return text

    def _flag(self, given: Any) -> bool:
        if (word := fold(str(given))) not in YES | NO:
            raise self._expected("sim ou não", given)
        return word in YES

    def _whole(self, given: Any) -> int:
        text = ZERO_DECIMALS.sub("", fold(str(given)).replace("−", "-"))
        if not WHOLE.fullmatch(text):
            raise self._expected("um número inteiro, como 12 ou 1.200", given)
        return int(re.sub("[. ]", "", text))

    def _choice(self, given: str) -> str:
        for value, label in self.choices.items():
            if fold(given) in (value, fold(label)):
                return str(value)
        raise self._expected(listing(self.choices, "ou", 25), given)

    def _expected(self, what: str, given: Any) -> Refusal:
        return Refusal(f"Em {self.name} vai {what}, e recebi “{shorten(str(given), 40)}”.")


def options_of(handler: Callable[..., Any]) -> dict[str, Option]:
    """Each parameter written `name: Annotated[kind, Option(...)]`. No default means required."""
    found = {}
    for name, parameter in inspect.signature(handler).parameters.items():
        if typing.get_origin(parameter.annotation) is typing.Annotated:
            kind, option = typing.get_args(parameter.annotation)
            if typing.get_origin(kind) in (typing.Union, types.UnionType):
                kind = typing.get_args(kind)[0]
            required = parameter.default is parameter.empty
            found[name] = replace(
                option, name=name, kind=str if option.choices else kind, required=required
            )
    return found
