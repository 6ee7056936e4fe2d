"""The totals here are those that commit 0d75e1a gave, on the dice 6, 4, 3, 1."""

import pytest

from bot.storage import codec
from bot.storage.documents import Action
from bot.views.story import free_roll
from tests.bot.storage.test_stored_format import packed


@pytest.mark.parametrize(
    ("notation", "thrown", "total"),
    [
        ("2d10+2d10>>3", 4, 11),
        ("(4d6)++2", 4, 16),
        ("2d6 + 1d8++2 dano", 3, 15),
        ("1d6 x2", 1, 6),
        ("d20 ataque; 1d8 dano", 1, 6),
        ("2d6 [fogo]+1d4", 2, 10),
        ("d20 ≥ 15", 1, 6),
    ],
)
def test_a_stored_roll_keeps_its_result(notation, thrown, total):
    event = ["FreeRoll", {"notation": notation, "faces": [6, 4, 3, 1][:thrown]}]
    action = {
        "id": "1",
        "at": 0,
        "person": "a",
        "person_name": "",
        "command": "",
        "events": [event],
    }
    [roll] = codec.unpack(Action, packed(action), 1).events
    assert f"\n**{total}** ⟵" in free_roll(roll)
