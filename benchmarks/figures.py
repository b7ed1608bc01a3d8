"""One row of a benchmark's table holds a measurement, what it is compared with, and a target."""

from dataclasses import dataclass

HEADING = "| what | measured | compared with | ratio | target |\n|---|---|---|---|---|"


@dataclass
class Figure:
    what: str
    ours: float
    other: float
    low: float | None = None
    high: float | None = None

    @property
    def met(self) -> bool:
        return (self.low or 0) <= self.ours / self.other <= (self.high or float("inf"))

    def __str__(self) -> str:
        target = f"at least {self.low}" if self.low else f"at most {self.high}" if self.high else ""
        cells = f"{self.ours:,.1f} | {self.other:,.1f} | {self.ours / self.other:.2f}"
        return f"| {self.what} | {cells} | {target or 'none'}{'' if self.met else ', missed'} |"
