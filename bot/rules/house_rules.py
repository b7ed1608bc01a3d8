"""The variants that a GM can switch on. The first value of each is the default."""

from typing import Literal, get_args, get_type_hints

from msgspec import Struct
from msgspec.structs import asdict


class HouseRules(Struct, frozen=True, omit_defaults=True):
    rally: Literal["on", "off"] = "on"
    helpless: Literal["off", "on"] = "off"
    recovery: Literal["spend", "roll"] = "spend"
    partial: Literal["damage", "cost-only"] = "damage"
    breakage: Literal["die", "piece"] = "die"
    blow: Literal["table", "choose"] = "table"
    initiative: Literal["side", "fighter", "fixed"] = "side"
    parting: Literal["on", "off"] = "on"
    secrets: Literal["off", "on"] = "off"

    @property
    def changed(self) -> dict[str, str]:
        """Those that are not at their default."""
        return {rule: value for rule, value in asdict(self).items() if value != VALUES[rule][0]}


VALUES: dict[str, tuple[str, ...]] = {
    name: get_args(hint) for name, hint in get_type_hints(HouseRules).items()
}
