import io
import json

import openpyxl
import pytest
from sqlalchemy import update

from bot.importers.own_files import ability_files
from bot.importers.starter_abilities import starter_abilities
from bot.refusal import Refusal
from bot.rules.sheets.ability import Ability
from bot.rules.sheets.ability_options import as_options, read_ability
from bot.storage.tables import sheets
from bot.ui.library.ability_words import meaning

STARTERS = list({it.name: it for group in starter_abilities().values() for it in group}.values())


@pytest.mark.parametrize(
    ("ability", "sentence"),
    [
        (
            Ability("A", damage="6d6", save="spells", uses=1),
            "When its owner spends a turn on /use, each target takes 6d6 damage; a save against "
            "spells halves the damage. It works once between rests.",
        ),
        (
            Ability("A", "hit", "claws", condition="Paralysed", turns=3, save="paralysis"),
            "When its owner hits with claws, the one who was hit is Paralysed "
            "(cannot act) for 3 turns, unless they save against paralysis.",
        ),
        (
            Ability("A", "struck", "unarmed", reduce=2, damage="1", may=True),
            "When an unarmed attack hits its owner, the blow does 2 less, and the attacker takes "
            "1 damage. It asks first.",
        ),
        (
            Ability("A", "fall", text="*@everyone*"),
            r"When its owner goes down, its words are shown. “\*\@everyone\*”",
        ),
    ],
)
def test_an_ability_is_told_in_a_sentence(ability, sentence):
    assert meaning(ability) == sentence


def test_every_starter_ability_could_have_been_typed():
    assert [read_ability(as_options(it)) for it in STARTERS] == STARTERS


@pytest.mark.parametrize("kind", ["json", "csv"])
def test_an_export_is_read_back_unchanged(kind):
    awkward = Ability("=1+1", "hit", "@x", condition="-é", attack=-2, text='+"a", b; c')
    data = ability_files.write([*STARTERS, awkward], kind)
    assert ability_files.read(data) == ability_files.Imported([*STARTERS, awkward])
    assert kind == "json" or b"'=1+1" in data


def test_a_workbook_is_read_under_its_title():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in (["My spells"], ["Name", "Damage", "Level", "Uses"], ["Zap", 3, 1, 2.0], []):
        book.active.append(row)
    book.save(file)
    assert ability_files.read(file.getvalue()) == ability_files.Imported(
        [Ability("Zap", damage="3", uses=2)], ["Level"]
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name;damage\nZap;1d6\nIdle;", "Row 3: Idle could do nothing"),
        ("name,damage\nZap,1\nzap,2", "Row 3: zap is in the file twice"),
        ("name,damage,damage\nZap,1,2", "damage is there twice"),
        ("name,damage\nZap,1,spells", "no heading"),
        ('name,text\nZap,"oh', "never closes"),
        ("name,when\nShield Arm,art", "one of the five Arts"),
        ("name,hp\nOgre,20", "no row of headings"),
        ("name,damage\n", "no abilities in it"),
        ('{"format": 1, "sheets": []}', "cannot be read as abilities"),
        ('[{"name": "Zap", "text": ["a"]}]', "Ability 1: text holds"),
        ("name,damage\n" + "".join(f"Zap {n},1\n" for n in range(201)), "over 200"),
    ],
    ids=range(11),
)
def test_a_bad_file_is_refused_with_its_place(text, cause):
    with pytest.raises(Refusal, match=cause):
        ability_files.read(text.encode())


async def test_abilities_are_a_members_own(table):
    await table.play("""
        gm: /ability save name:Sting when:hit damage:1d4 save:poison
        says the one who was hit takes 1d4 damage
        refused ann: /ability show name:Sting
        refused gm: /ability save name:sting when:hit
        gm: /ability save name:sting when:hit damage:2
        says It replaces /ability save name:Sting when:hit damage:1d4 save:death
        restart
        gm: /ability show name:sti
        says takes 2 damage.
        gm: /data export
    """)
    assert json.loads(table.attached)["sheets"][0]["body"]["ability"]["damage"] == "2"
    assert await table.offered("gm: /ability delete name:") == ["sting · on hit"]
    await table.play("refused gm: /ability delete name:sti\ngm: /ability delete name:Sting")
    await table.play(f"""
        gm: /ability import file:{table.last.messages[0].files[0]}
        says Saved 1 ability: sting
    """)


async def test_a_starter_set_replaces_nothing_and_the_list_has_pages(table):
    await table.play("""
        refused gm: /ability show name:Fireball
        says /ability import offers one
        gm: /ability save name:Sleep text:Mine.
        gm: /ability import
        gm: click spells
        says keep: Sleep
        refused gm: click spells
        gm: click tricks
        gm: /ability show name:Sleep
        says Mine.
        gm: /ability list
        says 22 abilities
        gm: click Page 3
        says Web
    """)


async def test_an_import_past_the_limit_saves_nothing(table, tmp_path):
    file = tmp_path / "many.csv"
    file.write_text("name,damage\n" + "".join(f"Zap {n},1\n" for n in range(200)))
    await table.play(f"""
        gm: /ability save name:One damage:1
        refused gm: /ability import file:{file}
        says the limit is 200
        gm: /ability list
        says 1 ability
    """)


async def test_a_stored_field_that_is_not_known_is_never_dropped_in_silence(table, database):
    await table.play("gm: /ability save name:Zap damage:1")
    async with database.write(0) as connection:
        body = '{"format":2,"ability":{"name":"Zap","harm":"1"}}'
        await connection.execute(update(sheets).values(body=body))
    await table.play("""
        refused gm: /ability show name:Zap
        says damaged
        gm: /ability list
        says damaged
        gm: /ability delete name:Zap
    """)


async def test_a_copy_travels_with_a_saved_sheet(table):
    await table.play("""
        gm: /ability save name:Zap damage:3
        refused gm: /ability give target:Imp name:Zap
        gm: /bestiary save name:Imp hp:9
        gm: /ability give target:im name:Zap
        says Your bestiary's Imp has Zap
        gm: /ability delete name:Zap
        gm: /fight start system:hp
        ann: /join name:Ada hp:10
        gm: /fight add name:Imp
        gm: /use ability:Zap by:Imp target:Ada
        expect Ada: hp=7
    """)
    assert await table.offered("gm: /ability give target:Imp name:z") == ["Zap · has it now"]
    assert await table.offered("ann: /ability give target:Imp name:z") == []
    await table.play("""
        refused ann: /ability give target:Imp name:Zap remove:true
        gm: /ability give target:Imp name:za remove:true
        refused gm: /use ability:Zap by:Imp target:Ada
        gm: /undo
        gm: /ability give target:Imp (bestiary) name:Zap remove:true
        says no longer has Zap
        gm: /use ability:Zap by:Imp target:Ada
        expect Ada: hp=4
    """)


async def test_a_name_on_both_shelves_must_be_spelled_out(table):
    await table.play("""
        gm: /character create name:Wu
        gm: /bestiary save name:wu
        refused gm: /ability give target:Wu name:Shield Arm
        says target:Wu (character) or target:wu (bestiary)
        gm: /ability give target:Wu (character) name:Shield Arm
        says Your character Wu has Shield Arm
        refused gm: /ability give target:Wu (bestiary) name:Shield Arm remove:true
    """)
    assert await table.offered("gm: /ability give target:") == [
        "Wu (character) · character",
        "wu (bestiary) · bestiary",
    ]


async def test_a_gift_in_a_fight_says_that_the_saved_sheet_lacks_it(table):
    await table.play("""
        ann: /character create name:Ada
        gm: /fight start system:hp
        ann: /join
        ann: /ability give target:Ada name:Shield Arm
        says repeat it with target:Ada (character)
        ann: /character show
        never Shield Arm
    """)


async def test_a_sheet_holds_twenty(table):
    await table.play("gm: /bestiary save name:Lich\ngm: /ability import\ngm: click armor")
    *twenty, last = starter_abilities()["armor"][:21]
    for ability in twenty:
        await table.play(f"gm: /ability give target:Lich name:{ability.name}")
    await table.play(f"refused gm: /ability give target:Lich name:{last.name}\nsays 20 abilities")
