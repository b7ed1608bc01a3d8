"""Draw charts. Each has a dark background of its own, so it suits both of Discord's themes.

matplotlib is imported inside the functions, so that only a worker that draws has to load it.
"""

import io
import warnings
from collections.abc import Sequence
from typing import Any

from bot.odds.roll import Distribution

_BACKGROUND, _INK, _FAINT = "#232428", "#f2f3f5", "#4e5058"
BLUE, GOLD = "#6cb2f5", "#f5b942"
_STYLE: Any = {
    "font.size": 15,
    "axes.titlesize": 16,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "axes.edgecolor": _FAINT,
    "axes.axisbelow": True,
    "figure.constrained_layout.h_pad": 0.12,
    "figure.constrained_layout.w_pad": 0.12,
    "grid.color": _FAINT,
    # Without this, matplotlib would draw a name with dollar signs as a formula.
    "text.parse_math": False,
    **dict.fromkeys(["figure.facecolor", "axes.facecolor", "savefig.facecolor"], _BACKGROUND),
    **dict.fromkeys(["text.color", "axes.labelcolor", "xtick.color", "ytick.color"], _INK),
}

_BAR, _TITLE, _EDGE = 0.42, 0.6, 0.12
"""The room for a bar, for a title and at the edge of a bar chart, in inches."""

Bars = Sequence[tuple[str, float, str, str]]
"""Each bar has a name, a length, a label and a colour."""


def distribution_chart(distributions: Sequence[Distribution]) -> bytes:
    from matplotlib import rc_context
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator, PercentFormatter

    with rc_context(_STYLE):
        figure = Figure((7, 1.2 + 2.8 * len(distributions)), layout="constrained")
        for number, roll in enumerate(distributions, 1):
            axes, bars = figure.add_subplot(len(distributions), 1, number), roll.bars(60)
            step = bars[0][1] - bars[0][0] + 1
            reached = [roll.target is not None and low >= roll.target for low, _, _ in bars]
            if roll.under is not None:
                reached = [high <= roll.under for _, high, _ in bars]
            axes.bar(
                [(low + high) / 2 for low, high, _ in bars],
                [chance for _, _, chance in bars],
                step * 0.85,
                color=[GOLD if reaches else BLUE for reaches in reached],
            )
            if roll.target is not None and bars[0][0] < roll.target <= bars[-1][1]:
                axes.axvline(roll.target - 0.5, color=_INK, linestyle="--")
                axes.set_title(
                    f"{roll.target} or more: {float(roll.at_least(roll.target)):.1%}",
                    loc="right",
                    color=GOLD,
                )
            if roll.under is not None and bars[0][0] <= roll.under < bars[-1][1]:
                axes.axvline(roll.under + 0.5, color=_INK, linestyle="--")
                chance = float(roll.at_most(roll.under))
                axes.set_title(f"{roll.under} or under: {chance:.1%}", loc="right", color=GOLD)
            axes.set_title(_short(roll.dice, 18) + (" (estimate)" if roll.samples else ""))
            axes.set_xlabel("total" if step == 1 else f"total, in steps of {step:,.6g}")
            axes.xaxis.set_major_locator(MaxNLocator(11 if bars[-1][1] < 999 else 5, integer=True))
            axes.yaxis.set_major_formatter(PercentFormatter(1))
            axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
            axes.grid(axis="y")
            axes.tick_params(axis="y", length=0)
        return _png(figure)


def bar_chart(panels: Sequence[tuple[str, Bars]], most: float = 1.0) -> bytes:
    """Draw named bars. The margins are set here, because automatic layout takes much longer."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    with rc_context(_STYLE):
        heights = [len(bars) + 0.2 for _, bars in panels]
        names = [[_legible(bar[0], n) for n, bar in enumerate(bars, 1)] for _, bars in panels]
        height = _BAR * sum(heights) + _TITLE * len(panels) + _EDGE
        left = max(_width(name) for panel in names for name in panel) + 2 * _EDGE
        width = max(7, left + 4)
        figure = Figure((width, height))
        grid = figure.add_gridspec(
            len(panels),
            1,
            height_ratios=heights,
            left=left / width,
            right=1 - _EDGE / width,
            top=1 - _TITLE / height,
            bottom=_EDGE / height,
            hspace=_TITLE * len(panels) / (_BAR * sum(heights)),
        )
        for number, (title, bars) in enumerate(panels):
            axes = figure.add_subplot(grid[number])
            _, lengths, labels, colours = zip(*bars, strict=True)
            axes.barh(range(len(bars)), most, 0.7, color="#313338")
            drawn = axes.barh(range(len(bars)), lengths, 0.7, color=colours)
            axes.bar_label(drawn, labels, padding=6)
            axes.set_yticks(range(len(bars)), names[number])
            axes.set(xlim=(0, most * 1.22), ylim=(len(bars) - 0.4, -0.6), xticks=[], title=title)
            axes.spines["bottom"].set_visible(False)
            axes.tick_params(length=0)
        return _png(figure)


def balance_chart(
    name: str, points: Sequence[tuple[int, float, float, float]], chosen: int, wanted: float
) -> bytes:
    """Draw the party's chances against each number of foes.

    Each point holds a number of foes, the chance to win, its margin, and how many PCs are defeated.
    `chosen` is the number to highlight, and `wanted` is the chance that was asked for.
    """
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    counts, wins, margins, fallen = zip(*points, strict=True)
    places, colours = range(len(counts)), [GOLD if it == chosen else BLUE for it in counts]
    with rc_context(_STYLE):
        figure = Figure((7, 6.4), layout="constrained")
        above, below = figure.subplots(2, height_ratios=(3, 2))
        # An error bar must stay between 0% and 100%.
        reach = [list(map(min, margins, room)) for room in (wins, [1 - win for win in wins])]
        bars = above.bar(places, wins, 0.7, color=colours, yerr=reach, ecolor=_INK)
        ground = {"facecolor": _BACKGROUND, "edgecolor": "none", "pad": 1}
        above.bar_label(bars, [f"{it:.0%}" for it in wins], padding=4, bbox=ground)
        above.axhline(wanted, color=_INK, linestyle="--", linewidth=1, zorder=0)
        above.set(ylim=(0, 1.15), title="The party's chance of winning")
        above.set_title(f"- - {wanted:.0%}", loc="right", weight="normal")
        bars = below.bar(places, fallen, 0.7, color=colours)
        below.bar_label(bars, [f"{it:.1f}" for it in fallen], padding=4)
        below.set(ylim=(0, max(*fallen, 1) * 1.25), title="PCs down at the end, on average")
        below.set_xlabel(f"number of {_legible(name, 1)}")
        for axes in (above, below):
            axes.set(yticks=[], xlim=(-0.6, max(len(counts), 3) - 0.4))
            axes.set_xticks(places, map(str, counts))
            axes.tick_params(length=0)
        return _png(figure)


def _legible(name: str, place: int) -> str:
    """Drop the letters that the font cannot draw, and add the name's `place` if any were dropped.

    The text beside a chart has every whole name, in the same order.
    """
    from matplotlib.font_manager import findfont, get_font

    font = get_font(findfont("DejaVu Sans"))
    drawn = "".join(letter for letter in name if font.get_char_index(ord(letter))).strip()
    return _short(name if drawn == name else f"{drawn} (no. {place})".strip(), 24)


def _width(text: str) -> float:
    """Return the width of a label in inches."""
    from matplotlib.font_manager import FontProperties
    from matplotlib.textpath import text_to_path

    return text_to_path.get_text_width_height_descent(text, FontProperties(), False)[0] / 72


def _short(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 5]}…{text[-4:]}"


def _png(figure: Any) -> bytes:
    out = io.BytesIO()
    # A roll's label may still have a letter that the font lacks.
    with warnings.catch_warnings(action="ignore"):
        figure.savefig(out, format="png", dpi=110, metadata={"Software": None})
    return out.getvalue()
