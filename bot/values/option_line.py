"""Reads and writes options on one line, as Discord shows them: `alvo:Bia descricao:"um golpe"`."""

import re
from collections.abc import Collection, Mapping

from rules.refusal import Refusal
from rules.text.folding import fold
from rules.text.names import shorten

# Group 1 is the option's name. Group 2 is its value, but only where that is in quotation marks.
OPTION = re.compile(r'(?<!\S)(\w{1,32}):(?!//)[ \t]*("(?:\\.|[^"\\])*"(?!\S))?')


def read_line(line: str, known: Collection[str]) -> dict[str, str]:
    """Return each option's value by its folded name. An unquoted value runs to the next option."""
    found = [match for match in OPTION.finditer(line) if _starts_an_option(match, known)]
    first_start, *ends = [match.start() for match in found] + [len(line)]
    if stray := line[:first_start].strip():
        raise Refusal(f"Não entendi “{shorten(stray, 40)}”. Escreva assim: opção:valor.")
    options: dict[str, str] = {}
    for match, end in zip(found, ends, strict=True):
        name = fold(match[1])
        if name in options:
            raise Refusal(f"A opção {name} aparece duas vezes.")
        options[name] = _value(name, quoted=match[2], rest=line[match.end() : end].strip())
    return options


def _starts_an_option(match: re.Match[str], known: Collection[str]) -> bool:
    """Tell an option from prose such as `disse: oi`, where a space follows an unknown name."""
    return fold(match[1]) in known or not match[0][-1].isspace()


def _value(name: str, quoted: str | None, rest: str) -> str:
    """Return an option's value. `rest` is what follows the quoted part, if there is one."""
    quote_left_open = rest.startswith('"') and rest.count('"') % 2 == 1
    if (quoted and rest) or quote_left_open:
        raise Refusal(f"Confira as aspas em {name}: elas envolvem o valor inteiro.")
    if quoted:
        return re.sub(r'\\(["\\])', r"\1", quoted[1:-1])
    return rest


def write_line(options: Mapping[str, object]) -> str:
    """Return the line that `read_line` reads back as these options."""
    return " ".join(f"{name}:{_quoted_if_needed(str(value))}" for name, value in options.items())


def _quoted_if_needed(text: str) -> str:
    if text.isalnum():
        return text
    escaped = text.replace("\\", "\\\\").replace('"', '\\"')
    return f'"{escaped}"'
