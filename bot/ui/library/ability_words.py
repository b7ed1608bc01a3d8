"""Explains what an ability does, in plain sentences."""

from bot.rules.effects.conditions import usual_save
from bot.rules.sheets.ability import USUAL_EFFECTS, Ability
from bot.rules.sheets.names import fold, listed
from bot.ui.kit.text import counted, escape, signed

_WHEN = {
    "use": "When its owner spends a turn on /use",
    "hit": "When its owner hits with {attack}",
    "struck": "When {attack} hits its owner",
    "missed": "When {attack} misses its owner",
    "turn": "As its owner's turn begins",
    "fall": "When its owner goes down",
}
_ON_SELF = {"use": "By spending a turn on /use", "turn": "Each time that their turn begins"}
_ATTACKS = {
    None: "an attack",
    "weapon": "a weapon attack",
    "unarmed": "an unarmed attack",
    "melee": "a melee attack",
    "ranged": "a ranged attack",
}
_OTHER = {
    "use": "each target",
    "hit": "the one who was hit",
    "struck": "the attacker",
    "missed": "the attacker",
    "fall": "whoever felled them",
}
_WHO = {
    "self": "its owner",
    "engaged": "everyone engaged with them",
    "foes": "each foe in their area",
    "allies": "each ally in their area",
    "everyone": "everyone else in their area",
}
_MANEUVERS = {
    "attack": "faces a free attack from its owner",
    "disarm": "is disarmed",
    "sunder": "has their weapon broken, or else their shield",
    "take-out": "is taken out",
}


def meaning(ability: Ability) -> str:
    """Describe the ability in Markdown, without its name. Its author's words are escaped."""
    if ability.when == "art":
        return "One of the Sword-Breaker King Arts, which /rules explains."
    weapon = ("" if ability.when == "hit" else "an attack with ") + escape(ability.only or "")
    opening = _WHEN[ability.when].format(attack=_ATTACKS.get(ability.only, weapon))
    clauses = [f"the blow does {ability.reduce} less"] if ability.reduce else []
    if results := _results(ability):
        whom = _WHO.get(ability.whom) or _OTHER[ability.when]
        clauses.append(f"{whom} {listed(results)}{_saving(ability)}")
        if ability.whom == "self":
            opening = _ON_SELF.get(ability.when, opening)
    sentences = [f"{opening}, {', and '.join(clauses) or 'its words are shown'}."]
    if ability.targets == "all":
        sentences.append("It is meant for any number of targets in one area.")
    elif ability.targets:
        most = "one target" if ability.targets == 1 else f"up to {ability.targets} targets"
        sentences.append(f"It is meant for {most}.")
    if ability.may:
        sentences.append("It asks first.")
    if ability.uses:
        times = {1: "once", 2: "twice"}.get(ability.uses, f"{ability.uses} times")
        sentences.append(f"It works {times} between rests.")
    if ability.text:
        sentences.append(f"“{escape(ability.text)}”")
    return " ".join(sentences)


def labelled(damage: str) -> str:
    """Write damage for a sentence, so that `2d6 # fire` becomes `2d6 fire`."""
    return escape(damage.replace(" # ", " ").removesuffix(" damage"))


def _results(ability: Ability) -> list[str]:
    results = [
        ability.damage and f"takes {labelled(ability.damage)} damage",
        ability.heal and f"is healed by {escape(ability.heal)}",
        ability.condition and _condition(ability, ability.condition),
        ability.do and _MANEUVERS[ability.do],
    ]
    return [result for result in results if result]


def _condition(ability: Ability, name: str) -> str:
    effect = ability.effect or USUAL_EFFECTS.get(fold(name), "none")
    effects = [
        effect != "none" and effect.replace("-", " "),
        ability.attack and f"{signed(ability.attack)} to attack",
        ability.ac and f"{signed(ability.ac)} AC",
        ability.ongoing and f"{labelled(ability.ongoing)} damage each turn",
    ]
    does = ", ".join(str(each) for each in effects if each) or "only a label"
    ends = []
    if turns := ability.turns:
        span = counted(turns, "turn") if isinstance(turns, int) else f"{escape(turns)} turns"
        ends.append(f"for {span}")
    if fold(name) == "asleep":
        ends.append("until a hit lands on them")
    if ability.until == "hurt":
        ends.append("until they are hurt")
    elif ability.until == "save":
        against = ability.save or usual_save(name)
        ends.append(f"until they save against {against} as one of their turns ends")
    return f"is {escape(name)} ({does}) {' or '.join(ends) or 'until it is taken off'}"


def _saving(ability: Ability) -> str:
    if not ability.save:
        return ""
    against = "death or poison" if ability.save == "death" else ability.save
    if ability.damage and ability.saved == "half":
        rest = " and avoids the rest" if ability.condition or ability.do else ""
        return f"; a save against {against} halves the damage{rest}"
    if ability.heal:
        return f"; one who saves against {against} is only healed"
    return f", unless they save against {against}"
