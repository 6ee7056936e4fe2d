import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.views.dice import show_roll
from bot.views.durations import read_deadline
from bot.views.markup import BREAK, escape, plain
from rules.refusal import Refusal

AWKWARD = [
    "*",
    "_",
    "~~",
    "`",
    "||",
    "\\",
    "<@1>",
    "<t:1:R>",
    "@everyone",
    "\n",
    "# ",
    "-# ",
    "> ",
    "1. ",
    "[a](b)",
    "http://a_b_",
    " ",
]


@given(st.lists(st.sampled_from(AWKWARD) | st.text("abç", max_size=2)).map("".join))
def test_players_text_stays_text(text):
    escaped = escape(text)
    assert plain(escaped) == text.replace(BREAK, "")
    bare = re.sub(r"\\.", "x", escaped)
    assert not re.search(r"[*_~`|\[<]|@\w|://|^ *([-#>]|1\.)", bare, re.MULTILINE)


@pytest.mark.parametrize(
    ("typed", "hours"),
    {
        "12h": 12,
        "2d": 48,
        "1 dia e meio": 36,
        "1,5 Dias": 36,
        "1d 12h": 36,
        "1 dia e 6 horas": 30,
        "1h30": 1.5,
        "meia hora": 0.5,
        "uma semana": 168,
        "90 min": 1.5,
        "1 dia e meia hora": 24.5,
        "1d12h": 36,
        "90d": 2160,
    }.items(),
)
def test_deadlines_as_typed(typed, hours):
    assert read_deadline(typed) == hours * 3600


def test_a_deadline_can_be_off():
    assert {read_deadline(typed) for typed in ("Sem prazo", "desligado", "0", "não")} == {None}


@pytest.mark.parametrize(
    "typed", ["12", "amanhã", "-2d", "2 meses", "2s", "0h", "91d", "1.200h", "2d e pouco", ""]
)
def test_unclear_deadlines_are_refused(typed):
    with pytest.raises(Refusal, match="prazo"):
        read_deadline(typed)


@pytest.mark.parametrize(
    ("notation", "faces", "shown"),
    [
        ("4d6k3+2", [3, 6, 1, 4], "15 ⟵ [6, 4, 3, (1)] 4d6k3 + 2"),
        ("2d6!ns", [2, 6, 1], "9 ⟵ [2, 6💥, 1] 2d6!ns"),
        ("7/2", [], "3,5 ⟵ 7 ÷ 2"),
        ("1d6/3", [1], "≈0,3333 ⟵ [1] 1d6 ÷ 3"),
        ("2dF", [1, 3], "0 ⟵ [+, −] 2dF"),
        ("d20>=d6", [4, 4], "✅ Sucesso: 4 ⟵ [4] d20 ≥ 4 ⟵ [4] d6"),
    ],
)
def test_rolls_as_shown(notation, faces, shown):
    assert plain(show_roll(notation, faces)).splitlines()[1] == shown
