"""What a command is called in the history."""

from bot.rules import actions
from bot.rules.fight import Fight
from bot.rules.sheets.names import listed

_COMMANDS = {
    actions.Edit: "fight edit",
    actions.Remove: "fight remove",
    actions.Reveal: "fight reveal",
    actions.SetRules: "fight rules",
    actions.SetGm: "fight gm",
    actions.SetPolicy: "policy",
    actions.SetCondition: "condition",
    actions.RollSave: "save",
    actions.Give: "ability give",
    actions.CheckMorale: "morale",
    actions.Rest: "party rest",
}


def label(fight: Fight, action: actions.Action) -> str:
    """The command and whom it concerns. No numbers and no hidden fighter, which are secrets."""
    if isinstance(action, actions.Enlist):
        return f"/{'fight add' if action.owner is None else 'join'} ({action.character.name})"
    hidden = {fighter.name for fighter in fight.hidden.values()}
    parties = (
        list(dict.fromkeys("one unseen" if name in hidden else name for name in party))
        for party in (actions.actors(action), actions.targets(action))
    )
    names = " → ".join(listed(party, most=3) for party in parties if party)
    command = _COMMANDS.get(type(action), type(action).__name__.lower())
    return f"/{command} ({names})" if names else f"/{command}"
