"""The atlases that this process has loaded, and the one connection that follows them."""

from __future__ import annotations

import functools
import os
from collections.abc import Callable, Mapping
from pathlib import Path

import pygame

from ._atlas import Atlas
from ._disk import read_atlas
from ._live import FileWatcher, Live

_atlases: dict[Path, Atlas] = {}
_live: Live | None = None


def load(path: str | os.PathLike[str], *, name: str | None = None) -> Atlas:
    """Returns the atlas of a native manifest, or raises AtlasError. It needs no display.

    Like a module, a file is read once, and stays loaded until `unload`. So a game need keep only the Surfaces.
    `name` is the atlas's name in packrat.toml. Only a copy needs it: a file that is not where packrat wrote it.
    """
    file = Path(path).resolve()
    if file not in _atlases:
        _atlases[file] = read_atlas(file, name)
        if _live:
            _live._ask_anew()
    return _atlases[file]


def unload(atlas: Atlas) -> None:
    """Stops following an atlas, and lets its memory go once the game no longer holds it."""
    if _atlases.get(atlas.path) is atlas:
        del _atlases[atlas.path]
        if _live:
            _live._ask_anew()


def follow(url: str | None = None, *, files: Mapping[str, FileWatcher] | None = None) -> Live:
    """Makes every atlas follow its saves, whether it is loaded before or after. It does not wait for a daemon.

    The daemon is at `url`, or else at $PACKRAT_URL, or else on one of the usual ports. `files` gives a function for
    each group to follow, which gets the path and bytes of each changed file, or None for the bytes of one that is
    gone. A later call takes the place of this one.
    """
    global _live
    if _live:
        _live.close()
    else:
        pygame.display.flip = _then_update(pygame.display.flip)
        pygame.display.update = _then_update(pygame.display.update)
    _live = Live(url or os.environ.get("PACKRAT_URL", ""), lambda: list(_atlases.values()), files or {})
    return _live


def _then_update(present: Callable[..., None]) -> Callable[..., None]:
    """Just after a frame is shown is the only moment at which no game is halfway through drawing one."""

    @functools.wraps(present)
    def present_and_update(*arguments: object, **keywords: object) -> None:
        present(*arguments, **keywords)
        if _live:
            _live.update()

    return present_and_update
