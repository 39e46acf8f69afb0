"""A Surface that can take another picture, of any size, and stay the same object."""

from __future__ import annotations

from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

from pygame import BLEND_RGBA_ADD, SRCALPHA, Rect, Surface

from ._manifest import Size

# The format that `convert_alpha` gives, for which pygame has its fastest blits. Naming it needs no display.
_FORMAT = (SRCALPHA, 32, (0x00FF0000, 0x0000FF00, 0x000000FF, 0xFF000000))


class FrameSurface(Surface):
    """A frame's pixels.

    The only way to resize a Surface is to initialise it again. That frees the memory into which its subsurfaces point,
    so they are tracked, and given memory of their own first.
    """

    @classmethod
    def blank(cls, size: Size) -> FrameSurface:
        return cls(size, *_FORMAT)

    # Made on demand, because pygame creates copies and subsurfaces without calling __init__.
    @cached_property
    def _parts(self) -> WeakKeyDictionary[FrameSurface, Rect]:
        return WeakKeyDictionary()

    def subsurface(self, *rect: Any) -> FrameSurface:  # noqa: ANN401 (whatever pygame takes for a rectangle)
        part = super().subsurface(*rect)
        assert isinstance(part, FrameSurface)
        self._parts[part] = part.get_rect(topleft=part.get_offset())
        part._whole = self  # passes pictures on to the part, so it must live as long
        return part

    _whole: FrameSurface

    def _can_show(self, picture: Surface) -> bool:
        """An array view locks a Surface, whose memory must then stay where it is."""
        return self.get_size() == picture.get_size() or not self._pinned()

    def _show(self, picture: FrameSurface) -> None:
        if self.get_size() != picture.get_size():
            self._reallocate(picture.get_size())
        self.get_buffer().write(picture.get_buffer().raw)
        for part, rect in self._parts.items():
            if part.get_parent() is None:
                piece = FrameSurface.blank(rect.size)
                piece.blit(picture, (0, 0), rect, BLEND_RGBA_ADD)
                part._show(piece)

    def _sharers(self) -> list[FrameSurface]:
        return [part for part in self._parts if part.get_parent() is not None]

    def _pinned(self) -> bool:
        return self.get_locked() or any(part._pinned() for part in self._sharers())

    def _reallocate(self, size: Size) -> None:
        for part in self._sharers():
            part._reallocate(part.get_size())
        alpha, colorkey = self.get_alpha(), self.get_colorkey()
        Surface.__init__(self, size, *_FORMAT)
        self.set_colorkey(colorkey)
        self.set_alpha(alpha)
