"""Rolls that tables read in two ways: how one was read, and how to write the other."""

import re
from collections.abc import Iterator

from rules.dice.expression import Expression, Term
from rules.dice.groups import Group, has_suffix, term_of
from rules.names import fold

LOOKS_LIKE_A_ROLL = re.compile(
    r"^\W*[0-9!%]|^(?:[kd][hl]?|x|e|ou|mais|menos|vezes)\s*(?:[0-9]|$)|^[!%≥≤^]"
    r"|[-+*/<>=]\s*\(?[0-9]|(?<![^\W\d])d\s*[0-9%]"
)
# Other bots' modifiers, and how the same is written here.
FOREIGN = {
    r"^t ?([0-9]+)\b": r"Para contar os dados de \1 para cima, use >>\1.",
    r"^(?:i?r|r[or])<?=? ?([0-9]+)\b": r"Para rolar de novo de \1 para baixo, cole r\1 nos dados.",
    r"^f ?([0-9]+)\b": r"Não há desconto de falhas; para contá-las, use <<\1.",
    r"^(?:ie[0-9]*|e[0-9]+)\b": "Para explodir, cole ! nos dados, como em 4d6!.",
    r"^c([0-9]+)\b": r"Para marcar o crítico, cole c\1 nos dados.",
    r"\b(?:adv|advantage|vant|vantagem)\b": "Para o maior de dois dados, use 2d20kh.",
    r"\b(?:dis|disadv|disadvantage|desv|desvantagem)\b": "Para o menor de dois dados, use 2d20kl.",
}
DOUBTFUL_SIGN = re.compile(r"[!\sx]|>>|<<|\+\+|--")
LOOSELY_JOINED = re.compile(r"\sd\s*[0-9]|!\s+[0-9]|(?:>>|<<|\+\+|--)\s*[0-9]+d[0-9]")
LOOSE_EXPLOSION = re.compile(r"\s!|!=")
EXPLODES_LAST = re.compile(r"d.*[kd].*!")
# On an outline in which a group of dice is C if counted, S if shifted, and otherwise D.
PLAIN = r"(?![CSD])[\w]"
SIGN = r"\s*[-+*/x]\s*"
BESIDE = re.compile(
    rf"[CS]{SIGN}{PLAIN}|{PLAIN}{SIGN}[CS]|(?:>>|<<|[CS]\)*\s*(?:\+\+|--))\s*\w+{SIGN}{PLAIN}"
)
TWO_SIGNS = re.compile(r"(?:(?!S)\w|D)\)*\s*(\+\+|--)")
SPACED_OUT = {
    re.compile(r"^\S*[-+*/]\S+ - [^\W\dCSD]\w*$|^[^\W\dCSD]\w* - [CSD]\S*$"): (
        "Li o traço como subtração de um valor da ficha. Se era só um rótulo, tire o traço."
    ),
    re.compile(r"^\S*[CSD]\S* / \S*[CSD]\S*$"): (
        "Li a barra como divisão. Para duas rolagens, separe com “;”."
    ),
    re.compile(r"^[0-9]+x [CSD]"): "Li o “x” como vezes. Para rolar várias vezes, use 3#d20.",
    re.compile(r"^[^\s(]+[-+][^\s)]+ [x*] ?[0-9]+$"): (
        "Multipliquei só o último valor. Para multiplicar tudo, use parênteses: (2d6+3)x2."
    ),
}


def doubts(roll: Expression, normal: str) -> str:
    found = list(_of_label(roll)) if roll.label else []
    if roll.comparison:
        found += _of_comparison(roll)
    if DOUBTFUL_SIGN.search(normal, roll.start, roll.against_span[1]):
        groups = [step for step in roll.all_steps if isinstance(step, Group)]
        found += (doubt for each in groups for doubt in _of_group(term_of(each), roll, normal))
        outline = _outline(roll, groups, normal).strip() if groups else ""
        found += _of_plain_numbers(outline)
        found += (doubt for pattern, doubt in SPACED_OUT.items() if pattern.search(outline))
    return " ".join(dict.fromkeys(found))


def _of_label(roll: Expression) -> Iterator[str]:
    key = fold(roll.label)
    if re.search(r"\s[0-9]+\s+d[0-9]", roll.text[max(0, roll.start - 8) : roll.start + 2]):
        yield "Li o número antes do “d” como parte do rótulo. Se era a quantidade, cole-o: 2d6."
    if not roll.terms and re.search(r"\bdados?\b", key):
        yield "Nenhum dado foi rolado. Dez dados de seis faces se escrevem 10d6."
    already_picks = any(term.selection for term in roll.terms)
    for pattern, advice in FOREIGN.items():
        if (match := re.search(pattern, key)) and not (already_picks and "2d20k" in advice):
            yield f"Li “{match[0]}” só como rótulo. {match.expand(advice)}"
            return
    if LOOKS_LIKE_A_ROLL.search(key.replace("−", "-")):
        yield (
            "O rótulo parece parte da rolagem, mas não entrou na conta. Faltou um sinal, ou o “;” "
            "entre duas rolagens?"
        )


def _of_group(term: Term, roll: Expression, normal: str) -> Iterator[str]:
    written = normal[term.start : term.end]
    # A leading `4 d6` can mean nothing else; `d20+4 d6` and `8d6 d4` can.
    leads = not normal[roll.start : term.start].strip()
    if LOOSELY_JOINED.search(written, written.index("d") + 1 if leads else 0):
        joined = "".join(written.split())
        yield f"Li “{joined}” como um grupo só. Se eram duas coisas, separe com um sinal."
    elif LOOSE_EXPLOSION.search(normal, term.start, term.end + 1) and term.explodes_from:
        yield "Li o “!” como explosão dos dados. Se não era, tire-o; “diferente de” é <>."
    if term.explodes_from and term.selection and EXPLODES_LAST.search(written):
        yield (
            "Todos os dados explodiram antes da escolha, e cada dado extra concorreu como os "
            "outros. Para explodir só os escolhidos, role os extras à parte."
        )


def _outline(roll: Expression, groups: list[Group], normal: str) -> str:
    outline = ""
    position = roll.span[0]
    for group in sorted(groups, key=lambda each: (term_of(each).start, -term_of(each).end)):
        term = term_of(group)
        if term.start >= position:
            letter = "C" if has_suffix(group, ">>") else "S" if has_suffix(group, "++") else "D"
            outline += normal[position : term.start] + letter
            position = term.end
    return outline + normal[position : roll.against_span[1]]


def _of_plain_numbers(outline: str) -> Iterator[str]:
    if BESIDE.search(outline):
        if "C" in outline:
            yield (
                "Contei só os dados, e os números ao lado valeram sobre a contagem, como em "
                "(6d6>>4)+1. Para mudar a marca, escreva-a pronta; para somar a cada dado, "
                "use 6d6++1>>4."
            )
        else:
            yield (
                "Os números ao lado entraram uma vez só, como em (4d6++2)+1. Para valerem em "
                "cada dado, junte-os ao número do ++."
            )
    elif signs := TWO_SIGNS.search(outline):
        yield (
            f"Li “{signs[1]}” como dois sinais, e somei uma vez só. Para valer em cada dado, "
            f"cole-o nos dados, como em d20{signs[1]}2."
        )


def _of_comparison(roll: Expression) -> Iterator[str]:
    match roll.steps, roll.against:
        case (Term() as term,), (int() as mark,) if term.size > 1 and mark <= term.faces:
            if term.selection or term.counting or term.fudge:
                return
            counting = {
                ">": f">>{mark + 1}",
                ">=": f">>{mark}",
                "<": f"<<{mark - 1}",
                "<=": f"<<{mark}",
            }.get(roll.comparison, ">> ou <<")
            yield f"Comparei a soma dos dados com {mark}. Para contar os dados, use {counting}."
