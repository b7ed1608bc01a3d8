"""Finds the fighters that a caller names, and checks what the caller may do with them."""

from collections.abc import Callable

from bot.refusal import Refusal
from bot.rules.field import naming
from bot.rules.field.naming import Named
from bot.rules.fight import Fight, Fighter
from bot.rules.secrets import PLAYERS_SIDE, is_known
from bot.rules.sheets.names import listed
from bot.services.caller import Caller


class Access:
    def __init__(self, fight: Fight, caller: Caller) -> None:
        self.fight = fight
        self.caller = caller
        self.is_gm = caller.manages_server or caller.user_id in fight.gms
        self.active: int | None = None
        """The id of the caller's active saved character. It is set only if they have several."""
        self.notes: list[str] = []
        """Remarks for the reply, on what had to be guessed in this command."""

    def runs(self, fighter: Fighter) -> bool:
        return self.is_gm or self.caller.user_id in self.fight.players(fighter)

    @property
    def takes_part(self) -> bool:
        return self.is_gm or any(map(self.runs, self.fight.fighters.values()))

    @property
    def secrets_apply(self) -> bool:
        return self.fight.rules.secrets == "on" and not self.is_gm

    def require_gm(self, doing: str) -> None:
        if not self.is_gm:
            what = "party" if self.fight.between else "fight"
            raise Refusal(
                f"Only a GM can {doing}. Ask this {what}'s GM, or anyone with Manage Server."
            )

    def require_runs(self, fighter: Fighter) -> Fighter:
        if not self.runs(fighter):
            who = "their player or a GM" if self.fight.players(fighter) else "a GM"
            raise Refusal(f"You don't run {fighter.name}. Ask {who}.")
        return fighter

    def is_ally(self, fighter: Fighter) -> bool:
        """Return True if the caller is a GM, or runs someone on the fighter's side.

        Anyone can join any side, so that does not count for a secret NPC outside the players' side.
        """
        if self.is_gm:
            return True
        if self.is_veiled(fighter) and fighter.side != PLAYERS_SIDE:
            return False
        return any(it.side == fighter.side and self.runs(it) for it in self.fight.fighters.values())

    def is_veiled(self, fighter: Fighter) -> bool:
        """Return True if the fighter's numbers are kept secret from the caller."""
        return self.secrets_apply and not is_known(self.fight, fighter)

    def require_ally(self, fighter: Fighter, *, looking_closely: bool = False) -> Fighter:
        """Refuse a foe. Set `looking_closely` if the reply would show gear or numbers."""
        if self.is_veiled(fighter) and (looking_closely or fighter.side != PLAYERS_SIDE):
            raise Refusal(f"This fight has secrets, so only a GM can do that for {fighter.name}.")
        if not self.is_ally(fighter):
            raise Refusal(
                f"You run nobody on {fighter.name}'s side. Ask someone who does, or a GM."
            )
        return fighter

    @property
    def hidden(self) -> list[Fighter]:
        """Return the hidden fighters for a GM, and nobody for a player."""
        return list(self.fight.hidden.values()) if self.is_gm else []

    def one(self, typed: str) -> Fighter:
        return naming.one(typed, [*self.fight.fighters.values(), *self.hidden])

    def many(self, typed: str) -> Named:
        return naming.several(typed, list(self.fight.fighters.values()), self.hidden)

    def several(self, typed: str) -> list[Fighter]:
        """Return the named fighters in the order in which they joined."""
        return sorted(self.many(typed).fighters, key=lambda fighter: fighter.id)

    def own(self, typed: str | None, option: str = "by") -> Fighter:
        return self.require_runs(self.one(typed)) if typed else self._default(option)

    def own_many(self, typed: str | None, option: str = "by") -> Named:
        """Return the named fighters. From a group or side, take only those the caller runs."""
        if not typed:
            return Named([self._default(option)], [])
        named = self.many(typed)
        mine = [it for it in named.fighters if it.name not in named.grouped or self.runs(it)]
        names = {self.require_runs(it).name for it in mine or named.fighters}
        return Named(mine, [name for name in named.grouped if name in names])

    def own_group(self, typed: str | None, option: str = "by") -> list[str]:
        return self.own_many(typed, option).names

    def likeliest(self, able: Callable[[Fighter], bool]) -> list[Fighter]:
        """Return the caller's `able` fighters that a button should offer, preferring those who
        have yet to act."""
        mine = [it for it in self.fight.fighters.values() if self.runs(it) and able(it)]
        return [it for it in self._yet_to_act() if it in mine] or self._prefer_own(mine)

    def _default(self, option: str) -> Fighter:
        mine = [fighter for fighter in self.fight.fighters.values() if self.runs(fighter)]
        if not mine:
            raise Refusal("You have no fighter in this fight. Use /join first.")
        pcs = [fighter for fighter in mine if fighter.owner == self.caller.user_id]
        if len(pcs) == 1:
            return pcs[0]
        ready = [fighter for fighter in self._yet_to_act() if self.runs(fighter)]
        if not self.fight.round:
            # Before round 1 it is nobody's turn, so a GM most likely means an NPC.
            up = [it for it in self._prefer_own(mine) if it.status == "up"]
            ready = up if len(up) == 1 else [fighter for fighter in up if fighter in ready]
        if len(ready) == 1:
            return ready[0]
        for pc in pcs:
            if pc.origin and pc.origin.id == self.active and pc.status == "up" and not pc.acted:
                return pc
        names = [fighter.name for fighter in ready or self._prefer_own(mine)]
        raise Refusal(f"Which fighter? Add {option}: with {listed(names, 'or')}.")

    def _yet_to_act(self) -> list[Fighter]:
        fight = self.fight
        fighters = fight.takers(fight.turn) if fight.round else fight.fighters.values()
        return [
            fighter
            for fighter in fighters
            if fighter.status == "up" and not fighter.acted and fighter.can_act
        ]

    def _prefer_own(self, fighters: list[Fighter]) -> list[Fighter]:
        """Leave out other players' fighters, which a GM rarely means, unless none would remain."""
        me, players = self.caller.user_id, self.fight.players
        return [it for it in fighters if me in (players(it) or [me])] or fighters
