"""Keeps a party and its members' saved sheets in agreement.

Harm is stored on the sheets. The party's fighters are copies that are made again for each command,
and the command's changes are written to the sheets in the same transaction.
"""

from collections.abc import Collection
from contextlib import suppress

from msgspec.structs import replace

from bot.refusal import Refusal
from bot.rules import actions, lasting
from bot.rules.actions import Action
from bot.rules.events import Event, PartyNews
from bot.rules.fight import FIRST_AREA, Fight, Fighter, Lasting, Origin
from bot.rules.house_rules import HouseRules
from bot.rules.sheets.names import LONGEST_NAME, fold, listed, same_as
from bot.rules.sheets.sheet import Character, Harm
from bot.services.caller import Caller
from bot.services.fight import lasting_harm
from bot.services.fight.lasting_harm import by_sheet
from bot.services.formats.documents import DamagedDocument, Record, decode, encode, encode_sheet
from bot.storage.database import Connection
from bot.storage.queries import fights, lasting_sheets, parties
from bot.storage.queries.lasting_sheets import LastingRow

MOST_MEMBERS = 50
SIDE = "party"

# Members who are in a fight are put in a separate area. The ordinary rules on areas then keep
# them from guarding anyone, and keep abilities from reaching them. This name is stored.
_AWAY = "a fight"
_DEAD = "the dead"
# A party has no NPCs to keep secret and no turns to wait for.
_PARTY_RULES = {"secrets": "off", "remind": "0", "timeout": "0", "npcs": "gm"}


class Members:
    """The saved sheets of one party's members, loaded for one transaction."""

    def __init__(self, connection: Connection, caller: Caller, party: fights.FightRow) -> None:
        self._connection, self._caller, self._party = connection, caller, party
        self._rows: dict[int, LastingRow] = {}
        self._rules = HouseRules()

    async def load(self, record: Record, also: Collection[int], *, lock: bool) -> None:
        ids = {*by_sheet(record.fight), *lasting_harm.waiting_to_join(record), *also}
        self._rows = await lasting_sheets.by_ids(self._connection, ids, "wait" if lock else None)
        rules = await fights.house_rules(self._connection, self._caller.channel_id)
        rules = rules or await fights.house_rules(self._connection, self._caller.home)
        self._rules = decode(rules or "{}", HouseRules).but(_PARTY_RULES)

    def refreshed(self, stored: Fight, only: Collection[int] | None = None) -> Fight:
        """Return the party with each member rebuilt from their sheet, if it still exists.

        `only` limits this to the sheets with those ids, and keeps the other members as they are.
        """
        party = replace(stored, fighters={}, rules=self._rules, areas=[])
        for key, old in stored.fighters.items():
            if old.origin and only is not None and old.origin.id not in only:
                party.fighters[key] = old
            elif old.origin and (row := self._rows.get(old.origin.id)):
                try:
                    party.fighters[key] = _member_from_sheet(party, old, row)
                except DamagedDocument:
                    # A member with a damaged sheet stays listed, so that they can be dismissed.
                    party.fighters[key] = replace(old, area=_AWAY)
        drop_missing_masters(party)
        _number_duplicate_names(party, stored)
        return party

    def saved_state(self, member: Fighter) -> Lasting:
        assert member.origin
        return lasting_harm.read(self._rows[member.origin.id])[1]

    def saved_character(self, member: Fighter) -> Character:
        assert member.origin
        if member.origin.id not in self._rows:
            raise Refusal(f"{member.name} has been deleted.")
        return lasting_harm.read(self._rows[member.origin.id])[0]

    def remember(self, rows: dict[int, LastingRow]) -> None:
        """Take note of sheets that this transaction has changed."""
        self._rows |= rows

    async def for_display(self, stored: Fight) -> tuple[Fight, dict[int, int]]:
        """Return the party with the harm that its members have taken in fights still going on.

        Also return the channel of each such member's fight, by the member's id.
        """
        party, channels = self.refreshed(stored), {}
        fight_rows: dict[int, fights.FightRow] = {}
        for sheet_id, member in by_sheet(party).items():
            if key := self._rows[sheet_id].fight_id:
                fight_rows[key] = fight_rows.get(key) or await fights.by_id(self._connection, key)
                channels[member.id] = fight_rows[key].channel_id
                with suppress(DamagedDocument):
                    saved = self.saved_state(member)
                    state = lasting_harm.so_far(fight_rows[key], sheet_id, member.sheet, saved)
                    lasting.assume(party, member, state)
        return party, channels

    def checked_newcomer(self, party: Fight, action: actions.Enlist) -> actions.Enlist:
        """Return the action with the newest version of its sheet, or refuse a duplicate."""
        if action.saved_as:
            if action.saved_as not in self._rows:
                raise Refusal(f"{action.character.name} has been deleted.")
            action = replace(action, character=lasting_harm.read(self._rows[action.saved_as])[0])
        name = action.character.name
        if action.saved_as in by_sheet(party):
            raise Refusal(f"{name} is already in the party. /party show lists who is.")
        if action.count == 1 and not action.count_dice and same_as(name, party.names):
            how = "with /character edit rename:" if action.saved_as else f"such as “{name} 2”"
            raise Refusal(f"The party already has a {name}. Choose another name, {how}.")
        return action

    async def save_changes(self, now: Fight, before: Fight, after: Fight) -> list[Event]:
        """Change the sheets by the difference from `before` to `after`. Return any warnings.

        `now` is the current state. It differs from `before` only in an undo or a redo.
        """
        if len(after.fighters) > max(MOST_MEMBERS, len(now.fighters)):
            raise Refusal(
                f"A party holds at most {MOST_MEMBERS}, hirelings and all. Make room with /party "
                "remove."
            )
        if after.rules.death != before.rules.death:
            await self._keep_death_rule(after.rules.death)
        skipped, changed_elsewhere = [], []
        for member in list(after.fighters.values()):
            if not member.origin:
                await self._save_hireling(after, member)
            elif _has_changed(before, after, member) and (row := self._rows.get(member.origin.id)):
                old = before.fighters[member.id]
                if row.fight_id:
                    after.fighters[member.id] = old
                    skipped.append(member.name)
                    continue
                old_state, new_state = lasting.of(before, old), lasting.of(after, member)
                if self.saved_state(member).harm != old_state.harm:
                    changed_elsewhere.append(member.name)
                await lasting_harm.save_difference(self._connection, row, old_state, new_state)
        were, are = by_sheet(now).keys(), by_sheet(after).keys()
        joined = (are - were) & self._rows.keys()
        await parties.change_members(self._connection, self._party.id, joined, were - are)
        warnings = PartyNews("passed-over", skipped), PartyNews("changed-since", changed_elsewhere)
        return [news for news in warnings if news.names]

    async def _keep_death_rule(self, value: str) -> None:
        """Store the rule with the channel's house rules, where its fights will also find it."""
        self._rules = self._rules.but({"death": value})
        for channel_id in sorted({self._caller.channel_id, self._caller.home}):
            stored = await fights.house_rules(self._connection, channel_id)
            if stored or channel_id == self._caller.home:
                rules = decode(stored or "{}", HouseRules).but({"death": value})
                channel = replace(self._party, channel_id=channel_id)
                await fights.keep_house_rules(self._connection, channel, encode(rules))

    async def _save_hireling(self, party: Fight, hireling: Fighter) -> None:
        state, owner = lasting.of(party, hireling), self._party
        character = lasting_harm.with_state(Character(hireling.name, hireling.sheet), state)
        key, body = f"{owner.version}.{hireling.id}", encode_sheet(character)
        row = await lasting_sheets.add_hireling(
            self._connection, owner.guild_id, owner.id, key, body, state.footing
        )
        self._rows[row.id], hireling.origin = row, Origin(row.id, Harm())

    async def check_rewind(self, now: Fight, before: Fight, after: Fight, author: int) -> None:
        """Refuse an undo or a redo that would change a member who is in a fight, or bring one
        back against their player's wish. `author` made the entry that is being reversed."""
        members = by_sheet(after)
        returning = [sheet_id for sheet_id in members if sheet_id not in by_sheet(now)]
        self._rows |= await lasting_sheets.by_ids(self._connection, returning, "or fail")
        away = []
        for sheet_id, member in members.items():
            if row := self._rows.get(sheet_id):
                if sheet_id in returning:
                    self.check_return(member.name, member.owner, author)
                if row.fight_id and _has_changed(before, after, member):
                    away.append(member.name)
        if away:
            raise _in_a_fight(away, "That would change them, so it must wait for the fight's end.")

    def check_return(self, name: str, owner: int | None, taken_out_by: int) -> None:
        """Refuse to let anyone else bring back a character that its own player took out."""
        if owner == taken_out_by != self._caller.user_id:
            raise Refusal(
                f"{name}'s player took them out of the party, and nobody else can bring them back."
            )


def is_away(member: Fighter) -> bool:
    """Return True if the member is in a fight, or has a sheet that cannot be read."""
    return member.area == _AWAY


def is_present(member: Fighter) -> bool:
    """Return True if the member is alive, and is not away."""
    return not is_away(member) and not member.sheet.dead


def without_those_away(party: Fight, action: Action) -> tuple[Action, list[Event]]:
    """Remove absent or dead members from an action. Refuse if it cannot run without them."""
    named = [*actions.actors(action), *actions.targets(action)]
    absent = [each for each in party.fighters.values() if each.name in named]
    absent = [member for member in absent if not is_present(member)]
    away = [member.name for member in absent]
    dead = [member.name for member in absent if member.sheet.dead]
    if not away or isinstance(action, actions.Remove):
        return action, []
    actor = getattr(action, "by", None)
    present = [name for name in actions.targets(action) or named if name not in away]
    if actor in dead or (not present and away == dead):
        raise lasting_harm.dead_refusal([actor] if actor in dead else dead)
    fighting = [name for name in away if name not in dead]
    if actor in away or not present:
        advice = "Use this in that fight's channel."
        if isinstance(action, actions.Rest):
            advice = "A rest must wait for its end."
        raise _in_a_fight([actor] if actor in away else fighting, advice)
    if isinstance(action, actions.Repair | actions.SetCondition):
        action = replace(action, target=present[0], more=present[1:])
    else:
        action = replace(action, **{"targets" if actions.targets(action) else "fighters": present})
    return action, [PartyNews("passed-over", fighting)] if fighting else []


def drop_missing_masters(fight: Fight) -> None:
    for fighter in fight.fighters.values():
        fighter.master = fighter.master if fighter.master in fight.fighters else None


def _member_from_sheet(party: Fight, old: Fighter, row: LastingRow) -> Fighter:
    character, saved = lasting_harm.read(row)
    member = Fighter(character.name, character.sheet, id=old.id, side=SIDE, owner=old.owner)
    member.player, member.master, member.origin = old.player, old.master, Origin(row.id, Harm())
    member.area = _AWAY if row.fight_id else _DEAD if character.sheet.dead else FIRST_AREA
    lasting.assume(party, member, saved)
    return member


def _has_changed(before: Fight, after: Fight, member: Fighter) -> bool:
    """Return True if the member is in both states and differs in something that a sheet stores."""
    old = before.fighters.get(member.id)
    return old is not None and lasting.of(before, old) != lasting.of(after, member)


def _in_a_fight(names: list[str], advice: str) -> Refusal:
    return Refusal(f"{listed(names)} {'are' if len(names) > 1 else 'is'} in a fight. {advice}")


def _number_duplicate_names(party: Fight, stored: Fight) -> None:
    """Add a number to a member whose sheet was renamed to the name of another member."""
    members = sorted(party.fighters.values(), key=lambda it: it.name != stored.fighters[it.id].name)
    wanted, taken = {fold(member.name) for member in members}, set[str]()
    for member in members:
        stem, number = member.name[: LONGEST_NAME - 5], 1
        while fold(member.name) in taken or (number > 1 and fold(member.name) in wanted):
            number += 1
            member.name = f"{stem} ({number})"
        taken.add(fold(member.name))
