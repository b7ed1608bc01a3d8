"""Sentences for coins, gear, experience and death."""

from bot.rules import bookkeeping as e
from bot.rules.sheets.goods import COINS, Goods, coins_text
from bot.rules.sheets.names import listed
from bot.ui.kit.text import bold, escape, names
from bot.ui.narration.voice import LINE, Voice, tells

_MOST_ITEMS, _MOST_PURSES = 20, 6


def item_text(name: str, count: int) -> str:
    """Write `3 torches`, or `torch × 3` if the stored name does not fit the count."""
    is_plural = name.partition(" of ")[0].endswith("s")
    if name[0].isalpha() and is_plural == (count > 1):
        return f"{count:,} {escape(name)}"
    return f"{escape(name)} × {count:,}"


def _goods_text(goods: Goods, sign: int) -> str:
    """List the goods that are gained if `sign` is 1, or those that are lost if it is -1."""
    counts = ((coin, goods.coins.get(coin, 0) * sign) for coin in COINS)
    coins = [f"{count:,} {coin}" for coin, count in counts if count > 0]
    items = [item_text(name, n * sign) for name, n in goods.items.items() if n * sign > 0]
    return listed([*coins, *items], most=_MOST_ITEMS)


@tells(e.GearChanged, LINE)
def _(event: e.GearChanged, voice: Voice) -> str:
    who = bold(event.holder) if event.holder else "The party's pack"
    gained, lost = _goods_text(event.goods, 1), _goods_text(event.goods, -1)
    if event.giver is not None:
        giver = bold(event.giver) if event.giver else "the party's pack"
        text = f"🎒 {who} gets {gained} from {giver}."
    else:
        halves = [f"{verb} {what}" for verb, what in (("gains", gained), ("loses", lost)) if what]
        text = f"🎒 {who} {', and '.join(halves) or 'gains nothing'}."
    rolls = [f"{escape(dice.replace('*', '×'))} = {total:,}" for dice, total in event.rolls]
    return f"{text} Rolled: {listed(rolls)}." if rolls else text


@tells(e.CoinsSplit, LINE)
def _(event: e.CoinsSplit, voice: Voice) -> str:
    gets = "each get" if len(event.names) > 1 else "gets"
    return f"💰 **{names(event.names, most=12)}** {gets} {coins_text(event.share)} from the pack."


@tells(e.PursesNow, LINE)
def _(event: e.PursesNow, voice: Voice) -> str:
    purses = [f"{escape(name)} now has {coins_text(coins)}." for name, coins in event.purses]
    return " ".join(purses[:_MOST_PURSES])


@tells(e.XpShared, LINE)
def _(event: e.XpShared, voice: Voice) -> str:
    verb = "gain" if event.share > 0 else "lose"
    verb = f"each {verb}" if len(event.names) > 1 else f"{verb}s"
    text = f"⭐ **{names(event.names, most=12)}** {verb} {abs(event.share):,} XP."
    if ready := [name for name, *_ in event.ready]:
        text += f" {names(ready)} {'have' if len(ready) > 1 else 'has'} enough for a new level."
    return text


@tells(e.Died, LINE)
def _(event: e.Died, voice: Voice) -> str:
    text = f"🪦 **{names(event.names, most=12)}** {'are' if len(event.names) > 1 else 'is'} dead."
    return f"{text} /character generate rolls a new character." if event.players else text


@tells(e.ChangeSkipped, LINE)
def _(event: e.ChangeSkipped, voice: Voice) -> str:
    if event.fields:
        return f"⚠️ {bold(event.name)} was edited since, and keeps the newer {names(event.fields)}."
    return f"⚠️ {bold(event.name)} has been deleted, so whatever they gave or got stays as it is."
