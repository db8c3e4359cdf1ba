"""The coder's page in Chromium."""

import pandas as pd
import pytest
from coding_studies import code, generated_answers, make_study, response, truth, write_codes
from playwright.sync_api import expect

from altruism.survey import add_code, final_codes, read_codebook, suggest_wave, themes

MARKUP = "<img src=x onerror=alert(1)> cheap"
TEXTS = [MARKUP, "الموظفون لطفاء", "fine", "Fine", "cheap " * 300]
SELECT_LAST_WORD = "({firstChild: text}) => getSelection().setBaseAndExtent(text, text.length - 5, text, text.length)"


@pytest.fixture
def study(tmp_path):
    return make_study(tmp_path / "study", why=TEXTS)


def marks(study, name):
    return final_codes(study)["why", name].fillna(-1).tolist()


def test_from_an_empty_codebook_to_a_quoted_theme(study, serve, visit):
    (study / "codebook.csv").unlink()
    page = visit(serve(study, questions=["why"]).address, 768, 1024)
    assert page.text(".answer") == [MARKUP]
    page.press("low price", "Enter", "Enter")
    assert page.locator(".answer").evaluate("answer => getComputedStyle(answer).direction") == "rtl"
    page.press("staff", "Enter")
    assert read_codebook(study).names == ["low_price"]
    page.press("Shift+Enter", "Enter", "=", "1", "2", "Enter", "Control+z", "low", "Enter", "Enter")
    assert "4 of 5 coded · 1 in part" in page.text(".meter")[0]
    page.press(";", "odd markup", "Enter", "Enter")
    assert page.text(".answer") == ["Nothing is left in this queue."]
    assert final_codes(study)["why"].T.to_numpy().tolist() == [[1, 0, 0, 0, 1], [0, 1, 0, 0, 0]]
    assert page.press("#", "1", "Enter").get_by_label("Note").input_value() == "odd markup"
    page.press("[").push("low price").locator(".item p").first.evaluate(SELECT_LAST_WORD)
    page.push("Quote", page.locator(".item")).push("Picked quotes")
    assert page.text(".item p") == ["cheap"] == themes(study).quotes["text"].tolist()


def test_search_marks_only_answers_that_were_on_screen_and_keeps_her_ticks(tmp_path, serve, visit):
    study = make_study(tmp_path / "study", why=[f"it is cheap, says {number}" for number in range(12)])
    page = visit(serve(study).address).press("/", "cheap", "Enter")
    assert set(page.text("mark")) == {"cheap"}
    page.locator(".found input").first.uncheck()
    page.locator(".choices").get_by_label("Price").check()
    page.push("Mark")
    assert [marks(study, "price")[row] for row in (0, 1, 11)] == [-1, 1, -1]
    for box in page.locator(".found input").all():
        box.scroll_into_view_if_needed()
    page.push("Mark 11 answers")
    assert marks(study, "price") == [-1] + [1] * 11
    page.push("Take the codes off")
    assert marks(study, "price") == [-1] + [0] * 11


def test_the_keys_rule_on_the_disagreement_in_view(tmp_path, serve, visit):
    study = make_study(tmp_path / "study", why=8)
    write_codes(study, *((n, coder, "price", int(coder == "a")) for n in range(8) for coder in "ab"))
    page = visit(serve(study).address).push("Disagreements")
    page.locator(".item").nth(5).evaluate("item => item.scrollIntoView()")
    expect(page.locator(".highlighted")).to_contain_text("visit 5")
    with page.holding("rule"):
        page.keyboard.type("00")
    assert marks(study, "price") == [-1] * 5 + [0, -1, -1]
    assert "visit 5" in page.press("Control+z").text(".highlighted")[0]
    assert marks(study, "price") == [-1] * 8


def test_saving_one_code_keeps_her_other_edits_and_those_of_another_tab(study, serve, visit):
    write_codes(study, (0, "a", "staff", 1))
    address = serve(study).address
    page, other = (visit(address).push("Codebook") for _ in range(2))
    price, staff = (page.get_by_role("group", name=name) for name in ("Price", "Staff"))
    staff.get_by_label("Group").fill("People")
    price.get_by_label("Label").fill("Cost")
    other.get_by_label("When it applies").nth(1).fill("Money.")
    other.press("Enter")
    assert page.push("Save", price).text("#unsaved") == ["1 unsaved edit"]
    page.push("Save", staff)
    assert [(each.label, each.group) for each in read_codebook(study)][:2] == [("Cost", ""), ("Staff", "People")]
    assert read_codebook(study).find("price").description == "Money."
    for label in ("Cost", "Parking"):
        page.get_by_label(f"Merge {label}").check()
    page.get_by_label("Merge the ticked").fill("Value")
    assert page.text("form .tag") == ["Cost", "Parking"]
    with page.holding("merge"):
        page.get_by_role("button", name="Merge", exact=True).dblclick()
        expect(page.get_by_role("status")).to_contain_text("Working")
    assert (read_codebook(study).names, page.text("#problem")) == (["value", "staff"], [])
    page.push("Undo the merge")
    assert (page.locator("input:checked").count(), page.text("form .tag")) == (0, [])
    page.get_by_label("Merge Staff").check()
    assert page.push("Delete", staff).push("Restore").text("form .tag") == []
    page.push("Delete", staff)
    assert read_codebook(study).names == ["price", "parking"]


@pytest.mark.parametrize(("height", "saves"), [(680, 1), (400, 2)])
def test_with_forty_codes_none_gets_a_0_unseen(study, serve, visit, height, saves):
    rows = "".join(f"c{number},Staffing levels {number},Is about that.,why\n" for number in range(39))
    (study / "codebook.csv").write_text(f"code,label,description,questions\n{rows}last,Staff,,why\n")
    page = visit(serve(study).address, 1280, height).press("staff", "Enter")
    for _ in range(saves):
        assert marks(study, "c38")[0] == -1
        for selector in (".answer", ".primary"):
            expect(page.locator(selector)).to_be_in_viewport(ratio=1)
        page.press("Enter")
    assert final_codes(study)["why"].iloc[0].tolist() == [0] * 39 + [1]


def test_save_stays_in_its_place_as_the_progress_grows(tmp_path, serve, visit):
    page = visit(serve(make_study(tmp_path / "long", why=60)).address)
    place = page.locator(".primary").bounding_box()
    assert "left" in page.press(*["Enter"] * 5).text(".meter")[0]
    assert page.locator(".primary").bounding_box() == place


def test_a_refused_undo_stays_the_last_step(study, serve, visit):
    tab = serve(study)
    page = visit(tab.address).press("1", "Enter", "1", "Enter")
    tab.mark(1, "staff")
    assert "cannot be undone" in page.press("Control+z", "Control+z").text("#problem")[0]
    assert marks(study, "price")[0] == 1


def test_a_tab_shows_what_another_has_saved_when_she_comes_back_to_it(study, serve, visit):
    tab = serve(study)
    page = visit(tab.address).press("3")
    tab.mark(0, "price")
    page.evaluate("dispatchEvent(new Event('focus'))")
    assert (page.idle().text(".code[aria-pressed=true] b"), page.text(".unsaved b")) == (
        ["Price", "Parking"],
        ["Parking"],
    )


def test_imported_codes_come_with_their_makers_name(tmp_path, serve, visit):
    texts = generated_answers(200)
    study = make_study(tmp_path / "study", why=texts)
    code(study, "a", sample=60, questions=["why"])
    given = [truth(text, "price") or int(number % 7 == 0) for number, text in enumerate(texts)]
    table = pd.DataFrame({"id": map(response, range(200)), "question": "why", "price": given})
    suggest_wave(study, machine_codes=table, made_by="Model <3>")
    page = visit(serve(study).address)
    page.get_by_label("Suggestions").check()
    assert "imported from Model <3>." in page.idle().text("main")[0]
    assert "imported from Model <3>." in page.push("Themes").text(".figures")[0]


def test_text_that_an_input_method_composes_triggers_no_key(study, serve, visit):
    add_code(study, "kakaku", label="価格")
    page = visit(serve(study).address)
    browser = page.context.new_cdp_session(page.page)

    def compose(spelt, chosen):
        """As a Japanese input method does it: digits, arrows, Escape and Enter all belong to the composition."""
        browser.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Process", "windowsVirtualKeyCode": 229})
        browser.send("Input.imeSetComposition", {"text": spelt, "selectionStart": 0, "selectionEnd": len(spelt)})
        for key in ("1", "ArrowDown", "Escape", "Enter"):
            browser.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": key})
        browser.send("Input.insertText", {"text": chosen})
        # Safari sends the Enter that ends a composition after its end.
        browser.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229})
        assert page.idle().evaluate("document.activeElement.value") == chosen

    compose("かかく", "価格")
    page.press("Enter")
    compose("てんいん", "店員")
    page.press("Shift+Enter", ";")
    compose("めも", "メモ")
    page.press("Enter", "Enter", "ArrowLeft")
    assert page.get_by_label("Note").input_value() == "メモ"
    assert final_codes(study)["why"].iloc[0].to_dict() == {"price": 0, "staff": 0, "parking": 0, "kakaku": 1, "店員": 1}
    assert final_codes(study)["why"].iloc[1:].isna().all(axis=None)


def test_a_quote_has_whole_words_and_an_interval_has_the_reports_format(tmp_path, serve, visit):
    cuts = {"The speed of experimentation isn't bad": (6, 32), "この価格はveryhighです": (2, 8), "बहुत अच्छा है": (1, 7)}
    study = make_study(tmp_path / "study", why=list(cuts))
    write_codes(study, *((number, "a", "price", 1) for number in range(3)))
    page = visit(serve(study).address).push("Themes").push("Price")
    assert "43.9% to 100.0%" in page.text(".figures")[0]
    for text, cut in cuts.items():
        item = page.locator(".item", has_text=text)
        item.locator("p").evaluate("({firstChild: t}, [a, b]) => getSelection().setBaseAndExtent(t, b, t, a)", cut)
        page.push("Quote", item)
    assert themes(study).quotes["text"].tolist() == ["speed of experimentation isn't", "価格はveryhigh", "बहुत अच्छा"]


def test_the_page_opens_where_she_left_off_and_finds_a_code_without_its_accents(study, serve, visit):
    add_code(study, "coffee", label="Café-culture")
    page = visit(serve(study).address).press("#", "3", "Enter", "cafe culture", "Enter", "Enter")
    assert marks(study, "coffee") == [-1, -1, 1, -1, -1]
    page.reload()
    assert page.idle().text(".answer") == ["Fine"]
    serve.stop()
    assert page.open(serve(study).address).text(".answer") == ["Fine"]
    serve.stop()
    make_study(study, why=["new", *TEXTS])
    assert page.open(serve(study).address).text(".answer") == ["new"]
