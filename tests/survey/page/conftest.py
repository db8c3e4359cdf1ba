import json
import shutil
import threading
import urllib.error
import urllib.request
from contextlib import contextmanager

import pytest
from coding_studies import make_study
from playwright.sync_api import sync_playwright

from altruism.survey import coding_page

# A second passes whenever the page looks at its clock, so that no key is too hasty unless a test stops the clock.
CLOCK = "window.tick = 1000; let time = 0; performance.now = () => (time += window.tick);"
# What becomes of the next request for an action: it is lost, its reply is lost, or its reply waits for a promise.
NETWORK = """window.network = {};
const realFetch = fetch;
window.fetch = async (address, request) => {
    const action = address.replace("api/", "");
    const fate = network[action];
    delete network[action];
    if (fate === "request lost") throw new TypeError(fate);
    const response = await realFetch(address, request);
    if (fate === "reply lost") throw new TypeError(fate);
    await fate;
    return response;
};"""
IDLE = """async () => {
    for (let waits = 0; document.querySelector("main").ariaBusy !== "false"; waits++) {
        if (waits > 10_000) throw new Error("The page stays busy.");
        await new Promise((go) => setTimeout(go, 2));
    }
    return document.documentElement.scrollWidth <= innerWidth;
}"""


class Tab:
    """Asks the server what the page's scripts would."""

    def __init__(self, address):
        self.address = address
        self.edition = ""
        self.refresh()

    def refresh(self):
        self.study = self("overview")
        self.edition = self.study.get("edition", "")

    def request(self, path, body=None, **headers):
        request = urllib.request.Request(self.address + path, body, {"Edition": self.edition, **headers})
        try:
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
                return response.status, response.read(), response.headers
        except urllib.error.HTTPError as error:
            with error:
                return error.status, error.read(), error.headers

    def __call__(self, action, status=200, **values):
        got, reply, _ = self.request(f"api/{action}", json.dumps(values).encode())
        assert got == status, reply
        return json.loads(reply)

    def mark(self, row, *codes, kind="all", suggest=False, twins=False, **more):
        shown = self("answer", row=row, kind=kind, suggest=suggest)
        marks = {name: int(name in codes) for name in self.study["scheme"][shown["question"]]}
        state = shown["state"] if twins else ""
        return self("mark", row=row, kind=kind, marks=marks, before=shown["marks"], twins=state, **more)


class Window:
    """A tab of Chromium. It has the methods of Playwright's page too."""

    def __init__(self, page):
        self.page = page

    def __getattr__(self, name):
        return getattr(self.page, name)

    def idle(self):
        assert self.page.evaluate(IDLE), "the page is wider than its window"
        return self

    def open(self, address):
        self.page.goto(address)
        return self.idle()

    def press(self, *keys):
        """Each key waits for the page, as a reader would. One in lower case is text to type."""
        for key in keys:
            (self.page.keyboard.type if key.islower() else self.page.keyboard.press)(key)
            self.idle()
        return self

    def push(self, name, within=None):
        (within or self.page).get_by_role("button", name=name).first.click()
        return self.idle()

    @contextmanager
    def holding(self, action):
        """The reply to the next request for this action comes only after the block."""
        self.page.evaluate("action => void (network[action] = new Promise((go) => (window.release = go)))", action)
        yield
        self.page.evaluate("release()")
        self.idle()

    def text(self, selector):
        return self.page.locator(f"{selector}:visible").all_inner_texts()


@pytest.fixture
def study(tmp_path):
    return make_study(tmp_path / "étude 1", why=12, wish=4)


@pytest.fixture
def open_tab():
    return Tab


@pytest.fixture
def serve():
    """Starts a page. `serve.stop()` stops all that run."""
    running = []

    def start(study, coder="a", **options):
        page = coding_page(study, coder, **options)
        running.append((page, threading.Thread(target=page.run)))
        running[-1][1].start()
        return Tab(page.address)

    def stop():
        for page, _ in running:
            page.stop()
        while running:
            running.pop()[1].join()

    start.stop = stop
    yield start
    stop()


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")):
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser, serve):
    pages, faults = [], []

    def go(address, width=1280, height=720):
        # Each is a window of its own, as Chromium slows a tab that lies behind another.
        pages.append(page := browser.new_page(viewport={"width": width, "height": height}))
        page.add_init_script(CLOCK + NETWORK)
        page.set_default_timeout(10_000)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: request.url.startswith("http://127.0.0.1:") or faults.append(request.url))
        page.on("dialog", lambda dialog: dialog.accept())
        return Window(page).open(address)

    yield go
    for page in pages:
        page.close()
    assert faults == []
