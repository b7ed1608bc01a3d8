from sqlalchemy import update

from bot.rules.sheets.options import new_character
from bot.services.caller import Caller
from bot.services.library import saved_sheets
from bot.storage.tables import sheets

HURT = """
    ann: /character create name:Mira hp:9 shield:true
    gm: /fight start system:hp
    ann: /join
    gm: /hit target:Mira damage:4
"""


async def test_harm_is_written_back_at_the_end_and_taken_back_by_its_undo(table):
    await table.play(f"""{HURT}
        ann: /character show
        says 5/9 hp
        gm: /fight end
        ann: /character list
        says 5 hp
        never in a fight
        gm: /undo
        gm: /undo
        gm: /undo
        ann: /character show
        says 9/9 hp
        never in a fight
    """)


async def test_an_end_cannot_be_undone_while_its_character_fights_elsewhere(table):
    await table.play(f"""{HURT}
        gm: /fight end
        thread cave
        gm: /fight start system:hp
        ann: /join
        expect Mira: hp=5
        channel table
        refused gm: /undo
        says already in a fight
        refused ann: /heal target:Mira
    """)


async def test_removal_keeps_the_harm_and_with_0_hit_points_they_join_out(table):
    await table.play(f"""{HURT}
        gm: /hit target:Mira damage:9
        ann: /fight remove fighter:Mira
        ann: /join
        expect Mira: status=out
        ann: /fight remove fighter:Mira
        refused bob: /heal target:Mira
        ann: /heal target:Mira amount:1d4 rolls:3
        ann: /join name:mira ac:15
        expect Mira: hp=3, ac=15
        refused ann: /join
    """)


async def test_characters(table, tmp_path):
    await table.play("""
        refused ann: /character show
        ann: /character create name:Mira str:2 wis:-1
        ann: /character weapon weapon:bow proficient:true
        ann: /character create name:Osric
        refused ann: /character create name:mira
        refused ann: /character edit rename:MIRA
        refused ann: /character edit hp:0
        ann: /character use name:Mi
        ann: /character edit ac:15 rename:Mirabel
        ann: click Whole sheet
        says proficient
        ann: /roll dice:2d6+str+wis
        says Mirabel
        refused bob: /roll dice:2d6+str
        gm: /fight start system:armor
        ann: /join name:Mira
        expect Mira: str=0
        ann: /join
        ann: /equip by:Mirabel weapon:bow
        dice 3 4
        ann: /roll dice:2d6+str
        says partial success
        ann: /character weapon weapon:sword remove:true
        refused ann: /character delete name:Os
        ann: /character delete name:Osric
        ann: /character export format:csv
    """)
    exported = table.attached
    (tmp_path / "mine.csv").write_bytes(exported)
    await table.play(
        f"bob: /character import file:{tmp_path}/mine.csv\nbob: /character export format:csv"
    )
    assert table.attached == exported
    assert b"Osric" not in exported


async def test_the_bestiary(table, tmp_path):
    (tmp_path / "bad.csv").write_text("name,hp\nImp,2\nOgre,many")
    (tmp_path / "good.csv").write_text("name,hp,loot\ntroll,30,gold")
    await table.play(f"""
        gm: /bestiary save name:Troll wounds:4
        gm: /bestiary save name:Troll ac:16
        gm: /bestiary import
        gm: click armor
        never Troll
        refused gm: click armor
        gm: /bestiary show name:Tro
        says 4/4 wounds
        refused gm: /bestiary import file:{tmp_path}/bad.csv
        says Row 3, column hp
        gm: /bestiary delete name:Goblin
        gm: /bestiary list
        never Imp
        never Goblin
        gm: /bestiary import file:{tmp_path}/good.csv
        says Replaced: troll
        says loot
        gm: /bestiary export
        refused ann: /bestiary export
        gm: /fight start system:hp
        gm: /fight add name:Troll count:2 ac:9
        expect troll 2: hp=30, ac=9
    """)


async def test_an_import_past_the_limit_saves_nothing(table, tmp_path):
    (tmp_path / "many.csv").write_text("name\n" + "\n".join(f"Hero {n}" for n in range(101)))
    await table.play(f"""
        refused ann: /character import file:{tmp_path}/many.csv
        says limit is 100
        ann: /character list
        says Nothing is saved
        ann: /bestiary import file:{tmp_path}/many.csv
        ann: /bestiary list
        ann: click Page 5
        says page 5 of 5
    """)


async def test_options_on_joining_heal_nothing(table):
    await table.play(f"{HURT}\ngm: /fight end\ngm: /fight start system:hp\nann: /join hp:10")
    await table.play("expect Mira: hp=6")


async def test_one_who_ends_a_fight_standing_is_not_at_0_whatever_its_maximum_was(table):
    await table.play(f"""{HURT}
        gm: /fight edit fighter:Mira hp:20
        gm: /hit target:Mira damage:12
        gm: /fight end
        ann: /character show
        says 1/9 hp
    """)


async def test_undoing_an_end_keeps_later_healing_and_says_so(table):
    await table.play(f"""{HURT}
        gm: /fight end
        gm: /undo
        never That is kept
        gm: /redo
        ann: /heal target:Mira amount:1d4 rolls:3 2
        says Spare faces, not used: 2
        gm: /undo
        says That is kept
    """)


async def test_a_name_close_to_a_bestiary_entry_is_pointed_out(table):
    await table.play("""
        gm: /bestiary save name:Troll hp:30
        gm: /fight start system:hp
        gm: /fight add name:Trolls
        says your bestiary has Troll
        gm: /fight add name:Ogre
        never bestiary
    """)


async def test_a_long_bestiary_is_searched_and_not_read(table, monkeypatch):
    async def suggested(line):
        return [choice["value"] for choice in (await table.suggest(line))[1]]

    library = saved_sheets.bestiary(Caller(table.member.id, table.server.guild.id, 0))
    names = [f"Cave rat {n}" for n in range(60)] + ["Rat", "100% rat"]
    await library.save(table.bot.database, [new_character(name, {}, pc=False) for name in names])
    read, decode = [], saved_sheets.decode_sheet
    monkeypatch.setattr(saved_sheets, "decode_sheet", lambda it: read.append(it) or decode(it))
    assert (await suggested("gm: /fight add name:RAT"))[0] == "Rat"
    assert len(read) == 25
    assert await suggested("gm: /fight add name:%") == ["100% rat"]


async def test_a_damaged_sheet_is_named_and_can_be_deleted_while_the_others_work(table, database):
    await table.play("ann: /character create name:Mira\nann: /character create name:Osric")
    async with database.write(0) as connection:
        await connection.execute(update(sheets).filter_by(folded_name="osric").values(body="{"))
    await table.play("""
        ann: /character list
        says Mira
        says osric is damaged
        ann: /character edit name:Mi ac:15
        refused ann: /character show name:Osric
        says damaged
        ann: /character export
        says 1 sheet
        says Left out, as damaged: osric
        ann: /character delete name:Osric
        ann: /character show
        says Mira
        says active character
    """)


async def test_each_import_names_an_encoding_that_is_not_unicode(table, tmp_path):
    file = tmp_path / "old.csv"
    file.write_bytes("name,damage\nÉpée brûlante,1d6\n".encode("cp1252"))
    for command in ("character", "bestiary", "ability"):
        await table.play(f"""
            gm: /{command} import file:{file}
            says Windows-1252
            says “Épée brûlante”
            says CSV UTF-8) and import it again
        """)
