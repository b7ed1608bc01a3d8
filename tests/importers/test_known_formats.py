"""Each named format, with monsters written for these tests."""

import json

import pytest

from bot.importers import sheet_files, spell_routine
from bot.refusal import Refusal


def read(data):
    text = data if isinstance(data, str) else json.dumps(data)
    return sheet_files.read(text.encode(), pc=False)


def only(data, format_name):
    found = read(data)
    assert (found.format, found.problems, len(found.characters)) == (format_name, [], 1)
    return found.characters[0]


def numbers(monster):
    sheet = monster.sheet
    routine = spell_routine(sheet.routine or [sheet.in_hand])
    return monster.name, sheet.ac, sheet.hp, sheet.attack, routine


BITE = (
    "Melee Weapon Attack: +5 to hit, reach 5 ft., one target. Hit: 7 (1d8 + 3) piercing damage "
    "plus 3 (1d6) fire damage, and the target must make a DC 12 Constitution saving throw, taking "
    "7 (2d6) poison damage on a failed save."
)
CLAW = "Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit: 5 (1d4 + 3) slashing damage."
THREE = "The newt makes three attacks: one with its bite and two with its claws."
ACTIONS = [
    {"name": "Multiattack", "desc": THREE},
    {"name": "Bite", "desc": BITE},
    {"name": "Claw", "desc": CLAW},
]
NEWT = ("Newt", 8, 30, 5, "1 x bite (1d8+3[piercing]+1d6[fire]), 2 x claw (1d4+3[slashing])")
TAGGED = [
    {"name": "Multiattack", "entries": [THREE]},
    {"name": "Bite", "entries": [
        "{@atk mw} {@hit 5} to hit. {@h}7 ({@damage 1d8 + 3}) piercing damage plus "
        "3 ({@damage 1d6}) fire damage."
    ]},
    {"name": "Claw", "entries": ["{@atkr m} {@hit 4}. {@h}5 ({@damage 1d4 + 3}) Slashing damage."]},
]  # fmt: skip
HTML = "".join(f"<p><em><b>{one['name']}.</b></em> {one['desc']}</p>" for one in ACTIONS)
SHAPES = {
    "lists": [{"name": "Newt", "armor_class": [{"value": 8}], "hp": 30, "actions": ACTIONS}],
    "results": {"results": [{"name": "Newt", "AC": 8, "hitPoints": 30, "actions": ACTIONS}]},
    "text": {"fields": {"name": "Newt", "ac": 8, "hp": 30, "actions_json": json.dumps(ACTIONS)}},
    "html": {"name": "Newt", "Armor Class": "8 (slime)", "Hit Points": "30 (4d8)", "Actions": HTML},
    "tags": {"monster": [{"name": "Newt", "ac": [8], "hp": {"average": 30}, "action": TAGGED}]},
}  # fmt: skip


@pytest.mark.parametrize("shape", SHAPES)
def test_the_fifth_edition_in_each_shape(shape):
    assert numbers(only(SHAPES[shape], "5e SRD JSON")) == NEWT


def test_the_fifth_editions_other_numbers():
    sheet = only(
        SHAPES["lists"][0]
        | {"hit_dice": "4d8", "constitution": 16, "xp": 450, "damage_resistances": ["cold"]}
        | {"damage_immunities": "fire; piercing and slashing from nonmagical attacks"}
        | {"condition_immunities": [{"name": "Charmed"}]},
        "5e SRD JSON",
    ).sheet
    assert (sheet.hit_dice, sheet.stats, sheet.xp) == ("4d8+12", {"con": 3}, 450)
    assert sheet.immune == ["fire", "charmed", "nonmagical attacks (see the notes)"]
    assert sheet.resists == ["cold"]
    assert sheet.in_hand.rider == "poison (DC 12 Constitution save)"
    assert sheet.arsenal["claw"].bonus == -1


def test_an_action_with_keys_but_no_sentence():
    club = {"name": "Club", "attack_bonus": 3, "damage_dice": "1d4", "damage_bonus": 1}
    monster = only({"name": "Lout", "ac": 11, "hp": 9, "cr": 1, "actions": [club]}, "5e SRD JSON")
    assert numbers(monster) == ("Lout", 11, 9, 3, "1 x club (1d4+1)")


def test_a_multiattack_that_names_no_attack_is_doubted():
    actions = [{"name": "Multiattack", "desc": "It makes two melee attacks."}, *ACTIONS[1:]]
    found = read({"name": "Newt", "ac": 8, "hp": 30, "actions": actions})
    assert found.doubts == [("Newt", "its Multiattack is taken as 2 x bite")]


def test_a_fifth_edition_block_in_text():
    actions = "\n".join(f"{one['name']}. {one['desc']}" for one in ACTIONS)
    text = f"Newt\nArmor Class 8\nHit Points 30 (4d8 + 12)\nSpeed 30 ft.\n\nActions\n{actions}"
    assert numbers(only(text, "")) == NEWT


YAML = 'name: Newt\nac: !!int "8"\nhp: 30\nactions:\n' + "".join(
    f'  - name: {one["name"]}\n    desc: "{one["desc"].replace("Hit:", "*Hit:*")}"\n'
    for one in ACTIONS
)
FENCED = f"```statblock\n{YAML}```"


@pytest.mark.parametrize(
    "note",
    [
        f"# A newt\n\n{FENCED}\nIt is damp.",
        FENCED.replace("\n", "\r\n"),
        FENCED.replace("\n", "\r").replace(" ", "\xa0").replace("Newt", "Newt\0"),
        "> " + FENCED.replace("\n", "\n> "),
        f"---\nstatblock: true\n{YAML}---\n```statblock\nmonster: Newt\n```",
    ],
)
def test_obsidian(note):
    assert numbers(only(note, "Obsidian statblocks")) == NEWT


def test_an_old_school_statblock_and_a_yaml_list():
    toad = "name: Toad\nac: 7 [12]\nhit_dice: 2\nattacks: 1 bite (1d4)"
    wanted = ("Toad", 12, 9, 1, "1 x bite (1d4)")
    assert numbers(only(f"```statblock\n{toad}\n```", "Obsidian statblocks")) == wanted
    assert numbers(only("monsters:\n- " + toad.replace("\n", "\n  "), "YAML")) == wanted


def test_a_broken_statblock_is_named_and_the_others_are_read():
    found = read(f"```statblock\nname: [oops\n```\n{FENCED}\n\nOrc: AC 6, HD 1")
    assert [one.name for one in found.characters] == ["Newt"]
    assert "line 1" in found.problems[0]
    assert found.warnings == ["Line 17 is not read: “AC 6, HD 1”"]


def test_yaml_runs_no_code(tmp_path):
    tagged = f"notes: !!python/object/apply:os.mkdir ['{tmp_path / 'made'}']"
    assert numbers(only(f"```statblock\n{YAML}{tagged}\n```", "Obsidian statblocks")) == NEWT
    assert not (tmp_path / "made").exists()


LAUGHS = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"```statblock\n{LAUGHS}```", "aliases"),
        (f"```statblock\na: {'[' * 200}{']' * 200}\n```", "nested too deeply"),
        ('{"a":' * 200 + "1" + "}" * 200, "nested too deeply"),
        (f"```statblock\nname: {'x' * 2**20}\n```", "1 MB"),
        ("AC 1, " * 9000, "over 1,000 sheets"),
    ],
    ids=["aliases", "deep YAML", "deep JSON", "large", "many"],
)
def test_files_that_would_grow_without_bounds_are_refused(text, cause):
    with pytest.raises(Refusal, match=cause):
        read(text)


def test_an_alias_within_itself_is_refused():
    assert "cannot be read" in read("```statblock\nhp: &a [*a]\n```").problems[0]


@pytest.mark.parametrize("key", ["system", "data"])
def test_foundrys_old_school_essentials(key):
    def weapon(name, damage, count, pattern):
        numbers = {"damage": damage, "counter": {"max": count}, "pattern": pattern}
        return {"name": name, "type": "weapon", key: numbers}

    saves = zip(("death", "wand", "paralysis", "breath", "spell"), range(12, 17), strict=True)
    system = {
        "hp": {"hd": "4d8", "value": 3, "max": 18},
        "ac": {"value": 6},
        "aac": {"value": 13},
        "thac0": {"value": 16},
        "saves": {save: {"value": number} for save, number in saves},
        "details": {"morale": 7, "xp": "125"},
    }
    items = [
        weapon("Claw", "1d3", 2, "red"),
        weapon("Bite", "1d6 + poison", 1, "red"),
        weapon("Hug", "2d8", 1, "green"),
    ]
    actor = {"name": "Bear", "type": "monster", key: system, "items": items}
    bear = only(actor, "Foundry actors (OSE)")
    assert numbers(bear) == ("Bear", 13, 18, 3, "2 x claw (1d3), 1 x bite (1d6)")
    sheet = bear.sheet
    assert (sheet.morale, sheet.xp, sheet.save, sheet.in_hand.rider) == (7, 125, 15, "poison")
    assert sheet.arsenal["hug"].damage == "2d8"


def test_foundrys_shadowdark_as_a_pack_of_lines():
    def attack(name, count, damage):
        numbers = {"attack": {"num": count}, "bonuses": {"attackBonus": 4}, "damage": damage}
        return {"_id": name, "name": name, "type": "NPC Attack", "system": numbers}

    items = [attack("Tail", 1, {"value": "2d6"}), attack("Claw", 2, {"value": "1d8"})]
    items.append(attack("Bite", 1, {"value": "1d4", "special": "Poison"}))
    system = {
        "attributes": {"ac": {"value": 9}, "hp": {"max": 22}},
        "level": {"value": 5},
        "notes": "<b>ATK</b> 2 claw +4 (1d8) and 1 bite +4 (1d4) or 1 tail +4 (2d6), <b>MV</b>",
    }
    actor = {"name": "Drake", "type": "NPC", "system": system, "items": ["Tail", "Claw", "Bite"]}
    drake = only("\n".join(map(json.dumps, [actor, *items])), "Foundry actors (Shadowdark)")
    assert numbers(drake) == ("Drake", 9, 22, 4, "2 x claw (1d8), 1 x bite (1d4)")
    assert drake.sheet.arsenal["bite"].rider == "poison"


@pytest.mark.parametrize(
    "text",
    [
        "Caves\nMole King\tSolitary\nDig (b[2d8]+1 damage, 1 piercing)\t16 HP\t3 Armor\nClose",
        "Mole King Solitary, Large\nDig (b[2d8]+1 damage) 16 HP 3 Armor",
        "### Mole King\n*Solitary, Large*\n\n**Dig** (b[2d8] + 1 damage)\n16 HP; 3 Armor",
    ],
)
def test_dungeon_world(text):
    mole = only(text, "Dungeon World")
    assert numbers(mole) == ("Mole King", 16, 16, 0, "1 x dig (2d8kh1+1)")
    assert (mole.sheet.armor, mole.sheet.wounds) == ("trollskin", 3)


@pytest.mark.parametrize(
    "text",
    [
        "## Reed Man\n\n9 HP, 1 Armor, 16 STR, 11 DEX, 4 WIL, flail (d8) or sling (d4)\n\n- Dry.",
        "- **Reed Man**: 9 HP, 1 Armor (bark), 16 STR, 11 DEX, 4 WIL, flail (d8) or sling (d4)",
        "Reed Man\nHP 9, Armor 1, STR 16, DEX 11, WIL 4, flail (d8), sling (d4)",
    ],
)
def test_cairn(text):
    reed = only(text, "Cairn")
    assert numbers(reed) == ("Reed Man", 12, 9, 0, "1 x flail (1d8)")
    assert (reed.sheet.armor, reed.sheet.wounds, reed.sheet.stats) == ("light", 1, {"str": 2})
    assert reed.sheet.arsenal["sling"].damage == "1d4"


def test_other_json_is_read_key_by_key_at_any_depth():
    defense = {"armor_class": "14", "hit_dice": "4", "no_appearing": "1d6"}
    offense = {"no_of_attacks": "2 hooves", "damage": "1d4", "morale": 8}
    ox = {"name": "Ox", "rules": {"old": {"guard": defense, "fight": offense}}}
    monster = only({"a": {"b": {"c": {"d": {"e": [ox]}}}}}, "")
    assert (*numbers(monster), monster.sheet.morale) == ("Ox", 14, 18, 3, "2 x hooves (1d4)", 8)


@pytest.mark.parametrize("first", ["Troop", "Name"])
def test_low_armor_classes_descend_without_hit_dice(first):
    found = read(f"{first},Armour Class,Damage\nPike,5,1d8\nSling,8,1d4\nLance,3,1d10")
    assert [one.sheet.ac for one in found.characters] == [14, 11, 16]


def test_points_of_armor_in_a_table():
    mole = only("Monster,HP,Armor,Damage\nMole,16,1,b[2d8]+1", "")
    assert (*numbers(mole), mole.sheet.wounds) == ("Mole", 12, 16, 0, "1 x attack (2d8kh1+1)", 3)


def test_more_headings():
    monster = only("Name,AC,Hit Pts,Melee Attack,Melee Damage\nOgre,14,19,+4,1d10", "")
    assert numbers(monster) == ("Ogre", 14, 19, 4, "1 x attack (1d10)")


def test_a_hidden_worksheet_is_named_and_an_escaped_line_break_is_a_space(saved_workbook):
    def hide(book):
        secret = book.create_sheet("Old")
        secret.append(["name", "hp"])
        secret.append(["Spy", 3])
        secret.sheet_state = "hidden"

    found = sheet_files.read(
        saved_workbook([["name", "hp"], ["Cave_x000a_Orc", 5]], hide), pc=False
    )
    assert [one.name for one in found.characters] == ["Cave Orc"]
    assert found.warnings == ["Hidden worksheets are passed over: “Old”."]


async def test_the_reply_begins_with_doubts_and_names_the_format(table, tmp_path):
    (path := tmp_path / "foes.md").write_text("# Wisp\n3 HP, 4 STR, 17 DEX, 13 WIL")
    await table.play(f"gm: /bestiary import file:{path}\nsays Read as Cairn")
    text = table.last.text
    assert text.index("Wisp: no attack is given") < text.index("Saved 1 sheet")
