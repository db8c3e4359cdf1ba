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
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from ...data.errors import InputError
from ...data.study import StudySource, own_study
from ..coding.store.coded import WaveSource
from ..coding.store.selection import coder_name, open_questions
from .aids import Suggester, Unblinding
from .codes import CodebookEditing
from .desk import Desk, OutOfDate
from .marking import Marking
from .reviewing import Reviewing

_LOOPBACK = "127.0.0.1"
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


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


def coding_page(
    study: StudySource, coder: str, *, wave: WaveSource = None, questions: Sequence[str] = (), port: int = 0
) -> CodingPage:
    """A page on which `coder` codes a wave's answers to `questions`, or to all that are being coded."""
    coded, questions = open_questions(own_study(study), wave, questions)
    desk = Desk(coded, coder_name(coded, coder), questions)
    try:
        listener = socket.create_server((_LOOPBACK, port))
    except OSError as error:
        raise InputError(f"Port {port} cannot be used ({error.strerror}). Give another --port, or none.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each reply waits 40 ms for its body
    port, token = listener.getsockname()[1], secrets.token_urlsafe(24)
    config = uvicorn.Config(_application(desk, port, token), log_level="warning", ws="none")
    return CodingPage(f"http://{_LOOPBACK}:{port}/{token}/", coded.wave.generated, uvicorn.Server(config), listener)


def _application(desk: Desk, port: int, token: str) -> Starlette:
    suggester, unblinded, one_at_a_time = Suggester(desk), Unblinding(desk), threading.Lock()
    actions = _actions(Marking(desk, suggester, unblinded), Reviewing(desk, unblinded), CodebookEditing(desk))

    def perform(name: str, edition: str, body: bytes) -> Response:
        with one_at_a_time:
            return _reply(desk, actions, name, edition, body)

    async def act(request: Request) -> Response:
        edition = request.headers.get("edition", "")
        return await run_in_threadpool(perform, request.path_params["action"], edition, await request.body())

    async def guard(request: Request, proceed: RequestResponseEndpoint) -> Response:
        if not _is_allowed(request, port, token):
            return PlainTextResponse("Open the address that `altruism survey serve` printed.", 403)
        response = await proceed(request)
        response.headers.update(_HEADERS)
        return response

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        yield
        suggester.close()
        with suppress(InputError, OSError):  # the journal then stays, and counts as it is
            desk.close()

    routes = [
        Route(f"/{token}/api/{{action}}", act, methods=["POST"]),
        Mount(f"/{token}", StaticFiles(directory=Path(__file__).with_name("static"), html=True)),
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


def _reply(desk: Desk, actions: dict[str, Callable[..., dict]], name: str, edition: str, body: bytes) -> Response:
    if name not in actions:
        return _json({"error": f"No action is called {name!r}."}, 404)
    try:
        desk.catch_up()
        if name != "overview":
            desk.require_edition(edition)
        return _json(actions[name](**msgspec.json.decode(body, type=dict)))
    except InputError as error:
        return _json({"error": str(error)}, 409 if isinstance(error, OutOfDate) else 400)
    except (ValidationError, msgspec.DecodeError, IndexError) as error:
        return _json({"error": f"The request cannot be read: {error}"}, 400)
    except OSError as error:
        return _json({"error": f"{error.filename or desk.folder}: {error.strerror or error}."}, 507)


def _json(content: dict, status: int = 200) -> Response:
    return Response(msgspec.json.encode(content), status, media_type="application/json")
