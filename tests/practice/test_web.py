"""`swordbreaker play --web` in a real browser."""

import re
import shutil
import subprocess
import sys

import pytest
from playwright.async_api import async_playwright, expect

CHROMIUM = next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)


@pytest.fixture
def address():
    command = [sys.executable, "-m", "bot", "play", "--web", "--seed", "1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as table:
        yield re.search(r"http\S+", table.stdout.readline())[0]
        table.terminate()


@pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed, so the web table is untested")
async def test_a_gm_and_a_player_fight_in_the_browser(address):
    assert address.startswith("http://127.0.0.1:")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=CHROMIUM)
        page = await browser.new_page(viewport={"width": 1280, "height": 1400})
        await page.goto(address)
        timeline = page.locator("#channel-timeline")

        async def sees(text):
            await expect(timeline).to_contain_text(text, timeout=20_000)
            await page.wait_for_function("() => window.simcordPreview.ready")

        async def press(label):
            await timeline.get_by_role("button", name=label, exact=True).last.click()

        async def command(name, value):
            await page.locator("#channel-composer-input").fill(name)
            await page.get_by_role("option", name=name).first.click()
            await page.keyboard.type(value)
            if name == "/fight start":
                await page.get_by_role("option", name=value).first.click()
            await page.get_by_role("button", name="Send").click()

        await sees("A first fight")
        await command("/fight start", "stagger")
        await sees("Nobody is here yet")
        await command("/fight add", "Bandit")
        await sees("Bandit joins foes")
        await page.locator("#viewer-picker").select_option(label="ann")
        await expect(timeline).not_to_contain_text("A first fight")
        await press("Join")
        await page.get_by_role("textbox", name="Name").fill("Blackthorn")
        await page.get_by_role("button", name="Submit").click()
        await sees("Blackthorn joins party")
        await press("Attack")
        await sees("Whom?")
        await press("Bandit")
        await sees("Blackthorn attacks Bandit with a sword: d20")
