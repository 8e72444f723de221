"""The review page, in Chromium."""

import json
import re
import shutil
import threading

import pytest
from playwright.sync_api import expect, sync_playwright

from explicitate.core.errors import ModelError
from explicitate.core.taxonomy import SkipReason
from tests.server.conftest import ChattingModel
from tests.world import ScriptedModel

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
RIVER = "They crossed the Vourze at dawn."
TEXT = f"👩‍👩‍👧 𝒜 {RIVER} 🙂 We met Odile Varnac there.\n\n🎨 He read La Vigie at home."

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium on PATH")
expect.set_options(timeout=15_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        no_other_host = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=[no_other_host])


@pytest.fixture
def visit(serve, browser):
    """Opens the page. It must raise nothing, break no policy, and ask no other host."""
    context, faults = browser.new_context(), []

    def visit(*arguments, **settings):
        url, page = str(serve(*arguments, **settings).base_url), context.new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Policy" in line.text and faults.append(line.text))
        page.on("request", lambda sent: url in sent.url or faults.append(sent.url))
        page.goto(url)
        return page

    yield visit
    context.close()
    assert faults == []


def paste(page, translation, source=""):
    page.fill("#source", source)
    page.fill("#translation", translation)
    page.keyboard.press("Control+Enter")
    expect(page.locator("#sheet")).to_be_visible()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def downloaded(page):
    with page.expect_download() as download:
        press(page, "Download")
    return download.value.suggested_filename, download.value.path().read_bytes()


def test_from_paste_to_download_with_emoji_before_the_edits(visit):
    page = visit()
    paste(page, TEXT)
    edits, inspector = page.locator(".edit"), page.locator("#inspector")
    expect(edits).to_have_text(
        [
            "Vourze river",
            "the French painter and engraver Odile Varnac",
            "the French weekly newspaper La Vigie",
        ]
    )
    edits.nth(1).click()
    expect(inspector.locator("blockquote")).to_have_text("French painter and engraver")
    press(page, "Shorter")
    expect(edits.nth(1)).not_to_contain_text("engraver")
    edits.nth(0).click()
    press(page, "Reject")
    edits.last.click()
    press(page, "Reword")
    expect(page.locator("[name=wording]")).to_have_value("French weekly newspaper")
    page.fill("[name=wording]", "a local paper 📰")
    page.keyboard.press("Enter")
    expect(inspector).to_contain_text("Your own wording")
    shown = "\n\n".join(page.locator(".translation").all_text_contents())
    assert (RIVER in shown, "a local paper 📰" in shown) == (True, True)
    assert downloaded(page) == ("translation.explicitated.txt", shown.encode())


def test_the_keyboard_alone_reviews_and_a_reload_loses_nothing(visit):
    page = visit()
    page.on("dialog", lambda dialog: dialog.accept())
    paste(page, TEXT)
    tally = page.locator("#tally")
    expect(tally).to_have_text("3 edits · 3 to review")
    page.keyboard.type("ar")
    expect(tally).to_have_text("2 edits · 1 to review")
    expect(page.locator(".edit").last).to_be_focused()
    page.keyboard.type("u")
    expect(tally).to_have_text("3 edits · 2 to review")
    page.keyboard.type("rp")
    expect(page.locator("#inspector")).to_contain_text("You rejected the edit.")
    page.keyboard.type("x")
    expect(page.locator(".edit")).to_have_count(3)
    page.keyboard.type("f")
    expect(page.locator("#sheet .note")).to_contain_text("French painter")
    page.reload()
    expect(page.locator(".edit.accepted")).to_have_text("Vourze river")
    assert b"Odile Varnac[1]" in downloaded(page)[1]


def test_marked_words_after_an_emoji_can_be_explained(visit):
    page = visit()
    paste(page, "🙂🙂 We ate the bread at home.")
    expect(page.locator("#inspector")).to_contain_text("Nothing was added")
    page.locator(".translation").evaluate(
        "(p) => { const node = p.firstChild, at = node.data.indexOf(' bread');"
        " getSelection().setBaseAndExtent(node, at, node, at + 7) }"
    )
    page.dispatch_event("#passages", "pointerup")
    press(page, "Explain")
    expect(page.locator("#inspector .problem")).to_contain_text("“bread”")
    press(page, "Write it myself")
    page.keyboard.type("a flat loaf\n")
    expect(page.locator(".edit")).to_contain_text(["a flat loaf"])
    expect(page.locator(".translation")).to_contain_text("🙂🙂 We ate the bread")


def test_another_meaning_is_chosen_from_a_list(visit):
    page = visit()
    paste(page, "She loves Brenac above all.")
    page.locator(".mark").click()
    page.keyboard.type("m")
    page.locator(".sense", has_text="football").click()
    expect(page.locator(".edit")).to_contain_text("football club")


def test_what_lacks_a_source_is_listed_once_and_an_edit_shows_its_confidence(visit):
    page = visit()
    paste(page, f"{RIVER} We met Ysolde Karmadec there.\n\nThen Ysolde Karmadec left.")
    expect(page.locator("#inspector .odds")).to_have_text(re.compile(r"^\d+% sure that the words"))
    expect(page.locator("#unsourced li")).to_have_text(["Ysolde Karmadec"])
    page.locator("#unsourced button").click()
    expect(page.locator("#inspector")).to_contain_text("No source has an entry for it.")
    page.keyboard.type("ea poet\n")
    expect(page.locator("#unsourced")).to_be_hidden()


def test_the_page_words_every_reason_as_the_results_class_it(visit):
    tables = visit().evaluate("import('./js/words.js').then((words) => ({ ...words }))")
    assert tables["REASONS"].keys() == set(SkipReason)
    assert tables["SETTLED"].keys() == {reason for reason in SkipReason if reason.is_settled}
    assert tables["UNSOURCED"].keys() == {reason for reason in SkipReason if reason.lacks_source}


def test_a_file_comes_back_in_its_format_and_markup_stays_text(visit):
    page = visit()
    page.set_input_files("#file", {"name": "a.pdf", "mimeType": "", "buffer": b"%PDF"})
    expect(page.locator("#form-problem")).to_contain_text("a.pdf is of no known format")
    markup = "<img src=x onerror=alert(1)>"
    rows = [
        {
            "id": 1,
            "source": f"Vourze عبروا النهر عند الفجر {markup[:4]}",
            "translation": f"{markup} {RIVER}",
        },
        5,
    ]
    data = "".join(json.dumps(row) + "\n" for row in rows).encode()
    page.set_input_files("#file", {"name": "<b>.jsonl", "mimeType": "", "buffer": data})
    expect(page.locator(".translation").first).to_have_text(
        f"{markup} They crossed the Vourze river at dawn."
    )
    expect(page.locator("#summary")).to_have_text(
        "<b>.jsonl 1 edit · 1 to review · 1 passage failed"
    )
    expect(page.locator(".source").first).to_have_attribute("dir", "rtl")
    expect(page.locator(".translation").first).to_have_attribute("dir", "ltr")
    first, second = map(json.loads, downloaded(page)[1].splitlines())
    assert (first["id"], first["edits"][0]["after"], "line 2" in second["error"]) == (
        1,
        " river",
        True,
    )


def test_a_run_that_fails_or_is_stopped_continues_and_keeps_the_review(visit):
    def reply(request):
        if "Varnac" in request.prompt[-1].content:
            if not is_back.is_set():
                raise ModelError("the model is away")
            release.wait()
        return model.answer(request)

    is_back, release, model = threading.Event(), threading.Event(), ScriptedModel(reply=reply)
    page = visit(model, batch_size=1)
    try:
        paste(page, f"{RIVER}\nWe met Odile Varnac by the Vourze.")
        expect(page.locator("#run-status")).to_have_text("The model is away.")
        press(page, "Reject")
        is_back.set()
        press(page, "Continue")
        press(page, "Stop")
        expect(page.locator("#run-status")).to_have_text("Stopped after 1 of 2 passages.")
    finally:
        release.set()
    press(page, "Continue")
    expect(page.locator(".edit")).to_have_text(["the French painter and engraver Odile Varnac"])
    expect(page.locator("#run")).to_be_hidden()


def test_the_chat_changes_the_selected_edit(visit):
    page = visit(ChattingModel())
    paste(page, TEXT)
    page.locator(".edit").nth(1).click()
    page.keyboard.type("/not that one\n")
    expect(page.locator("#log .reply")).to_have_attribute("aria-busy", "false")
    expect(page.locator(".edit")).to_have_text(["Vourze river", re.compile("La Vigie")])
    press(page, "Undo")
    expect(page.locator(".edit")).to_have_count(3)


def test_the_page_asks_for_the_token(visit):
    page = visit(token="correct-horse-battery")
    page.fill("#token", "wrong")
    page.keyboard.press("Enter")
    expect(page.locator("#token-problem")).to_have_text("That is not the token.")
    page.keyboard.type("correct-horse-battery\n")
    expect(page.locator("#privacy")).to_contain_text("Local knowledge only")
    paste(page, RIVER)
    expect(page.locator(".edit")).to_have_text("Vourze river")
