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
from bot.storage import (
    backup,
    checkup,
    codec,
    documents,
    fights,
    last_played,
    sheets,
    tables,
    whereabouts,
)
from bot.storage.upgrades import UPGRADES
from rules.forum.events import BarChanged, Boosted, Resolved
from rules.forum.rulefile.power_compiler import named_power
from rules.forum.sheet import ForumSheet
from rules.forum.state import ForumFight
from rules.table.events import Alert, Event, Left, Secret
from rules.table.fight import Effect
from tests.support.schema import schema
from tests.support.table import text_of

FIXTURES = Path(__file__).parents[2] / "fixtures"
each_format = pytest.mark.parametrize(
    "dump", sorted(FIXTURES.glob("format-*.sql")), ids=lambda path: path.stem
)


def packed(document):
    return zlib.compress(json.dumps(document).encode())


def test_the_format_is_the_one_on_record():
    """To change it, see docs/stored-format.md."""
    assert schema() == (FIXTURES / f"format-{codec.FORMAT}.schema").read_text("utf-8")


def test_every_older_format_has_its_upgrades():
    assert list(UPGRADES) == list(range(1, codec.FORMAT))


def test_every_event_has_a_tag():
    def descendants(kind):
        return {each for child in kind.__subclasses__() for each in (child, *descendants(child))}

    assert descendants(Event) - {Alert, Secret, Boosted} == set(documents.EVENT_TAGS)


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
    monkeypatch.setitem(UPGRADES, first + 1, {ForumSheet: lambda old: {"values": old["plate"]}})
    for age, key in enumerate(["mail", "plate", "values"]):
        assert codec.unpack(ForumSheet, packed({key: {"a": 7}}), first + age).values == {"a": 7}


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
    await table.restart()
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
        if old.execute("SELECT 1 FROM sqlite_master WHERE name = 'fight_sheets'").fetchone():
            rows += old.execute("""SELECT system || '-sheet', data, format
                FROM fight_sheets JOIN fights ON id = fight_id""")
        if old.execute("SELECT 1 FROM sqlite_master WHERE name = 'followups'").fetchone():
            for data, stored_format in old.execute("SELECT data, format FROM followups"):
                kind = "removed" if "rows" in json.loads(zlib.decompress(data)) else "asked"
                rows.append((kind, data, stored_format))
        if old.execute("SELECT 1 FROM sqlite_master WHERE name = 'ledger'").fetchone():
            rows += old.execute("""SELECT 'reward', data, format FROM rewards
                UNION ALL SELECT 'notice', data, format FROM notices""")
            accounts = "SELECT 'account', account, account_format FROM sheets WHERE account NOTNULL"
            if old.execute("SELECT 1 FROM sqlite_master WHERE name = 'accounts'").fetchone():
                accounts = "SELECT 'account', data, format FROM accounts"
            rows += old.execute(accounts)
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


async def restored(table, folder, dump):
    """Returns its Fórum sheets by name, and its fights by id."""
    with closing(sqlite3.connect(path := folder / "old.db")) as old:
        old.executescript(dump.read_text("utf-8"))
    await backup.restore(table.database, path, folder, replace=False)
    assert await checkup.damage(table.database) == []
    async with table.database.transaction() as tx:
        stored = await sheets.owned(tx, table.guild_id, None)
        records = {n: await fights.by_id(tx, n) for n in await fights.ids_in(tx, table.guild_id)}
    return {each.name: each.sheet for each in stored if each.system == "forum"}, records


def bars(record):
    return [(c.name, *c.bars.values(), *c.maxima.values()) for c in record.fight.combatants]


ANA = ForumSheet(
    {"pv": 80, "pm": 20, "ataque": 6, "defesa": 3, "esquiva": 2, "dano": 12, "iniciativa": 3}
    | {"resistencia_natural": 4, "resistencia_mental": 2, "armadura": 1},
    blocks_bullets=True,
    powers=(
        named_power(
            "Raio",
            bonus=2,
            tests=("ataque", "defesa"),
            damage=3,
            kind="mental",
            pm=2,
            blocks_bullets=True,
            dodgeable=True,
            effect=Effect("Raio", "penalidade", 1, 2, ("defesa", "esquiva")),
        ),
        named_power("Bênção", pm=1, effect=Effect("Bênção", "bonus", 2, 3)),
    ),
)


@each_format
async def test_a_fixture_holds_the_values_that_its_scenes_typed(table, tmp_path, dump):
    stored, records = await restored(table, tmp_path, dump)
    assert stored["Ana"] == records[3].fight[1].sheet == ANA
    stages = [records[n].fight.stage for n in range(1, 8)]
    assert stages == ["closed", "closed", "playing", "closed", "closed", "closed", "playing"]
    assert bars(records[2]) == [
        ("Ana", 80, 10, 80, 20),
        ("Bia", 100, 5, 100, 5),
        ("Caio", 65, 0, 100, 0),
        ("Ogro 1", 0, 0, 200, 0),
        ("Ogro 2", 0, 0, 200, 0),
    ]
    async with table.database.transaction() as tx:
        [entry] = await fights.read(tx, records[2], 24, 24)
    assert BarChanged(4, -165, 0, 0, fell=True, cause="Veneno") in entry.action.events


@each_format
async def test_whoever_was_in_an_old_fight_has_played(table, tmp_path, dump):
    _, records = await restored(table, tmp_path, dump)
    played = await last_played.by_sheet(table.database, table.guild_id)
    for record in records.values():
        assert set(record.fight.characters) <= played.keys()
    assert played and all(each.at > 10**9 for each in played.values())


async def test_format_3_keeps_its_blanks_losses_and_house_values(table, tmp_path):
    stored, records = await restored(table, tmp_path, FIXTURES / "format-3.sql")
    assert stored["Caio"] == ForumSheet({"ataque": 2, "defesa": 2, "iniciativa": 1}, lost={"pv": 4})
    ada = stored["Ada"]
    assert (ada.values, ada.lost) == ({"acoes": 7, "sorte": 3}, {"pv": 1, "pm": 3})
    assert bars(records[12]) == [("Ada", 39, 6, 40, 9), ("Caio", 36, 9, 40, 9)]
    assert records[12].fight[1].came_with == {"pv": 40, "pm": 9}
    async with table.database.transaction() as tx:
        clash, regained = await fights.read(tx, records[11], 17, 18)
    [gauges] = {each.gauges for each in clash.action.events if isinstance(each, Resolved)}
    assert gauges[:2] == ((3, "pv_atual", 40), (3, "pm_atual", 6))
    assert BarChanged(3, 1, 7, 0, False, "Calma", bar="pm") in regained.action.events


@pytest.mark.parametrize(
    ("flags", "stage"),
    [
        ({}, "preparing"),
        ({"round": 2, "held": True, "paused": "narrator"}, "held"),
        ({"round": 2, "opening": True, "paused": "silence"}, "opening"),
        ({"round": 2, "opening": True, "closed": True}, "closed"),
    ],
)
def test_the_old_flags_become_a_stage(flags, stage):
    fight = codec.unpack(ForumFight, packed({"name": "", "narrators": []} | flags), 3)
    assert (fight.stage, fight.paused) == (stage, flags.get("paused"))


@pytest.mark.database
@each_format
async def test_a_fixture_gives_back_all_that_its_release_did_and_plays_on(table, tmp_path, dump):
    await restored(table, tmp_path, dump)
    then = json.loads(dump.with_suffix(".json").read_text("utf-8"))
    for who, exported in then["sheets"].items():
        [file] = (await table(f"{who}: /ficha exportar formato:json")).files
        assert lacking(exported, json.loads(file.data)) == []
    for channel, export in then["fights"].items():
        table.channel_id = int(channel)
        assert lacking(export, await table.export()) == []
        for who in "mestre", "ana":
            await table(f"{who}: /combate historico", f"{who}: /combate exportar formato:html")

    listed = await table.suggest("mestre: /combate exportar combate:", "combate")
    assert f"{then['fights']['7']['nome']} (nº 7)" in listed
    table.channel_id = 2  # it has secret rolls, from the fight's own seed up to format 3
    if not (await table.record()).fight.closed:
        await table("mestre: /combate encerrar")
    public = await table.export("caio")
    assert not any(entry["dados"] for entry in public["registro"] if not entry["comando"])
    assert "Tudo confere" in verify(json.dumps(public))

    table.channel_id = 7  # Alda's order, with its prose, is waiting for its turn
    assert "brecha" in text_of(await table("bia: /esquiva"))
    for table.channel_id in 3, 7:
        await table("mestre: /combate avancar", *["mestre: /combate desfazer"] * 3)
        await table("mestre: /combate encerrar")
        assert "Tudo confere" in verify(json.dumps(await table.export()))


@pytest.mark.parametrize(
    ("victim", "full", "reduction", "row"), [(2, 9, 5, 4), (1, 9, 5, 5), (2, 5, 5, 6), (1, 5, 5, 7)]
)
def test_a_tied_revidar_from_before_rows_gets_the_row_that_it_met(victim, full, reduction, row):
    verdict = {"reaction": "revidar", "grade": "tie", "target": 2, "victim": victim, "hits": None}
    verdict |= {"full": full, "reduction": reduction}
    stored = packed({"events": [["Resolved", {"verdicts": [verdict]}]]})
    [(_, event)] = codec.upgraded(documents.Action, stored, 2)["events"]
    assert event["verdicts"][0]["row"] == row


@pytest.mark.database
async def test_format_4_keeps_its_accounts_and_says_who_is_where(table, tmp_path):
    _, records = await restored(table, tmp_path, FIXTURES / "format-4.sql")
    eva = records[15].fight[1]
    assert (eva.backpack.things, eva.spent) == ({"Tônico": 2, "Clava": 1}, ("Corda",))
    async with table.database.transaction() as tx:
        places = await whereabouts.of_character(tx, table.guild_id, eva.sheet_id)
        faced = await whereabouts.monsters_hidden_from(tx, table.guild_id, "bia", "forum")
    assert ((15, "Travessia", False) in places, (17, "Duelo", True) in places) == (True, True)
    assert faced == {"urso"}


def test_a_sheet_that_format_4_deleted_comes_back_with_its_account():
    sheet = {"id": 7, "guild_id": 1, "owner": "ana"}
    stored = packed({"rows": {"sheets": [sheet | {"account": "eJw=", "account_format": 4}]}})
    account = {"sheet_id": 7, "guild_id": 1, "owner": "ana", "data": "eJw=", "format": 4}
    assert codec.unpack(documents.Removed, stored, 4).rows == {
        "sheets": [sheet],
        "accounts": [account],
    }


def test_a_power_of_format_4_becomes_a_spec_with_its_outcomes_as_written():
    use = {"bars": [["pv", "1d4"]], "applies": [["veloz", 2]], "removes": ["preso"]}
    stored = {"name": "Tônico", "pm": 1, "bars": [["pm", 2]], "item": True, "use": use}
    [power] = codec.unpack(ForumSheet, packed({"powers": [stored]}), 4).powers
    assert (power.cost.bars, power.item) == ({"pm": 3}, True)
    assert power.spec.long_keys.use == {"pv": "1d4", "aplica": {"veloz": 2}, "remove": ["preso"]}
    again = codec.pack(ForumSheet(powers=(power,)))
    assert codec.unpack(ForumSheet, again, codec.FORMAT).powers == (power,)
