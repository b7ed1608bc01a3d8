"""Offers ready-made abilities: the usual first spells, monsters' tricks and a few techniques."""

from msgspec.structs import replace

from bot.rules.sheets.ability import Ability

_DART = "A bright dart that cannot miss."
_SPELLS = (
    Ability("Magic Missile", damage="1d6 + 1 # force", uses=1, text=_DART, targets=1),
    Ability("Sleep", save="spells", condition="asleep", uses=1, targets=4),
    Ability("Cure Wounds", heal="1d6 + 1", uses=1, targets=1),
    Ability("Mage Shield", who="self", condition="shielded", turns=6, ac=4, uses=1),
    Ability("Bless", condition="blessed", turns=6, attack=1, uses=1, targets="all"),
    Ability(
        "Blinding Light", save="spells", condition="blinded", turns=3, attack=-2, uses=1, targets=1
    ),
    Ability("Hold Person", save="spells", condition="paralysed", turns=3, uses=1, targets=4),
    Ability("Web", save="breath", condition="entangled", turns=3, uses=1, targets=4),
    Ability("Fireball", damage="6d6 # fire", save="spells", uses=1, targets="all"),
    Ability("Lightning Bolt", damage="6d6 # lightning", save="spells", uses=1, targets="all"),
)
_TRICKS = (
    Ability("Ghoul's Touch", "hit", "melee", save="paralysis", condition="paralysed", turns=3),
    Ability("Venom", "hit", save="death", condition="poisoned", turns=3, ongoing="1d4 # poison"),
    Ability("Deadly Sting", "hit", "melee", save="death", do="take-out"),
    Ability("Grab", "hit", "melee", save="paralysis", condition="entangled", turns=1),
    Ability("Rusting Touch", "hit", "melee", save="wands", do="sunder"),
    Ability("Regeneration", "turn", heal="3"),
    Ability("Thick Hide", "struck", "weapon", reduce=2),
    Ability("Spines", "struck", "melee", damage="1d4 # piercing", save="breath", saved="none"),
    Ability("Fire Breath", damage="4d6 # fire", save="breath", uses=3, targets="all"),
    Ability("Stony Gaze", save="paralysis", condition="petrified", effect="cannot-act", targets=1),
    Ability("Howl", who="foes", save="spells", condition="shaken", turns=2, attack=-1, uses=1),
    Ability("Death Burst", "fall", damage="2d6 # fire", save="breath"),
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
    # An armor fight does not use armor class, so abilities that change it are left out.
    for_armor = [
        _in_wounds(ability) for ability in (*_SPELLS, *_TRICKS, *_TECHNIQUES) if not ability.ac
    ]
    return sets | {"armor": for_armor}


def _wounds(damage: str) -> str:
    dice, mark, label = damage.partition(" # ")
    return ("2" if dice in ("4d6", "6d6") else "1") + mark + label


def _in_wounds(ability: Ability) -> Ability:
    """Scale an ability down for an armor fight, where most fighters have only one wound."""
    if not (ability.damage or ability.heal or ability.ongoing or ability.reduce):
        return ability
    return replace(
        ability,
        name=f"{ability.name} (wounds)",
        damage=ability.damage and _wounds(ability.damage),
        heal=ability.heal and "1",
        ongoing=ability.ongoing and _wounds(ability.ongoing),
        turns=1 if ability.ongoing else ability.turns,
        reduce=min(ability.reduce, 1),
        # Without a limit, it would stop every serious weapon for good.
        uses=1 if ability.reduce else ability.uses,
    )
