"""An atlas as it is packed, and what a new state of it means for the frames.

All the work that grows with the size of an atlas is here, and none of it touches what a game holds.
"""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from pygame import Rect, Surface

from ._json import Object, get
from ._manifest import Marks, Place, Size, Timing, read_marks, read_place, read_scale, read_size, read_timing
from ._pixels import cut, unmultiply
from ._surface import FrameSurface


class Image(NamedTuple):
    """A whole page, or with a corner, a patch for one."""

    page: int
    pixels: Surface
    corner: tuple[int, int] | None = None


class Entry(NamedTuple):
    """A frame in the manifest."""

    raw: Object
    place: Place
    marks: Marks


@dataclass(frozen=True)
class Sheet:
    scale: float = 1
    premultiplied: bool = False
    page_sizes: list[Size] = field(default_factory=list)
    frames: dict[str, Entry] = field(default_factory=dict)
    animations: dict[str, Object] = field(default_factory=dict)
    pages: dict[int, Surface] = field(default_factory=dict)
    digests: dict[str, tuple[Size, bool, bytes]] = field(default_factory=dict)  # of each frame's picture

    def reuse(self, raw: Object) -> Object:
        """Exchanges a frame or an animation that is being parsed for this sheet's own, if they are equal.

        Thousands of new objects would start a full garbage collection, which stops the game's thread too. And a parser
        that never called back into Python would hold the interpreter's lock to its end.
        """
        key, name = raw.get("key"), raw.get("name")
        if isinstance(key, str):
            known = self.frames[key].raw if key in self.frames else raw
        else:
            known = self.animations.get(name, raw) if isinstance(name, str) else raw
        return known if known == raw else raw


class Update(NamedTuple):
    """The differences between two sheets that a game can see. Applying them cannot fail."""

    sheet: Sheet
    pictures: dict[str, FrameSurface]
    marks: dict[str, Marks]
    timings: dict[str, Timing]
    lost_frames: set[str]
    lost_animations: set[str]


def advance(old: Sheet, manifest: Object | None, images: Sequence[Image]) -> Update:
    """Takes a manifest, if there is a new one, and images. Patches are written into the old sheet's pages."""
    new = old if manifest is None else _read(manifest, old)
    new = replace(new, pages=_paint(old.pages, images, new.page_sizes), digests=dict(old.digests))
    update = Update(new, {}, {}, {}, set(), set())
    suspects = _covered(new, images)
    if manifest is not None:
        suspects += _compare_manifests(old, update)
    for key in dict.fromkeys(suspects):
        _compare_picture(key, update)
    return update


def _read(manifest: Object, old: Sheet) -> Sheet:
    """What `Sheet.reuse` has found unchanged is not checked again."""
    frames = {}
    for raw in get(manifest, "frames", list):
        key = get(raw, "key", str)
        known = old.frames.get(key)
        frames[key] = known if known and known.raw is raw else Entry(raw, read_place(raw), read_marks(raw))
    animations = {}
    for raw in get(manifest, "animations", list):
        name = get(raw, "name", str)
        animations[name] = raw
        if not all(key in frames for key in get(raw, "frames", list)):
            raise ValueError(f'the animation "{name}" names a frame that is not there')
    sizes = [read_size(page) for page in get(manifest, "pages", list)]
    return Sheet(read_scale(manifest), get(manifest, "premultiplied", bool, False), sizes, frames, animations)


def _paint(old: dict[int, Surface], images: Sequence[Image], sizes: list[Size]) -> dict[int, Surface]:
    pages = dict(old)
    for number, pixels, corner in images:
        if corner is None:
            pages[number] = pixels
        elif number in pages and pages[number].get_rect().contains(Rect(corner, pixels.get_size())):
            pages[number].blit(pixels, corner)
        else:
            raise ValueError(f"a patch lies outside page {number}")
    for number, (width, height) in enumerate(sizes):
        if number not in pages or pages[number].get_size() != (width, height):
            raise ValueError(f"page {number} is not the {width}x{height} pixels that the manifest says")
    return {number: pages[number] for number in range(len(sizes))}


def _covered(sheet: Sheet, images: Sequence[Image]) -> list[str]:
    """Returns the keys of the frames that the images touch."""
    whole = {image.page for image in images if image.corner is None}
    patches: dict[int, list[Rect]] = {}
    for number, pixels, corner in images:
        if corner is not None:
            patches.setdefault(number, []).append(Rect(corner, pixels.get_size()))
    return [
        key
        for key, (_, place, _) in sheet.frames.items()
        if place.page in whole or (place.page in patches and place.rect.collidelist(patches[place.page]) >= 0)
    ]


def _compare_manifests(old: Sheet, update: Update) -> list[str]:
    """Notes what differs, and returns the keys of the frames that are to be cut in another way."""
    new = update.sheet
    update.lost_frames.update(old.frames.keys() - new.frames.keys())
    update.lost_animations.update(old.animations.keys() - new.animations.keys())
    for key in update.lost_frames:
        del new.digests[key]
    for name, raw in new.animations.items():
        if raw is not old.animations.get(name):
            update.timings[name] = read_timing(raw)
    rewritten = [key for key, entry in new.frames.items() if entry is not old.frames.get(key)]
    for key in rewritten:
        if key not in old.frames or old.frames[key].marks != new.frames[key].marks:
            update.marks[key] = new.frames[key].marks
    return rewritten if old.premultiplied == new.premultiplied else list(new.frames)


def _compare_picture(key: str, update: Update) -> None:
    sheet = update.sheet
    place = sheet.frames[key].place
    if place.page not in sheet.pages or not sheet.pages[place.page].get_rect().contains(place.rect):
        raise ValueError(f'the frame "{key}" lies outside its page')
    picture = cut(sheet.pages[place.page], place)
    digest = place.size, sheet.premultiplied, hashlib.sha256(picture.get_buffer().raw).digest()
    if digest != sheet.digests.get(key):
        if sheet.premultiplied:
            unmultiply(picture)
        sheet.digests[key] = digest
        update.pictures[key] = picture
