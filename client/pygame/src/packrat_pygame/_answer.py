"""From the loaded atlases to a question for /follow, and from its answer to what the game must do."""

from __future__ import annotations

import sys
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ._atlas import Atlas
from ._daemon import Problem, Query
from ._json import get
from ._manifest import parse, read_corner
from ._pixels import decode
from ._sheet import Image, Update, advance

Fetch = Callable[[str], bytes]


class File(NamedTuple):
    group: str
    path: str
    data: bytes | None  # None if it is gone


class Answer(NamedTuple):
    """An answer with all that it names fetched, checked and cut into frames."""

    cursor: str
    updates: dict[Atlas, Update]
    files: list[File]
    problems: list[Problem]


def question(atlases: Sequence[Atlas], groups: Collection[str], cursor: str, current: Collection[Atlas]) -> Query:
    """Only the `current` atlases are as the cursor says."""
    query = [("since", cursor)]
    query += [("want", want) for want in dict.fromkeys([*map(_want, atlases), *groups])]
    query += [("again", _want(atlas)) for atlas in atlases if cursor and atlas not in current]
    query += [("has", f"{digest[:12]}:{atlas._name or ''}") for atlas in atlases for digest in atlas._page_hashes]
    query += [("in", str(atlas.path)) for atlas in atlases[:1]]
    with suppress(OSError):  # the working folder may have been deleted
        query += [("in", str(Path.cwd())), ("in", str(Path(sys.argv[0]).absolute()))]
    return query


def prepare(answer: object, atlases: Sequence[Atlas], fetch: Fetch) -> Answer:
    problems = [_read_problem(entry) for entry in get(answer, "problems", list)]
    files = [_fetch_file(entry, fetch) for entry in get(answer, "files", list)]
    fetched = {}
    for entry in get(answer, "atlases", list):
        for atlas in atlases:
            if _want(atlas) == get(entry, "want", str):
                url = get(entry, "manifest", str, "")
                manifest = parse(fetch(url), atlas._sheet.reuse) if url else None
                fetched[atlas] = manifest, [_fetch_image(image, fetch) for image in get(entry, "images", list, [])]
    # No page is patched until the last request has succeeded.
    updates = {atlas: advance(atlas._sheet, *parts) for atlas, parts in fetched.items()}
    return Answer(get(answer, "cursor", str), updates, files, problems)


def _want(atlas: Atlas) -> str:
    return f"{atlas._name}@{atlas.scale}" if atlas._name else atlas.path.as_posix()


def _fetch_image(entry: object, fetch: Fetch) -> Image:
    corner = None if get(entry, "whole", bool) else read_corner(entry)
    return Image(get(entry, "page", int), decode(fetch(get(entry, "url", str))), corner)


def _fetch_file(entry: object, fetch: Fetch) -> File:
    data = None if get(entry, "removed", bool, False) else fetch(get(entry, "url", str))
    return File(get(entry, "group", str), get(entry, "path", str), data)


def _read_problem(entry: object) -> Problem:
    atlas = get(entry, "atlas", str, "") or get(entry, "group", str, "")
    return Problem(get(entry, "message", str), get(entry, "file", str, ""), get(entry, "line", int, 0), atlas)
