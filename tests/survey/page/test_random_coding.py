"""A coder does things at random in two tabs. What they show and what is stored must follow a plain model."""

import random
from collections import defaultdict
from dataclasses import dataclass, field

import pytest
from coding_studies import make_study

from altruism.survey import load_wave, read_codebook
from altruism.survey.coding.store.marks import read_marks
from altruism.survey.page.desk import Desk

TEXTS = ["fine", "cheap", "Fine", "far", "fine ", "rude"]
STEPS = 100
SCREEN = """() => {
    const all = (selector) => [...document.querySelectorAll(selector)];
    const text = (selector) => all(selector).filter((each) => !each.hidden).map((each) => each.textContent).join();
    const names = (selector) => all(`.tools:not([hidden]) ${selector}`).map((each) => each.value);
    return {
        respondent: text("article").match(/P-[0-9a-f]+/)?.[0], outside: text("article").includes("Outside"),
        queue: text(".switch [aria-pressed=true]"), codes: names(".code"), ticked: names("[aria-pressed=true]"),
        dashed: names(".unsaved"), unsaved: parseInt(text("#unsaved")) || 0,
        status: text("#status"), problem: text("#problem"), warning: text("#warning"),
    };
}"""


@dataclass(frozen=True, eq=False)
class Mark:
    value: int
    is_bulk: bool = False


@dataclass(frozen=True, eq=False)
class Tick:
    """An unsaved step, with the edits that were there before it."""

    place: tuple
    before: dict


@dataclass(eq=False)
class View:
    """What one tab knows: the marks as it last `loaded` them, its unsaved `edits`, and its `steps`."""

    window: object
    edits: dict = field(default_factory=lambda: defaultdict(dict))
    steps: list = field(default_factory=list)
    screen: dict = field(default_factory=dict)
    codes: list = field(default_factory=list)
    place: tuple = (None, False)
    loaded: dict = field(default_factory=dict)
    twins: dict = field(default_factory=dict)

    @property
    def marks(self):
        return {code: self.loaded.get(code, 0) for code in self.codes} | self.edits[self.place]


class Coder:
    def __init__(self, study, serve, visit, seed):
        self.study, self.serve, self.random = study, serve, random.Random(seed)
        self.stored, self.codes, self.queue = {}, ["price", "staff", "parking"], "All answers"
        self.rows = {name: row for row, name in enumerate(load_wave(study).respondents)}
        address = serve(study).address
        self.views = [self.reloaded(View(visit(address))) for _ in range(2)]

    # The model.

    def visible(self, row, in_sample):
        return {c: m.value for (r, c), m in self.stored.items() if r == row and not (in_sample and m.is_bulk)}

    def twins_of(self, row):
        return [other for other, text in enumerate(TEXTS) if text.strip().lower() == TEXTS[row].strip().lower()]

    def twin_values(self, row):
        return {cell: mark.value for cell, mark in self.stored.items() if cell[0] in self.twins_of(row)}

    def reloaded(self, view, visit=None):
        """The tab has asked for an answer. The screen tells which, but not whether a `visit` is to the sample."""
        view.screen = view.window.idle().evaluate(SCREEN)
        row = self.rows.get(view.screen["respondent"])
        in_sample = (visit or view.place)[1] if view.screen["outside"] else view.screen["queue"] == "Random sample"
        view.place = row, in_sample
        if row is not None:
            view.codes, view.loaded, view.twins = list(self.codes), self.visible(*view.place), self.twin_values(row)
            self.edited(view)
        return view

    def edited(self, view, *toggled):
        view.steps += [Tick(view.place, view.edits[view.place])] if toggled else []
        marks = view.marks | {code: 1 - view.marks[code] for code in toggled}
        view.edits[view.place] = {code: mark for code, mark in marks.items() if mark != view.loaded.get(code, 0)}

    def confirmed(self, view, with_twins=False, is_heard=True):
        """What the tab showed is stored, unless that would replace marks that it did not show."""
        row, now = view.place[0], self.visible(*view.place)
        new = {(row, code): Mark(mark) for code, mark in view.marks.items() if now.get(code) != mark}
        for cell in [(twin, code) for twin in self.twins_of(row) if with_twins and twin != row for code in view.codes]:
            if not (old := self.stored.get(cell)) or old.value != view.marks[cell[1]]:
                new[cell] = Mark(view.marks[cell[1]], is_bulk=not old or old.is_bulk)
        is_behind = now != view.loaded or (with_twins and view.twins != self.twin_values(row))
        is_refused = view.codes != self.codes or (is_behind and new)
        if not is_refused:
            step = new, {cell: self.stored.get(cell) for cell in new}, view.place
            self.stored |= new
            if is_heard:
                view.steps = [each for each in view.steps if getattr(each, "place", None) != view.place] + [step]
                view.edits[view.place] = {}
        if is_heard:
            assert bool(self.reloaded(view).screen["problem"]) == bool(is_refused)
        return not is_refused

    def check(self, view):
        screen = view.screen = view.window.idle().evaluate(SCREEN)
        if view.place[0] is not None:
            assert (self.rows[screen["respondent"]], screen["codes"]) == (view.place[0], view.codes)
            assert screen["ticked"] == [code for code, mark in view.marks.items() if mark]
            assert set(screen["dashed"]) == set(view.edits[view.place])
        assert screen["unsaved"] == sum(map(bool, view.edits.values()))
        assert not (screen["unsaved"] and screen["status"] == "Saved")
        marks = read_marks(self.study / "waves" / "spring", read_codebook(self.study))
        on_disk = {(int(m.response[2:]), m.code): (m.value, m.picked == "bulk") for m in marks.itertuples()}
        assert on_disk == {cell: (mark.value, mark.is_bulk) for cell, mark in self.stored.items()}

    # What she does with an answer on screen.

    def tick(self, view):
        code = self.random.choice(view.codes)
        view.window.press(*self.random.choice([[str(view.codes.index(code) + 1)], [code, "Enter"]]))
        self.edited(view, code)

    def save(self, view):
        key = self.random.choice(["Enter", "="])
        view.window.press(key)
        self.confirmed(view, with_twins=key == "=")

    def double_click(self, view):
        save = view.window.locator(".primary")
        place = save.bounding_box()
        view.window.push("Save and next")
        self.confirmed(view)
        is_under_the_mouse = view.place[0] is not None and save.bounding_box() == place  # a message may move it
        view.window.mouse.down(click_count=2)
        view.window.mouse.up(click_count=2)
        assert not is_under_the_mouse or view.window.idle().text("#warning")

    def double_enter(self, view):
        view.window.evaluate("performance.now(), tick = 0")
        self.edited(view, view.codes[0])
        view.window.press("1", "Enter")
        before = view.place
        if self.confirmed(view) and view.place != before:
            assert view.window.press("Enter").text("#warning")
        view.window.evaluate("tick = 1000")

    def type_on_while_the_server_hangs(self, view):
        with view.window.holding("mark"):
            for key in ["Enter", *self.random.choices(["Enter", "=", "1", "2"], k=3)]:
                view.window.keyboard.press(key)
        assert not self.confirmed(view) or view.screen["warning"]

    def lose_a_request_or_its_reply(self, view):
        arrives = self.random.random() < 0.6
        view.window.evaluate("arrives => network.mark = arrives ? 'reply lost' : 'request lost'", arrives)
        assert "may not be saved" in view.window.press("Enter").text("#problem")[0]
        if arrives:
            self.confirmed(view, is_heard=False)

    def save_with_a_filter_on(self, view):
        view.window.press("price").push("Save and next")
        if set(view.codes) <= {"price", *view.loaded, *view.edits[view.place]}:
            self.confirmed(view)

    def create_a_code(self, view):
        name, is_refused = f"new{len(self.codes)}", view.codes != self.codes
        view.window.press(name, "Shift+Enter")
        self.codes += [] if is_refused else [name]
        self.edited(self.reloaded(view), *([] if is_refused else [name]))

    # What she does anywhere.

    def move(self, view):
        view.window.press(self.random.choice(["ArrowLeft", "ArrowLeft", "ArrowRight"]))
        self.reloaded(view)

    def join_the_other_tab(self, view):
        other = next(each for each in self.views if each is not view)
        view.window.press("#").keyboard.insert_text(other.screen["respondent"] or next(iter(self.rows)))
        view.window.press("Enter")
        view.window.get_by_label("Go to").fill("")
        is_refused = bool(view.window.press("Escape").text("#problem"))
        self.reloaded(view, None if is_refused else (None, False))

    def choose_a_queue(self, view):
        view.window.push(self.random.choice(["All answers", "All answers", "Random sample", "Lacking a code"]))
        if view.window.text("#problem"):  # the tab's codes were out of date, or a failure is still on show
            view.window.push("All answers")
        self.queue = self.reloaded(view).screen["queue"]

    def undo(self, view):
        view.window.press("Control+z")
        if not view.steps:
            return
        if isinstance(tick := view.steps[-1], Tick):
            view.edits[view.steps.pop().place] = tick.before
            is_current = view.codes == self.codes
            assert self.reloaded(view, tick.place if is_current else None).place == tick.place or not is_current
            return
        (new, old, place), is_done = view.steps[-1], not view.window.text("#problem")
        now = {cell: self.stored.get(cell) for cell in new}
        if now == new and view.codes == self.codes and view.place[0] is not None:
            assert is_done
        if is_done:
            assert [mark and mark.value for mark in now.values()] == [mark.value for mark in new.values()]
            self.stored = {cell: mark for cell, mark in (self.stored | old).items() if mark}
            view.steps.pop()
        elif view.codes == self.codes:
            assert view.window.press("Control+z").text("#problem")
        if is_done or view.codes != self.codes:
            self.reloaded(view, place if is_done else None)

    def restart(self, _):
        with pytest.MonkeyPatch.context() as patch:
            if self.random.random() < 0.5:
                patch.setattr(Desk, "close", lambda desk: None)  # as if it were killed
            self.serve.stop()
        address = self.serve(self.study).address
        self.views = [self.reloaded(View(view.window.open(address))) for view in self.views]
        assert [view.screen["queue"] for view in self.views] == [self.queue] * 2

    def act(self):
        view = self.random.choice(self.views)
        odds = {self.move: 4, self.join_the_other_tab: 4, self.undo: 3, self.choose_a_queue: 1.5, self.restart: 0.5}
        if view.place[0] is not None:
            odds |= {
                self.tick: 9,
                self.save: 6,
                self.double_click: 1.5,
                self.double_enter: 1.5,
                self.create_a_code: 0.7,
            }
            odds |= dict.fromkeys([self.lose_a_request_or_its_reply, self.save_with_a_filter_on], 1.5)
            odds |= {self.type_on_while_the_server_hangs: 2}
        action = self.random.choices(list(odds), list(odds.values()))[0]
        print(f"tab {self.views.index(view)} at {view.place}: {action.__name__}")  # noqa: T201
        action(view)
        self.check(view if view in self.views else self.views[0])


@pytest.mark.parametrize("seed", range(2))
def test_the_stored_marks_are_those_that_were_shown_and_confirmed(tmp_path, serve, visit, seed):
    coder = Coder(make_study(tmp_path / "study", why=TEXTS), serve, visit, seed)
    for _ in range(STEPS):
        coder.act()
    assert coder.stored
