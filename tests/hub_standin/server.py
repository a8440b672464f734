"""The stand-in's HTTP side: it logs each request, refuses unknown routes, and fails on demand."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote

from hub_standin.routes import ROUTES
from hub_standin.store import WRITE_TOKEN, Blob, RefusalError, Repo, needs_lfs

FAULTS = ("429", "500", "drop", "lost")
"""A "drop" closes the connection unheard; "lost" does the work first. There are also "cut" and "hang"."""


@dataclass
class Call:
    kind: str
    """The name of its handler."""
    method: str
    target: str
    query: dict
    headers: object
    body: bytes
    repo: str | None = None
    revision: str | None = None
    path: str | None = None

    @property
    def token(self):
        return self.headers.get("Authorization", "").removeprefix("Bearer ") or None

    def json(self):
        return json.loads(self.body)


class StandIn:
    def __init__(self):
        self.repos, self.calls, self.unknown = {}, [], []
        self.collections = {}
        self.default_visibility = "public"
        """That of a new repo for which none is asked."""
        self.faults = {}
        """For a kind of request, or "*" for all, what happens to the next ones in turn."""
        self.altered = {}
        """For a path, the bytes that are sent in place of the file that the Hub lists."""
        self.retry_after = "0"
        self.before = lambda call: None
        """Runs outside the lock, so it may hold a request back."""
        self._lock, self._closed = threading.RLock(), threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.hub = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.close()
        assert not self.unknown, f"Requests for routes that the stand-in lacks: {self.unknown}"

    def close(self):
        self._closed.set()
        self._server.shutdown()
        self._server.server_close()

    def environment(self, home, token=WRITE_TOKEN):
        """Variables that keep the clients on this server, with their caches under `home`."""
        return {
            "HF_ENDPOINT": self.url,
            "HF_TOKEN": token,
            "HF_HOME": str(home / "hf"),
            "HF_HUB_CACHE": str(home / "hf" / "hub"),
            "HF_DATASETS_CACHE": str(home / "hf" / "datasets"),
            "HF_TOKEN_PATH": str(home / "hf" / "token"),
            "HF_HUB_OFFLINE": "0",
            "HF_HUB_DISABLE_XET": "1",
            "HF_UPDATE_DOWNLOAD_COUNTS": "0",
            "HF_HUB_DISABLE_TELEMETRY": "1",
            "HF_HUB_DISABLE_UPDATE_CHECK": "1",
            "HAYRICK_CACHE": str(home / "cache"),
            "HAYRICK_HUB_WAIT": "0",
            "no_proxy": "127.0.0.1",
        }

    def seed(self, name, files, *, tag=None, branch="main", private=False):
        """Commit files (text, bytes, or None to delete), making the repo if needed. A tag is moved."""
        with self._lock:
            repo = self.repos.setdefault(name, Repo(private=private))
            blobs = dict(repo.blobs(branch if branch in repo.branches else "main"))
            for path, content in files.items():
                if content is None:
                    del blobs[path]
                else:
                    content = content.encode() if isinstance(content, str) else content
                    blobs[path] = Blob(content, needs_lfs(path, len(content)))
            commit = repo.commit(branch, blobs)
            if tag:
                repo.tags[tag] = commit
            return commit

    def count(self, kind):
        return sum(call.kind == kind for call in self.calls)

    def shards_fetched(self):
        paths = {call.path for call in self.calls if (call.kind, call.method) == ("resolve", "GET")}
        return {path for path in paths if path.endswith((".parquet", ".jsonl")) and path != "answers.jsonl"}

    def answer(self, method, url, headers, body):
        """The fault, if any, and the reply, if any."""
        target, _, query = url.partition("?")
        found = [(h, m) for methods, p, h in ROUTES if method in methods and (m := p.fullmatch(target))]
        if self._closed.is_set():  # A connection that was kept alive.
            return None, None
        if not found:
            self.unknown.append(f"{method} {url}")
            return None, _refusal(RefusalError(404, "No such route"))
        handler, match = found[0]
        parts = {name: unquote(value) for name, value in match.groupdict().items() if value}
        call = Call(handler.__name__, method, target, dict(parse_qsl(query)), headers, body, **parts)
        self.before(call)
        with self._lock:
            self.calls.append(call)
            queue = self.faults.get(call.kind) or self.faults.get("*")
            fault = queue.pop(0) if queue else None
            if fault in (None, "lost", "cut"):
                try:
                    reply = handler(self, call)
                except RefusalError as error:
                    reply = _refusal(error)
                reply = reply if isinstance(reply, tuple) else (200, {}, json.dumps(reply).encode())
                return fault, None if fault == "lost" else reply
        if fault == "hang":
            self._closed.wait()
        if fault.isdigit():
            return fault, (
                int(fault),
                {"Retry-After": self.retry_after},
                b"<html>Something went wrong</html>",
            )
        return fault, None


def _refusal(error):
    headers = {"X-Error-Message": str(error), "Content-Type": "application/json"}
    headers |= {"X-Error-Code": error.code} if error.code else {}
    return error.status, headers, json.dumps({"error": str(error), **error.extra}).encode()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def respond(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        fault, reply = self.server.hub.answer(self.command, self.path, self.headers, body)
        self.close_connection = self.close_connection or reply is None or fault == "cut"
        if reply is None:
            return
        status, headers, content = reply
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(content)}).items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content[: len(content) // 2] if fault == "cut" else content)

    do_GET = do_HEAD = do_POST = do_PUT = do_DELETE = respond

    def log_message(self, *arguments):
        pass
