"""`swordbreaker play --web` in a real browser."""

import re
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)
pytestmark = pytest.mark.skipif(
    not CHROMIUM, reason="Chromium is not installed, so the web table is untested"
)
expect.set_options(timeout=20_000)


@contextmanager
def served(database):
    options = "--web", "--seed", "1", "--database", str(database)
    command = [sys.executable, "-m", "bot", "play", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as table:
        try:
            yield re.search(r"http://127\.0\.0\.1:\S+", table.stdout.readline())[0]
        finally:
            table.send_signal(signal.SIGTERM)


class Tab:
    def __init__(self, browser, address, width, errors):
        self.page = page = browser.new_page(viewport={"width": width, "height": 700})
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(address)
        self.box, self.messages = page.locator("#line"), page.locator("article")
        self.settle()

    def settle(self):
        self.page.wait_for_selector("body[aria-busy=false]", state="attached")

    def send(self, text):
        self.box.fill(text)
        self.box.press("Enter")
        self.settle()

    def press(self, label):
        self.page.get_by_role("button", name=label, exact=True).last.click()
        self.settle()

    def message(self, text):
        return self.messages.filter(has_text=text).last


@pytest.fixture
def open_tab():
    errors = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        yield lambda address, width: Tab(browser, address, width, errors)
    assert not errors


def test_a_gm_at_a_desk_and_a_player_on_a_phone(open_tab, tmp_path):
    with served(tmp_path / "table.db") as address:
        gm = open_tab(address, 1280)
        gm.send("channel crypt\nthread stairs")
        gm.box.press_sequentially("/star")
        gm.page.get_by_role("option", name="/fight start").click()
        gm.box.press_sequentially("system:")
        expect(gm.page.get_by_role("option").first).to_contain_text("stagger")
        gm.box.press_sequentially("hp title:<b>*Ash*</b>")
        gm.box.press("Enter")
        expect(gm.message("begins").locator("strong").first).to_have_text("<b>*Ash*</b>")

        sheet = {"name": "my foes.csv", "mimeType": "text/csv", "buffer": b"name,hp\nGhast,40"}
        gm.page.locator("#file").set_input_files(sheet)
        expect(gm.box).to_have_value("/bestiary import file:my foes.csv")
        gm.box.press("Enter")
        expect(gm.message("Ghast")).to_contain_text("Only you can see this")
        gm.box.fill("/fight add name:gh")
        expect(gm.page.get_by_role("option").first).to_contain_text("Ghast")
        for key in ("ArrowDown", "Enter", "Enter"):
            gm.box.press(key)
        expect(gm.message("Ghast joins")).to_be_in_viewport()

        zoe = open_tab(gm.page.url, 390)
        zoe.press("Members")
        zoe.press("+ Member")
        zoe.page.get_by_role("textbox", name="Name").fill("Zoë")
        zoe.press("Submit")
        zoe.page.reload()
        expect(zoe.page.locator("header")).to_have_text(re.compile("stairs.*Zoë", re.S))
        expect(zoe.page.locator("article.private")).to_have_count(0)
        zoe.press("Join")
        zoe.page.get_by_role("textbox", name="Name").fill("Blackthorn")
        zoe.press("Submit")
        expect(gm.message("Blackthorn joins")).to_be_in_viewport()
        zoe.press("Attack")
        expect(zoe.page.locator("article.private").last).to_be_in_viewport(ratio=0.9)
        zoe.page.locator("article.private").get_by_role("button", name="Ghast").click()
        expect(zoe.message("Blackthorn attacks Ghast")).to_be_in_viewport(ratio=0.9)
        assert zoe.page.evaluate("channel.scrollWidth") == 390

        gm.send("/rules")
        topics = gm.page.locator("article select").last
        topic = topics.locator("option").last.text_content()
        topics.select_option(label=topic)
        expect(gm.page.locator(".embed .title").last).to_contain_text(topic)
        expect(gm.page.locator(".embed .title").last).to_be_in_viewport()

        gm.send("/fight export")
        with gm.page.expect_download() as download:
            gm.page.locator("a.file").click()
        assert "Blackthorn" in download.value.path().read_text(encoding="utf-8")
        gm.send("/fight gm member:@Zoë")
    expect(gm.page.get_by_role("alert")).to_contain_text("The table is closed")

    with served(tmp_path / "table.db") as address:
        gm.page.goto(address)
        gm.press("stairs")
        expect(gm.message("Blackthorn")).to_contain_text("Ghast")
        gm.press("table")
        for step in ("begins", "Blackthorn joins", "Bandit 1", "Round 1", "attacks"):
            gm.press("Play")
            expect(gm.message(step)).to_be_in_viewport()

        gm.page.evaluate(
            """async () => {
                const { openForm } = await import("./form.js");
                const components = [{ label: "Foes", component: { custom_id: "text", style: 2 } }];
                openForm({ title: "Paste", components }, (values) => (window.sent = values));
            }"""
        )
        gm.page.get_by_role("textbox", name="Foes").press_sequentially("Orc\nHD 1")
        gm.press("Submit")
        assert gm.page.evaluate("sent") == {"text": "Orc\nHD 1"}

        drawn = gm.page.evaluate(
            """async (text) => {
                const { markdown } = await import("./markdown.js");
                return markdown(text, { "<@1>": "@ann" }).map((it) => it.outerHTML ?? it);
            }""",
            "-# small\n> **a *b***\n<@1> \\<@1\\> snake_case_name `**`[x](javascript:y)",
        )
        assert drawn == [
            "<small>small</small>",
            "<blockquote><strong>a <em>b</em></strong>\n</blockquote>",
            '<span class="mention">@ann</span>',
            " <@1> snake_case_name ",
            "<code>**</code>",
            "[x](javascript:y)",
        ]
