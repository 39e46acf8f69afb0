"""Following a daemon: a thread asks and prepares, and the game's thread applies."""

from __future__ import annotations

import logging
import threading
from collections import deque
from collections.abc import Callable, Mapping
from contextlib import suppress

import pygame

from ._answer import Answer, prepare, question
from ._atlas import Atlas
from ._daemon import AwayError, Daemon, Problem, RefusedError

FileWatcher = Callable[[str, "bytes | None"], object]

_log = logging.getLogger("packrat")

# In seconds.
_FIRST_PAUSE = 0.05
_LONGEST_PAUSE = 1.0
_PATIENCE_FOR_A_FRAME = 10.0

_NO_FRAMES = Problem("saves are waiting for pygame.display.flip or update; without those, call update() on each frame")


class Live:
    """The connection to a daemon. `follow` makes it."""

    def __init__(self, url: str, atlases: Callable[[], list[Atlas]], files: Mapping[str, FileWatcher]) -> None:
        self.connected = False
        self.problems: list[Problem] = []
        self._daemon = Daemon(url)
        self._atlases = atlases
        self._files = dict(files)
        self._cursor = ""
        self._current: set[Atlas] = set()
        self._closed = False
        self._has_updated = False
        # The two threads take turns: nothing is asked while an answer waits here, or is being applied.
        self._ready: deque[Answer] = deque()
        self._applied = threading.Event()
        self._thread = threading.Thread(target=self._run, name="packrat", daemon=True)
        self._thread.start()

    def update(self) -> None:
        """Applies what has arrived, without waiting. `pygame.display.flip` and `update` call it as they end."""
        self._has_updated = True
        if self._closed or not self._ready:
            return
        answer = self._ready.pop()
        try:
            for atlas, update in answer.updates.items():
                atlas._apply(update)
        finally:
            self._applied.set()
        self._tell_game(answer)
        _ask_for_a_frame()

    def close(self) -> None:
        """Stops following. The atlases stay as they are."""
        self._closed = True
        self._applied.set()
        self._ask_anew()

    def _ask_anew(self) -> None:
        self._daemon.interrupt()

    def _tell_game(self, answer: Answer) -> None:
        for atlas, update in answer.updates.items():
            if update.pictures or update.marks or update.timings or update.lost_frames or update.lost_animations:
                for rebuild in list(atlas._watchers):
                    _call(rebuild, {*update.pictures, *update.marks})
        for group, path, data in answer.files:
            if group in self._files:
                _call(self._files[group], path, data)

    def _run(self) -> None:
        pause = _FIRST_PAUSE
        while True:
            self._daemon.interrupted.clear()
            if self._closed:
                break
            if self._try_a_turn():
                pause = _FIRST_PAUSE
            else:
                self._daemon.interrupted.wait(pause)
                pause = min(2 * pause, _LONGEST_PAUSE)
        self._report([], connected=False)

    def _try_a_turn(self) -> bool:
        try:
            self._take_a_turn()
        except AwayError:
            if not self._daemon.interrupted.is_set():
                self._report([], connected=False)
        except RefusedError as refusal:
            self._report([Problem(str(refusal))], connected=False)
        except Exception as error:  # whatever was sent, the thread must live to ask again
            self._current.clear()  # their pages may be half patched
            self._report([Problem(f"the daemon's answer cannot be used: {error}")], connected=False)
        else:
            return True
        return False

    def _take_a_turn(self) -> None:
        atlases = self._atlases()
        self._current.intersection_update(atlases)
        if not atlases and not self._files:  # a question without a want would get everything
            raise AwayError
        query = question(atlases, self._files, self._cursor, self._current)
        answer = prepare(self._daemon.ask(query, connected=self.connected), atlases, self._daemon.fetch)
        if answer.updates or answer.files:
            self._hand_over(answer)
        self._cursor, self._current = answer.cursor, set(atlases)
        self._report(answer.problems, connected=True)

    def _hand_over(self, answer: Answer) -> None:
        # Freeing a sheet takes time in proportion to its size, so that is kept from the game's thread.
        replaced = [atlas._sheet for atlas in answer.updates]
        self._applied.clear()
        if self._closed:
            return
        self._ready.append(answer)
        _ask_for_a_frame()
        if not self._applied.wait(_PATIENCE_FOR_A_FRAME) and not self._has_updated:
            self._report([_NO_FRAMES], connected=True)
        self._applied.wait()
        replaced.clear()

    def _report(self, problems: list[Problem], *, connected: bool) -> None:
        for problem in problems:
            if problem not in self.problems:
                _log.warning("packrat: %s", problem)
        self.problems, self.connected = problems, connected


def _call(callback: Callable[..., object], *arguments: object) -> None:
    """A half-written level must not end the game, nor keep the rest of a save from it."""
    try:
        callback(*arguments)
    except Exception:
        _log.exception("packrat: the game could not take a save")


def _ask_for_a_frame() -> None:
    """Wakes a game that draws only after an event, with the one that means "draw again"."""
    with suppress(pygame.error):  # there may be no display
        pygame.event.post(pygame.event.Event(pygame.VIDEOEXPOSE))
