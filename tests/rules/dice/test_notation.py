from fractions import Fraction
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.views.dice import show_roll
from rules.dice.house import check_house_dice
from rules.dice.notation import parse
from rules.dice.rolling import roll
from rules.dice.source import from_generator
from rules.refusal import Refusal
from tests.support.scripted import faces


def totals(text, *thrown):
    return [result.total for result in roll(parse(text), faces(*thrown or (6, 4, 3, 1)))]


@pytest.mark.parametrize(
    ("text", "total"),
    {
        "4d6": 14,
        "d20": 6,
        "d%": 6,
        "4d6k3": 13,
        "4d6kh3": 13,
        "4d6kl3": 8,
        "4d6d1": 13,
        "4d6dl1": 13,
        "4d6dh1": 8,
        "4d6k9": 14,
        "4d6>>4": 2,
        "4d6<<3": 2,
        "4d6++2": 22,
        "4d6--2": 6,
        "4d6ns": 14,
        "4d6++1>>4": 3,
        "4d6k3>>4": 2,
        "4 D 6 K 3": 13,
        "7/2": Fraction(7, 2),
        "-1d6": -6,
        "5--2": 7,
        "1d6−1": 5,
        "1,5*2": 3,
        "1.5*1d6": 9,
        "0.125*8": 1,
        "2+3*4": 14,
        "(2+3)*4": 20,
        "10-3-2": 5,
        "12/3/2": 2,
        "1/3*3": 1,
        "-(1d6+1d4)": -10,
        "(" * 400 + "1d6" + ")" * 400: 6,
        "-" * 900 + "1": 1,
    }.items(),
)
def test_totals(text, total):
    assert totals(text) == [total]


def test_fudge_dice_run_from_minus_one_to_one():
    assert totals("4dF", 1, 2, 3, 3) == [1]


def test_explosions_add_dice_that_may_explode_and_be_dropped():
    assert totals("4d6!", 6, 4, 3, 1, 6, 2) == [22]
    assert totals("2d6!5", 5, 4, 6, 1) == [16]
    assert totals("2d6!k2", 6, 1, 5) == [11]


def test_repeats_are_separate_rolls():
    assert totals("3#d20+5") == [11, 9, 8]


@pytest.mark.parametrize(
    ("sign", "verdicts"),
    [
        ("<", [False, False, True]),
        ("<=", [False, True, True]),
        (">", [True, False, False]),
        (">=", [True, True, False]),
        ("=", [False, True, False]),
    ],
)
def test_comparisons_at_their_boundary(sign, verdicts):
    assert [r.success for r in roll(parse(f"3#d20{sign}15"), faces(16, 15, 14))] == verdicts


@pytest.mark.parametrize(
    "label", ["ataque", "dano", "kidneys", "defesa", "nsfw", "(fogo)", "Golpe 2"]
)
def test_a_label_is_never_read_as_dice(label):
    for dice in "d20+5", "d20":
        expression = parse(f"{dice} {label}")
        assert (expression.label, expression.warning) == (label, "")
        assert expression.steps == parse(dice).steps


@pytest.mark.parametrize(
    "text",
    [
        "1d6 1d8",
        "d20 5",
        "d20 ataque +5",
        "1d6 x2",
        "4d6 k",
        "d20+5 d6",
        "8d6 d4",
        "d6 e d8",
        "d6! 2",
    ],
)
def test_what_may_have_been_meant_otherwise_is_warned_of(text):
    assert parse(text).warning


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1d6 + FOR", "depois de “+”.*posição 7"),
        ("4d6k", "depois de “k”.*posição 4"),
        ("1d6/0", "dividir por zero"),
        ("d1!", "nunca terminaria"),
        ("d6!1", "nunca terminaria"),
        ("d6!7", "nunca chega"),
        ("(1d6", "fechar um parêntese"),
        ("1d6)", "correspondente"),
        ("1001d6", "1000 dados"),
        ("101#d6", "100 vezes"),
        ("21#1000d6", "limite é 20000"),
        ("d1000001", "1000000 faces"),
        ("d0", "faces"),
        ("1d6d8", "descarta todos"),
        ("", "Escreva"),
        ("4d6k3d1", "repete"),
        ("1.000", "pode ser 1000"),
        ("9" * 16, "algarismos"),
        ("4dF!", "Fudge"),
        ("1+" * 501, "caracteres"),
        ("ataque", "começa com"),
    ],
)
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(Refusal, match=cause.replace("+", r"\+")):
        totals(text)


@pytest.mark.parametrize("text", ["1000d6", "100#d6", "20#1000d6", "d1000000"])
def test_the_limits_themselves_are_allowed(text):
    assert all(total > 0 for total in totals(text, *[1] * 20_000))


def test_explosions_stop_at_the_limit():
    with pytest.raises(Refusal, match="explosões"):
        roll(parse("d6!"), lambda _: 6)


@pytest.mark.parametrize(
    "text", ["3#d6", "d6>3", "d6 força", "6/(d2-1)", "d6/(2-2)", "101d6", "d99!2"]
)
def test_house_dice_that_could_fail_in_a_clash_are_refused(text):
    with pytest.raises(Refusal):
        check_house_dice(text)


PIECES = [*"0123456789dkhlf%!+-*/()#<>=,. ", "d6", "ns", ">>", "++", "−", "ç", "\n", "2d20"]


@given(st.one_of(st.text(), st.lists(st.sampled_from(PIECES), max_size=12).map("".join)))
def test_any_text_is_rolled_and_shown_or_refused(text):
    try:
        results = roll(parse(text), from_generator(Random(1)))
    except Refusal as refusal:
        assert str(refusal).endswith(".")
    else:
        thrown = [face for each in results for pool in each.pools for face in pool.faces]
        assert show_roll(text, thrown).count("**") >= 2 * len(results)
