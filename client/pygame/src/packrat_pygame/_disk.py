"""Reading an atlas from the files that the game shipped."""

from __future__ import annotations

import hashlib
from pathlib import Path

import pygame

from ._atlas import Atlas
from ._json import get
from ._manifest import AtlasError, parse
from ._pixels import decode
from ._sheet import Image, Sheet, advance

# What pygame can read, in the order that the other desktop clients try.
_ENCODINGS = ("webp-lossy", "png8", "webp", "jpeg", "png")


def read_atlas(path: Path, name: str | None) -> Atlas:
    try:
        manifest = parse(path.read_bytes())
        pages = [_read_page(path.parent, page) for page in get(manifest, "pages", list)]
        images = [Image(number, pixels) for number, (pixels, _) in enumerate(pages)]
        return Atlas(path, name, [digest for _, digest in pages], advance(Sheet(), manifest, images))
    except (OSError, ValueError, TypeError, OverflowError, pygame.error) as error:
        raise AtlasError(f"{path}: {_cause(error)}") from error


def _read_page(folder: Path, page: object) -> tuple[pygame.Surface, str]:
    """Returns the first encoding that is there and can be read, and the SHA-256 of its file."""
    fallback, listed = get(page, "image", str), get(page, "images", dict, {})
    files = [get(listed, encoding, str, fallback) for encoding in _ENCODINGS]
    preferred = [file for file in files if file != fallback]
    failures = []
    for file in [*preferred, fallback]:
        if file.endswith((".ktx", ".ktx2")):
            failures.append(f'{file}: pygame cannot read KTX; add "png" to the atlas\'s image')
            continue
        try:
            data = (folder / file).read_bytes()
            return decode(data), hashlib.sha256(data).hexdigest()
        except (OSError, pygame.error) as error:
            failures.append(f"{file}: {_cause(error)}")
    raise ValueError("; ".join(failures))


def _cause(error: Exception) -> str:
    return error.strerror if isinstance(error, OSError) and error.strerror else str(error)
