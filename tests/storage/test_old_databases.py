"""A database that an earlier version wrote must open and play on.

`fixtures/format-1/` was written by scripts/fixture.py. Its golden results are what the released
version made of that database, so a difference from them is a fault in the code.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from bot.dice import GivenDice
from bot.refusal import Refusal
from bot.services.caller import Caller
from bot.services.fight import export
from bot.services.session import history, play
from bot.storage.admin.migrate import migrate
from bot.storage.database import Database
from bot.ui.fight import replies
from tests.table import ScriptedTable

FIXTURES = Path(__file__).with_name("fixtures")
FULL = FIXTURES / "format-1"
GOLDEN = json.loads((FULL / "golden.json").read_bytes())
CHANNELS = GOLDEN["channels"]
WALKS = [(name, walk) for name, channel in CHANNELS.items() for walk in channel["walks"]]


async def test_format_1(tmp_path):
    copy = shutil.copy(FIXTURES / "format-1.db", tmp_path)
    async with ScriptedTable(f"sqlite:///{copy}", files=tmp_path) as table:
        await table.play("""
            channel stagger
            expect fight: round=1, turn=foes
            expect Wen: stance=staggered, recovering=true, ac=12, engaged=Thug 1+Thug 2
            gm: /next
            expect Wen: stance=solid
            gm: /fight log
            says Old times
            channel hp
            expect question: kind=guard, fighter=Steve
            bob: /answer choice:Bucky
            expect Steve: hp=7, temp_hp=0
            expect Skull: hp=4
            gm: /undo
            gm: /undo
            expect Steve: hp=9, temp_hp=3
            channel armor
            gm: /redo
            expect Mira: shield_dice=0, armor_dice=1, wounds=1, str=2
            gm: /fight add name:Troll count:2
            expect Troll 2: armor_dice=3, weapon=troll punch
            gm: /fight end
            ann: /character show
            says shield and 1 armor die broken
        """)


@pytest.fixture(scope="module")
def migrated(tmp_path_factory):
    """The first test to open this copy migrates it, which spares the others the time."""
    return shutil.copy(FULL / "swordbreaker.db", tmp_path_factory.mktemp("format-1"))


@pytest.fixture
async def old_url(migrated, tmp_path):
    database = Database(f"sqlite:///{migrated}")
    await migrate(database)
    await database.close()
    return f"sqlite:///{shutil.copy(migrated, tmp_path)}"


@pytest.fixture
async def old_database(old_url):
    database = Database(old_url)
    yield database
    await database.close()


@pytest.fixture
async def old_table(old_url, tmp_path):
    async with ScriptedTable(old_url, seed=1, files=tmp_path) as table:
        yield table
        assert not table.server.env.errors


def cut_to(wanted, found):
    """`found`, less the keys that later versions have added."""
    if isinstance(wanted, dict) and isinstance(found, dict):
        return {key: cut_to(wanted[key], found[key]) for key in wanted if key in found}
    if isinstance(wanted, list) and isinstance(found, list) and len(wanted) == len(found):
        return [cut_to(*pair) for pair in zip(wanted, found, strict=True)]
    return found


class Expected:
    """The golden facts of one channel. Each step gives only what has changed."""

    def __init__(self):
        self.known = {}

    def check(self, changes, facts, where):
        if changes is None:
            assert facts is None, where
            return
        for name, changed in changes.items():
            self.known[name] = self.known.get(name, {}) | changed
        fight = self.known["fight"]
        wanted = fight | {"fighters": [self.known[name] for name in fight["fighters"]]}
        assert cut_to(wanted, facts) == wanted, where


@pytest.mark.parametrize(("name", "walk"), WALKS)
async def test_a_fight_answers_undoes_and_redoes_as_it_did(old_database, name, walk):
    channel, expected = CHANNELS[name], Expected()
    caller = Caller(1, GOLDEN["guild"], channel["id"], manages_server=True)
    expected.check(channel["stands"], await export.for_gm(old_database, channel["id"]), "stored")
    for number, step in enumerate(channel["walks"][walk]):
        where = f"step {number}: {step}"
        match step["do"].split():
            case ["no", command]:
                with pytest.raises(Refusal, match=f"nothing to {command}"):
                    await getattr(history, command)(old_database, caller)
                continue
            case ["answer"]:
                dice = GivenDice(step["dice"])
                report = await play.answer(old_database, dice, caller, step["choice"])
                assert not dice.spare, where
            case [command]:
                report = await getattr(history, command)(old_database, caller)
        expected.check(step["then"], await export.for_gm(old_database, channel["id"]), where)
        reply = replies.reply(report)
        assert reply.content or reply.panel, where


async def test_every_fight_is_shown_and_logged(old_table):
    for name, channel in CHANNELS.items():
        await old_table.play(f"channel {name}\nbob: /fight log\ngm: /fight log")
        log = old_table.attached.decode()
        if channel["stands"] is None:
            await old_table.play("gm: /undo")
        shown = await old_table.play("gm: /fight show")
        for fighter in shown.fight["fighters"]:
            assert fighter["name"].split()[0] in shown.text, name
            assert fighter["name"].split()[0] in log, name


async def test_what_the_facts_leave_out_is_kept(old_table):
    """Owners, secrets, standing answers, dropped weapons, who is taken, and house rules."""
    await old_table.play("""
        channel secrets
        refused cat: /answer choice:wound
        refused cat: /fight end
        bob: /fight export
    """)
    seen = json.loads(old_table.attached)
    assert "state" not in seen
    assert ["wounds" in fighter for fighter in seen["fighters"]] == [True, False]
    await old_table.play("""
        channel debility
        bob: /answer choice:int
        gm: /hit target:Kay damage:1 rolls:6 6
        expect no question
        expect Kay: status=up, int=-1, con=0
        channel disarm
        bob: /answer choice:no
        refused gm: /attack by:Thug 3 target:Wen weapon:sword
        says dropped
        channel past
        gm: /fight start system:hp
        refused ann: /join name:Odo
        says already in a fight
    """)
    rules = old_table.last.fight["rules"]
    assert (rules["initiative"], rules["breakage"]) == ("fixed", "piece")


SHELVES = [("ann", "character", "characters"), ("gm", "bestiary", "bestiary")]


async def check_shelf(table, member, library, file):
    await table.play(f"{member}: /{library} export format:json")
    wanted = json.loads((FULL / f"{file}.json").read_bytes())["sheets"]
    assert cut_to(wanted, json.loads(table.attached)["sheets"]) == wanted


async def test_saved_sheets_are_whole_and_their_exports_import(old_table):
    for member, library, file in SHELVES:
        await check_shelf(old_table, member, library, file)
        for kind in ("json", "csv"):
            await old_table.play(f"{kind}: /{library} import file:{FULL / file}.{kind}")
            await check_shelf(old_table, kind, library, file)


def test_an_exported_fight_is_read():
    data = (FULL / "fight.json").read_bytes()
    facts = json.loads(data)
    fight, agrees = export.read(data)
    assert agrees
    assert fight.names == [fighter["name"] for fighter in facts["fighters"]]
    assert fight.question.choices == facts["question"]["choices"]
    assert [fighter.hp for fighter in fight.fighters.values()] == [30, 2, 7, 9, 9, 9]


def stored(table, column):
    file = (FULL / "swordbreaker.db").resolve().as_uri()
    with closing(sqlite3.connect(f"{file}?immutable=1", uri=True)) as connection:
        return [text for (text,) in connection.execute(f"SELECT {column} FROM {table}")]


def fields_in(value, shape):
    """Each (kind, field) in a document, by the JSON Schema that the released version gave."""
    if isinstance(value, list):
        for option in shape.get("anyOf", [shape]):
            for item in value:
                yield from fields_in(item, option.get("items") or {})
    elif isinstance(value, dict):
        kinds = [option["$ref"] for option in shape.get("anyOf", [shape]) if "$ref" in option]
        kind = value["type"] if len(kinds) > 1 else next(iter(kinds), None)
        for field, inner in value.items():
            if kind:
                yield kind, field
                yield from fields_in(inner, GOLDEN["shapes"][kind][field])
            else:
                yield from fields_in(inner, shape.get("additionalProperties", {}))


def test_the_fixture_holds_all_that_format_1_can():
    shapes = GOLDEN["shapes"]
    records, entries, sheets = (
        [json.loads(text) for text in stored(*place)]
        for place in (("fights", "state"), ("entries", "body"), ("sheets", "body"))
    )
    in_fights, in_entries, in_sheets = (
        set(fields_in(documents, {"items": {"$ref": kind}}))
        for documents, kind in ((records, "Record"), (entries, "Entry"), (sheets, "SavedSheet"))
    )
    every = {(kind, field) for kind, fields in shapes.items() for field in fields}
    assert every - in_fights - in_entries - in_sheets == set()

    actions = {option["$ref"] for option in shapes["Order"]["action"]["anyOf"]}
    assert {it for it in every if it[0] in actions} - in_fights == set()
    assert {it for it in every if it[0] in ("Sheet", "Weapon", "Harm")} - in_sheets == set()

    fights = [record["fight"] for record in records]
    asked = {fight["pending"]["question"]["kind"] for fight in fights if "pending" in fight}
    assert asked == set(GOLDEN["questions"])
    assert {entry["kind"] for entry in entries} == set(shapes["Entry"]["kind"]["enum"])
    events = [event for entry in entries for event in entry.get("events", ())]
    remarks = {event["remark"] for event in events if event["type"] == "Remarked"}
    assert remarks == set(shapes["Remarked"]["remark"]["enum"])
    assert any(stored("fights", "tracker_id"))
    assert stored("recent_rolls", "body")
