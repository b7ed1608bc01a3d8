"""Names a command for the history."""

from bot.rules import actions
from bot.rules.field.encounters import Encounter
from bot.rules.fight import Fight
from bot.rules.sheets.names import listed


def label_of(fight: Fight, action: actions.Action) -> str:
    """Return the command and the fighters it names. Numbers and hidden names are left out."""
    if isinstance(action, actions.Enlist):
        return f"/{'fight add' if action.owner is None else 'join'} ({action.character.name})"
    if isinstance(action, Encounter):
        kinds = listed([group.character.name for group in action.groups], most=3)
        return f"/{'fight add' if action.instead_of else 'encounter'} ({kinds})"
    hidden = {fighter.name for fighter in fight.hidden.values()}
    groups = (
        list(dict.fromkeys("one unseen" if name in hidden else name for name in group))
        for group in (actions.actors(action), actions.targets(action))
    )
    names = " → ".join(listed(group, most=3) for group in groups if group)
    command = action.command or type(action).__name__.lower()
    return f"/{command} ({names})" if names else f"/{command}"
