"""From a page's file to a frame's pixels. Nothing here needs a display, or the game's thread."""

from __future__ import annotations

import io
from functools import cache

import pygame
from pygame import Surface

from ._manifest import Place
from ._surface import FrameSurface


def decode(data: bytes) -> Surface:
    """Returns an image with an alpha channel, whose blits replace pixels and do not blend them."""
    image = pygame.image.load(io.BytesIO(data))
    image.set_alpha(None)
    if image.get_bitsize() == 32 and image.get_masks()[3]:
        return image
    # Unlike `convert_alpha`, a blit works before there is a display.
    converted = Surface(image.get_size(), pygame.SRCALPHA, 32)
    converted.blit(image, (0, 0))
    converted.set_alpha(None)
    return converted


def cut(page: Surface, place: Place) -> FrameSurface:
    """Returns a frame upright and untrimmed."""
    stored = page.subsurface(place.rect)
    if place.rotated:
        stored = pygame.transform.rotate(stored, 90)
    stored.set_alpha(None)
    picture = FrameSurface.blank(place.size)
    picture.blit(stored, place.offset)
    return picture


def unmultiply(picture: FrameSurface) -> None:
    """Turns premultiplied alpha into the straight alpha that a plain blit expects."""
    pixels = bytearray(picture.get_buffer().raw)
    alpha = pixels[3::4]
    if not alpha.strip(b"\x00\xff"):
        return
    pairs = bytearray(2 * len(alpha))
    pairs[1::2] = alpha
    for channel in range(3):
        pairs[0::2] = pixels[channel::4]
        quotients = _quotients()
        pixels[channel::4] = bytes([quotients[pair] for pair in memoryview(pairs).cast("H")])
    picture.get_buffer().write(bytes(pixels))


@cache
def _quotients() -> bytes:
    """The straight colour for each alpha * 256 + premultiplied colour."""
    return bytes(
        min(255, (colour * 255 + alpha // 2) // max(alpha, 1)) for alpha in range(256) for colour in range(256)
    )
