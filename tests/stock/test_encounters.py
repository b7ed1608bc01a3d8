"""Stock monsters, `/encounter`, and the buttons under a table's result, as a GM meets them."""

import pytest

from bot.ui.kit.message import Message

PARTY = """
    gm: /party create name:The Lanterns system:{system}
    ann: /character create name:Mira hp:12
    ann: /party join
"""


async def names(table):
    return [fighter["name"] for fighter in (await table.fight())["fighters"]]


async def test_one_command_gives_a_ghoul_that_paralyses(table):
    await table.play("""
        gm: /encounter foes:a ghoul
        expect fight: system=hp
        ann: /join name:Ada hp:20
        gm: /attack by:Ghoul target:Ada rolls:18 1 2 1 1
        expect Ada: conditions=paralysed
    """)


async def test_taps_give_a_ghoul_after_the_members_own(table):
    await table.play("""
        gm: /bestiary save name:Ogre Mage
        gm: /fight start system:armor
        gm: click Add foes
        gm: click Ghoul (stock)
        gm: click 2
        expect Ghoul 2: morale=9, immune=undead
    """)
    offered = await table.offered("gm: /fight add name:ogre")
    assert [label.split(" · ")[0] for label in offered] == ["Ogre Mage", "Ogre (stock)"]


async def test_a_bare_name_can_be_swapped_for_the_stock_monster(table):
    await table.play("""
        gm: /fight start system:hp
        gm: /fight add name:Ogre count:2 area:gate
        refused ann: click Use the stock Ogre
        gm: /hit target:Ogre 1 damage:2
        restart
        gm: click Use the stock Ogre
        expect Ogre 1: hp=17, ac=14, area=gate
        gm: /undo
        expect Ogre 2: hp=6, ac=12
        gm: /fight add name:Troll hp:9
        never Use the stock
        gm: /fight add name:Wolf hidden:true
        gm: click Use the stock Wolf
    """)
    assert not any("Wolf" in post.text for post in table.last.messages if not post.private)
    await table.play("gm: /fight reveal\nexpect Wolf: hp=11")


async def test_a_number_at_the_start_of_a_name_points_to_encounter(table):
    await table.play("""
        gm: /fight start system:hp
        gm: /fight add name:2d4 Goblins and an Ogre
        expect said the number is part of this name
        gm: /fight add name:3 orcs
        expect said the number is part of this name
        gm: /fight add name:3rd Guard
        expect unsaid the number is part of this name
    """)


async def test_plural_weapons_and_no_weapon_are_told_in_plain_words(table):
    await table.play("""
        gm: /fight start system:hp
        gm: /fight add name:Cat stats:AC 7 [12], HD 1, Att 1 x claws (1d2)
        expect said claws are unarmed
        gm: /bestiary save name:Moss stats:AC 7 [12], HD 1, Att none
        expect said It has no attack.
        expect unsaid no damage
    """)


async def test_hit_points_for_each(table):
    await table.play("""
        gm: /fight start system:hp
        gm: /fight rules hitpoints:roll
        gm: /fight add name:Orc count:4 stats:AC 6, HD 1, hp 8, 6, 7
        expect Orc 3: hp=7
        expect Orc 4: hp=8
        gm: /fight add name:Imp count:2 hp:3 stats:AC 6, HD 1, hp 8, 6
        expect Imp 2: hp=3
        gm: /fight add name:Rat area:pit stats:AC 7, HD 1, hp 4, 3, 2
        expect Rat: hp=4
        gm: click Add all 3
        expect Rat 3: hp=2, area=pit
        gm: /undo
        expect Rat: hp=4
    """)


async def test_counts(table):
    await table.play("""
        gm: /fight start system:hp
        dice 4 4 1
        gm: /fight add name:Bat count:1d4!
        gm: /fight add name:Bat count:0000000000002
        refused gm: /fight add name:Bat count:--2
        refused gm: /fight add name:Bat count:1d4!-2
        refused gm: /fight add name:Bat count:1d100!
    """)
    assert len(await names(table)) == 11


async def test_an_encounter_starts_the_partys_fight_and_is_undone_at_once(table):
    await table.play(f"""{PARTY.format(system="armor")}
        gm: /bestiary save name:Wolves hp:30
        refused ann: /encounter foes:an ogre
        refused gm: /encounter foes:an ogre and two Gobblins
        says Did you mean Goblin?
        refused gm: /encounter foes:150 rats and 60 orcs
        expect no fight
        dice 1 1
        gm: /encounter foes:2d4 Goblins, a wolf and 2 cave brutes (AC 6, HD 1, hp 5, 3, D 1-6)
        expect fight: system=armor
    """)
    assert await names(table) == [
        *("Mira", "Goblin 1", "Goblin 2", "Wolves", "Cave Brute 1", "Cave Brute 2")
    ]
    await table.play("gm: /undo")
    assert await names(table) == ["Mira"]
    await table.play("""
        refused ann: /encounter foes:an ogre
        gm: /encounter foes:an ogre, another ogre and 60 rats
    """)
    assert (await names(table))[1:3] == ["Ogre", "Ogre 2"]
    assert (await names(table))[-1] == "Rat 60"


async def test_a_hidden_encounter_tells_the_players_only_that_a_fight_began(table):
    await table.play("gm: /encounter foes:three wights hidden:true")
    first, *others = table.last.messages
    assert first.private and "Wight" in first.text
    assert not any("Wight" in post.text for post in others if not post.private)
    await table.play("ann: /join\nann: /fight log\nnever Wight\ngm: /fight reveal\nsays Wight 3")


async def test_an_encounter_waits_behind_a_question(table):
    await table.play("""
        gm: /fight start system:hp
        ann: /join name:Ada hp:20
        gm: /fight add name:Pip master:Ada
        gm: /hit target:Ada damage:1
        gm: /encounter foes:two orcs
        restart
        ann: /answer choice:master
        expect Orc 2: hp=4
    """)


async def test_a_secret_result_leads_to_a_fight_and_stays_secret(table):
    await table.play(f"""{PARTY.format(system="hp")}
        gm: /table save name:Crypt rows:1-3 1d4 goblins under the ALTAR, and 2 Dust_Imps (AC 5, HD 2, has the KEY); 4-6 dust
        gm: /table roll name:Crypt secret:true rolls:1 3
        gm: click Reaction
    """)  # noqa: E501
    assert all(post.private for post in table.last.messages)
    await table.play("restart\ngm: click Fight\nexpect Dust_Imp 2: hp=9, ac=14")
    public = "".join(post.text for post in table.last.messages if not post.private)
    assert "Goblin 3" in public and "ALTAR" not in public and "KEY" not in public
    assert len(await names(table)) == 6
    await table.play("ann: /fight export")
    assert b"KEY" not in table.attached


@pytest.mark.parametrize("party", [PARTY.format(system="hp"), ""], ids=["party", "no party"])
async def test_only_a_gm_presses_the_buttons_of_a_public_result(table, party):
    await table.play(f"""{party}
        gm: /table save name:Goblin Caves rows:an ogre; 2 wolves (1d4 rounds away)
        gm: /table roll name:Goblin Caves rolls:1
        refused ann: click Fight
        refused ann: click Reaction
        {"refused ann: click Odds" if party else "never Odds"}
        gm: click Fight
    """)
    assert await names(table) == (["Mira", "Ogre"] if party else ["Ogre"])


async def test_odds_weigh_the_party_against_the_foes_that_were_rolled(table, monkeypatch):
    asked = []

    async def show_odds_against(feature, responder, fight, groups):
        asked.append((fight.names, [(group.character.name, group.count) for group in groups]))
        await responder.send(Message("Odds", private=True))

    monkeypatch.setattr("bot.cogs.fight.encounters.show_odds_against", show_odds_against)
    await table.play(f"""{PARTY.format(system="hp")}
        gm: /table save name:Road rows:1-3 1d4 wolves and an ogre; 4-6 rain
        gm: /table roll name:Road rolls:1 3
        gm: click Odds
        expect no fight
        gm: /encounter foes:a rat
        gm: click Odds
    """)
    foes = [("Wolf", 3), ("Ogre", 1)]
    assert asked == [(["Mira"], foes), (["Mira", "Rat"], foes)]
