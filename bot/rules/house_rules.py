"""The variants that a GM can switch on. The first value of each is the default."""

import re
from collections.abc import Mapping
from typing import Literal, get_args

from msgspec import Struct, field
from msgspec.structs import fields, replace

from bot.refusal import Refusal

MOST_HOURS = 720

PACES = {
    "live": {"pass": "manual", "npcs": "gm", "remind": "off", "timeout": "off"},
    "post": {"pass": "auto", "npcs": "gm", "remind": "24", "timeout": "72"},
    "solo": {"pass": "auto", "npcs": "auto", "remind": "off", "timeout": "off"},
}


class HouseRules(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    rally: Literal["on", "off"] = "on"
    helpless: Literal["off", "on"] = "off"
    recovery: Literal["spend", "roll"] = "spend"
    partial: Literal["damage", "cost-only"] = "damage"
    breakage: Literal["die", "piece"] = "die"
    blow: Literal["table", "choose"] = "table"
    initiative: Literal["side", "fighter", "fixed", "dex"] = "side"
    parting: Literal["on", "off"] = "on"
    secrets: Literal["off", "on"] = "off"
    morale: Literal["on", "off"] = "on"
    hitpoints: Literal["average", "roll"] = "average"
    riders: Literal["remind", "roll"] = "remind"
    death: Literal["gm", "zero"] = "gm"
    npcs: Literal["gm", "auto"] = "gm"
    pass_: Literal["manual", "auto"] = field(default="manual", name="pass")
    remind: int = 0
    """This and `timeout` are in hours, and 0 means never."""
    timeout: int = 0

    @property
    def spelled(self) -> dict[str, str]:
        """Every rule with its value, as a GM would type them."""
        return {rule: str(getattr(self, name) or "off") for rule, name in _FIELDS.items()}

    @property
    def changed(self) -> dict[str, str]:
        """The rules that are not at their default value."""
        return {rule: value for rule, value in self.spelled.items() if value != _DEFAULTS[rule]}

    def but(self, typed: Mapping[str, str]) -> "HouseRules":
        """Return a copy with these rules changed."""
        changes = {
            _FIELDS[rule]: _hours(rule, value) if rule in HOURS else value
            for rule, value in typed.items()
        }
        return replace(self, **changes)


_FIELDS = {spec.encode_name: spec.name for spec in fields(HouseRules)}
_DEFAULTS = HouseRules().spelled
HOURS = ("remind", "timeout")
VALUES: dict[str, tuple[str, ...]] = {
    spec.encode_name: get_args(spec.type) for spec in fields(HouseRules) if spec.name not in HOURS
}


def _hours(rule: str, typed: str) -> int:
    text = typed.strip().lower()
    if text in ("off", "never", "none", "no"):
        return 0
    found = re.fullmatch(r"([0-9]{1,4}) ?(?:h|hrs?|hours?|(d|days?))?", text)
    if not found or (hours := int(found[1]) * (24 if found[2] else 1)) > MOST_HOURS:
        raise Refusal(
            f"“{typed[:40]}” will not do for {rule}. Give whole hours from 1 to {MOST_HOURS}, or "
            "off."
        )
    return hours
