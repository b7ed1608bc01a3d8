"""Coins and gear: what a character or a party's pack holds, and how that changes.

Gear is stored as one text, with a line such as `3 torches` for each kind. A party loads all its
members' sheets for every command, and one text costs far less to decode and copy than a list.
"""

import re
from functools import lru_cache
from typing import Protocol

from msgspec import Struct

from bot.refusal import Refusal
from bot.rules.sheets.names import fold, listed, near_misses

COINS = {"gp": 100, "sp": 10, "cp": 1}
"""The worth of each coin in copper pieces."""
MOST_KINDS = 200
MOST_OF_ONE = 999_999_999

_IRREGULAR = {
    **{"teeth": "tooth", "feet": "foot", "dice": "die", "geese": "goose", "mice": "mouse"},
    **{"oxen": "ox", "men": "man", "women": "woman", "children": "child"},
}


class Changeable(Protocol):
    """A `Sheet` or a `Pack`."""

    gp: int
    sp: int
    cp: int
    gear: str


class StoredPack(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """What a party owns together. It is frozen, so that a fight's empty pack is not stored."""

    gp: int = 0
    sp: int = 0
    cp: int = 0
    gear: str = ""


class Pack(Struct):
    """Coins and gear that `add` can change."""

    gp: int = 0
    sp: int = 0
    cp: int = 0
    gear: str = ""

    def stored(self) -> StoredPack:
        return StoredPack(self.gp, self.sp, self.cp, self.gear)


Holder = Changeable | StoredPack


class Goods(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """Coins and items to add. A negative number takes away."""

    coins: dict[str, int] = {}
    items: dict[str, int] = {}
    places: dict[str, int] = {}
    """Where each item that ran out stood in its list, so that an undo can put it back there."""

    def __bool__(self) -> bool:
        return bool(self.coins or self.items)

    def __neg__(self) -> "Goods":
        coins = {coin: -count for coin, count in self.coins.items()}
        return Goods(coins, {name: -count for name, count in self.items.items()}, self.places)


@lru_cache(maxsize=16384)
def kind_of(name: str) -> str:
    """Return a key that the singular and the plural of a name share. It is not a real word."""
    return re.sub(r"[^\W\d_]+", lambda word: _stem(word[0]), fold(name).replace("-", " "))


def _stem(word: str) -> str:
    word = re.sub(r"(?<=.[^s])s$", "", _IRREGULAR.get(word, word))
    word = re.sub(r"(?:(?<=[sxzoifv])|(?<=[cs]h))e$", "", word)
    word = re.sub(r"(?<=.[^s])s$", "", word)
    return re.sub(r"(?:ff|v)$", "f", re.sub(r"y$", "i", word))


def items_of(holder: Holder) -> dict[str, int]:
    """Return the count of each item, by the name that it had when it was first added."""
    lines = (line.partition(" ") for line in holder.gear.splitlines())
    return {name: int(count) for count, _, name in lines}


def coins_of(holder: Holder) -> dict[str, int]:
    return {coin: count for coin in COINS if (count := getattr(holder, coin))}


def copy_of(holder: Holder) -> Pack:
    return Pack(holder.gp, holder.sp, holder.cp, holder.gear)


def count_of(holder: Holder, name: str) -> int:
    kind = kind_of(name)
    return sum(count for held, count in items_of(holder).items() if kind_of(held) == kind)


def worth(coins: dict[str, int]) -> int:
    return sum(COINS[coin] * count for coin, count in coins.items())


def coins_text(coins: dict[str, int]) -> str:
    return listed([f"{coins[coin]:,} {coin}" for coin in COINS if coin in coins]) or "no coins"


def add(holder: Changeable, goods: Goods, who: str) -> Goods:
    """Add the goods, or remove them if their count is negative. `who` is the name in a refusal.

    Return the exact difference that this made, which includes any change from a broken coin.
    """
    purse = _purse_after(coins_of(holder), goods.coins, who)
    made = Goods({coin: n for coin in COINS if (n := purse[coin] - getattr(holder, coin))})
    if goods.items:
        holder.gear = _gear_after(items_of(holder), goods, who, made)
    holder.gp, holder.sp, holder.cp = purse["gp"], purse["sp"], purse["cp"]
    return made


def _purse_after(held: dict[str, int], coins: dict[str, int], who: str) -> dict[str, int]:
    purse = {coin: held.get(coin, 0) + coins.get(coin, 0) for coin in COINS}
    if worth(purse) < 0:
        price = coins_text({coin: -count for coin, count in coins.items() if count < 0})
        raise Refusal(f"{who} has {coins_text(held)}, and cannot pay {price}. Nothing changed.")
    # A debt in one coin is paid by breaking the next larger coin. A debt that reaches the largest
    # coin is then paid with smaller ones.
    for small, large in (("cp", "sp"), ("sp", "gp")):
        if purse[small] < 0:
            purse[large] += purse[small] // 10
            purse[small] %= 10
    for large, small in (("gp", "sp"), ("sp", "cp")):
        if purse[large] < 0:
            purse[small] += purse[large] * 10
            purse[large] = 0
    if max(purse.values()) > MOST_OF_ONE:
        raise _too_many(who)
    return purse


def _gear_after(held: dict[str, int], goods: Goods, who: str, made: Goods) -> str:
    """Return the new gear, and note in `made` what was added or taken."""
    names, order = {kind_of(name): name for name in held}, list(held)
    for typed, count in sorted(goods.items.items(), key=lambda item: goods.places.get(item[0], 0)):
        name = names.setdefault(kind_of(typed), typed)
        had = held.get(name, 0)
        if had + count < 0:
            raise _too_few(who, name, had, -count, order)
        if had + count > MOST_OF_ONE:
            raise _too_many(who)
        if name not in held:
            order.insert(goods.places.get(typed, len(order)), name)
        held[name], made.items[name] = had + count, made.items.get(name, 0) + count
    made.places = {name: place for place, name in enumerate(order) if not held[name]}
    if len(order) - len(made.places) > MOST_KINDS:
        raise Refusal(
            f"{who} can hold at most {MOST_KINDS} kinds of gear, so nothing changed. Take some "
            "away first."
        )
    return "\n".join(f"{held[name]} {name}" for name in order if held[name])


def _too_few(who: str, name: str, had: int, wanted: int, names: list[str]) -> Refusal:
    if had:
        return Refusal(f"{who} has only {had:,} of “{name}”, not {wanted:,}. Nothing changed.")
    if near := near_misses(name, names):
        advice = f"Did you mean {listed(near, 'or')}?"
    else:
        advice = f"The gear there is {listed(names)}." if names else "There is no gear there."
    return Refusal(f"{who} has no “{name}”, so nothing changed. {advice}")


def _too_many(who: str) -> Refusal:
    return Refusal(f"{who} can hold at most {MOST_OF_ONE:,} of one thing, so nothing changed.")
