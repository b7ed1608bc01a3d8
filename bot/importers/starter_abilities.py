"""Abilities to begin with: the usual first spells, monsters' tricks, and a few techniques."""

from msgspec.structs import replace

from bot.rules.sheets.ability import Ability

_SPELLS = (
    Ability("Magic Missile", damage="1d6 + 1", uses=1, text="A bright dart that cannot miss."),
    Ability("Sleep", save="spells", condition="asleep", uses=1),
    Ability("Cure Wounds", heal="1d6 + 1", uses=1),
    Ability("Mage Shield", who="self", condition="shielded", turns=6, ac=4, uses=1),
    Ability("Bless", condition="blessed", turns=6, attack=1, uses=1),
    Ability("Blinding Light", save="spells", condition="blinded", turns=3, attack=-2, uses=1),
    Ability("Hold Person", save="spells", condition="paralysed", turns=3, uses=1),
    Ability("Web", save="breath", condition="entangled", turns=3, uses=1),
    Ability("Fireball", damage="6d6", save="spells", uses=1),
    Ability("Lightning Bolt", damage="6d6", save="spells", uses=1),
)
_TRICKS = (
    Ability("Ghoul's Touch", "hit", "melee", save="paralysis", condition="paralysed", turns=3),
    Ability("Venom", "hit", save="death", condition="poisoned", turns=3, ongoing="1d4"),
    Ability("Deadly Sting", "hit", "melee", save="death", do="take-out"),
    Ability("Grab", "hit", "melee", save="paralysis", condition="entangled", turns=1),
    Ability("Rusting Touch", "hit", "melee", save="wands", do="sunder"),
    Ability("Regeneration", "turn", heal="3"),
    Ability("Thick Hide", "struck", "weapon", reduce=2),
    Ability("Spines", "struck", "melee", damage="1d4", save="breath", saved="none"),
    Ability("Fire Breath", damage="4d6", save="breath", uses=3),
    Ability("Stony Gaze", save="paralysis", condition="petrified", effect="cannot-act"),
    Ability("Howl", who="foes", save="spells", condition="shaken", turns=2, attack=-1, uses=1),
    Ability("Death Burst", "fall", damage="2d6", save="breath"),
)
_TECHNIQUES = (
    Ability("Riposte", "missed", "melee", do="attack", may=True),
    Ability("Iron Shirt", "struck", "unarmed", reduce=2),
    Ability("Stunning Palm", "hit", "unarmed", save="paralysis", condition="stunned", turns=1),
    Ability("Twisting Blade", "hit", "melee", save="paralysis", do="disarm", uses=2, may=True),
    Ability("Whirlwind", who="engaged", do="attack", uses=1),
    Ability("Second Wind", who="self", heal="1d6", uses=1),
)


def starter_abilities() -> dict[str, list[Ability]]:
    sets = {"spells": [*_SPELLS], "tricks": [*_TRICKS], "techniques": [*_TECHNIQUES]}
    # The 2d6 of an armor fight is rolled against no armor class.
    for_armor = [_in_wounds(it) for it in (*_SPELLS, *_TRICKS, *_TECHNIQUES) if not it.ac]
    return sets | {"armor": for_armor}


def _in_wounds(it: Ability) -> Ability:
    """An armor fight counts wounds, of which most fighters have one."""
    if not (it.damage or it.heal or it.ongoing or it.reduce):
        return it
    return replace(
        it,
        name=f"{it.name} (wounds)",
        damage=it.damage and ("2" if it.damage in ("4d6", "6d6") else "1"),
        heal=it.heal and "1",
        ongoing=it.ongoing and "1",
        turns=1 if it.ongoing else it.turns,
        reduce=min(it.reduce, 1),
        # Without a limit, it would stop every serious weapon for good.
        uses=1 if it.reduce else it.uses,
    )
