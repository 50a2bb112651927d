"""An HTTP server on a real socket that says exactly what a test tells it to, byte by byte.

    with RawServer(lambda request: request.result(text_result("hi"))) as server: ...

A script gets a `RawRequest` and returns bytes, or yields them piece by piece. Yielding `CLOSE`
drops the connection, and yielding a number waits that many seconds. The legacy handshake is
answered for the script unless `handshake=False`.
"""

import json
import socket
import threading
from contextlib import suppress
from dataclasses import dataclass

CLOSE = object()
FOREVER = 3600
STREAM_HEAD = b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nConnection: close\r\n\r\n"


def reply(status=200, body=b"", headers=None):
    """A whole response. A body that is not bytes is sent as JSON."""
    headers = dict(headers or {})
    if not isinstance(body, bytes):
        body = json.dumps(body).encode()
        headers.setdefault("Content-Type", "application/json")
    headers.setdefault("Content-Length", len(body))
    head = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    return f"HTTP/1.1 {status} Status\r\n{head}\r\n".encode() + body


def event(message):
    return f"data: {json.dumps(message, ensure_ascii=False)}\n\n".encode()


def text_result(text):
    return {"content": [{"type": "text", "text": text}]}


def initialize_result(revision):
    info = {"name": "raw", "version": "1"}
    return {"protocolVersion": revision, "capabilities": {"tools": {}}, "serverInfo": info}


@dataclass
class RawRequest:
    verb: str
    path: str
    headers: dict
    body: bytes
    connection: socket.socket

    @property
    def json(self):
        with suppress(ValueError):
            if isinstance(message := json.loads(self.body), dict):
                return message
        return {}

    @property
    def method(self):
        return self.json.get("method")

    def response(self, result):
        return {"jsonrpc": "2.0", "id": self.json.get("id"), "result": result}

    def result(self, result, headers=None):
        return reply(200, self.response(result), headers)

    def error(self, code, status=200):
        error = {"code": code, "message": "No."}
        return reply(status, {"jsonrpc": "2.0", "id": self.json.get("id"), "error": error})


class RawServer:
    """`requests` holds all that came, and `calls` those that reached the script."""

    def __init__(self, script, *, handshake=True, revision=None, sessions=False, tls=None):
        self._script, self._handshake, self._revision = script, handshake, revision
        self._sessions, self._tls = sessions, tls
        self.requests, self.calls, self.connections = [], [], []
        self._stopped = threading.Event()
        self._listener = socket.create_server(("127.0.0.1", 0), backlog=256)
        self.port = self._listener.getsockname()[1]
        self.origin = f"{'https' if tls else 'http'}://127.0.0.1:{self.port}"
        self.url = f"{self.origin}/mcp"

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_):
        self._stopped.set()
        for each in (self._listener, *self.connections):
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                connection, _ = self._listener.accept()
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                threading.Thread(target=self._serve, args=(connection,), daemon=True).start()

    def _serve(self, connection):
        with suppress(OSError, ValueError), connection:
            if self._tls:
                connection = self._tls.wrap_socket(
                    connection, server_side=True, do_handshake_on_connect=False
                )
            self.connections.append(connection)
            with connection, connection.makefile("rb") as source:
                while line := source.readline():
                    if not self._answer(_read(line, source, connection)):
                        return

    def _answer(self, request):
        self.requests.append(request)
        answer = self._shake_hands(request) if self._handshake else None
        if answer is None:
            self.calls.append(request)
            answer = self._script(request)
        for piece in [answer] if answer is CLOSE or isinstance(answer, bytes) else answer:
            if isinstance(piece, bytes):
                request.connection.sendall(piece)
            elif piece is CLOSE or self._stopped.wait(piece):
                return False
        return True

    def _shake_hands(self, request):
        if request.method == "initialize":
            revision = self._revision or request.json["params"]["protocolVersion"]
            session = {"Mcp-Session-Id": f"session-{len(self.requests)}"} if self._sessions else {}
            return request.result(initialize_result(revision), session)
        if request.method == "notifications/initialized" or request.verb == "DELETE":
            return reply(202)
        return None


def _read(line, source, connection):
    verb, path, _ = line.decode("latin-1").split(" ")
    headers = {}
    while line := source.readline().rstrip(b"\r\n"):
        name, _, value = line.decode("utf-8", "replace").partition(":")
        headers[name.lower()] = value.strip()
    body = source.read(int(headers.get("content-length", 0)))
    return RawRequest(verb, path, headers, body, connection)
