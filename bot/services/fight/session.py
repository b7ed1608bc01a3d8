"""The session of a fight. A fight works on copies of saved characters until they leave it."""

from collections.abc import Mapping

from msgspec.structs import replace

from bot.refusal import Refusal
from bot.rules import changes, death, engine, lasting, patch
from bot.rules.actions import Action, Edit, Enlist, Heal, Use
from bot.rules.events import Began, Event
from bot.rules.field.arrivals import BringParty
from bot.rules.fight import Fight, Lasting
from bot.rules.house_rules import HouseRules
from bot.rules.sheets.names import LONGEST_COMMENT, checked
from bot.services.caller import Caller
from bot.services.fight import lasting_harm
from bot.services.formats.documents import Entry, Record, decode, decode_sheet, encode
from bot.services.party import holds
from bot.services.session.base import Session, patched, require_consistent
from bot.storage.database import Connection
from bot.storage.queries import fights, lasting_sheets, parties

States = dict[int, Lasting]
"""The lasting state of each saved character in a fight, by the fighter's id."""


class FightSession(Session):
    nothing_to_undo = "There is nothing to undo: the fight is as it began. /fight end ends it."

    async def prepare(self, action: Action) -> tuple[Action, list[Event]]:
        if isinstance(action, Enlist) and action.saved_as:
            action = (await self._as_saved([action]))[0]
        elif isinstance(action, BringParty):
            action = replace(action, arrivals=await self._as_saved(action.arrivals))
        elif isinstance(action, Edit) and action.options.keys() & changes.WEALTH.keys():
            saved = lasting_harm.by_sheet(self.record.fight).values()
            if any(fighter.name in action.fighters for fighter in saved):
                raise Refusal(
                    "/fight edit lasts only for this fight. Use /gear for a saved character's "
                    "coins and gear, and /xp for their experience."
                )
        elif isinstance(action, Heal | Use):
            dead = [each.name for each in self.record.fight.fighters.values() if each.sheet.dead]
            living = [name for name in action.targets if name not in dead]
            if action.targets and not living:
                raise lasting_harm.dead_refusal(action.targets)
            action = replace(action, targets=living)
        return action, []

    async def _as_saved(self, joining: list[Enlist]) -> list[Enlist]:
        saved = [await lasting_harm.with_saved_harm(self.connection, each) for each in joining]
        await holds.require_not_held(self.connection, [each.saved_as or 0 for each in joining])
        return saved

    async def set_state(self, fight: Fight, *, undoing: bool = False) -> list[Event]:
        before = self.record.fight
        events = await self._move_to(fight, undoing=undoing)
        # A death is saved at once, whether it comes from /fight edit or from the rule.
        deaths = [
            changes.death(fighter, fighter.sheet.dead)
            for fighter in lasting_harm.by_sheet(fight).values()
            if before.fighters.get(fighter.id, fighter).sheet.dead != fighter.sheet.dead
        ]
        slain = [] if undoing else death.slain_on_leaving(before, fight)
        for fighter in slain:
            if fighter.id in fight.fighters:
                fight.fighters[fighter.id].sheet.dead = True
            if fighter.origin:
                deaths.append(changes.death(fighter))
        await self.change_sheets(deaths)
        return [*events, death.news_of(slain)] if slain else events

    async def _move_to(self, fight: Fight, *, undoing: bool) -> list[Event]:
        before, self.record.fight = self.record.fight, fight
        if fight.ended and not before.ended:
            await fights.keep_house_rules(self.connection, self.row, encode(fight.rules))
            party = await parties.of_channel(self.connection, self.caller.home)
            self.record.party_at_end = (party.id, party.version) if party else None
        return await lasting_harm.claim_and_release(
            self.connection, self.row.id, before, fight, undoing=undoing
        )

    async def rewind(self, entry: Entry, *, undoing: bool) -> list[Event]:
        # A character who left the fight and came back by an undo may have been healed or hurt in
        # between. Older patches know nothing of that. So a patch is applied to the fighter as its
        # entry left them, and the real fighter gets only the difference that this makes.
        record, now = self.record, self.record.fight
        as_left = record.as_left.get(record.undo, {}) if undoing else {}
        restored = patched(entry, _with_states(now, as_left))
        plain, unasked = _states(restored), _states(engine.before_question(restored))
        _shift(restored, _states(now), as_left, plain)
        if record.as_left:
            _disengage_the_fallen(restored)
        events = await self._move_to(require_consistent(restored), undoing=undoing)
        events += await self.change_sheets(changes.opposite(entry.changes))
        await self._check_returning(now)
        real = _states(restored)
        if undoing and (differing := {key: plain[key] for key in plain if plain[key] != real[key]}):
            record.as_left[entry.below] = differing | record.as_left.get(entry.below, {})
        if real != plain:
            _disengage_the_fallen(restored)
            if undoing and restored.pending:
                # An answer runs its command again from the state before it. That state needs the
                # difference too, and so does the entry below that command.
                earlier = engine.before_question(restored)
                _shift(earlier, unasked, plain, real)
                restored.pending.rewind = patch.between(replace(restored, pending=None), earlier)
                below = (await self.entry(entry.below)).below
                record.as_left[below] = unasked | record.as_left.get(below, {})
        return events

    async def _check_returning(self, before: Fight) -> None:
        """Hold back those whom an undo or a redo brings back, or put them out if they have died."""
        claimed = lasting_harm.claimed(self.record.fight)
        if returning := claimed.keys() - lasting_harm.claimed(before).keys():
            await holds.require_not_held(self.connection, returning)
            for row in (await lasting_sheets.by_ids(self.connection, returning)).values():
                fighter = claimed[row.id]
                fighter.sheet.dead = decode_sheet(row.body).sheet.dead
                fighter.status = "out" if fighter.sheet.dead else fighter.status

    async def lock_for_waiting(self) -> None:
        if any(order.changes for order in self.record.waiting):
            await parties.of_channel(self.connection, self.caller.home, lock=True)
        await lasting_harm.lock_for_waiting(self.connection, self.record)

    def first_entry(self) -> Entry:
        began = Began(self.record.fight.system, self.record.fight.title)
        return Entry("command", self.caller.user_id, "/fight start", 1, [began])


def _states(fight: Fight) -> States:
    return {each.id: lasting.of(fight, each) for each in lasting_harm.by_sheet(fight).values()}


def _with_states(fight: Fight, states: States) -> Fight:
    copy = fight.copy() if states else fight
    for key in states.keys() & copy.fighters.keys():
        lasting.move_to(copy, copy.fighters[key], states[key])
    return copy


def _shift(fight: Fight, start: States, before: States, after: States) -> None:
    """Give each fighter their state in `start`, changed as it does from `before` to `after`."""
    for key in fight.fighters.keys() & start.keys() & before.keys() & after.keys():
        fighter = fight.fighters[key]
        state = lasting.carried_over(start[key], fighter.sheet, before[key], after[key])
        lasting.move_to(fight, fighter, state)


def _disengage_the_fallen(fight: Fight) -> None:
    up = {key: list(each.engaged) for key, each in fight.fighters.items() if each.status == "up"}
    for key, fighter in fight.fighters.items():
        fighter.engaged = [other for other in up.get(key, ()) if key in up.get(other, ())]


async def new_fight(
    connection: Connection,
    caller: Caller,
    system: str,
    title: str | None,
    house_rules: Mapping[str, str],
) -> FightSession:
    """Create an empty fight, with the channel's last house rules as changed by `house_rules`."""
    title = checked(title, "A title", LONGEST_COMMENT) if title else ""
    last = await fights.latest(connection, caller.channel_id)
    if last and last.ended_at is None:
        raise Refusal(
            "This channel already has a fight. See it with /fight show, end it with "
            "/fight end, or start yours in a thread."
        )
    stored = await fights.house_rules(connection, caller.channel_id)
    rules = decode(stored or "{}", HouseRules)
    if not stored and caller.home != caller.channel_id:
        # A thread shares its channel's party, so its first fight follows that rule for death.
        at_home = decode(await fights.house_rules(connection, caller.home) or "{}", HouseRules)
        rules = replace(rules, death=at_home.death)
    row = await fights.create(connection, caller.guild_id, caller.channel_id)
    fight = Fight(system, title, [caller.user_id], rules.but(house_rules))
    return FightSession(connection, caller, row, Record(fight))
