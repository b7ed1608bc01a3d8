"""Photograph the practice table in Chromium.

    screenshots.py                          remake the README's picture
    screenshots.py FOLDER                   each system, at desktop and phone width
    screenshots.py LINES OUT.png [options]  play a file of lines (- for stdin); show the channel

The picture is as tall as its messages. A form that the member has left open is shown over them.
`expect`, `says` and `never` lines are passed over, so that a scenario can be photographed.
"""

import argparse
import asyncio
import re
import shutil
import sys
import tempfile
from pathlib import Path
from urllib.parse import urlencode

from playwright.async_api import Browser, async_playwright

from bot.practice.table import Table
from bot.practice.web.room import Room
from bot.practice.web.site import serve

README_PICTURE = Path(__file__).parents[1] / "docs/images/practice-table.png"

SCENES = {
    "stagger": """
        gm: /fight start system:stagger title:The tea house
        ann: /join name:Blackthorn ac:14 arts:3
        bob: /join name:Wen class:magic-user weapon:sling
        gm: /fight add name:Assassin count:3 class:thief
        dice 2 5
        gm: /next
        dice 15
        gm: /attack by:Assassin 1 target:Wen
        gm: /fight show
        dice 16 3 4
        gm: /attack by:Assassin 2 target:Wen
        dice 17 2
        gm: /attack by:Assassin 3 target:Blackthorn
    """,
    "hp": """
        gm: /fight start system:hp title:The shrine of O Hashiin
        ann: /join name:Allison hp:12 ac:14 damage:1d8
        gm: /fight add name:Bucky hp:3 master:Allison
        gm: /fight add name:O Hashiin hp:10 weapon:mace
        gm: /fight add name:Acolyte count:6 hp:2 weapon:dagger master:O Hashiin
        dice 5 2
        gm: /next
        dice 15 5
        ann: /attack target:O Hashiin
        ann: /next
        dice 16 4
        gm: /attack by:O Hashiin target:Allison
    """,
    "armor": """
        gm: /fight start system:armor title:Under the bridge
        ann: /join name:Mira weapon:greatsword str:2 armor:heavy
        bob: /join name:Osric weapon:bow dex:1 armor:light shield:true
        gm: /fight add name:Troll armor:trollskin wounds:4 weapon:troll punch
        gm: /fight show
        dice 4 5 6 2 1
        ann: /attack target:Troll
        dice 3 4 1 3
        bob: /attack target:Troll
    """,
}


_CHANNEL_ONLY = """last => {
    const all = [...document.querySelectorAll("article")];
    const unwanted = document.querySelectorAll("nav, header, footer, #welcome");
    for (const it of [...unwanted, ...(last ? all.slice(0, -last) : [])]) it.hidden = true;
    const heights = ["#messages", "dialog"].map((it) => document.querySelector(it).scrollHeight);
    return Math.max(heights[0] + 14, heights[1] + 48, 100);
}"""


async def photograph(
    browser: Browser,
    script: str,
    file: Path,
    *,
    member: str | None = None,
    width: int = 390,
    height: int | None = None,
    last: int | None = None,
    seed: int = 1,
) -> None:
    """With a `height`, the whole page. By default the member is whoever spoke last."""
    script = re.sub(r"(?m)^ *(?:(?:expect|says|never) .*|refused )", "", script)
    with tempfile.TemporaryDirectory() as folder:
        database = Path(folder, "table.db")
        async with Table(f"sqlite:///{database}", seed, Path(folder)) as table:
            room = Room(table)
            for line, result in await room.play(script, None):
                if not result.ok:
                    print(f"Refused: {line}\n    {result.text}", file=sys.stderr)
            room.notes.clear()
            access = urlencode({"member": member or table.member.name, "channel": table.channel.id})
            async with serve(room, database) as address:
                page = await browser.new_page(viewport={"width": width, "height": height or 2000})
                await page.goto(f"{address}#{access}")
                await page.wait_for_selector("body[aria-busy=false]")
                if height is None:
                    needed = await page.evaluate(_CHANNEL_ONLY, last)
                    await page.set_viewport_size({"width": width, "height": needed})
                for picture in await page.locator(".picture").all():
                    await picture.evaluate("picture => picture.decode()")
                await page.screenshot(path=file)
                await page.close()


async def main(source: str | None, out: Path | None, **options: int | str | None) -> None:
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"))
        if source is None:
            await photograph(
                browser, SCENES["hp"], README_PICTURE, member="ann", width=900, height=900
            )
        elif out is None:
            for system, scene in SCENES.items():
                for device, width in (("desktop", 1100), ("phone", 390)):
                    file = Path(source, f"{system}-{device}.png")
                    await photograph(browser, scene, file, member="ann", width=width)
        else:
            await photograph(browser, _read(source), out, **options)


def _read(source: str) -> str:
    return sys.stdin.read() if source == "-" else Path(source).read_text(encoding="utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("source", nargs="?", metavar="LINES")
    parser.add_argument("out", nargs="?", type=Path, metavar="OUT.png")
    parser.add_argument("--member", "--as", help="whose view; by default whoever spoke last")
    parser.add_argument("--width", type=int, default=390, help="in pixels; by default 390")
    parser.add_argument("--height", type=int, help="show the whole page, in a window this tall")
    parser.add_argument("--last", type=int, metavar="N", help="only the last N messages")
    parser.add_argument("--seed", type=int, default=1)
    asyncio.run(main(**vars(parser.parse_args())))
