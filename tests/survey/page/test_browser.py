"""The page in Chromium, by keyboard."""

import shutil

import pytest
from coding_studies import make_study, write_codes
from playwright.sync_api import expect, sync_playwright

from altruism.survey import final_codes, read_codebook, themes

MARKUP = "<img src=x onerror=alert(1)> cheap"
TEXTS = [MARKUP, "الموظفون لطفاء", "fine", "Fine", "cheap " * 300]


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")):
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def study(tmp_path):
    return make_study(tmp_path / "study", why=TEXTS)


@pytest.fixture
def visit(browser):
    page, faults = browser.new_page(viewport={"width": 768, "height": 1024}), []

    def go(address):
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: request.url.startswith(address) or faults.append(request.url))
        page.goto(address)
        return press(page)

    yield go
    page.close()
    assert faults == []


def press(page, *keys):
    """Keys come as fast as they can, without waiting for the page. One in lower case is text to type."""
    for key in keys:
        (page.keyboard.type if key.islower() else page.keyboard.press)(key)
    page.wait_for_selector("main[aria-busy=false]")
    assert page.evaluate("document.documentElement.scrollWidth") <= 768
    return page


def test_from_an_empty_codebook_to_a_quoted_theme(study, serve, visit):
    (study / "codebook.csv").unlink()
    page = visit(serve(study, questions=["why"]).address)
    expect(page.locator(".answer")).to_have_text(MARKUP)
    press(page, "low price", "Enter", "Enter")
    assert page.locator(".answer").evaluate("answer => getComputedStyle(answer).direction") == "rtl"
    press(page, "staff", "Enter")
    assert read_codebook(study).names == ["low_price"]
    press(page, "Shift+Enter", "Enter", "=", "1", "2", "Enter", "Control+z", "low", "Enter", "Enter")
    expect(page.locator(".meter")).to_contain_text("4 of 5 coded · 1 in part")
    press(page, ";", "odd markup", "Enter", "Enter")
    expect(page.locator(".answer")).to_contain_text("Nothing is left")
    assert final_codes(study)["why"].T.to_numpy().tolist() == [[1, 0, 0, 0, 1], [0, 1, 0, 0, 0]]
    expect(
        press(page, "ArrowLeft", "ArrowLeft", "ArrowLeft", "ArrowLeft", "ArrowLeft").get_by_label("Note")
    ).to_have_value("odd markup")
    press(press(press(page, "["), "Tab", "Enter"), "Enter")
    assert themes(study).quotes["text"].tolist() == [MARKUP]


def test_searching_merging_and_adjudicating(study, serve, visit):
    write_codes(study, (0, "b", "price", 0))
    page = visit(serve(study).address)
    press(press(page, "/"), "cheap", "Enter")
    press(page, "Tab", "Tab", "Space", "Enter")
    expect(page.get_by_role("status")).to_have_text("Saved 2 answers")
    press(press(page, "]", "]"), "Tab", "Enter")
    expect(page.locator(".item")).to_contain_text("a 1, b 0")
    press(page, "1", "[")
    for label in ("Price", "Staff"):
        page.get_by_label(f"Merge {label}").press("Space")
    page.get_by_label("Merge the ticked").fill("Value")
    press(page, "Enter")
    assert final_codes(study)["why", "value"].sum() == 2
    page.get_by_role("button", name="Undo the merge").press("Enter")
    press(page)
    assert read_codebook(study).names == ["price", "staff", "parking"]


def test_the_page_stays_on_an_answer_that_it_cannot_save(study, serve, visit):
    page = visit(serve(study).address)
    page.route("**/api/mark", lambda route: route.abort())
    press(page, "1", "Enter")
    expect(page.get_by_role("alert")).to_contain_text("Not saved")
    expect(page.locator(".answer")).to_have_text(MARKUP)
    page.unroute("**/api/mark")
    expect(press(page, "Enter").get_by_role("alert")).to_be_hidden()
    assert final_codes(study)["why", "price"].iloc[0] == 1
