"""A party and its members' sheets, kept in step.

The sheets hold the harm. A party's state only says who is in it, and its fighters are copies: made
afresh for each command, whose changes go to the sheets in the same transaction.
"""

from collections.abc import Collection
from contextlib import suppress

from msgspec.structs import replace

from bot.refusal import Refusal
from bot.rules import actions, lasting
from bot.rules import events as e
from bot.rules.actions import Action
from bot.rules.events import Event, PartyNews
from bot.rules.fight import FIRST_AREA, Fight, Fighter, Lasting, Origin
from bot.rules.house_rules import HouseRules
from bot.rules.sheets.names import LONGEST_NAME, fold, listed, same_as
from bot.rules.sheets.sheet import Character, Harm
from bot.services.caller import Caller
from bot.services.fight import lasting_harm
from bot.services.fight.lasting_harm import by_sheet
from bot.services.formats.documents import (
    DamagedDocument,
    Record,
    decode,
    encode_sheet,
)
from bot.storage.database import Connection
from bot.storage.queries import fights, lasting_sheets, parties
from bot.storage.queries.lasting_sheets import LastingRow

MOST_MEMBERS = 50
SIDE = "party"
AWAY = "a fight"
"""The area of those who are in one, where no minion guards them and no spell reaches."""

# A party has no NPCs to keep secret, and nobody to wait for.
_BETWEEN_FIGHTS = {"secrets": "off", "remind": "0", "timeout": "0", "npcs": "gm"}


class Members:
    def __init__(self, connection: Connection, caller: Caller, party: fights.FightRow) -> None:
        self._connection, self._caller, self._party = connection, caller, party
        self._rows: dict[int, LastingRow] = {}
        self._rules = HouseRules()

    async def gather(self, record: Record, also: Collection[int], *, lock: bool) -> None:
        ids = {*by_sheet(record.fight), *lasting_harm.awaited(record), *also}
        self._rows = await lasting_sheets.by_ids(self._connection, ids, "wait" if lock else None)
        rules = await fights.house_rules(self._connection, self._caller.channel_id)
        rules = rules or await fights.house_rules(self._connection, self._caller.home)
        self._rules = decode(rules or "{}", HouseRules).but(_BETWEEN_FIGHTS)

    def called(self, fight: Fight) -> Fight:
        """The party as its sheets have it. Those whose sheets were deleted are gone."""
        party = replace(fight, fighters={}, rules=self._rules, areas=[])
        for key, old in fight.fighters.items():
            if old.origin and (row := self._rows.get(old.origin.id)):
                try:
                    party.fighters[key] = self._member(party, old, row)
                except DamagedDocument:
                    # They stay on the list, so that they can be dismissed.
                    party.fighters[key] = replace(old, area=AWAY)
        free_the_masterless(party)
        _tell_apart(party, fight)
        return party

    def _member(self, party: Fight, old: Fighter, row: LastingRow) -> Fighter:
        character, held = lasting_harm.read(row)
        member = Fighter(character.name, character.sheet, id=old.id, side=SIDE, owner=old.owner)
        member.player, member.master, member.origin = old.player, old.master, Origin(row.id, Harm())
        member.area = AWAY if row.fight_id else FIRST_AREA
        lasting.assume(party, member, held)
        return member

    def held(self, member: Fighter) -> Lasting:
        assert member.origin
        return lasting_harm.read(self._rows[member.origin.id])[1]

    async def as_they_stand(self, fight: Fight) -> tuple[Fight, dict[int, int]]:
        """For showing: with the harm of the fights that they are in, and those fights' channels."""
        party, where = self.called(fight), {}
        claimants: dict[int, fights.FightRow] = {}
        for sheet_id, member in by_sheet(party).items():
            if key := self._rows[sheet_id].fight_id:
                claimants[key] = claimants.get(key) or await fights.by_id(self._connection, key)
                where[member.id] = claimants[key].channel_id
                with suppress(DamagedDocument):
                    held = self.held(member)
                    held = lasting_harm.so_far(claimants[key], sheet_id, member.sheet, held)
                    lasting.assume(party, member, held)
        return party, where

    def admit(self, fight: Fight, action: Action) -> tuple[Action, list[Event]]:
        """Without those who are in a fight."""
        if isinstance(action, actions.Enlist):
            return self._newcomer(fight, action), []
        named = [*actions.actors(action), *actions.targets(action)]
        away = [it.name for it in fight.fighters.values() if it.area == AWAY and it.name in named]
        if not away or isinstance(action, actions.Remove):
            return action, []
        doer = getattr(action, "by", None)
        free = [it for it in actions.targets(action) or named if it not in away]
        if doer in away or not free:
            how = "Use this in that fight's channel."
            how = "A rest must wait for its end." if isinstance(action, actions.Rest) else how
            raise _in_a_fight([doer] if doer in away else away, how)
        if isinstance(action, actions.Repair | actions.SetCondition):
            action = replace(action, target=free[0], more=free[1:])
        else:
            action = replace(action, **{"targets" if actions.targets(action) else "fighters": free})
        return action, [PartyNews("passed-over", away)]

    def _newcomer(self, fight: Fight, action: actions.Enlist) -> actions.Enlist:
        if action.saved_as:
            if action.saved_as not in self._rows:
                raise Refusal(f"{action.character.name} has been deleted.")
            action = replace(action, character=lasting_harm.read(self._rows[action.saved_as])[0])
        name = action.character.name
        if action.saved_as in by_sheet(fight):
            raise Refusal(f"{name} is already in the party. /party show lists who is.")
        if action.count == 1 and not action.count_dice and same_as(name, fight.names):
            how = "with /character edit rename:" if action.saved_as else f"such as “{name} 2”"
            raise Refusal(f"The party already has a {name}. Choose another name, {how}.")
        return action

    async def follow(self, now: Fight, after: Fight, before: Fight | None = None) -> list[Event]:
        """Give the sheets the difference from `before`, by default `now`, to `after`."""
        before = before or now
        if len(after.fighters) > max(MOST_MEMBERS, len(now.fighters)):
            raise Refusal(
                f"A party holds at most {MOST_MEMBERS}, hirelings and all. Make room with /party "
                "remove."
            )
        passed, changed = [], []
        for member in list(after.fighters.values()):
            if not member.origin:
                await self._hire(after, member)
            elif (was := _changed(before, after, member)) and member.origin.id in self._rows:
                row = self._rows[member.origin.id]
                if row.fight_id:
                    after.fighters[member.id] = was
                    passed.append(member.name)
                elif await self._carry(row, lasting.of(before, was), lasting.of(after, member)):
                    changed.append(member.name)
        were, are = by_sheet(now).keys(), by_sheet(after).keys()
        come = (are - were) & self._rows.keys()
        await parties.change_members(self._connection, self._party.id, come, were - are)
        told = PartyNews("passed-over", passed), PartyNews("changed-since", changed)
        return [news for news in told if news.names]

    async def _carry(self, row: LastingRow, before: Lasting, after: Lasting) -> bool:
        """Returns whether something else had changed the sheet."""
        character, held = lasting_harm.read(row)
        result = lasting.carried_over(held, character.sheet, before, after)
        await lasting_harm.keep(self._connection, row, character, result)
        return held.harm != before.harm

    async def _hire(self, party: Fight, hireling: Fighter) -> None:
        held, ours = lasting.of(party, hireling), self._party
        character = lasting_harm.holding(Character(hireling.name, hireling.sheet), held)
        key, body = f"{ours.version}.{hireling.id}", encode_sheet(character)
        row = await lasting_sheets.add_hireling(
            self._connection, ours.guild_id, ours.id, key, body, held.footing
        )
        self._rows[row.id], hireling.origin = row, Origin(row.id, Harm())

    async def allow_rewinding(self, now: Fight, before: Fight, after: Fight, author: int) -> None:
        """For an undo or a redo, which reverses an entry of `author`'s."""
        returning = {key: it for key, it in by_sheet(after).items() if key not in by_sheet(now)}
        self._rows |= await lasting_sheets.by_ids(self._connection, returning, "or fail")
        for sheet_id, member in returning.items():
            if sheet_id in self._rows:
                self.require_willing(member.name, member.owner, author)
        away = [
            member.name
            for sheet_id, member in by_sheet(after).items()
            if sheet_id in self._rows
            and self._rows[sheet_id].fight_id
            and _changed(before, after, member)
        ]
        if away:
            raise _in_a_fight(away, "That would change them, so it must wait for the fight's end.")

    def require_willing(self, name: str, owner: int | None, taken_out_by: int) -> None:
        if owner == taken_out_by != self._caller.user_id:
            raise Refusal(
                f"{name}'s player took them out of the party, and nobody else can bring them back."
            )


def _changed(before: Fight, after: Fight, member: Fighter) -> Fighter | None:
    """The member as they were, if there is a difference for their sheet."""
    was = before.fighters.get(member.id)
    return was if was and lasting.of(before, was) != lasting.of(after, member) else None


def _in_a_fight(names: list[str], advice: str) -> Refusal:
    return Refusal(f"{listed(names)} {'are' if len(names) > 1 else 'is'} in a fight. {advice}")


def free_the_masterless(fight: Fight) -> None:
    for fighter in fight.fighters.values():
        fighter.master = fighter.master if fighter.master in fight.fighters else None


def _tell_apart(party: Fight, was: Fight) -> None:
    """One who is renamed to another member's name goes by it with a number."""
    members = sorted(party.fighters.values(), key=lambda it: it.name != was.fighters[it.id].name)
    wanted, taken = {fold(it.name) for it in members}, set[str]()
    for member in members:
        stem, number = member.name[: LONGEST_NAME - 5], 1
        while fold(member.name) in taken or (number > 1 and fold(member.name) in wanted):
            number += 1
            member.name = f"{stem} ({number})"
        taken.add(fold(member.name))


def in_party_words(event: Event) -> Event:
    match event:
        case e.Joined():
            return PartyNews("joined", event.names, other=event.master or "")
        case e.Removed():
            return PartyNews("left", event.names)
        case e.GmSet():
            return PartyNews("no-longer-gm" if event.removed else "gm", other=str(event.member))
        case e.Ended():
            return PartyNews("disbanded")
    return event
