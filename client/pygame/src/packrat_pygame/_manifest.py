"""The entries of a native manifest, as checked values."""

from __future__ import annotations

import json
from collections.abc import Callable
from typing import NamedTuple

from pygame import Rect

from ._json import Object, get, number

Point = tuple[float, float]
Size = tuple[int, int]

# SDL counts a Surface's bytes in 31 bits.
_MOST_PIXELS = 2**29


class AtlasError(Exception):
    """An atlas cannot be loaded. The message names the file and the cause."""


class Edges(NamedTuple):
    """A distance in pixels from each edge of a frame."""

    left: int
    top: int
    right: int
    bottom: int


class Place(NamedTuple):
    """Where a frame's pixels are, and how to restore them."""

    page: int
    rect: Rect
    rotated: bool
    size: Size
    offset: tuple[int, int]


class Marks(NamedTuple):
    """What a game knows of a frame besides its pixels."""

    pivot: Point | None
    nine_slice: Edges | None
    padding: Edges | None
    slices: dict[str, Rect]
    points: dict[str, Point]


class Timing(NamedTuple):
    """How an animation plays."""

    keys: list[str]
    fps: float
    durations: list[float]
    loop: bool
    next: str | None


def parse(data: bytes, reuse: Callable[[Object], Object] | None = None) -> Object:
    """Returns a manifest whose entries are still to be checked. `reuse` may exchange each object for an equal one."""
    manifest: Object = json.loads(data, object_hook=reuse)
    if not isinstance(manifest, dict) or manifest.get("format") != "packrat":
        raise ValueError('this is not a native manifest; add "packrat" to the atlas\'s formats')
    if manifest.get("version") != 1:
        raise ValueError("this manifest is of another version; update packrat-pygame")
    return manifest


def read_scale(manifest: Object) -> float:
    return number(manifest.get("scale", 1), "scale")


def read_size(entry: object) -> Size:
    width, height = get(entry, "width", int), get(entry, "height", int)
    if min(width, height) < 0 or max(width, height, width * height) >= _MOST_PIXELS:
        raise ValueError(f"{width}x{height} is no size for a picture")
    return width, height


def read_corner(entry: object) -> tuple[int, int]:
    return get(entry, "x", int), get(entry, "y", int)


def read_place(frame: Object) -> Place:
    return Place(
        page=get(frame, "page", int),
        rect=_read_rect(frame.get("frame")),
        rotated=get(frame, "rotated", bool),
        size=read_size(frame.get("source")),
        offset=read_corner(frame.get("offset")),
    )


def read_marks(frame: Object) -> Marks:
    return Marks(
        pivot=_read_point(frame, "pivot") if "pivot" in frame else None,
        nine_slice=_read_edges(frame, "nineSlice"),
        padding=_read_edges(frame, "padding"),
        slices={name: _read_rect(entry) for name, entry in get(frame, "slices", dict, {}).items()},
        points={name: _read_point(frame["points"], name) for name in get(frame, "points", dict, {})},
    )


def read_timing(animation: Object) -> Timing:
    keys = get(animation, "frames", list)
    fps = number(animation.get("fps", 12), "fps")
    if not keys or fps <= 0:
        raise ValueError(f'the animation "{animation["name"]}" has no frames or no speed')
    durations = [number(time, "durations") / 1000 for time in get(animation, "durations", list, [])]
    durations = durations or [1 / fps] * len(keys)
    if len(durations) != len(keys) or min(durations) < 0:
        raise ValueError(f'the animation "{animation["name"]}" lacks a duration for each frame')
    return Timing(keys, fps, durations, get(animation, "loop", bool, True), get(animation, "next", str, "") or None)


def _read_rect(entry: object) -> Rect:
    return Rect(read_corner(entry), read_size(entry))


def _read_point(parent: Object, name: str) -> Point:
    point = get(parent, name, dict)
    return number(point.get("x"), "x"), number(point.get("y"), "y")


def _read_edges(frame: Object, name: str) -> Edges | None:
    return Edges(*(get(frame[name], side, int) for side in Edges._fields)) if name in frame else None
