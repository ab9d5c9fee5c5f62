"""Serve scripts and styles compressed once, and the browser's Python from the user's cache.

Streamlit sends its own scripts uncompressed, and compresses a component's again for each visitor.
A plain `streamlit run` has no place to add a route, so this wraps the app.
"""

import asyncio
import gzip
import hashlib
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.responses import FileResponse, Response
from starlette.types import Receive, Scope, Send

from lab.challenges import runtime

WEB = Path(__file__).parents[1] / "web"
_SOURCE = b"".join(path.read_bytes() for path in sorted(WEB.rglob("*.js")))
#: Both are below the app's own address. Their versions are in them, so a file there never changes.
MODULES = f"component/descent-lab-{hashlib.sha256(_SOURCE).hexdigest()[:12]}/"
RUNTIME = f"runtime/{runtime.NAME}/"
#: The most names, of folders and the file, in such an ending.
DEEPEST = 5
TYPES = {".js": "text/javascript", ".css": "text/css"}
KEPT = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
#: Browsers ask for nothing better over plain http, which is what a classroom has.
ZIPPED = {"Content-Encoding": "gzip"}

_serve_streamlit = Starlette.__call__
_compressors = ThreadPoolExecutor(2)


def _installed(package: str) -> Path:
    spec = find_spec(package)
    assert spec and spec.origin
    return Path(spec.origin).parent


@cache
def _scripts() -> dict[str, Path]:
    """By the end of their address. Those of the packages have a hash in their names."""
    editor = _installed("code_editor") / "frontend" / "build" / "static"
    folders = {
        MODULES: WEB,
        "static/": _installed("streamlit") / "static" / "static",
        "component/code_editor.code_editor/static/": editor,
    }
    return {
        start + path.relative_to(folder).as_posix(): path
        for start, folder in folders.items()
        for path in folder.rglob("*")
        if path.suffix in TYPES
    }


@cache
def _compressed(path: Path) -> Future[bytes]:
    """Visitors who ask at the same moment wait for the same work."""
    return _compressors.submit(lambda: gzip.compress(path.read_bytes(), mtime=0))


def _runtime(name: str, *, zipped: bool) -> Response:
    path = runtime.folder() / name
    if name not in runtime.SHA256 or not path.is_file():
        return Response(status_code=404)
    headers, packed = KEPT, path.with_name(f"{name}.gz")
    if zipped and packed.is_file():
        path, headers = packed, KEPT | ZIPPED
    return FileResponse(path, headers=headers, media_type="application/octet-stream")


async def _response(scope: Scope) -> Response | None:
    zipped = "gzip" in Headers(scope=scope).get("accept-encoding", "")
    _, ours, name = scope["path"].partition(f"/{RUNTIME}")
    if ours:
        return _runtime(name, zipped=zipped)
    # Whatever the URL prefix. The longest ending first, since one may end with another.
    parts = scope["path"].split("/")[-DEEPEST:]
    endings = ("/".join(parts[at:]) for at in range(len(parts)))
    if not (path := next(filter(None, map(_scripts().get, endings)), None)):
        return None
    if not zipped:
        return FileResponse(path, headers=KEPT, media_type=TYPES[path.suffix])
    content = await asyncio.shield(asyncio.wrap_future(_compressed(path)))
    return Response(content, headers=KEPT | ZIPPED, media_type=TYPES[path.suffix])


async def _serve(self: Starlette, scope: Scope, receive: Receive, send: Send) -> None:
    if scope.get("method") == "GET" and (response := await _response(scope)):
        await response(scope, receive, send)
    else:
        await _serve_streamlit(self, scope, receive, send)


def install() -> None:
    Starlette.__call__ = _serve  # type: ignore[method-assign]
