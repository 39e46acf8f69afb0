"""Finding a daemon, and asking it over HTTP. http.client uses no proxy and follows no redirect."""

from __future__ import annotations

import json
import socket
import threading
import time
from contextlib import closing, suppress
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode, urlsplit

from ._json import get

Query = list[tuple[str, str]]

_USUAL_PORTS = range(7225, 7233)
_REFUSALS = (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN, HTTPStatus.MISDIRECTED_REQUEST)
# In seconds.
_WAIT = 25
_PATIENCE = _WAIT + 10
_PATIENCE_FOR_A_GUESS = 2

# A game imports its libraries before it reads its files.
_STARTED = time.monotonic()


class Problem(NamedTuple):
    """A build error, or whatever else keeps saves from the game."""

    message: str
    file: str = ""  # relative to the project
    line: int = 0
    atlas: str = ""  # or group

    def __str__(self) -> str:
        where = f"{self.file}:{self.line}" if self.line else self.file or self.atlas
        return f"{where}: {self.message}" if where else self.message


class AwayError(Exception):
    """No daemon answers, or it no longer has a blob. That passes, and is no problem."""


class RefusedError(Exception):
    """A daemon will not serve this game. The message says what to do."""


class Address(NamedTuple):
    host: str
    port: int | None
    secure: bool = False
    token: str = ""


def _parse_address(url: str) -> Address:
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname:
            token = dict(parse_qsl(parts.query)).get("token", "")
            return Address(parts.hostname, parts.port, parts.scheme == "https", token)
    # The URL is left out, because it may hold a token.
    raise RefusedError("the daemon's URL is malformed; use the one that `packrat status` prints")


class Daemon:
    """The daemon at a URL, or with none, the one on the usual ports that accepts the game."""

    def __init__(self, url: str) -> None:
        self.interrupted = threading.Event()
        self._url = url
        self._address: Address | None = None
        self._waiting: socket.socket | None = None

    def ask(self, query: Query, *, connected: bool) -> object:
        """Returns an answer of /follow. Only a daemon that gave the last answer is asked to wait for a change."""
        query = [*query, ("wait", str(_WAIT if connected else 0))]
        if self._url:
            self._address = _parse_address(self._url)
            return self._follow(query, _PATIENCE)
        query.append(("guessed", ""))
        return self._follow(query, _PATIENCE) if connected else self._search(query)

    def fetch(self, path: str) -> bytes:
        """Returns a blob that the last answer named."""
        status, body = self._get(path, [], _PATIENCE)
        if status != HTTPStatus.OK:
            raise AwayError
        return body

    def interrupt(self) -> None:
        """Makes requests fail until `interrupted` is cleared. Any thread may call it."""
        self.interrupted.set()
        if waiting := self._waiting:
            with suppress(OSError):
                waiting.shutdown(socket.SHUT_RDWR)

    def _search(self, query: Query) -> object:
        failure: Exception = AwayError()
        for port in _USUAL_PORTS:
            self._address = Address("127.0.0.1", port)
            try:
                return self._follow(query, _PATIENCE_FOR_A_GUESS)
            except RefusedError as refusal:
                failure = refusal
            except (AwayError, ValueError):  # any program may have the port
                continue
        raise failure

    def _follow(self, query: Query, patience: float) -> object:
        age = time.monotonic() - _STARTED  # for each port anew, since the last may have taken seconds
        status, body = self._get("/follow", [*query, ("age", f"{age:.3f}")], patience)
        if status == HTTPStatus.SERVICE_UNAVAILABLE:
            raise AwayError
        if status != HTTPStatus.OK:
            raise ValueError(f"/follow has the status {status}; is this a current packrat?")
        answer = json.loads(body)
        get(answer, "cursor", str)
        if answer.get("protocol", 1) != 1:
            raise RefusedError("the daemon speaks another version of the protocol; update packrat-pygame")
        return answer

    def _get(self, path: str, query: Query, patience: float) -> tuple[int, bytes]:
        assert self._address
        host, port, secure, token = self._address
        # A file's name need not be UTF-8.
        parameters = urlencode([*query, ("token", token)] if token else query, errors="surrogateescape")
        try:
            with closing((HTTPSConnection if secure else HTTPConnection)(host, port, timeout=patience)) as connection:
                connection.connect()
                self._waiting = connection.sock
                if self.interrupted.is_set():
                    raise AwayError
                connection.request("GET", f"{path}?{parameters}" if parameters else path)
                with connection.getresponse() as response:
                    status, body = response.status, response.read()
        except (OSError, HTTPException) as error:
            raise AwayError from error
        if status in _REFUSALS:
            raise RefusedError(body.decode(errors="replace").strip())
        return status, body
