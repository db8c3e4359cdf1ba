"""The page's server. It answers only on this machine, and only to whoever has the address that it prints."""

import inspect
import secrets
import socket
import threading
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
import uvicorn
from pydantic import ValidationError, validate_call
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware, RequestResponseEndpoint
from starlette.requests import Request
from starlette.responses import FileResponse, PlainTextResponse, Response
from starlette.routing import Route

from ...data.errors import InputError
from ...data.study import Study, StudySource, own_study
from ..coding.store.coded import WaveSource
from ..coding.store.selection import coder_name, open_questions
from ..intake.wave import Wave
from .aids import Suggester, Unblinding
from .codes import CodebookEditing
from .desk import Desk
from .errors import OutOfDate
from .marking import Marking
from .questionnaire import Questionnaire
from .queues import Queues
from .reviewing import Reviewing

_LOOPBACK = "127.0.0.1"
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_STATIC = Path(__file__).with_name("static")
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
"""Not the system's own table: Windows' registry may call a script plain text, which no browser would run."""


@dataclass(frozen=True, eq=False)
class CodingPage:
    """A page that is listening at `address`, and answers once it is `run`."""

    address: str
    generated: bool
    _server: uvicorn.Server = field(repr=False)
    _listener: socket.socket = field(repr=False)

    def run(self) -> None:
        """Serve until Ctrl+C or `stop`."""
        with self._listener, suppress(KeyboardInterrupt):
            self._server.run([self._listener])

    def stop(self) -> None:
        self._server.should_exit = True


@dataclass
class _Work:
    """How far the request in hand is, where it tells."""

    done: int = 0
    total: int = 0

    def __call__(self, done: int, total: int) -> None:
        self.done, self.total = done, total


@dataclass(frozen=True)
class _Site:
    """What one page can ask for. Before each request, `prepare` gets the action and the tab's edition."""

    actions: dict[str, Callable[..., dict]]
    prepare: Callable[[str, str], None] = lambda action, edition: None
    close: Callable[[], None] = lambda: None
    work: _Work = field(default_factory=_Work)


def coding_page(
    study: StudySource,
    coder: str | None = None,
    *,
    wave: WaveSource = None,
    questions: Sequence[str] = (),
    port: int = 0,
) -> CodingPage:
    """Open the page on which answers are coded in a browser. It is served to this machine only.

    Args:
        study, wave: See `altruism.survey`.
        coder: The coder's name. Without one, it is the analyst's page, for confirming answer lists, labels and the rule
            on consent.
        questions: The questions to code. By default, all that are being coded.
        port: The port to listen on. By default, any free one.

    Returns:
        A `CodingPage`. Call its `run()`, and open its `address` in a browser.

    Example:
        >>> page = coding_page(init_study("study"), "AB")  # doctest: +SKIP
        >>> print(page.address)  # doctest: +SKIP
        >>> page.run()  # doctest: +SKIP
    """
    study = own_study(study)
    if coder is not None:
        site = _coders_site(study, coder, wave, questions)
    elif questions:
        raise InputError("--question names a question to code. Give --coder too, or leave it out.")
    else:
        site = _Site(_actions(Questionnaire(study, wave.name if isinstance(wave, Wave) else wave)))
    try:
        listener = socket.create_server((_LOOPBACK, port))
    except OSError as error:
        raise InputError(f"Port {port} cannot be used ({error.strerror}). Give another --port, or none.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each reply waits 40 ms for its body
    port, token = listener.getsockname()[1], secrets.token_urlsafe(24)
    config = uvicorn.Config(_application(site, port, token), log_level="warning", ws="none")
    is_generated = bool(site.actions["overview"]()["notice"])
    return CodingPage(f"http://{_LOOPBACK}:{port}/{token}/", is_generated, uvicorn.Server(config), listener)


def _coders_site(study: Study, coder: str, wave: WaveSource, questions: Sequence[str]) -> _Site:
    coded, questions = open_questions(study, wave, questions)
    desk = Desk(coded, coder_name(coded, coder), questions)
    suggester, unblinded, work = Suggester(desk), Unblinding(desk), _Work()

    def prepare(action: str, edition: str) -> None:
        desk.catch_up()
        if action != "overview":
            desk.require_edition(edition)

    def close() -> None:
        suggester.close()
        with suppress(InputError, OSError):  # the journal then stays, and counts as it is
            desk.close()

    views = Queues(desk, unblinded), Marking(desk, suggester, unblinded), Reviewing(desk, unblinded)
    return _Site(_actions(*views, CodebookEditing(desk, work)), prepare, close, work)


def _application(site: _Site, port: int, token: str) -> Starlette:
    one_at_a_time, files = threading.Lock(), {file.name: file for file in _STATIC.iterdir() if file.suffix in _TYPES}

    def perform(name: str, edition: str, body: bytes) -> Response:
        with one_at_a_time:
            site.work(0, 0)
            return _reply(site, name, edition, body)

    async def act(request: Request) -> Response:
        edition = request.headers.get("edition", "")
        return await run_in_threadpool(perform, request.path_params["action"], edition, await request.body())

    async def work(_: Request) -> Response:
        return _json(vars(site.work))

    async def static(request: Request) -> Response:
        file = files.get(request.path_params["file"] or "index.html")
        return FileResponse(file, media_type=_TYPES[file.suffix]) if file else PlainTextResponse("Not found.", 404)

    async def guard(request: Request, proceed: RequestResponseEndpoint) -> Response:
        if not _is_allowed(request, port, token):
            return PlainTextResponse("Open the address that `altruism survey serve` printed.", 403)
        response = await proceed(request)
        response.headers.update(_HEADERS)
        return response

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        yield
        site.close()

    routes = [
        Route(f"/{token}/api/{{action}}", act, methods=["POST"]),
        Route(f"/{token}/work", work),
        Route(f"/{token}/{{file:path}}", static),
    ]
    return Starlette(routes=routes, middleware=[Middleware(BaseHTTPMiddleware, dispatch=guard)], lifespan=lifespan)


def _is_allowed(request: Request, port: int, token: str) -> bool:
    host = request.headers.get("host")
    given = request.scope["path"].removeprefix("/").partition("/")[0]
    return (
        host in (f"{_LOOPBACK}:{port}", f"localhost:{port}")
        and request.headers.get("origin") in (None, f"http://{host}")
        and secrets.compare_digest(given.encode(), token.encode())
    )


def _actions(*views: object) -> dict[str, Callable[..., dict]]:
    """The views' public methods, which check their arguments against their annotations."""
    methods = (method for view in views for method in inspect.getmembers(view, inspect.ismethod))
    return {name: validate_call(method) for name, method in methods if not name.startswith("_")}


def _reply(site: _Site, name: str, edition: str, body: bytes) -> Response:
    if name not in site.actions:
        return _json({"error": f"No action is called {name!r}."}, 404)
    try:
        site.prepare(name, edition)
        return _json(site.actions[name](**msgspec.json.decode(body, type=dict)))
    except InputError as error:
        return _json({"error": str(error)}, 409 if isinstance(error, OutOfDate) else 400)
    except (ValidationError, msgspec.DecodeError, IndexError) as error:
        return _json({"error": f"The request cannot be read: {error}"}, 400)
    except OSError as error:
        return _json({"error": f"{error.filename or 'The study'}: {error.strerror or error}."}, 507)


def _json(content: dict, status: int = 200) -> Response:
    return Response(msgspec.json.encode(content), status, media_type="application/json")
