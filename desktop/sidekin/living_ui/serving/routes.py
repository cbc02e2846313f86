"""The HTTP API of one app, as docs/app-format.md describes it."""

import asyncio
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, Response, StreamingResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from sidekin.core.errors import SidekinError, describe_invalid
from sidekin.home.paths import bundled
from sidekin.living_ui.app import App
from sidekin.living_ui.fields import LARGEST_NUMBER
from sidekin.living_ui.layout import MissingError
from sidekin.living_ui.serving.feed import Feed, change_body
from sidekin.living_ui.serving.guard import FRAME_HEADERS
from sidekin.living_ui.serving.joining import joined_script, joined_styles
from sidekin.living_ui.store import MOST_RECORDS, to_json
from sidekin.living_ui.writing import CannotUndoError, InvalidValuesError

LARGEST_BODY = 8 * 2**20
RUNTIME = bundled("resources") / "living_ui" / "runtime"
Id = Annotated[int, Field(gt=0, lt=LARGEST_NUMBER)]


class _TooLargeError(SidekinError):
    pass


class _Body(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class _Create(_Body):
    collection: str
    values: dict[str, Any]


class _Update(_Body):
    id: Id
    values: dict[str, Any]


class _Move(_Body):
    id: Id
    before: Id | None


class _Write(_Body):
    create: list[_Create] = Field([], max_length=MOST_RECORDS)
    update: list[_Update] = Field([], max_length=MOST_RECORDS)
    move: list[_Move] = Field([], max_length=20)
    delete: list[Id] = Field([], max_length=MOST_RECORDS)
    undo: Id | None = None


class Routes:
    def __init__(self, app: App, feed: Feed) -> None:
        self._app, self._feed = app, feed

    def application(self, token: str, frame_key: str) -> Starlette:
        page = [
            Route("/", lambda _: FileResponse(RUNTIME / "index.html")),
            Route("/app.js", _script),
            Route("/app.css", _styles),
            Route("/api/app", lambda _: _json(self._feed.description())),
            Route("/api/records/{collection}", self._records),
            Route("/api/write", self._write, methods=["POST"]),
            Route("/api/events", self._events),
            Mount("/runtime", StaticFiles(directory=RUNTIME, check_dir=False)),
        ]
        routes = [Mount(f"/{token}", routes=page), Route(f"/{frame_key}/{{view}}", self._frame)]
        return Starlette(routes=routes, exception_handlers={SidekinError: _failure})

    def _records(self, request: Request) -> Response:
        name = request.path_params["collection"]
        with self._app.reading() as (spec, store):
            if not spec.collection(name):
                raise MissingError("That list no longer exists.")
            body = f'{{"change":{store.latest_change()},"records":{store.records_json(name)}}}'
        return Response(body, media_type="application/json")

    async def _write(self, request: Request) -> Response:
        body = bytearray()
        async for chunk in request.stream():
            body += chunk
            if len(body) > LARGEST_BODY:
                raise _TooLargeError("That is too much to save at once. Save it in parts.")
        return await asyncio.to_thread(self._apply, body)

    def _apply(self, body: bytearray) -> Response:
        try:
            write = _Write.model_validate_json(body)
        except ValidationError as error:
            raise SidekinError(f"The request is wrong. {describe_invalid(error)[:300]}") from None
        with self._app.writing("user") as writing:
            if write.undo:
                writing.undo(write.undo)
            for create in write.create:
                writing.create(create.collection, create.values)
            for update in write.update:
                writing.update(update.id, update.values)
            for move in write.move:
                writing.move(move.id, move.before)
            writing.delete(write.delete)
        if writing.change is None:
            return _json({"change": None, "by": "user", "saved": [], "deleted": []})
        return _json(change_body(writing.change))

    async def _events(self, request: Request) -> Response:
        given = request.headers.get("last-event-id") or request.query_params.get("since", "")
        since = int(given) if given.isdecimal() and len(given) < 13 else None
        return StreamingResponse(self._feed.events(since), media_type="text/event-stream")

    def _frame(self, request: Request) -> Response:
        for view in self._app.state().spec.custom_views:
            if view.name == request.path_params["view"]:
                bridge = (RUNTIME / "frame.js").read_text("utf-8")
                page = f'<!doctype html><meta charset="utf-8"><script>{bridge}</script>{view.html}'
                return HTMLResponse(page, headers=FRAME_HEADERS)
        raise MissingError("That view no longer exists.")


def _script(request: Request) -> Response:
    return Response(joined_script(RUNTIME / "main.js"), media_type="text/javascript")


def _styles(request: Request) -> Response:
    return Response(joined_styles(RUNTIME / "main.css"), media_type="text/css")


def _json(body: object, status: int = 200) -> Response:
    return Response(to_json(body), status, media_type="application/json")


def _failure(request: Request, error: Exception) -> Response:
    if isinstance(error, InvalidValuesError):
        return _json({"error": str(error), "fields": error.problems}, 422)
    statuses: dict[type, int] = {MissingError: 404, CannotUndoError: 409, _TooLargeError: 413}
    return _json({"error": str(error), "fields": {}}, statuses.get(type(error), 400))
