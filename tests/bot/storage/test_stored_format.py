"""The stored format changes only on purpose, and all that was ever stored still reads."""

import json
import zlib
from pathlib import Path

import pytest
from pydantic import ValidationError
from sqlalchemy import update

from bot.storage import codec, documents, tables
from bot.storage.upgrades import UPGRADES
from rules.events import Event, Left, Secret
from rules.forum.events import Boosted
from rules.forum.state import ForumSheet
from tests.support.schema import schema

FIXTURES = Path(__file__).parents[2] / "fixtures"


def packed(document):
    return zlib.compress(json.dumps(document).encode())


def test_the_format_is_the_one_on_record():
    """To change it, see "Changing the stored format" in docs/architecture.md."""
    assert schema() == (FIXTURES / f"format-{codec.FORMAT}.schema").read_text("utf-8")


def test_every_older_format_has_its_upgrades():
    assert list(UPGRADES) == list(range(1, codec.FORMAT))


def test_every_event_has_a_tag():
    assert set(Event.types.values()) - {Secret, Boosted} == set(documents.EVENT_TAGS)


def test_an_unknown_key_is_refused_at_any_depth():
    action = documents.Action(
        id="1", at=0, person=None, person_name="", command="", events=[Left("A")]
    )
    in_an_event = documents.to_plain(action) | {"events": [["Left", {"name": "A", "why": ""}]]}
    for kind, document in (
        (ForumSheet, {"armor": 7}),
        (ForumSheet, {"powers": [{"name": "Raio", "cost": 2}]}),
        (documents.Action, in_an_event),
    ):
        with pytest.raises(ValidationError, match="Unexpected keyword"):
            codec.unpack(kind, packed(document), codec.FORMAT)


def test_upgrades_run_in_order_from_the_stored_format(monkeypatch):
    first = codec.FORMAT
    monkeypatch.setattr(codec, "FORMAT", first + 2)
    monkeypatch.setitem(UPGRADES, first, {ForumSheet: lambda old: {"plate": old["mail"]}})
    monkeypatch.setitem(UPGRADES, first + 1, {ForumSheet: lambda old: {"armour": old["plate"]}})
    for age, key in enumerate(["mail", "plate", "armour"]):
        assert codec.unpack(ForumSheet, packed({key: 7}), first + age).armour == 7


@pytest.mark.parametrize(
    ("stored", "line"),
    [
        (tables.entries, "ana: /combate status"),
        (tables.sheets, "ana: /ficha ver"),
        (tables.servers, "ana: /regras ver"),
    ],
)
async def test_what_a_newer_release_stored_is_refused(table, stored, line):
    await table.forum()
    async with table.database.transaction() as tx:
        await tx.execute(update(stored).values(format=codec.FORMAT + 1))
    card = await table.handle(table.parse(line))
    assert "versão mais nova" in card.lead
