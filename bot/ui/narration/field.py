"""Sentences for turns, movement, gear, healing and morale."""

from bot.rules import events as e
from bot.rules.field.turns import LostTurn
from bot.ui.kit.text import bold, counted, escape, names, signed
from bot.ui.narration.voice import LINE, PARAGRAPH, Voice, a, amount, dice, given, plus, tells

_MOST_TIES_TOLD = 10

_REMARKS: dict[e.Remark, str] = {
    "out-of-turn": "⚠️ {} is acting out of turn.",
    "acted-twice": "⚠️ {} has already acted this round.",
    "out-of-reach": "{} cannot reach the target, and keeps their turn.",
    "only-step": "Of {}'s Arts, only Step on Shields and Spears applies in an armor fight.",
    "position-unused": "A good position counts only in an armor fight. Give {} a bonus instead.",
    "amount-unused": "{} has no hit points, and so needed no amount.",
    "sunder-not-on-offer": "{} cannot break that: it is not there, or not within reach.",
    "nothing-to-repair": "{} has nothing there that needs repair.",
    "overtaken": "⚠️ {} was healed, repaired or hurt after leaving this fight. That is lost: they "
    "are back as this fight left them.",
    "new-area": "**{}** is a new area.",
    "slips-past": "**Step on Shields and Spears:** no armed foe can stop {}.",
    "cannot-act": "⚠️ {} is acting, though a condition says that they cannot.",
    "cannot-move": "⚠️ {} is moving, though a condition says that they cannot.",
    "follows-only": "{} will follow, but not guard: minions take blows only when they and their "
    "master are on hit points.",
    "stays-behind": "{} cannot move, and stays behind.",
    "no-damage": "That attack deals {} no damage. **GM:** say what it does.",
    "no-strike-back": "{} cannot act, and does not strike back.",
    "no-attack": "{}'s attack does not happen.",
    "nothing-to-lose": "{} has nothing in hand to lose.",
    "too-many-conditions": "{} has as many conditions as anyone can, so this one does not take.",
    "plain-label": "A player's mark on a foe is a plain label. Only a GM can make “{}” take "
    "effect.",
    "side-done": "That is the whole turn of **{}**. **Next** passes it on.",
    "no-target": "{} has no foe in reach.",
    "surprise": "**Round 1.** Surprise: it belongs to **{}** alone.",
    "out-of-step": "⚠️ The rules have changed since that question was asked, so {} cannot go on. "
    "Give the command again.",
    "already-posted": "⚠️ The numbers of the NPCs who are already here have been posted, and stay "
    "in the channel. Next time, use /fight start secrets:on.",
    "harm-undone": "⚠️ That also heals or mends {}, and the saved character with them. If it was "
    "not meant to, /undo takes it back.",
    "routine-off": "That is no weapon of the routine, so {} makes one attack a turn with it.",
    "self-play-stopped": "⏸️ The fight has gone on by itself for long enough. /next resumes it.",
}


@tells(e.Remarked, LINE)
def _(event: e.Remarked, voice: Voice) -> str:
    if event.remark == "only-step" and voice.veils(event.name):
        return ""
    return _REMARKS[event.remark].format(escape(event.name))


@tells(e.RoundBegan, LINE)
def _(event: e.RoundBegan, voice: Voice) -> str:
    if not event.order[0][1]:
        return f"**Round {event.round}.** Initiative stays as it was."
    rolled = (
        f"{escape(name)} {_roll_off(rolls, voice.veils(name))}" for name, rolls in event.order
    )
    return f"**Round {event.round}.** Initiative on a d6: {', '.join(rolled)}."


def _roll_off(rolls: list[e.Roll], veiled: bool) -> str:
    told = [_initiative(roll, veiled) for roll in rolls]
    if len(told) > _MOST_TIES_TOLD:
        told[1:-1] = [f"{len(told) - 2} more ties"]
    return " then ".join(told)


def _initiative(roll: e.Roll, veiled: bool) -> str:
    dex = "" if veiled else plus(roll.total - roll.faces[0], "DEX")
    return f"**{roll.faces[0]}**{given(roll)}{dex}"


@tells(e.TurnBegan, LINE)
def _(event: e.TurnBegan, voice: Voice) -> str:
    return f"The turn goes to {bold(event.name)}."


@tells(e.Fell)
def _(event: e.Fell, voice: Voice) -> str:
    if event.helpless:
        return (
            f"**{escape(event.name)} is helpless.** An ally can /aid them, or a foe /execute them."
        )
    return f"**{escape(event.name)} is out.**"


@tells(e.Rose, LINE)
def _(event: e.Rose, voice: Voice) -> str:
    return f"{bold(event.name)} is back up."


@tells(e.Decided, PARAGRAPH)
def _(event: e.Decided, voice: Voice) -> str:
    left = (
        f"One side is left standing: {bold(event.side)}."
        if event.side
        else "Nobody is left standing."
    )
    return f"🏁 {left} The GM can end the fight."


@tells(e.Moved, LINE)
def _(event: e.Moved, voice: Voice) -> str:
    how = f"follows {escape(event.following)}" if event.following else "moves"
    return f"{bold(event.name)} {how} to {bold(event.area)}."


@tells(e.Engaged, LINE)
def _(event: e.Engaged, voice: Voice) -> str:
    return f"{bold(event.name)} engages {bold(event.target)}."


@tells(e.Disengaged, LINE)
def _(event: e.Disengaged, voice: Voice) -> str:
    return f"{bold(event.name)} disengages."


@tells(e.Held, LINE)
def _(event: e.Held, voice: Voice) -> str:
    return (
        f"{bold(event.name)} holds ground in {bold(event.area)}, in the way of foes who come or go."
    )


@tells(e.Equipped, LINE)
def _(event: e.Equipped, voice: Voice) -> str:
    if event.picked_up:
        return f"{bold(event.name)} spends the turn to pick up the {escape(event.weapon)}."
    return f"{bold(event.name)} now fights with {a(event.weapon)}."


@tells(e.Healed, LINE)
def _(event: e.Healed, voice: Voice) -> str:
    if voice.veils(event.name):
        return f"{bold(event.name)} is healed."
    rolled = f"Healing {amount(event.roll)}. " if event.roll and event.roll.faces else ""
    rolled += f"At a d6 for each wound, {dice(event.extra)}. " if event.extra else ""
    if not event.amount and event.left == event.most:
        return f"{rolled}{bold(event.name)} is already unhurt."
    gained = f"{event.amount} hp" if event.what == "hp" else counted(event.amount, "wound")
    return f"{rolled}{bold(event.name)} regains {gained}, and has **{event.left}** of {event.most}."


@tells(e.Repaired, LINE)
def _(event: e.Repaired, voice: Voice) -> str:
    if voice.veils(event.name):
        return f"{bold(event.name)}'s gear is repaired."
    return f"Repaired for {bold(event.name)}: {names(event.pieces, most=13)}."


@tells(e.Rested, LINE)
def _(event: e.Rested, voice: Voice) -> str:
    if event.kind == "town":
        return "🏘️ The party goes back to town. Everything is healed and mended."
    return "🌙 The party rests for a night. Those who rest have their uses back."


@tells(e.MoraleRolled, PARAGRAPH)
def _(event: e.MoraleRolled, voice: Voice) -> str:
    why = {"first": ", at the first loss", "half": ", with half down", "called": ""}[event.why]
    rolled = "" if voice.keeps_secrets else f": {dice(event.roll)} = **{event.roll.total}**"
    rolled += f", with {signed(event.bonus)} to morale" if event.bonus and rolled else ""
    result = f"The nerve of **{names(event.broken)}** breaks" if event.broken else "It holds"
    return f"**Morale** of {escape(event.side)}{why}{rolled}. {result}."


@tells(e.Quit)
def _(event: e.Quit, voice: Voice) -> str:
    return f"**{escape(event.name)} {'flees' if event.how == 'fled' else 'surrenders'}.**"


@tells(e.Idled, LINE)
def _(event: e.Idled, voice: Voice) -> str:
    return f"**{names(event.names)}** {'are' if event.names[1:] else 'is'} done."


@tells(LostTurn, LINE)
def _(event: LostTurn, voice: Voice) -> str:
    return f"{bold(event.name)} cannot act, and loses the turn."


@tells(e.PassedOver, LINE)
def _(event: e.PassedOver, voice: Voice) -> str:
    return f"⚠️ The turn is passed, though **{names(event.names)}** had yet to act."


@tells(e.SelfPlayed, PARAGRAPH)
def _(event: e.SelfPlayed, voice: Voice) -> str:
    return ""
