"""Weapons, and the traits that a weapon's name suggests."""

import re
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from bot.rules.sheets.names import fold

Reach = Literal["melee", "ranged", "unarmed"]
Size = Literal["raw", "serious", "big"]

NO_DAMAGE = "none"
"""The damage of an attack that rolls to hit but deals no damage, such as a gaze."""
UNABLE_TO_ATTACK = "no attack"
"""The name of the only weapon of a monster that has no attack at all."""
LONGEST_RIDER = 100


class Weapon(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    name: str
    reach: Reach = "melee"
    damage: str = "1d6"
    size: Size = "serious"
    proficient: bool = False
    bonus: int = 0
    """This is added to the sheet's `attack` when they attack with this weapon."""
    rider: str = ""
    """What a hit brings besides damage, as it was written. See `bot.rules.sheets.riders`."""
    total_bonus: bool = False
    """Whether a stat line or a file stated the whole bonus, so that STR or DEX is not added."""
    total_damage: bool = False
    """Whether a stat line or a file stated the whole damage, so that STR is not added."""


FISTS = Weapon("fists", "unarmed", "1d2", "raw")

KNOWN_WEAPONS = {
    weapon.name: weapon
    for weapon in (
        Weapon("sword"),
        Weapon("axe"),
        Weapon("spear"),
        Weapon("mace"),
        Weapon("dagger", damage="1d4"),
        Weapon("bow", "ranged"),
        Weapon("sling", "ranged", "1d4", "raw"),
        Weapon("greatsword", damage="1d10", size="big"),
        Weapon("greataxe", damage="1d10", size="big"),
        Weapon("polearm", damage="1d10", size="big"),
        Weapon("whip", damage="1d2", size="raw"),
        FISTS,
        Weapon("fangs", "unarmed"),
        Weapon("troll punch", "unarmed", "1d10", "big"),
    )
}
"""The weapons that autocomplete suggests. `kind_of` knows many more words."""

_TWO_HANDED = Weapon("", damage="1d10", size="big")
_KINDS = {
    """claw bite talon horn tusk hoof sting stinger tail tentacle beak kick punch slam touch fang
    tooth jaw maw mouth mandible pincer pinch nip antler gore butt headbutt head ram trample stomp
    paw foot leg arm hand limb wing fin tongue trunk tendril pseudopod feeler spine quill barb
    proboscis sucker branch vine root hug squeeze constrict constriction crush coil grab grapple
    swallow engulf envelop strangle throttle rake rend peck scratch swipe slap buffet bump jump
    leap pounce charge blow strike smash pummel knee elbow palm gaze stare breath spit spray spore
    swarm wail shriek scream howl drain spell snakebite hold entangle unarmed""": Weapon(
        "", "unarmed"
    ),
    "fist": FISTS,
    """bow crossbow arbalest javelin dart arrow bolt quarrel shuriken blowgun blowpipe pistol
    musket rifle gun cannon rock boulder""": Weapon("", "ranged"),
    "sling slingshot": KNOWN_WEAPONS["sling"],
    """greatsword greataxe greatclub polearm poleaxe halberd pike maul glaive bardiche claymore
    zweihander""": _TWO_HANDED,
    "dagger knife dirk stiletto": KNOWN_WEAPONS["dagger"],
    "whip": KNOWN_WEAPONS["whip"],
    """sword longsword shortsword broadsword scimitar sabre saber rapier cutlass katana blade axe
    battleaxe handaxe hatchet spear lance trident mace morningstar flail hammer warhammer club
    cudgel staff quarterstaff pick sickle scythe weapon""": Weapon(""),
}
_BY_WORD = {word: kind for words, kind in _KINDS.items() for word in words.split()}
_IRREGULAR = {
    "hooves": "hoof",
    "teeth": "tooth",
    "feet": "foot",
    "knives": "knife",
    "staves": "staff",
}
_JOINED = re.compile(r"\b(great|pole) (sword|axe|club|arm)")
_IN_TWO_HANDS = re.compile(r"\b(?:two|2) ?h(?:and(?:ed|er)?)?\b")
_THROWN = re.compile(r"\b(?:thrown|throwing|hurled)\b")


def weapon_called(name: str) -> Weapon:
    """Make a weapon with the traits that its name suggests."""
    return KNOWN_WEAPONS.get(fold(name)) or replace(kind_of(name) or Weapon(""), name=name)


def kind_of(name: str) -> Weapon | None:
    """Return the traits for the last known word of a name, so a horn bow is a bow, or None."""
    plain = _JOINED.sub(r"\1\2", " ".join(re.findall(r"[^\W_]+", fold(name))))
    if plain.endswith(("troll punch", "troll punches")):
        return KNOWN_WEAPONS["troll punch"]
    words = _IN_TWO_HANDS.sub("", plain).split()
    kind = next(filter(None, map(_kind_of_word, reversed(words))), None)
    if _IN_TWO_HANDS.search(plain) and (kind is None or kind.reach == "melee"):
        return _TWO_HANDED
    if _THROWN.search(plain):
        return replace(kind or Weapon(""), reach="ranged")
    return kind


def is_plural(weapon: str) -> bool:
    return weapon.endswith("s") and not weapon.endswith("ss")


def singulars(word: str) -> list[str]:
    """Return the word itself, and each word that it may be the plural of."""
    return [word, _IRREGULAR.get(word, word), word.removesuffix("s"), word.removesuffix("es")]


def _kind_of_word(word: str) -> Weapon | None:
    for singular in singulars(word):
        if singular in _BY_WORD:
            return _BY_WORD[singular]
        if singular.endswith("bow") and singular != "rainbow":
            return _BY_WORD["bow"]
    return None
