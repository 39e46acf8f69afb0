"""A project with a real daemon, for tests that are themselves the game."""

from __future__ import annotations

import json
import os
import random
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import pygame
import pytest

import packrat_pygame as packrat
from packrat_pygame import _library


def sprite(width: int, height: int, seed: int) -> pygame.Surface:
    """Returns noise in which no pixel is fully transparent."""
    data = bytearray(random.Random(seed).randbytes(4 * width * height))
    data[3::4] = bytes(alpha | 1 for alpha in data[3::4])
    return pygame.image.frombytes(bytes(data), (width, height), "RGBA")


def pixels(surface: pygame.Surface) -> tuple[tuple[int, int], bytes]:
    return surface.get_size(), pygame.image.tobytes(surface, "RGBA")


def until(reached: Callable[[], object], step: Callable[[], object] = lambda: pygame.display.flip()) -> None:
    """Shows frames until something is so."""
    deadline = time.monotonic() + 120
    while not reached():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.002)
        step()


def until_shown(surface: pygame.Surface, art: pygame.Surface) -> None:
    until(lambda: pixels(surface) == pixels(art))


class Project:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.daemon: subprocess.Popen[bytes] | None = None
        self.configure()

    def configure(self, settings: str = "") -> None:
        self.write("packrat.toml", f"[[atlas]]\nname = 'hero'\nroot = 'art'\n{settings}\n".encode())

    def write(self, name: str, data: bytes) -> None:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / "unsaved").write_bytes(data)
        (self.folder / "unsaved").replace(self.folder / name)

    def save(self, name: str, art: pygame.Surface) -> pygame.Surface:
        pygame.image.save(art, self.folder / "unsaved.png")
        self.write(f"art/{name}.png", (self.folder / "unsaved.png").read_bytes())
        return art

    def build(self) -> None:
        subprocess.run([os.environ["PACKRAT"], "build"], cwd=self.folder, check=True)

    def load(self, manifest: str = "hero/atlas.json") -> packrat.Atlas:
        return packrat.load(self.folder / "dist" / manifest)

    def serve(self) -> str:
        """Returns the daemon's URL, once its outputs are on disk."""
        self.build()
        command = [os.environ["PACKRAT"], "serve", "--json", "--addr", "127.0.0.1:0"]
        log = self.folder / "log"
        with log.open("wb") as output:
            self.daemon = subprocess.Popen(command, cwd=self.folder, stdout=output)

        def urls() -> list[str]:
            messages = map(json.loads, log.read_text().split("\n")[:-1])
            return [message["url"] for message in messages if message["type"] == "ready"]

        until(urls)
        return urls()[0]

    def play(self) -> tuple[packrat.Atlas, packrat.Live]:
        url = self.serve()
        atlas, live = self.load(), packrat.follow(url)
        until(lambda: live.connected)
        return atlas, live


@pytest.fixture
def screen() -> pygame.Surface:
    pygame.display.init()
    return pygame.display.get_surface() or pygame.display.set_mode((64, 64))


@pytest.fixture
def project(tmp_path: Path, screen: pygame.Surface) -> Iterator[Project]:
    project = Project(tmp_path / "a &é#%")
    yield project
    if _library._live:
        _library._live.close()
        _library._live._thread.join()
    _library._atlases.clear()
    if project.daemon:
        project.daemon.kill()
        project.daemon.wait()
