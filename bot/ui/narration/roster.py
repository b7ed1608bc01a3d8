"""The fight itself: its roster, its rules, and answers to its questions."""

from bot.rules import events as e
from bot.rules.sheets.ability import SAVES
from bot.rules.sheets.names import split_number
from bot.rules.systems import SYSTEMS
from bot.ui.fight.glossary import meaning
from bot.ui.fight.questions import WORDS
from bot.ui.kit.text import bold, escape, mentions, names
from bot.ui.narration.voice import LINE, PARAGRAPH, Voice, amount, tells

_IN_SIGHT = ("name", "side", "area", "master", "owner", "weapon")
_CALLED = {
    "arsenal": "weapons",
    "bonus": "weapon's attack bonus",
    "hit_dice": "hit dice",
    "max": "most hp",
    "routine": "attacks",
} | {save: f"save vs. {save}" for save in SAVES}


@tells(e.Began)
def _(it: e.Began, voice: Voice) -> str:
    title = f"{bold(it.title)} begins" if it.title else "A fight begins"
    return f"{title}, in **{it.system}** ({SYSTEMS[it.system].summary})."


@tells(e.Ended, PARAGRAPH)
def _(it: e.Ended, voice: Voice) -> str:
    return "The fight is over."


@tells(e.Joined, LINE)
def _(it: e.Joined, voice: Voice) -> str:
    several = len(it.names) > 1
    said = f"**{names(it.names, most=4)}** {'join' if several else 'joins'} {escape(it.side)}"
    if it.master:
        said += f" as {escape(it.master)}'s minion{'s' * several}"
    return f"{said}." if it.area == "field" else f"{said}, in {escape(it.area)}."


@tells(e.Edited, LINE)
def _(it: e.Edited, voice: Voice) -> str:
    changes = []
    for name, value in it.changes.items():
        field, number = split_number(name)
        called = _CALLED.get(field, field)
        if number:
            called = name if field == "weapon" else f"weapon {number}'s {field}"
        if name in ("notes", "arsenal") or (name not in _IN_SIGHT and voice.veils(*it.names)):
            changes.append(called)
        elif name == "owner":
            changes.append(f"owner {mentions([int(value)])}")
        else:
            shown = ("yes" if value else "no") if isinstance(value, bool) else str(value)
            changes.append(f"{called} {bold(f'd{shown}' if name == 'hd' else shown or 'none')}")
    return f"Changed for **{names(it.names, most=4)}**: {', '.join(changes)}."


@tells(e.Removed, LINE)
def _(it: e.Removed, voice: Voice) -> str:
    return f"Taken off the tracker: **{names(it.names, most=4)}**."


@tells(e.RulesSet, LINE)
def _(it: e.RulesSet, voice: Voice) -> str:
    rules = it.rules.items()
    return "\n".join(f"House rule `{r}:{value}`. {meaning(r, value)}" for r, value in rules)


@tells(e.GmSet, LINE)
def _(it: e.GmSet, voice: Voice) -> str:
    member = mentions([it.member]) or "A member"
    return f"{member} is {'no longer' if it.removed else 'now'} a GM of this fight."


@tells(e.PolicySet, LINE)
def _(it: e.PolicySet, voice: Voice) -> str:
    if voice.veils(*it.names):
        return f"Changed for **{names(it.names, most=4)}**: standing answers."
    answers = ", ".join(
        f"{escape(kind.partition(':')[2])} `{answer}`" if ":" in kind else f"`{kind}:{answer}`"
        for kind, answer in it.answers.items()
    )
    return f"Standing answers for **{names(it.names, most=4)}**: {answers}."


@tells(e.Answered, LINE)
def _(it: e.Answered, voice: Voice) -> str:
    """Most answers go without saying, since what they lead to is told next."""
    name = escape(it.name)
    said = [WORDS[it.kind].sequels.get(it.choice, "").format(name)]
    if it.kind == "blow":
        said = [f"{name} picks **{it.choice.replace('+', ' + ')}**."]
    elif it.kind == "guard":
        taker = "the minions" if it.choice == "minions" else escape(it.choice)
        deed = "shields the minions" if it.choice == "master" else f"lets {taker} take the blow"
        said = [f"As master, {name} {deed}."]
    if it.always:
        way_back = f"/policy fighter:{name} {it.kind}:ask"
        way_back += f" name:{escape(it.topic)}" if it.topic else ""
        said.append(f"({name} will not be asked again; {way_back} undoes that.)")
    if it.note:
        said.append(f"“{escape(it.note)}”")
    return " ".join(filter(None, said))


@tells(e.SpareFaces, LINE)
def _(it: e.SpareFaces, voice: Voice) -> str:
    return f"Spare faces, not used: {' '.join(map(str, it.faces[:30]))}."


@tells(e.Dropped, PARAGRAPH)
def _(it: e.Dropped, voice: Voice) -> str:
    # A refusal is written for the one who gave the command, who may have been a GM.
    reason = "Give it again to see why." if voice.keeps_secrets else escape(it.reason)
    return f"Dropped from the line: {escape(it.command)}. {reason}"


@tells(e.Backstage, LINE)
def _(it: e.Backstage, voice: Voice) -> str:
    return "🙈 Hidden from the players:"


@tells(e.Revealed, LINE)
def _(it: e.Revealed, voice: Voice) -> str:
    return f"👁️ Out of hiding: **{names(it.names)}**."


@tells(e.Counted, LINE)
def _(it: e.Counted, voice: Voice) -> str:
    return f"How many: {amount(it.roll)}."


@tells(e.HitPointsRolled, LINE)
def _(it: e.HitPointsRolled, voice: Voice) -> str:
    if voice.veils(*(name for name, _ in it.rolls)):
        return ""
    totals = ", ".join(f"**{max(1, roll.total)}**" for _, roll in it.rolls)
    return f"Hit points, rolled on {escape(it.rolls[0][1].dice)}: {totals}."
