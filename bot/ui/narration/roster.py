"""Sentences for changes to a fight's roster and settings, and for answers to its questions."""

from bot.rules import events as e
from bot.rules.field.encounters import SheetSwapped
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
def _(event: e.Began, voice: Voice) -> str:
    title = f"{bold(event.title)} begins" if event.title else "A fight begins"
    return f"{title}, in **{event.system}** ({SYSTEMS[event.system].summary})."


@tells(e.Ended, PARAGRAPH)
def _(event: e.Ended, voice: Voice) -> str:
    return "The fight is over."


@tells(e.Joined, LINE)
def _(event: e.Joined, voice: Voice) -> str:
    several = len(event.names) > 1
    said = f"**{names(event.names, most=4)}** {'join' if several else 'joins'} {escape(event.side)}"
    if event.master:
        said += f" as {escape(event.master)}'s minion{'s' if several else ''}"
    return f"{said}." if event.area == "field" else f"{said}, in {escape(event.area)}."


@tells(e.Edited, LINE)
def _(event: e.Edited, voice: Voice) -> str:
    changes = []
    for name, value in event.changes.items():
        if name == "scores" or name.startswith("total "):
            # The notes under the reply tell of these.
            continue
        field, number = split_number(name)
        called = _CALLED.get(field, field)
        if number:
            called = name if field == "weapon" else f"weapon {number}'s {field}"
        if name in ("notes", "arsenal") or (name not in _IN_SIGHT and voice.veils(*event.names)):
            changes.append(called)
        elif name == "owner":
            changes.append(f"owner {mentions([int(value)])}")
        else:
            shown = _in_words(value)
            changes.append(f"{called} {bold(f'd{shown}' if name == 'hd' else shown or 'none')}")
    return f"Changed for **{names(event.names, most=4)}**: {', '.join(changes)}."


def _in_words(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, dict):
        return ", ".join(f"{key} {each}" for key, each in value.items())
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)


@tells(SheetSwapped, LINE)
def _(event: SheetSwapped, voice: Voice) -> str:
    sheet = "another sheet" if voice.veils(*event.names) else f"the stock {escape(event.monster)}"
    return f"Swapped in for **{names(event.names, most=4)}**: {sheet}."


@tells(e.Removed, LINE)
def _(event: e.Removed, voice: Voice) -> str:
    return f"Taken off the tracker: **{names(event.names, most=4)}**."


@tells(e.RulesSet, LINE)
def _(event: e.RulesSet, voice: Voice) -> str:
    rules = event.rules.items()
    return "\n".join(f"House rule `{r}:{value}`. {meaning(r, value)}" for r, value in rules)


@tells(e.GmSet, LINE)
def _(event: e.GmSet, voice: Voice) -> str:
    member = mentions([event.member]) or "A member"
    return f"{member} is {'no longer' if event.removed else 'now'} a GM of this fight."


@tells(e.PolicySet, LINE)
def _(event: e.PolicySet, voice: Voice) -> str:
    if voice.veils(*event.names):
        return f"Changed for **{names(event.names, most=4)}**: standing answers."
    answers = ", ".join(
        f"{escape(kind.partition(':')[2])} `{answer}`" if ":" in kind else f"`{kind}:{answer}`"
        for kind, answer in event.answers.items()
    )
    return f"Standing answers for **{names(event.names, most=4)}**: {answers}."


@tells(e.Answered, LINE)
def _(event: e.Answered, voice: Voice) -> str:
    # Most answers get no sentence, because their result is told next.
    name = escape(event.name)
    said = [WORDS[event.kind].sequels.get(event.choice, "").format(name)]
    if event.kind == "blow":
        said = [f"{name} picks **{event.choice.replace('+', ' + ')}**."]
    elif event.kind == "guard":
        taker = "the minions" if event.choice == "minions" else escape(event.choice)
        does = "takes the blow" if event.choice == "master" else f"lets {taker} take the blow"
        said = [f"As master, {name} {does}."]
    if event.always:
        way_back = f"/policy fighter:{name} {event.kind}:ask"
        way_back += f" name:{escape(event.topic)}" if event.topic else ""
        said.append(f"({name} will not be asked again; {way_back} undoes that.)")
    if event.note:
        said.append(f"“{escape(event.note)}”")
    return " ".join(filter(None, said))


@tells(e.SpareFaces, LINE)
def _(event: e.SpareFaces, voice: Voice) -> str:
    return f"Spare faces, not used: {' '.join(map(str, event.faces[:30]))}."


@tells(e.Dropped, PARAGRAPH)
def _(event: e.Dropped, voice: Voice) -> str:
    # A refusal is written for the one who gave the command, who may have been a GM.
    reason = "Give it again to see why." if voice.keeps_secrets else escape(event.reason)
    return f"Dropped from the line: {escape(event.command)}. {reason}"


@tells(e.Backstage, LINE)
def _(event: e.Backstage, voice: Voice) -> str:
    return "🙈 Hidden from the players:"


@tells(e.Revealed, LINE)
def _(event: e.Revealed, voice: Voice) -> str:
    return f"👁️ Out of hiding: **{names(event.names)}**."


@tells(e.Counted, LINE)
def _(event: e.Counted, voice: Voice) -> str:
    return f"How many: {amount(event.roll)}."


@tells(e.HitPointsRolled, LINE)
def _(event: e.HitPointsRolled, voice: Voice) -> str:
    if voice.veils(*(name for name, _ in event.rolls)):
        return ""
    totals = ", ".join(f"**{max(1, roll.total)}**" for _, roll in event.rolls)
    return f"Hit points, rolled on {escape(event.rolls[0][1].dice)}: {totals}."
