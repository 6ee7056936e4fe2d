"""Reads Rollem's notation into an Expression, or refuses it with the place and the cause."""

import re
import string
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedInput, UnexpectedToken

from rules.dice.expression import Expression, Operation, Step, Term
from rules.refusal import Refusal

MAX_LENGTH = 1000
MAX_DICE_IN_TERM = 1000
MAX_REPEATS = 100
MAX_DICE = 20_000
MAX_FACES = 1_000_000
MAX_DIGITS = 15

SUFFIX = r"\s*(?:([kd][hl]?|>>|<<|\+\+|--)\s*([0-9]+)|(!)(?:\s*([0-9]+))?|(ns)(?![^\W\dkd]))"
HEAD = r"(?:([0-9]+)\s*)?d\s*([0-9]+|%|f(?=\W|$|[kd][hl]?\s*[0-9]|ns))"
GRAMMAR = rf"""
    start: [REPEATS] sum [COMPARE sum] [LABEL]
    ?sum: product | sum ADD product -> binary
    ?product: unary | product MULTIPLY unary -> binary
    ?unary: atom | ADD unary -> signed
    ?atom: DICE -> dice | NUMBER -> number | "(" sum ")"

    REPEATS.3: /[0-9]+\s*#/
    DICE.2: /{HEAD}(?:{SUFFIX})*/
    NUMBER: /[0-9]+(?:[.,][0-9]+)?/
    ADD: /[+-]/
    MULTIPLY: /[*\/]/
    COMPARE: /[<>=]=?/
    LABEL.-1: /(?<=\s)[^\s+\-*\/<>=)][\s\S]*/
    %ignore /\s+/
"""
# One character for one, so that positions still point into what was typed.
NORMAL = str.maketrans(string.ascii_uppercase + "−–×÷", string.ascii_lowercase + "--*/")
SUFFIX_FIELDS = {"!": "explodes_from", "ns": "unsorted", "++": "shift", "--": "shift"}
HEAD_PARTS = re.compile(HEAD)
SUFFIX_PARTS = re.compile(SUFFIX)
THOUSANDS = re.compile(r"[1-9][0-9]{0,2}\.[0-9]{3}")
LOOKS_LIKE_A_ROLL = re.compile(
    r"^\W*[0-9!%]|^(?:[kd][hl]?|x|e|ou|mais|menos|vezes)\s*(?:[0-9]|$)|^[!%≥≤^]"
    r"|[-+*/<>=]\s*\(?[0-9]|(?<![^\W\d])d\s*[0-9%]"
)
LOOSELY_JOINED = re.compile(r"\sd\s*[0-9]|!\s+[0-9]")
Steps = tuple[Step, ...]


@lru_cache(maxsize=512)
def parse(typed: str) -> Expression:
    text = typed.strip()
    if len(text) > MAX_LENGTH:
        raise Refusal(f"A rolagem tem {len(text)} caracteres, e o limite é {MAX_LENGTH}.")
    normal = text.translate(NORMAL)
    try:
        parts: Any = _parser().parse(normal)
    except UnexpectedInput as error:
        raise Refusal(_explain(text, error)) from None
    repeats, steps, comparison, against, label = parts
    end = label.start_pos if label else len(text)
    terms = [step for step in steps + (against or ()) if isinstance(step, Term)]
    times = _whole(repeats[:-1].strip(), repeats.start_pos) if repeats else 1
    _check_totals(times, terms)
    return Expression(
        text=text,
        span=(repeats.end_pos if repeats else 0, comparison.start_pos if comparison else end),
        steps=steps,
        comparison=comparison.replace("==", "=") if comparison else "",
        against=against or (),
        against_span=(comparison.end_pos if comparison else end, end),
        repeats=times,
        label=text[end:],
        warning=_warning(normal, end, terms),
    )


class _ToSteps(Transformer[Token, Any]):
    def start(self, parts: list[Any]) -> list[Any]:
        return parts

    def binary(self, parts: list[Any]) -> Steps:
        left, sign, right = parts
        return (*left, *right, Operation(sign.value, sign.start_pos))

    def signed(self, parts: list[Any]) -> Steps:
        return self.binary([(0,), *parts])

    def number(self, parts: list[Any]) -> Steps:
        text = parts[0].value
        at = parts[0].start_pos
        if text.isdigit():
            return (_whole(text, at),)
        if THOUSANDS.fullmatch(text):
            whole = text.replace(".", "")
            decimal = text.replace(".", ",")
            raise _at(at, f"“{text}” pode ser {whole} ou {decimal}. Escreva de um desses jeitos")
        units, decimals = re.split("[.,]", text)
        return (Fraction(_whole(units + decimals, at), 10 ** len(decimals)),)

    def dice(self, parts: list[Any]) -> Steps:
        return (_term(parts[0].value, parts[0].start_pos),)


@cache
def _parser() -> Lark:
    return Lark(GRAMMAR, parser="lalr", transformer=_ToSteps())


@lru_cache(maxsize=256)  # new rolls mostly differ in their bonus, not in their dice
def _term(text: str, at: int) -> Term:
    head = HEAD_PARTS.match(text)
    assert head
    size = _whole(head[1] or "1", at)
    faces = {"%": 100, "f": 3}.get(head[2]) or _whole(head[2], at)
    if not 1 <= size <= MAX_DICE_IN_TERM:
        raise _at(at, f"cada grupo rola de 1 a {MAX_DICE_IN_TERM} dados, e este tem {size}")
    if not 1 <= faces <= MAX_FACES:
        raise _at(at, f"um dado tem de 1 a {MAX_FACES} faces, e este tem {faces}")
    suffixes: dict[str, Any] = {}
    for match in SUFFIX_PARTS.finditer(text, head.end()):
        field, value = _suffix(match, faces, at)
        if field in suffixes:
            raise _at(at + match.start(), f"“{match[0].strip()}” repete algo já pedido aos dados")
        suffixes[field] = value
    name = "".join(text.split()).replace("f", "F")
    term = Term(at, at + len(text), name, size, faces, head[2] == "f", **suffixes)
    if suffixes:
        _check_suffixes(term)
    return term


def _suffix(match: re.Match[str], faces: int, at: int) -> tuple[str, Any]:
    sign = match[1] or match[3] or match[5]
    digits = match[2] or match[4]
    amount = _whole(digits, at) if digits else faces
    if sign in SUFFIX_FIELDS:
        return SUFFIX_FIELDS[sign], {"ns": True, "--": -amount}.get(sign, amount)
    if sign in (">>", "<<"):
        return "counting", (sign, amount)
    return "selection", ({"k": "kh", "d": "dl"}.get(sign, sign), amount)


def _check_suffixes(term: Term) -> None:
    if term.explodes_from is not None:
        if term.fudge:
            raise _at(term.start, "dados Fudge não explodem")
        if term.explodes_from <= 1:
            raise _at(term.start, f"“{term.text}” explode em toda face e nunca terminaria")
        if term.explodes_from > term.faces:
            raise _at(term.start, f"um d{term.faces} nunca chega a {term.explodes_from}")
    if not term.kept(term.size):
        raise _at(term.start, f"“{term.text}” descarta todos os dados. Para somar, use +")


def _check_totals(repeats: int, terms: list[Term]) -> None:
    if not 1 <= repeats <= MAX_REPEATS:
        raise _at(0, f"dá para repetir de 1 a {MAX_REPEATS} vezes, e você pediu {repeats}")
    if (total := repeats * sum(term.size for term in terms)) > MAX_DICE:
        raise Refusal(f"São {total} dados ao todo, e o limite é {MAX_DICE}.")


def _whole(digits: str, at: int) -> int:
    if len(digits) > MAX_DIGITS:
        raise _at(at, f"um número tem no máximo {MAX_DIGITS} algarismos")
    return int(digits)


def _warning(normal: str, label_start: int, terms: list[Term]) -> str:
    if LOOKS_LIKE_A_ROLL.search(normal[label_start:]):
        return "O rótulo parece parte da rolagem, mas não entrou na conta. Faltou um sinal?"
    for term in terms:
        # A leading `4 d6` can mean nothing else; `d20+4 d6` and `8d6 d4` can.
        first = normal.index("d") + 1 if term.start == 0 else term.start
        if LOOSELY_JOINED.search(normal, first, term.end):
            return f"Li “{term.text}” como um grupo só. Se eram duas coisas, separe com um sinal."
    return ""


def _at(position: int, cause: str) -> Refusal:
    return Refusal(f"Não dá para rolar: {cause} (na posição {position + 1}).")


def _explain(text: str, error: UnexpectedInput) -> str:
    if not text:
        return "Escreva os dados, por exemplo d20+5 ou 4d6k3."
    ended = isinstance(error, UnexpectedToken) and error.token.type == "$END"
    position = len(text) if ended else error.pos_in_stream or 0
    before = text[:position].rstrip()
    rest = text[position:]
    if not before:
        cause = f"a rolagem começa com dados ou um número, como d20+5, e não com “{rest[:20]}”"
    elif before[-1].translate(NORMAL) in "+-*/<>=(#":
        found = f", e veio “{rest[:20]}”" if rest else ""
        cause = f"depois de “{before[-1]}” falta um número ou um dado{found}"
    elif before.count("(") > before.count(")") and (ended or text[position - 1].isspace()):
        cause = "falta fechar um parêntese"
    elif rest.startswith(")"):
        cause = "há um “)” sem o “(” correspondente"
    elif re.fullmatch(r"[kd][hl]?(\W.*)?", rest, re.IGNORECASE | re.DOTALL):
        cause = f"depois de “{re.split('[^a-zA-Z]', rest)[0]}” falta um número, como em 4d6k3"
    else:
        cause = f"não entendi “{rest[:20]}”. Ligue as partes com um sinal; rótulo vem após espaço"
    return str(_at(position, cause))
