"""Finds the rider in the words around an attack's dice, such as the poison in `1d4 + poison`."""

import re

from bot.rules.sheets.amounts import split_rider
from bot.rules.sheets.riders import riders_in
from bot.rules.sheets.weapons import LONGEST_RIDER, kind_of, singulars

EFFECT = re.compile(
    r"\b(?:none|nil|no damage|special|see|var(?:ies|iable)|poison|venom|paraly|petrif|drain|stun"
    r"|charm|confus|diseas|sleep|blind|fear|death|rust|chok|transform|turn|entangl|grab|hold|save"
    r"|spell|breath|gaze|curse|acid|swallow|suffocat|slow|web|magic)",
    re.I,
)
_ADDED = re.compile(
    r"(?:[a-z]+ ){0,3}?(?:[+&,;]|(?:plus|and|with)\b) ?(?:(?:all|each) \+ )?(.+)", re.I
)
_NO_RIDER = re.compile(
    r"(?:none|nil|no damage|see|var(?:ies|iable)|or|each|all|(?:by |as |per )?weapons?|x ?\d)\b"
    r"|[^a-z]*$|[-+]?\d+ to hit|special$|\d*[-d]\d|double near",
    re.I,
)
_SAVE_AGAINST = re.compile(r"^save (?:vs\.?|versus|against) (poison|paralysis|petrification)", re.I)
_LOOSE_TERMS = re.compile(
    r"(poison|venom|paralysis|petrification)[,:;]? ((?:save|or|for|[-+\d])[^()]*)", re.I
)
_WORDS_IN_BRACKETS = re.compile(r"([^#(]+) \(([^()]*)\)")


def is_in(damage: str) -> bool:
    """Say whether typed damage surely has a rider, as `1d6 + fever` and `1d6 (poison)` have."""
    if bracketed := _WORDS_IN_BRACKETS.fullmatch(damage):
        damage = bracketed[1]
        if any(rider.save for rider in riders_in(bracketed[2])):
            return True
    return bool(split_rider(damage)[1])


def after_dice(text: str) -> str:
    """Return the rider in the text that follows the dice, or an empty string."""
    text = text.strip()
    if text.lower().startswith("or "):
        return ""
    if added := _ADDED.fullmatch(text):
        return alone(added[1])
    if text.startswith("(") and text.endswith(")") and not kind_of(text):
        return alone(text[1:-1])
    return alone(text) if EFFECT.match(text) else ""


def alone(text: str) -> str:
    """Return words that stand without dice as a rider, unless they only say "none" or the like."""
    text = re.sub(r"(?i)^(?:(?:all|each) )?(?:\+|plus\b)", "", text.strip()).strip()
    return "" if _NO_RIDER.match(text) else text


def of_attack(rider: str, attack: str) -> str:
    """Write a rider as a weapon holds it: without the attack's name, and its terms in brackets."""
    names = {form for word in attack.lower().split() for form in singulars(word)}
    words, bracket, terms = rider.partition(" (")
    kept = words.split()
    while kept and kind_of(kept[-1]) and names & set(singulars(kept[-1].lower())):
        kept.pop()
    if len(kept) > 1 and kept[0].lower() == "poison" and kind_of(words) and "+" not in words:
        kept = kept[:1]
    rider = _SAVE_AGAINST.sub(r"\1", " ".join(kept) + bracket + terms) if kept else ""
    if loose := _LOOSE_TERMS.fullmatch(rider):
        rider = f"{loose[1]} ({loose[2]})"
    rider = rider.lower() if rider.istitle() else rider
    return rider if len(rider) <= LONGEST_RIDER else f"{rider[: LONGEST_RIDER - 1]}…"
