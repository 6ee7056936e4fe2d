"""The stored format changes only on purpose, and all that was ever stored still reads."""

import json
import re
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import update

from bot.cli.verification import verify
from bot.storage import backup, codec, documents, tables
from bot.storage.upgrades import UPGRADES
from rules.events import Alert, Event, Left, Secret
from rules.forum.events import Boosted
from rules.forum.state import ForumSheet
from tests.support.schema import schema, stored_types
from tests.support.table import text_of

FIXTURES = Path(__file__).parents[2] / "fixtures"
each_format = pytest.mark.parametrize(
    "dump", sorted(FIXTURES.glob("format-*.sql")), ids=lambda path: path.stem
)


def packed(document):
    return zlib.compress(json.dumps(document).encode())


def test_the_format_is_the_one_on_record():
    """To change it, see "Changing the stored format" in docs/architecture.md."""
    assert schema() == (FIXTURES / f"format-{codec.FORMAT}.schema").read_text("utf-8")


def test_every_older_format_has_its_upgrades():
    assert list(UPGRADES) == list(range(1, codec.FORMAT))


def test_every_event_has_a_tag():
    assert set(Event.types.values()) - {Alert, Secret, Boosted} == set(documents.EVENT_TAGS)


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
        with pytest.raises(codec.Damaged) as refused:
            codec.unpack(kind, packed(document), codec.FORMAT)
        assert "Unexpected keyword" in str(refused.value.__cause__)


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


def stored_documents(dump):
    """Each with the name that the schema gives its kind."""
    with closing(sqlite3.connect(":memory:")) as old:
        old.executescript(dump.read_text("utf-8"))
        rows = old.execute("""
            SELECT 'action', body, format FROM entries
            UNION ALL SELECT system || '-fight', state, format
                FROM entries JOIN fights ON id = fight_id
            UNION ALL SELECT system || '-sheet', data, format FROM sheets
            UNION ALL SELECT 'server', data, format FROM servers""").fetchall()
        if old.execute("SELECT 1 FROM sqlite_master WHERE name = 'drafts'").fetchone():
            rows += old.execute("SELECT 'draft', data, format FROM drafts")
        return rows


def lacking(old, new, path=""):
    if isinstance(old, dict) and isinstance(new, dict):
        return [gap for key in old for gap in lacking(old[key], new.get(key, ...), f"{path}.{key}")]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [gap for pair in zip(old, new, strict=True) for gap in lacking(*pair, path)]
    whole_fraction = type(new) is int and old == str(new)
    return [] if old == new or whole_fraction else [f"{path}: {old!r} became {new!r}"]


@each_format
def test_a_fixture_holds_every_event_and_field_of_its_format(dump):
    texts = (zlib.decompress(data).decode() for _, data, _ in stored_documents(dump))
    held = set(re.findall(r'"(\w+)"', "".join(texts)))
    declared = dump.with_suffix(".schema").read_text("utf-8")
    assert set(re.findall(r"(?:^event:|\w\.)(\w+):", declared, re.MULTILINE)) <= held


@each_format
def test_every_stored_value_is_read_back(dump):
    kinds = stored_types()
    for name, data, stored_format in stored_documents(dump):
        expected = json.loads(zlib.decompress(data))
        for older in range(stored_format, codec.FORMAT):
            expected = UPGRADES[older].get(kinds[name], dict)(expected)
        read = codec.unpack(kinds[name], data, stored_format)
        assert lacking(expected, documents.to_plain(read)) == []


@pytest.mark.database
@each_format
async def test_a_fixture_gives_back_all_that_its_release_did_and_plays_on(table, tmp_path, dump):
    with closing(sqlite3.connect(path := tmp_path / "old.db")) as old:
        old.executescript(dump.read_text("utf-8"))
    await backup.restore(table.database, path, tmp_path, replace=False)
    then = json.loads(dump.with_suffix(".json").read_text("utf-8"))
    for who, sheets in then["sheets"].items():
        [file] = (await table(f"{who}: /ficha exportar formato:json")).files
        assert lacking(sheets, json.loads(file.data)) == []
    for channel, export in then["fights"].items():
        table.channel_id = int(channel)
        assert lacking(export, await table.export()) == []
        for who in "mestre", "ana":
            await table(f"{who}: /combate historico", f"{who}: /combate exportar formato:html")

    table.channel_id = 7  # Alda's order, with its prose, is waiting for its turn
    assert "brecha" in text_of(await table("bia: /esquiva"))
    for table.channel_id in 3, 7:
        await table("mestre: /combate avancar", *["mestre: /combate desfazer"] * 3)
        await table("mestre: /combate encerrar")
        assert "Tudo confere" in verify(json.dumps(await table.export()))
