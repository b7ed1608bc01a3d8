"""A database that an earlier version wrote must open and play on.

The folders in `fixtures/` were written by scripts/fixture.py. Their golden results are what the
released version made of each database, so a difference from them is a fault in the code.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from bot import clock
from bot.dice import GivenDice
from bot.refusal import Refusal
from bot.services.caller import Caller
from bot.services.fight import export
from bot.services.session import history, play
from bot.storage.admin.migrate import migrate
from bot.storage.database import Database
from bot.ui.fight import replies
from bot.ui.kit.refusals import APOLOGY
from scripts.fixture import changes, click, restore
from tests.table import ScriptedTable

FIXTURES = Path(__file__).with_name("fixtures")
FIRST, SECOND = FORMATS = ("format-1", "format-2")
GOLDEN = {name: json.loads((FIXTURES / name / "golden.json").read_bytes()) for name in FORMATS}
WALKS = [
    (release, name, walk)
    for release, golden in GOLDEN.items()
    for name, channel in golden["channels"].items()
    for walk in channel["walks"]
]

in_every_format = pytest.mark.parametrize("release", FORMATS)
in_format_2 = pytest.mark.parametrize("release", [SECOND])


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
def copies(tmp_path_factory):
    """Copy each database once. The first test to open a copy migrates it for all the others."""
    return {
        name: shutil.copy(FIXTURES / name / "swordbreaker.db", tmp_path_factory.mktemp(name))
        for name in FORMATS
    }


@pytest.fixture
async def old_url(copies, release, tmp_path):
    database = Database(f"sqlite:///{copies[release]}")
    await migrate(database)
    await database.close()
    return f"sqlite:///{shutil.copy(copies[release], tmp_path)}"


@pytest.fixture
async def old_database(old_url):
    database = Database(old_url)
    yield database
    await database.close()


@pytest.fixture
async def old_table(old_url, release, tmp_path):
    """Open the database at the time when it was written, so that no deadline has passed."""
    async with ScriptedTable(old_url, seed=1, files=tmp_path) as table:
        clock.shift(GOLDEN[release].get("time", clock.now()) - clock.now())
        yield table
        assert not table.server.env.errors


def cut_to(wanted, found):
    """Return `found` without the keys that later versions have added."""
    if isinstance(wanted, dict) and isinstance(found, dict):
        return {key: cut_to(wanted[key], found[key]) for key in wanted if key in found}
    if isinstance(wanted, list) and isinstance(found, list) and len(wanted) == len(found):
        return [cut_to(*pair) for pair in zip(wanted, found, strict=True)]
    return found


class Expected:
    """The golden facts of one fight or party. Each step gives only what has changed."""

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


@pytest.mark.parametrize(("release", "name", "walk"), WALKS)
async def test_a_channel_answers_undoes_and_redoes_as_it_did(old_database, release, name, walk):
    golden, fight, party = GOLDEN[release], Expected(), Expected()
    channel = golden["channels"][name]
    caller = Caller(1, golden["guild"], channel["id"], manages_server=True, reaches_party=True)

    async def check(fight_changes, party_changes, where):
        fight.check(fight_changes, await export.for_gm(old_database, channel["id"]), where)
        if channel.get("party"):
            facts = await export.party_for_gm(old_database, channel["id"], None)
            party.check(party_changes, facts, where)

    await check(channel["stands"], channel.get("party"), "stored")
    for number, step in enumerate(channel["walks"][walk]):
        where = f"step {number}: {step}"
        match step["do"].split():
            case ["no", command]:
                with pytest.raises(Refusal, match=step.get("because", f"nothing to {command}")):
                    await getattr(history, command)(old_database, caller)
                continue
            case ["answer"]:
                dice = GivenDice(step["dice"])
                report = await play.answer(old_database, dice, caller, step["choice"])
                assert not dice.spare, where
            case [command]:
                report = await getattr(history, command)(old_database, caller)
        await check(step["then"], step.get("party"), where)
        reply = replies.reply(report)
        assert reply.content or reply.panel, where


@in_every_format
async def test_every_fight_and_party_is_shown_and_logged(old_table, release):
    for name, channel in GOLDEN[release]["channels"].items():
        kind = "party" if channel.get("party") and not channel["stands"] else "fight"
        await old_table.play(f"channel {name}")
        if kind == "fight":
            await old_table.play("bob: /fight log")
        await old_table.play(f"gm: /{kind} log")
        log = old_table.attached.decode()
        if kind == "fight" and channel["stands"] is None:
            await old_table.play("gm: /undo")
        shown = await old_table.play(f"gm: /{kind} show")
        for fighter in getattr(shown, kind)["fighters"]:
            assert fighter["hidden"] or fighter["name"].split()[0] in shown.text, name
            assert fighter["name"].split()[0] in log, name


@in_format_2
async def test_every_kind_of_posted_control_does_what_it_did(old_table, copies, release, tmp_path):
    """Each is used on the database as it was written, whatever the one before has changed."""
    for posted in GOLDEN[release]["clicks"]:
        restore(copies[release], tmp_path / "swordbreaker.db")
        await old_table.play(f"channel {posted['channel']}")
        old_table.dice.queue.extend(posted.get("dice", ()))
        result = await click(old_table, posted)
        where = (custom_id(posted), result.text)
        assert APOLOGY not in result.text, where
        # The question before a deletion lasts for a few minutes of the real clock.
        if custom_id(posted).startswith("sb:forget:") and not result.ok:
            assert "too old" in result.text, where
            continue
        assert result.ok, where
        assert result.text, where
        privacy = [post.private for post in result.messages if not post.edited]
        assert (privacy[:1], result.rolled) == (posted["private"], posted["dice"]), where
        if posted["then"] is None:
            assert result.fight is None, where
        else:
            assert cut_to(posted["then"], changes({}, result.fight)) == posted["then"], where


def custom_id(posted):
    return (posted.get("form") or posted["control"])["custom_id"]


@in_format_2
async def test_deadlines_go_on_from_where_they_were(old_table):
    await old_table.play("""
        channel deadline
        expect question: kind=guard
        wait 1h
        expect question: kind=guard
        expect unsaid @bob
        wait 1h
        expect no question
    """)


@in_format_2
async def test_hidden_fighters_stay_hidden(old_table):
    await old_table.play("""
        channel hidden
        expect Watcher: hidden=true, conditions=invisible
        bob: /fight show
        never Watcher
        bob: /answer choice:master
        never Watcher
        expect Assassin: hidden=false, hp=8
        bob: /fight log
        never Watcher
        gm: /fight reveal fighter:Watcher
        expect Watcher: hidden=false
    """)


@in_format_2
async def test_parties_play_on(old_table):
    await old_table.play("""
        channel party
        expect party: name=The Lanterns, system=hp
        refused cat: /party rest kind:night
        refused fay: /policy fighter:Squire 1 guard:ask
        eve: /policy fighter:Squire 1 guard:ask
        gm: /fight start party:true
        expect Squire 1: master=Ada
        expect Ghoul: abilities=Touch+Regeneration
        expect Bo: conditions=cursed
        eve: /use ability:Cure target:Bo
        refused eve: /use ability:Cure target:Bo
        channel party-fight
        gm: /hit target:Guide damage:1
        gm: /fight end
        gm: /party rest kind:town
        expect party Tam: stance=solid
        expect party Guide: master=Tam
        channel party-question
        expect party: waiting=3
        refused gil: /answer choice:yield
        hal: /answer choice:yield
        expect party: waiting=0
        expect party Porter: conditions=tired
    """)


@pytest.mark.parametrize("release", [FIRST])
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


LIBRARIES = [
    *((release, "ann", "character", "characters") for release in FORMATS),
    *((release, "gm", "bestiary", "bestiary") for release in FORMATS),
    (SECOND, "gm", "ability", "abilities"),
]


@pytest.mark.parametrize(("release", "owner", "library", "name"), LIBRARIES)
async def test_a_library_is_whole_and_its_exports_import(old_table, release, owner, library, name):
    file = FIXTURES / release / name
    wanted = json.loads(file.with_suffix(".json").read_bytes())
    del wanted["format"]
    for kind in ("json", "csv"):
        await old_table.play(f"{kind}: /{library} import file:{file}.{kind}")
    for member in (owner, "json", "csv"):
        await old_table.play(f"{member}: /{library} export format:json")
        assert cut_to(wanted, json.loads(old_table.attached)) == wanted, member


@pytest.mark.parametrize(
    "file", sorted(str(file.relative_to(FIXTURES)) for file in FIXTURES.glob("*/*fight.json"))
)
def test_an_exported_fight_is_read(file):
    data = (FIXTURES / file).read_bytes()
    facts = json.loads(data)
    fight, agrees = export.read(data)
    assert agrees
    for hidden, fighters in ((False, fight.fighters), (True, fight.hidden)):
        wanted = [each for each in facts["fighters"] if each.get("hidden", False) == hidden]
        found = [(fighter.name, fighter.hp) for fighter in fighters.values()]
        assert found == [(each["name"], each["hp"]) for each in wanted]
    assert fight.question.choices == facts["question"]["choices"]


def stored(release, query):
    """Return one column of the database, exactly as the released version wrote it."""
    file = (FIXTURES / release / "swordbreaker.db").resolve().as_uri()
    with closing(sqlite3.connect(f"{file}?immutable=1", uri=True)) as connection:
        return [text for (text,) in connection.execute(f"SELECT {query}")]


def documents(release, query):
    return [json.loads(text) for text in stored(release, query)]


def fields_in(value, shape, shapes):
    """Yield each (kind, field) in a document, by the JSON Schema that the released version gave."""
    if isinstance(value, list):
        for option in shape.get("anyOf", [shape]):
            for item in value:
                yield from fields_in(item, option.get("items") or {}, shapes)
    elif isinstance(value, dict):
        kinds = [option["$ref"] for option in shape.get("anyOf", [shape]) if "$ref" in option]
        kind = value["type"] if len(kinds) > 1 else next(iter(kinds), None)
        for field, inner in value.items():
            if kind:
                yield kind, field
                yield from fields_in(inner, shapes[kind][field], shapes)
            else:
                yield from fields_in(inner, shape.get("additionalProperties", {}), shapes)


def test_the_fixture_holds_all_that_format_1_can():
    shapes = GOLDEN[FIRST]["shapes"]
    records, entries, sheets = (
        documents(FIRST, query)
        for query in ("state FROM fights", "body FROM entries", "body FROM sheets")
    )
    in_fights, in_entries, in_sheets = (
        set(fields_in(found, {"items": {"$ref": kind}}, shapes))
        for found, kind in ((records, "Record"), (entries, "Entry"), (sheets, "SavedSheet"))
    )
    every = {(kind, field) for kind, fields in shapes.items() for field in fields}
    assert every - in_fights - in_entries - in_sheets == set()

    actions = {option["$ref"] for option in shapes["Order"]["action"]["anyOf"]}
    assert {(kind, field) for kind, field in every if kind in actions} - in_fights == set()
    assert {
        (kind, field) for kind, field in every if kind in ("Sheet", "Weapon", "Harm")
    } - in_sheets == set()

    fights = [record["fight"] for record in records]
    asked = {fight["pending"]["question"]["kind"] for fight in fights if "pending" in fight}
    assert asked == set(GOLDEN[FIRST]["questions"])
    assert {entry["kind"] for entry in entries} == set(shapes["Entry"]["kind"]["enum"])
    events = [event for entry in entries for event in entry.get("events", ())]
    remarks = {event["remark"] for event in events if event["type"] == "Remarked"}
    assert remarks == set(shapes["Remarked"]["remark"]["enum"])
    assert any(stored(FIRST, "tracker_id FROM fights"))
    assert stored(FIRST, "body FROM recent_rolls")


def test_the_fixture_holds_all_that_format_2_can():
    golden = GOLDEN[SECOND]
    shapes, found = golden["shapes"], set()
    for kind, query in {
        "Record": "state FROM fights",
        "Entry": "body FROM entries",
        "SavedSheet": "body FROM sheets WHERE shelf != 'ability'",
        "SavedAbility": "body FROM sheets WHERE shelf = 'ability'",
    }.items():
        found.update(fields_in(documents(SECOND, query), {"items": {"$ref": kind}}, shapes))
    every = {(kind, field) for kind, fields in shapes.items() for field in fields}
    # That field is set only on a question that was first stored in format 1.
    assert every - found == {("Pending", "format_1")}

    fights = [record["fight"] for record in documents(SECOND, "state FROM fights")]
    asked = {fight["pending"]["question"]["kind"] for fight in fights if "pending" in fight}
    assert asked == set(golden["questions"])
    assert {custom_id(posted).split(":")[1] for posted in golden["clicks"]} == set(golden["verbs"])
    assert any(stored(SECOND, "due_at FROM fights"))
    assert any(stored(SECOND, "footing FROM sheets"))
