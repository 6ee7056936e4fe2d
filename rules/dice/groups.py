"""One group of dice as it is written: `4d6`, and its suffixes."""

import re
from functools import lru_cache

from rules.dice.expression import HIGHEST_FACE, SELECTIONS, Computed, Fault, Steps, Term
from rules.dice.limits import MAX_DIGITS

Group = Term | Computed
# Rollem's suffixes may stand apart from their dice. The others would then be labels, so they touch.
SUFFIX = (
    r"(?:\s*(?:([kd][hl]?|>>|<<|\+\+|--)\s*([0-9]+)|(!)(?:\s*([0-9]+))?"
    r"|(ns)(?:(?![^\W\dkd])|(?=[rcx][0-9])))|([rc])([0-9]+)|([kd][hl])(?!\())"
)
FACES = r"d\s*([0-9]+|%|f(?=\W|$|[kd][hl]|[kd]\s*[0-9]|ns|[rcx][0-9]))"
NO_FACES = r"d(?![\w(])|d(?=k[hl]?[0-9]|[rcx][0-9])"
HEAD = rf"(?:(?:([0-9]+)\s*)?{FACES}|([0-9]*)(?:{NO_FACES}))"
HEAD_PARTS = re.compile(HEAD)
SUFFIX_PARTS = re.compile(SUFFIX)
NAMED_FACES = {"%": 100, "f": 3, None: 6}


def whole(digits: str, at: int) -> int:
    if len(digits) > MAX_DIGITS:
        raise Fault(at, f"um número tem no máximo {MAX_DIGITS} algarismos")
    return int(digits)


@lru_cache(maxsize=256)  # new rolls mostly differ in their bonus, not in their dice
def read_term(text: str, at: int, *, sized: bool = True) -> Term:
    head = HEAD_PARTS.match(text)
    assert head
    term = Term(
        start=at,
        end=at + len(text),
        text="".join(text.split()).replace("f", "F"),
        size=whole(head[1] or head[3] or "1", at),
        faces=NAMED_FACES.get(head[2]) or whole(head[2], at),
        fudge=head[2] == "f",
    )
    term = with_suffixes(term, text[head.end() :], at + head.end())
    term.check()
    if (term.explodes_from or 0) > term.faces:
        raise Fault(at, f"um d{term.faces} nunca chega a {term.explodes_from}")
    if sized and not term.kept(term.size):
        raise Fault(at, f"“{term.text}” descarta todos os dados. Para somar, use +")
    return term


def with_suffixes(group: Group, text: str, at: int) -> Term:
    term = term_of(group)
    highest = HIGHEST_FACE if isinstance(group, Computed) else term.faces
    for match in SUFFIX_PARTS.finditer(text):
        sign = match[1] or match[3] or match[5] or match[6] or match[8]
        digits = match[2] or match[4] or match[7]
        if has_suffix(term, sign) or has_suffix(group, sign):
            raise Fault(at + match.start(), f"“{match[0].strip()}” repete algo já pedido aos dados")
        if term.fudge and sign in ("!", "r", "c"):
            raise Fault(term.start, "dados Fudge não explodem, não rolam de novo e não têm crítico")
        if sign == "ns":
            term = term._replace(unsorted=True)
        elif digits:
            term = term.given(sign, whole(digits, at))
        else:
            term = term.given(sign, highest if sign == "!" else 1)
    return term


def has_suffix(group: Group, sign: str) -> bool:
    """That one, or another of its kind."""
    term = term_of(group)
    if isinstance(group, Computed):
        for computed in group.signs:
            term = term.given(computed, 1)
    if sign in SELECTIONS:
        return term.selection is not None
    return {
        ">>": term.counting is not None,
        "<<": term.counting is not None,
        "++": term.shift != 0,
        "--": term.shift != 0,
        "!": term.explodes_from is not None,
        "ns": term.unsorted,
        "r": term.rerolls_up_to != 0,
        "c": term.critical_from is not None,
    }[sign]


def term_of(group: Group) -> Term:
    return group.term if isinstance(group, Computed) else group


def computed(group: Group, sign: str, amount: Steps) -> Computed:
    if isinstance(group, Term):
        return Computed(group, (sign,), (amount,))
    return Computed(group.term, (*group.signs, sign), (*group.inputs, amount))
