import json
import threading
import urllib.error
import urllib.request

import pytest
from coding_studies import make_study

from altruism.survey.page.server import coding_page


class Tab:
    """Asks the server what the page's scripts would."""

    def __init__(self, address):
        self.address = address
        self.edition = ""
        self.refresh()

    def refresh(self):
        self.edition = self("overview")["edition"]

    def request(self, path, body=None, **headers):
        request = urllib.request.Request(self.address + path, body, {"Edition": self.edition, **headers})
        try:
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
                return response.status, response.read()
        except urllib.error.HTTPError as error:
            with error:
                return error.status, error.read()

    def __call__(self, action, status=200, **values):
        got, reply = self.request(f"api/{action}", json.dumps(values).encode())
        assert got == status, reply
        return json.loads(reply)

    def mark(self, row, *codes, kind="all", suggest=False, **more):
        before = self("answer", row=row, kind=kind, suggest=suggest)["marks"]
        return self("mark", row=row, kind=kind, codes=codes, before=before, **more)


@pytest.fixture
def study(tmp_path):
    return make_study(tmp_path / "étude 1", why=12, wish=4)


@pytest.fixture
def open_tab():
    return Tab


@pytest.fixture
def serve():
    running = []

    def start(study, coder="a", **options):
        page = coding_page(study, coder, **options)
        running.append((page, threading.Thread(target=page.run)))
        running[-1][1].start()
        return Tab(page.address)

    yield start
    for page, thread in running:
        page.stop()
        thread.join()
