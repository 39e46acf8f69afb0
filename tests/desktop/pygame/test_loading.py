"""What a shipped game gets, with no daemon."""

from __future__ import annotations

import json
import re

import pygame
import pytest
from conftest import Project, pixels, sprite

import packrat_pygame as packrat


def padded(art: pygame.Surface) -> pygame.Surface:
    canvas = pygame.Surface((art.get_width() + 4, art.get_height() + 8), pygame.SRCALPHA)
    canvas.blit(art, (1, 7), special_flags=pygame.BLEND_RGBA_ADD)
    return canvas


def amend(project: Project, kind: str, name: str, properties: dict[str, object]) -> None:
    """Adds to the manifest what only richer sources than PNG files supply."""
    manifest = json.loads((project.folder / "dist/hero/atlas.json").read_text())
    next(entry for entry in manifest[kind] if entry["name"] == name).update(properties)
    project.write("dist/hero/atlas.json", json.dumps(manifest).encode())


def one_colour() -> pygame.Surface:
    """Has a single transparent colour, which SDL reads from a palette as a colour key."""
    art = pygame.Surface((6, 6), pygame.SRCALPHA)
    pygame.draw.rect(art, "black", art.get_rect(), 1)
    return art


@pytest.mark.parametrize("encoding", ["png", "png8", "webp", "webp-lossy"])
def test_frames_are_upright_untrimmed_and_need_no_display(project: Project, encoding: str) -> None:
    project.configure(f"image = '{encoding}'\nquality = 100\nalpha = 'clear'\nrotate = true\nmax_size = [16, 32]")
    art = {"wide": padded(sprite(24, 3, 1)), "é": sprite(14, 14, 2).subsurface(0, 0, 4, 4), "ring": one_colour()}
    for key, picture in art.items():
        project.save(key, picture)
    project.build()
    assert '"rotated":true' in (project.folder / "dist/hero/atlas.json").read_text()
    pygame.display.quit()
    atlas = project.load()
    assert {key: pixels(s) for key, s in atlas.surfaces.items()} == {key: pixels(s) for key, s in art.items()}
    pygame.display.set_mode((8, 8))
    assert atlas.surfaces["wide"].get_masks() == atlas.surfaces["wide"].convert_alpha().get_masks()


def test_a_palette_with_one_transparent_colour(project: Project) -> None:
    project.configure("image = 'png8'")
    art = project.save("ring", one_colour())
    project.build()
    assert pixels(project.load().surfaces["ring"]) == pixels(art)


def test_a_list_gives_the_first_encoding_that_is_shipped_and_readable(project: Project) -> None:
    project.configure("image = ['bc7', 'webp', 'jpeg']\nquality = 100")
    art = pygame.Surface((8, 8), pygame.SRCALPHA)
    art.fill((200, 100, 0, 128))
    project.save("a", art)
    project.build()
    first = project.load()
    assert pixels(first.surfaces["a"]) == pixels(art)

    packrat.unload(first)
    project.write("dist/hero/atlas.webp", b"cut short")
    assert tuple(project.load().surfaces["a"].get_at((4, 4))) == pytest.approx((100, 50, 0, 255), abs=4)


def test_errors_name_the_file_and_the_cause(project: Project) -> None:
    project.configure("image = 'bc7'")
    project.save("a", sprite(4, 4, 1))
    project.build()
    with pytest.raises(packrat.AtlasError, match=r'atlas\.json: atlas\.bc7\.ktx: .*add "png"'):
        project.load()
    with pytest.raises(packrat.AtlasError, match=r"none\.json: No such file"):
        project.load("none.json")

    project.configure("formats = ['packrat', 'pixi']")
    project.build()
    with pytest.raises(packrat.AtlasError, match=r"atlas\.pixi\.json: this is not a native manifest"):
        project.load("hero/atlas.pixi.json")
    (project.folder / "dist/hero/atlas.png").unlink()
    with pytest.raises(packrat.AtlasError, match=r"atlas\.png: No such file"):
        project.load()
    pygame.image.save(sprite(1, 1, 1), project.folder / "dist/hero/atlas.png")
    with pytest.raises(packrat.AtlasError, match="page 0 is not the"):
        project.load()


def test_any_wrong_value_in_a_manifest_is_an_atlas_error_or_harmless(project: Project) -> None:
    project.configure("image = ['webp', 'png']\n[[atlas.sprite]]\nmatch = '*'\npivot = [0, 1]\nnine_slice = 1")
    project.save("a", sprite(4, 4, 1))
    project.build()
    text = (project.folder / "dist/hero/atlas.json").read_text()
    refused = 0
    for value in re.finditer(r'(?<=[:[])(?= ?("[^"]*"|\w+|\[[^][]*\]|\{[^{}]*\}))', text):
        for wrong in "null", "[[]]", "{}", '""', "-1", "1e999", "4294967296":
            project.write("dist/hero/atlas.json", (text[: value.start(1)] + wrong + text[value.end(1) :]).encode())
            try:
                packrat.unload(project.load())
            except packrat.AtlasError:
                refused += 1
    assert refused > 100


def test_frame_data(project: Project) -> None:
    project.configure("[[atlas.sprite]]\nmatch = '*'\npivot = [0.5, 1]\nnine_slice = [1, 2, 3, 4]")
    art = project.save("a", sprite(5, 7, 1))
    project.build()
    marks = {
        "padding": {"left": 4, "top": 3, "right": 2, "bottom": 1},
        "slices": {"hit": {"x": 1, "y": 2, "width": 3, "height": 4}},
        "points": {"hand": {"x": 1.5, "y": 2}},
    }
    amend(project, "frames", "a", marks)
    frame = project.load().frames["a"]
    assert (frame.pivot, frame.nine_slice, frame.padding) == ((0.5, 1), (1, 2, 3, 4), (4, 3, 2, 1))
    assert (frame.slices, frame.points) == ({"hit": pygame.Rect(1, 2, 3, 4)}, {"hand": (1.5, 2)})
    assert [frame.rect_at((x, 20)) for x in (10, 11)] == [(8, 13, 5, 7), (9, 13, 5, 7)]

    large = frame.stretched((8, 9))
    columns, rows = [0, 1, 1, 1, 1, 2, 3, 4], [0, 1, 2, 2, 2, 3, 4, 5, 6]
    assert pixels(large) == ((8, 9), b"".join(bytes([*art.get_at((x, y))]) for y in rows for x in columns))
    assert frame.stretched((2, 3)).get_bounding_rect() == (0, 0, 2, 3)


def test_animations_follow_loop_and_next(project: Project) -> None:
    rules = {
        "loops": "fps = 2",
        "stops": "fps = 2\nloop = false",
        "ping": "loop = false\nnext = 'pong'",
        "pong": "fps = 2\nloop = false\nnext = 'ping'",
        "intro": "fps = 2\nloop = false\nnext = 'loops'",
    }
    project.configure("".join(f"[[atlas.animation]]\nmatch = '{name}'\n{rule}\n" for name, rule in rules.items()))
    for name in rules:
        for index in range(2):
            project.save(f"{name}_{index}", sprite(2, 2, index))
    project.build()
    amend(project, "animations", "ping", {"durations": [250, 750]})
    atlas = project.load()
    ping = atlas.animations["ping"]
    assert (ping.durations, ping.loop, ping.next, atlas.animations["loops"].fps) == ([0.25, 0.75], False, "pong", 2)
    for name, seconds, key in [
        ("loops", -1, "loops_0000"),
        ("loops", 0.5, "loops_0001"),
        ("loops", 1e12, "loops_0000"),
        ("stops", 1e12, "stops_0001"),
        ("ping", 0.25, "ping_0001"),
        ("ping", 1, "pong_0000"),
        ("ping", 2e12 + 1.5, "pong_0001"),
        ("intro", 7.5, "loops_0001"),
    ]:
        assert atlas.frame_at(name, seconds).key == key
