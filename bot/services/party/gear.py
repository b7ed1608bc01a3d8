"""`/gear` shows, adds, takes, moves and splits coins and gear."""

from msgspec import Struct

from bot.dice import DiceSource, parse_amount
from bot.refusal import Refusal
from bot.rules import experience
from bot.rules.bookkeeping import CoinsSplit, GearChanged
from bot.rules.changes import Account, Change
from bot.rules.events import Event
from bot.rules.referee import roll_amount
from bot.rules.sheets import goods
from bot.rules.sheets.goods import Goods, Holder
from bot.rules.sheets.goods_text import read_goods
from bot.rules.sheets.names import fold, tidy
from bot.services.caller import Caller
from bot.services.party.ledger import Ledger, Outcome, Person, load_ledger, open_ledger
from bot.services.party.session import NoParty
from bot.services.session.base import Report
from bot.storage.database import Database

PACK = "party"
_PACK_NAME = "The party's pack"
_MOST_ROLLS = 20
_EVERYTHING = ("all", "everything")


class Carrier(Struct):
    """A character, or the party's pack."""

    account: Account
    name: str
    holder: Holder
    person: Person | None = None

    @property
    def told_as(self) -> str:
        return self.name if self.person else ""


Who = str | int | None
"""A typed name, or from a button the id of a sheet. The id 0 is the pack."""


async def _carrier(ledger: Ledger, who: Who) -> Carrier:
    is_pack = fold(tidy(who)) == PACK if isinstance(who, str) else who == 0
    if is_pack or (who is None and ledger.party and ledger.is_gm):
        if not ledger.party:
            raise NoParty
        party = ledger.party.require_insider()
        return Carrier(Account("pack", party.row.id), _PACK_NAME, party.record.fight.pack)
    person = await (ledger.by_id(who) if isinstance(who, int) else ledger.find(who))
    if not (person.mine or ledger.takes_part):
        raise Refusal(f"You don't run {person.name}, and have nobody in their party or fight.")
    return Carrier(person.account, person.name, person.character.sheet, person)


async def show(database: Database, caller: Caller, who: Who) -> Carrier:
    async with database.read() as connection:
        return await _carrier(await load_ledger(connection, caller, lock=False), who)


async def change(
    database: Database,
    dice: DiceSource,
    caller: Caller,
    items: str | None,
    who: Who,
    source: Who = None,
    split: bool = False,
) -> Outcome:
    """Add the items to `who`, or move them there from `source`. Then split the coins, if asked."""
    async with open_ledger(database, caller) as ledger:
        target = await _carrier(ledger, PACK if split and who is None else who)
        giver = await _carrier(ledger, source) if source is not None else None
        if split and target.person:
            raise Refusal("A split is among all the party's living PCs. Leave who out.")
        if giver and giver.person:
            ledger.require_may_change(giver.person)
        wanted, rolls = _read(items, giver, dice) if items else (Goods(), [])
        if min([0, *wanted.coins.values(), *wanted.items.values()]) < 0:
            if giver or split:
                raise Refusal("A move or a split takes no minus. Name only what is handed over.")
            if target.person:
                ledger.require_may_change(target.person)
        changes: list[Change] = []
        events: list[Event] = []
        if giver and giver.account == target.account:
            if not split:
                raise Refusal(f"{giver.name} would give to themselves. Add who: with the receiver.")
            # Nothing moves, but this refuses if the pack lacks what is to be split.
            goods.add(goods.copy_of(giver.holder), -wanted, giver.name)
        elif wanted or rolls:
            changes = _moved(giver, target, wanted)
            events = [GearChanged(target.told_as, wanted, giver.told_as if giver else None, rolls)]
        elif giver or not split:
            raise Refusal("That changes nothing. Add items: with a list, as in 35 gp, 3 torches.")
        if split:
            shares, told = _split(ledger, target, wanted.coins if items else None)
            changes, events = [*changes, *shares], [*events, told]
        names = " → ".join(each.told_as or PACK for each in (giver, target) if each)
        outcome = await ledger.commit(f"/gear ({'split' if split else names})", changes, events)
        is_gift = target.person and not ledger.may_change(target.person)
        if is_gift and not giver and isinstance(outcome, Report):
            outcome.notes = ["This came from nobody. To give your own, add from: and your name"]
        return outcome


def _read(
    items: str, giver: Carrier | None, dice: DiceSource
) -> tuple[Goods, list[tuple[str, int]]]:
    """Return the goods that a typed list means, and each of its rolls with the total."""
    if fold(tidy(items)) in _EVERYTHING:
        if not giver:
            raise Refusal("To move everything, add from: with the one who gives it.")
        if everything := Goods(goods.coins_of(giver.holder), goods.items_of(giver.holder)):
            return everything, []
        raise Refusal(f"{giver.name} has nothing to give.")
    rolls: list[tuple[str, int]] = []

    def roll(text: str) -> int:
        if len(rolls) == _MOST_ROLLS:
            raise Refusal(f"A list has at most {_MOST_ROLLS} rolls. Use two commands.")
        rolls.append((text, roll_amount(parse_amount(text), dice).total))
        return rolls[-1][1]

    return read_goods(items, roll), rolls


def _moved(giver: Carrier | None, target: Carrier, what: Goods) -> list[Change]:
    if not giver:
        return [Change(target.account, target.name, what)]
    return [
        Change(giver.account, giver.name, -what, partner=target.account),
        Change(target.account, target.name, what, partner=giver.account),
    ]


def _split(
    ledger: Ledger, pack: Carrier, coins: dict[str, int] | None
) -> tuple[list[Change], CoinsSplit]:
    """Share these coins from the pack, or with None, all that it holds. No coin is broken."""
    assert ledger.party
    pcs = experience.earners(ledger.party.record.fight)
    if not pcs:
        raise Refusal("The party has no living PC to share with. /party join brings one.")
    coins = goods.coins_of(pack.holder) if coins is None else coins
    share = {coin: count // len(pcs) for coin, count in coins.items() if count >= len(pcs)}
    if not share:
        raise Refusal(
            f"There is too little to share among {len(pcs)}: {goods.coins_text(coins)}. Nothing "
            "changed."
        )
    changes = []
    for pc in pcs:
        assert pc.origin
        receiver = Carrier(Account("sheet", pc.origin.id), pc.name, pc.sheet)
        changes += _moved(pack, receiver, Goods(share))
    return changes, CoinsSplit([pc.name for pc in pcs], share)
