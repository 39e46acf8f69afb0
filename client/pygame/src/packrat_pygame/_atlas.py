"""What a game holds: an atlas, its frames and its animations. A save changes them in place."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from pathlib import Path

import pygame
from pygame import Rect, Surface, Vector2

from ._containers import Reel, Roster
from ._manifest import Edges, Point, Timing
from ._sheet import Sheet, Update
from ._surface import FrameSurface

Watcher = Callable[[set[str]], object]


@dataclass(eq=False)
class Frame:
    """A picture, and what the art says about it. Lengths are in the pixels of `surface`."""

    key: str
    surface: Surface  # upright and untrimmed, with straight alpha
    pivot: Point | None = None  # in fractions of the size, from the top left
    nine_slice: Edges | None = None  # the edges that do not stretch
    padding: Edges | None = None  # from each edge of a nine-patch to its content
    slices: dict[str, Rect] = field(default_factory=dict)
    points: dict[str, Point] = field(default_factory=dict)

    def rect_at(self, position: Sequence[float] | Vector2) -> Rect:
        """Returns where to blit `surface` to have its pivot, or else its top left corner, at a position."""
        width, height = self.surface.get_size()
        x, y = self.pivot or (0, 0)
        return Rect(_to_pixel(position[0] - x * width), _to_pixel(position[1] - y * height), width, height)

    def stretched(self, size: Sequence[int]) -> Surface:
        """Returns a copy at another size, in which the edges of a nine-slice keep their thickness."""
        left, top, right, bottom = self.nine_slice or (0, 0, 0, 0)
        columns = _thirds(left, right, self.surface.get_width(), size[0])
        rows = _thirds(top, bottom, self.surface.get_height(), size[1])
        result = Surface(size, pygame.SRCALPHA, 32)
        for (x, width, to_x, to_width), (y, height, to_y, to_height) in product(columns, rows):
            piece = pygame.transform.scale(self.surface.subsurface(x, y, width, height), (to_width, to_height))
            result.blit(piece, (to_x, to_y), special_flags=pygame.BLEND_RGBA_ADD)
        return result


def _to_pixel(coordinate: float) -> int:
    """Unlike `round`, this treats every half alike, so a moving sprite does not jitter."""
    return math.floor(coordinate + 0.5)


def _thirds(first: int, last: int, length: int, wanted: int) -> list[tuple[int, int, int, int]]:
    """Returns the start and length of each part of a side, before and after stretching. Edges shrink if they must."""
    edges = min(first + last, wanted)
    to_first = first * edges // max(first + last, 1)
    to_last = edges - to_first
    parts = [
        (0, first, 0, to_first),
        (first, length - first - last, to_first, wanted - edges),
        (length - last, last, wanted - to_last, to_last),
    ]
    return [part for part in parts if part[1] > 0 and part[3] > 0]


class Animation:
    """A run of at least one frame. Its lists stay the same objects as it gains and loses frames."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.frames: Reel[Frame] = Reel()
        self.surfaces: Reel[Surface] = Reel()
        self.durations: Reel[float] = Reel()  # seconds for each frame, whether the art gave fps or durations
        self.fps: float = 12
        self.loop = True
        self.next: str | None = None  # what plays after a run that does not loop

    def _retime(self, timing: Timing, frames: dict[str, Frame]) -> None:
        self.frames.refill([frames[key] for key in timing.keys])
        self.durations.refill(timing.durations)
        self.fps, self.loop, self.next = timing.fps, timing.loop, timing.next
        self._list_surfaces()

    def _list_surfaces(self) -> None:
        self.surfaces.refill([frame.surface for frame in self.frames])


class Atlas:
    """The frames and animations of one manifest. `load` makes it."""

    def __init__(self, path: Path, name: str | None, page_hashes: list[str], first: Update) -> None:
        self.path = path
        self.surfaces: Roster[Surface] = Roster()
        self.frames: Roster[Frame] = Roster()
        self.animations: Roster[Animation] = Roster()
        self._name = name
        self._page_hashes = page_hashes
        self._watchers: list[Watcher] = []
        self._sheet = Sheet()
        self._apply(first)
        self._sheet = replace(first.sheet, pages={})  # only following needs them, and a daemon sends its own

    @property
    def scale(self) -> float:
        """The size of this variant, relative to the sources."""
        return self._sheet.scale

    def frame_at(self, name: str, seconds: float) -> Frame:
        """Returns the frame that shows that long after an animation began, following `loop` and `next`."""
        animation, left = self.animations[name], max(seconds, 0)
        began: dict[Animation, float] = {}
        elapsed = 0.0
        while True:
            if animation in began:  # whole laps of a ring of nexts are skipped
                if elapsed == began[animation]:
                    return animation.frames[-1]
                left %= elapsed - began[animation]
                began.clear()
            began[animation] = elapsed
            for frame, duration in zip(animation.frames, animation.durations):
                if left < duration:
                    return frame
                left -= duration
                elapsed += duration
            following = animation if animation.loop else self.animations.get(animation.next or "")
            if following is None:
                return animation.frames[-1]
            animation = following

    def watch(self, rebuild: Watcher) -> Callable[[], None]:
        """Calls `rebuild` now with every key, and after each save with the keys that were changed or added.

        It is the place to make copies, such as flipped frames and masks. Returns a function that ends the calls.
        """
        rebuild(set(self.frames))
        self._watchers.append(rebuild)
        return lambda: self._watchers.remove(rebuild)

    def _apply(self, update: Update) -> None:
        self._sheet = update.sheet
        for key in update.lost_frames:
            self._show(key, FrameSurface.blank(self.frames[key].surface.get_size()))
            self.frames.retire(key)
            self.surfaces.retire(key)
        for key, picture in update.pictures.items():
            self._show(key, picture)
        for key, marks in update.marks.items():
            frame = self.frames[key]
            frame.pivot, frame.nine_slice, frame.padding = marks.pivot, marks.nine_slice, marks.padding
            # The game may move these rectangles, and the sheet's must stay as the manifest has them.
            frame.slices = {name: rect.copy() for name, rect in marks.slices.items()}
            frame.points = dict(marks.points)
        for name in update.lost_animations:
            self.animations.retire(name)
        for name, timing in update.timings.items():
            self.animations.enlist(name, Animation(name))._retime(timing, self.frames)

    def _show(self, key: str, picture: FrameSurface) -> None:
        frame = self.frames.enlist(key, Frame(key, picture))
        held = frame.surface
        if isinstance(held, FrameSurface) and held._can_show(picture):
            if held is not picture:
                held._show(picture)
        else:
            frame.surface = picture
            for animation in self.animations.values():
                animation._list_surfaces()
        self.surfaces[key] = frame.surface
