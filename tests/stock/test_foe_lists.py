"""Finding foes in what a module prints, and in a table's result."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.importers.foe_lists import in_list, in_prose
from bot.importers.plurals import singular
from bot.services.caller import Caller
from bot.services.fight.foe_names import FoeNames

NAMES = FoeNames(
    None, Caller(1, 1, 1, "", False), ["rat, giant", "worm (12 hd)", "one eye", "bogy"]
)


def spelled(found):
    return "; ".join(
        f"{foes.count} {NAMES.entry(foes.name) or foes.name}".strip() for foes in found
    )


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("2d4 Goblins and an Ogre", "2d4 Goblin; 1 Ogre"),
        ("three wolves, twenty-one lizardmen & a lone elf", "3 Wolf; 21 Lizard Man; 1 Elf"),
        ("half a dozen harpies; two dozen men-at-arms", "6 Harpy; 24 Man-at-Arms"),
        ("a pack of 2-8 dire wolves led by a werewolf", "2-8 Dire Wolf; 1 Werewolf"),
        ("Goblins (2d4), Orcs x3 + 2x zombie", "2d4 Goblin; 3 Orc; 2 Zombie"),
        ("1d4+1 cyclopes and a pair of pegasi", "1d4+1 Cyclops; 2 Pegasus"),
        ("One Eye, 2 Worm (12 HD), 4 giant rats", "one eye; 2 worm (12 hd); 4 rat, giant"),
        ("2 bogies and 2 Giant Rat (stock)", "2 bogy; 2 Giant Rat"),
        ("6 Brutes (AC 6, Att 1 x axe (1d6) and 1 x bite) and an ogre", "6 Brutes; 1 Ogre"),
        ("3 Brutes: AC 6, hp 4, 4, 3, D 1-6 and 2 wolves", "3 Brutes; 2 Wolf"),
    ],
)
def test_a_list_is_read_alike_when_typed_and_when_rolled(text, meant):
    found, unread = in_list(text, NAMES.is_known)
    assert (spelled(found).replace(" (stock)", ""), unread) == (meant, [])
    assert in_prose(text, NAMES.is_known) == found


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("5 (2d4) goblins, arguing over 2 wolf pelts and a goblin skull", "5 Goblin"),
        ("3 hungry gray wolves howling", "3 Wolf"),
        ("A lone troll eating a dead horse", "1 Troll"),
        ("Patrol (1d6 orcs)", "1d6 Orc"),
        ("2 goblins or 1 ogre", "2 Goblin"),
        ("The corpse of an ogre, with 30 gp", ""),
        ("A basilisk guards its nest", "1 Basilisk"),
        ("5 orcs hunt for the ogre", "5 Orc"),
        ("A troll's club", ""),
        ("Goblin patrol", "Goblin"),
        ("Beetle, Fire (1d8)", "1d8 Fire Beetle"),
        ("Rats scurry away; no goblins", ""),
        ("Trap: a 10' pit, 1d6 damage", ""),
    ],
)
def test_prose_gives_only_the_foes_who_are_there(text, meant):
    assert spelled(in_prose(text, NAMES.is_known)).replace(" (stock)", "") == meant


def test_a_list_accounts_for_all_its_words():
    assert in_list("2 goblins or 1 ogre", NAMES.is_known)[1] == ["or"]
    assert in_list("2 orcs with spears (asleep)", NAMES.is_known)[0][0].left_out == (
        "with spears asleep"
    )


def test_singulars():
    plurals = "Thieves, Zombies, Harpies, Liches, Horses, Medusae, Shamans, Mice, Swarms of Bats"
    assert ", ".join(map(singular, plurals.split(", "))) == (
        "Thief, Zombie, Harpy, Lich, Horse, Medusa, Shaman, Mouse, Swarm of Bats"
    )


PIECES = ["2d4", "orcs", "a", " ", " ", "and", "(", ")", "AC 6", ":", ",", "x3", "of", "İ", "half"]


@settings(max_examples=100, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join))
def test_groups_never_overlap_in_any_text(text):
    spans = [at for foes in in_list(text, NAMES.is_known)[0] for at in (foes.start, foes.end)]
    assert spans == sorted(spans)
