"""The game that pygame_test.go watches. It draws the same screen as love/main.lua."""

from __future__ import annotations

import os
from itertools import count

import pygame

import packrat_pygame as packrat

BENCH = bool(os.environ.get("BENCH"))


def print_file(path: str, data: bytes | None) -> None:
    print(f"file {path}: {'removed' if data is None else data.decode(errors='replace')}")


def note_change(keys: set[str]) -> None:
    if 0 < len(keys) < len(atlas.frames):
        print("patched", *sorted(keys)[:8])
    for key in keys:
        if len(key) == 1 or not BENCH:
            held.setdefault(key, atlas.frames[key].surface)


# The first Surface of each key is kept for good, so the screen is right only if those very objects follow.
held: dict[str, pygame.Surface] = {}
atlas = packrat.load("dist/hero/atlas.json")
atlas.watch(note_change)
live = packrat.follow(files={"levels": print_file})

os.environ["SDL_VIDEO_WINDOW_POS"] = "0,0"
pygame.display.init()
screen = pygame.display.set_mode((256, 144))
for drawn in count():
    if pygame.event.get(pygame.QUIT):
        break
    pygame.event.clear()
    screen.fill("black")
    for key, surface in held.items():
        slot = ord(key[:1] or "a") - ord("a")
        screen.blit(surface, surface.get_rect(center=(slot % 4 * 64 + 32, slot // 4 * 64 + 32)))
    for x, value in enumerate([drawn, live.connected, len(live.problems), len(atlas._sheet.page_sizes)]):
        screen.set_at((x, 128), [value % 256] * 3)
    pygame.display.flip()
    pygame.time.wait(1 if BENCH else 10)
