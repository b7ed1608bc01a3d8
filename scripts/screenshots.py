"""Photograph the practice table in Chromium.

With no argument, remake the README's picture. With a folder, fill it with a tracker, an attack
and a question in each system, at desktop and phone width.
"""

import asyncio
import shutil
import sys
import tempfile
from pathlib import Path

from playwright.async_api import Browser, async_playwright

from bot.practice.table import Table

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


async def photograph(browser: Browser, scene: str, width: int, height: int, file: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        async with Table(f"sqlite:///{folder}/table.db", seed=1, files=Path(folder)) as table:
            for line in scene.strip().splitlines():
                result = await table.send(line)
                assert result.ok, result.text
            viewers = [table.server.member("ann")]
            env = table.server.env
            async with env.preview(table.channel, viewers=viewers, layout="channel") as preview:
                page = await browser.new_page(viewport={"width": width, "height": height})
                await page.goto(preview.url)
                await page.wait_for_function("() => window.simcordPreview?.ready")
                timeline = page.locator("#channel-timeline")
                await timeline.evaluate("element => element.scrollTo(0, element.scrollHeight)")
                await page.locator("#preview-app").screenshot(path=file)
                await page.close()


async def main(folder: str | None = None) -> None:
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"))
        if folder is None:
            await photograph(browser, SCENES["hp"], 760, 1130, README_PICTURE)
            return
        for system, scene in SCENES.items():
            for device, width in (("desktop", 1100), ("phone", 390)):
                await photograph(
                    browser, scene, width, 1250, Path(folder, f"{system}-{device}.png")
                )


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
