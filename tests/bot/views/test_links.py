from hypothesis import given
from hypothesis import strategies as st

from bot.views.card import Choice, Link, parts_of

VALUES = st.text(
    st.sampled_from("%&=:+|#;ã 25") | st.characters(exclude_categories=["Cs"]), min_size=1
)


@given(VALUES, VALUES, VALUES)
def test_any_value_comes_back_from_a_control(fixed, first, second):
    code = Link("ataque", {"como": fixed, "alvo": "", "arma": ""}, 7, "2alv").code
    read = Link.read(f"{code}:0", parts_of(Choice.of("", first, second).value))
    assert read == Link("ataque", {"como": fixed, "alvo": first, "arma": second}, 7, "2alv")


def test_the_first_releases_ids_read_as_they_did():
    assert Link.read("1:3::defesa:ataque=#2&como=*") == Link(
        "defesa", {"ataque": "#2", "como": "*"}, 3
    )
    menu = Link.read("1:3:1rol:teste:como=#1&ela=&virtude=:0", parts_of("1|ataque subito"))
    assert menu.options == {"como": "#1", "ela": "1", "virtude": "ataque subito"}
