"""Reads attacks from the sentences in which the fifth edition describes a monster's actions."""

import re
from collections import Counter
from collections.abc import Sequence

from bot.importers.stat_lines.attacks import NUMERALS, Attack
from bot.rules.sheets.weapons import NO_DAMAGE, singulars

ATTACK = re.compile(r"Attack(?: Roll)? ?: ?([-+] ?\d\d?)|([-+]\d\d?) to hit\b(?! with)", re.I)
_HIT = re.compile(r"\bHit ?: ?(.*)")
_DAMAGE = re.compile(
    r"(?:(?:\d+ ?)?\((\d+d\d+(?: ?[-+] ?\d+)?)\)|(\d+(?:d\d+(?: ?[-+] ?\d+)?)?))( [a-z]+)?? damage",
    re.I,
)
_OTHER_CASE = re.compile(r"(?:,? or \d[^.]{0,120}?(?=,? plus ))?,? (?:plus|and) ", re.I)
_SAVE = re.compile(r"DC (\d\d?) (\w+) sav|(\w+) Saving Throw ?: DC (\d\d?)", re.I)
_EFFECT = re.compile(
    r"paraly[sz]ed|petrified|poison|disease|cursed|grappled|restrained|swallowed|prone|stunned"
    r"|frightened|charmed|blinded|hit point maximum",
    re.I,
)
_COUNTS = {"once": 1, "twice": 2, "a": 1, "an": 1} | {
    word: count for count, word in enumerate(NUMERALS, 1)
}
_COUNT = re.compile(rf"\b({'|'.join(_COUNTS)}|\d\d?)\b")
_NAMED = re.compile(
    r"(?:^|(?<=[.:)] ))(?:Actions )?([A-Z][\w'’ -]{1,40}(?:[. ]{1,2}\([^()]{1,60}\))?)"
    r" ?(?:\.(?: ?\.)? |: (?=Melee|Ranged))"
)
_OPENS_ACTION = re.compile(r"(?:Melee|Ranged)\b|(?:The|It|In) ")


def in_text(text: str) -> list[tuple[str, str]]:
    """Split running text into actions, each of which is a short name and then its description."""
    names = [
        name
        for name in _NAMED.finditer(text)
        if len(name[1].partition("(")[0].split()) <= 4 and _OPENS_ACTION.match(text, name.end())
    ]
    ends = [*(name.start() for name in names[1:]), len(text)]
    return [(name[1], text[name.end() : end]) for name, end in zip(names, ends, strict=False)]


def attacks_of(actions: Sequence[tuple[str, str]], doubts: list[str]) -> list[Attack]:
    """Return the attacks among named actions. Multiattack, or else the first, is the routine."""
    attacks = [_attack(name, text) for name, text in actions if ATTACK.search(text[:200])]
    multiattack = next((text for name, text in actions if name.lower().startswith("multi")), "")
    counts = _counts(multiattack.lower(), attacks, doubts) if multiattack and attacks else {}
    if not counts and attacks:
        counts = {attacks[0].name: 1}
    for attack in attacks:
        attack.count = counts.pop(attack.name, None)
        attack.in_routine = attack.count is not None
    return attacks


def _attack(name: str, text: str) -> Attack:
    text = text[:2000].replace("−", "-").replace("–", "-")
    bonus, hit = ATTACK.search(text), _HIT.search(text)
    effect, at, parts = hit[1] if hit else "", 0, []
    while damage := _DAMAGE.match(effect, at):
        parts.append(f"{(damage[1] or damage[2]).replace(' ', '')}{damage[3] or ''} damage")
        further = _OTHER_CASE.match(effect, damage.end())
        at = further.end() if further else len(effect)
    return Attack(
        name.partition("(")[0].strip(" .").lower(),
        damage=" + ".join(parts) or (NO_DAMAGE if hit else None),
        bonus=int((bonus[1] or bonus[2]).replace(" ", "")) if bonus else None,
        ranged=text.lower().startswith("ranged"),
        rider=_rider(_DAMAGE.sub("", effect, len(parts)) if parts else effect),
    )


def _rider(effect: str) -> str:
    """Name what else a hit does. Its terms are kept, so that it is never rolled as an old one."""
    named, save = _EFFECT.search(effect), _SAVE.search(effect)
    terms = f"DC {save[1] or save[4]} {save[2] or save[3]} save" if save else "see its notes"
    return f"{named[0].lower() if named else 'an effect'} ({terms})" if named or save else ""


def _counts(text: str, attacks: list[Attack], doubts: list[str]) -> dict[str, int]:
    """Read how often Multiattack makes each attack. Of several choices, the first is taken."""
    sentences = [part for part in text[:1000].split(". ") if re.search(r"makes? |attacks ", part)]
    whole, _, detail = re.sub("--|[—–]", ": ", (sentences or [""])[0]).partition(":")
    whole = whole[max(whole.find(" make"), 0) :]
    counts = Counter[str]()
    choice = re.split(
        r" or (?=\w+ (?:with|\w+ attacks?)|uses?\b|it\b)|, (?:only|each)", detail or whole
    )[0]
    pieces = _COUNT.split(choice)
    for count, words in zip(pieces[1::2], pieces[2::2], strict=True):
        if name := _first_named(words, attacks):
            counts[name] += _COUNTS.get(count) or int(count)
    total = _COUNT.search(whole)
    stated = (_COUNTS.get(total[1]) or int(total[1])) if total else 1
    if not counts:
        ranged = "ranged" in whole and "melee" not in whole
        fitting = [attack for attack in attacks if attack.ranged == ranged]
        # In "two attacks, only one of which can be a bite", another attack is meant.
        limited = _first_named(whole.partition("only")[2], attacks)
        usual = [attack for attack in fitting if attack.name != limited]
        counts[(usual or attacks)[0].name] = stated
        if len(fitting) == 1 and total:
            return counts
    elif (not detail or counts.total() == stated) and not re.search(r"can (?:also )?make", text):
        return counts
    spelled = ", ".join(f"{count} x {name}" for name, count in counts.items())
    doubts.append(f"its Multiattack is taken as {spelled}")
    return counts


def _first_named(words: str, attacks: list[Attack]) -> str | None:
    """Return the name of the attack that these words mention first."""
    ends: dict[tuple[int, int], str] = {}
    for attack in attacks:
        stem = min(singulars(attack.name), key=len)
        for form in (attack.name, stem, stem.rpartition(" ")[2]):
            if form and (found := re.search(rf"\b{re.escape(form)}(?:e?s)?\b", words)):
                ends.setdefault((found.end(), -len(form)), attack.name)
    return ends[min(ends)] if ends else None
