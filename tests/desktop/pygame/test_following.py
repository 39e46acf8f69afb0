"""What a save does to the objects that a game holds."""

from __future__ import annotations

import os
import shutil
import signal
import subprocess
import sys
import threading
import time

import pygame
import pytest
from conftest import Project, pixels, sprite, until, until_shown

import packrat_pygame as packrat
from packrat_pygame import _daemon, _live, _sheet
from packrat_pygame._surface import FrameSurface


def test_a_resized_surface_keeps_its_settings_and_its_subsurfaces(project: Project) -> None:
    project.save("a", sprite(8, 8, 1))
    held = project.play()[0].surfaces["a"]
    part = held.subsurface((2, 2, 5, 5)).subsurface(1, 1, 2, 2)
    held.set_alpha(100)
    held.set_clip((0, 0, 1, 1))
    for seed, size in enumerate([(8, 8), (200, 200), (200, 200), (6, 9)], 2):
        art = project.save("a", sprite(*size, seed))
        until_shown(held, art)
        assert pixels(part) == pixels(art.subsurface(3, 3, 2, 2))
        assert held.get_alpha() == 100


def test_a_surface_with_an_array_view_is_replaced_and_not_resized(project: Project) -> None:
    first = project.save("a", sprite(8, 8, 1))
    atlas, _ = project.play()
    held = atlas.surfaces["a"]
    with pygame.PixelArray(held.subsurface(0, 0, 2, 2)):
        art = project.save("a", sprite(9, 9, 2))
        until(lambda: pixels(atlas.surfaces["a"]) == pixels(art))
    assert pixels(held) == pixels(first)
    assert atlas.animations["a"].surfaces == [atlas.surfaces["a"]] == [atlas.frames["a"].surface]


def test_an_animation_gains_and_loses_frames_in_the_lists_that_the_game_holds(project: Project) -> None:
    art = [project.save(f"run_{index}", sprite(4, 4, index)) for index in range(2)]
    project.save("other", sprite(4, 4, 9))
    atlas, _ = project.play()
    run = atlas.animations["run"]
    held, durations = run.surfaces, run.durations

    art.append(project.save("run_2", sprite(5, 5, 2)))
    until(lambda: len(held) == 3)
    assert [pixels(s) for s in held] == [pixels(s) for s in art]
    third = held[2]

    (project.folder / "art/run_2.png").unlink()
    until(lambda: len(held) == 2)
    assert held[2] is held[1]
    with pytest.raises(IndexError):
        held[3]
    assert "run_0002" not in atlas.surfaces
    assert atlas.surfaces["run_0002"] is third
    assert not third.get_bounding_rect()

    for index in range(2):
        (project.folder / f"art/run_{index}.png").unlink()
    until(lambda: "run" not in atlas.animations)
    assert not atlas.frame_at("run", 0).surface.get_bounding_rect()

    for index, picture in enumerate(art):
        project.save(f"run_{index}", picture)
    project.configure("[[atlas.animation]]\nmatch = 'run'\nfps = 4\n[[atlas.sprite]]\nmatch = '*'\npivot = [1, 0]")
    until(lambda: durations == [0.25] * 3)
    assert atlas.animations["run"] is run
    assert held[2] is third
    assert [pixels(s) for s in held] == [pixels(s) for s in art]
    assert run.frames[0].pivot == (1, 0)


def test_nothing_changes_until_a_frame_has_been_shown(project: Project) -> None:
    old = [pixels(project.save(key, sprite(4, 4, 1))) for key in "ab"]
    atlas, live = project.play()
    seen = []
    atlas.watch(lambda _: seen.append(threading.current_thread()))
    pygame.event.clear()
    art = project.save("a", sprite(4, 4, 2))
    # A game that sleeps in event.wait is woken, and woken again to draw the save.
    until(lambda: live._ready and pygame.event.get(pygame.VIDEOEXPOSE), step=lambda: None)
    assert [pixels(s) for s in atlas.surfaces.values()] == old
    pygame.display.update([pygame.Rect(0, 0, 1, 1)])
    assert pixels(atlas.surfaces["a"]) == pixels(art)
    assert pygame.event.get(pygame.VIDEOEXPOSE)
    assert seen == [threading.current_thread()] * 2


def test_a_game_that_never_flips_is_told_to_call_update(project: Project, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(_live, "_PATIENCE_FOR_A_FRAME", 0)
    project.save("a", sprite(4, 4, 1))
    url = project.serve()
    held, live = project.load().surfaces["a"], packrat.follow(url)
    until(lambda: live.problems, step=lambda: None)
    assert "call update()" in live.problems[0].message
    art = project.save("a", sprite(4, 4, 2))
    until(lambda: pixels(held) == pixels(art) and not live.problems, step=live.update)


def test_a_save_among_thousands_costs_only_its_frames(project: Project, monkeypatch: pytest.MonkeyPatch) -> None:
    grid = "[[atlas.sprite]]\nmatch = 'many.png'\ngrid = { frame_width = 2, frame_height = 2 }"
    project.configure(grid)
    project.save("many", sprite(100, 80, 1))
    project.save("a", sprite(4, 4, 2))
    url = project.serve()
    atlas = project.load()
    assert len(atlas.frames) == 2001
    changes, painted, cuts = [], [], []
    atlas.watch(changes.append)
    show, cut = FrameSurface._show, _sheet.cut
    monkeypatch.setattr(FrameSurface, "_show", lambda held, picture: (painted.append(held), show(held, picture)))
    monkeypatch.setattr(_sheet, "cut", lambda *arguments: (cuts.append(threading.current_thread()), cut(*arguments))[1])
    live = packrat.follow(url)
    until(lambda: live.connected)

    held = atlas.surfaces["a"]
    cuts.clear()
    until_shown(held, project.save("a", sprite(4, 4, 3)))
    assert 0 < len(cuts) < 100
    until_shown(held, project.save("a", sprite(60, 60, 4)))
    places = atlas._sheet.frames
    project.configure("padding = 5\n" + grid)
    until(lambda: atlas._sheet.frames != places)
    assert changes[1:] == [{"a"}, {"a"}]
    assert painted == [held, held]
    assert threading.current_thread() not in cuts


def test_watchers_rebuild_copies_and_cannot_end_the_game(project: Project, caplog: pytest.LogCaptureFixture) -> None:
    project.save("a", sprite(4, 4, 1))
    atlas, _ = project.play()
    flipped = {}
    atlas.watch(lambda _: 1 / (atlas.surfaces["a"].get_width() - 5))
    stop = atlas.watch(lambda keys: flipped.update({k: pygame.transform.flip(atlas.surfaces[k], 1, 0) for k in keys}))
    want = pixels(pygame.transform.flip(project.save("a", sprite(5, 4, 2)), 1, 0))
    until(lambda: pixels(flipped["a"]) == want)
    assert "ZeroDivisionError" in caplog.text
    stop()
    until_shown(atlas.surfaces["a"], project.save("a", sprite(4, 4, 3)))
    assert pixels(flipped["a"]) == want


def test_atlases_that_are_loaded_later_scaled_copied_or_loaded_again(project: Project) -> None:
    project.configure("scales = [1, 0.5]")
    project.save("a", sprite(8, 8, 1))
    live = packrat.follow(project.serve())
    shutil.copytree(project.folder / "dist/hero", project.folder / "copy")
    full = project.load()
    assert project.load() is full
    until(lambda: live.connected)
    half = project.load("hero/atlas@0.5x.json")
    copy = packrat.load(project.folder / "copy/atlas@0.5x.json", name="hero")
    project.save("a", sprite(12, 16, 2))
    until(lambda: [atlas.surfaces["a"].get_size() for atlas in (full, half, copy)] == [(12, 16), (6, 8), (6, 8)])
    assert half.scale == 0.5

    packrat.unload(full)
    again = project.load()
    until_shown(again.surfaces["a"], project.save("a", sprite(12, 16, 3)))
    assert pixels(full.surfaces["a"]) == pixels(sprite(12, 16, 2))
    assert not live.problems


def test_a_problem_is_logged_once(project: Project, caplog: pytest.LogCaptureFixture) -> None:
    project.configure("[[files]]\nname = 'levels'\nroot = 'levels'")
    project.save("a", sprite(4, 4, 1))
    project.write("levels/one.txt", b"first")
    url, heard = project.serve(), []
    project.load()
    live = packrat.follow(url, files={"levels": lambda *file: heard.append(file)})
    project.write("art/a.png", b"not a picture")
    until(lambda: live.problems)
    for level in b"second", b"third":
        project.write("levels/one.txt", level)
        until(lambda: ("one.txt", level) in heard)  # noqa: B023
    assert (live.problems[0].atlas, live.problems[0].file) == ("hero", "art/a.png")
    assert caplog.text.count("packrat: art/a.png: ") == 1


def test_a_game_hears_of_the_files_that_are_younger_than_it(project: Project, monkeypatch: pytest.MonkeyPatch) -> None:
    project.configure("[[files]]\nname = 'levels'\nroot = 'levels'")
    project.save("a", sprite(4, 4, 1))
    project.write("levels/one.txt", b"first")
    url = project.serve()

    def heard_at(age: float) -> list[object]:
        monkeypatch.setattr(_daemon, "_STARTED", time.monotonic() - age)
        heard = []
        live = packrat.follow(url, files={"levels": lambda *file: heard.append(file)})
        until(lambda: live.connected)
        live.close()
        until(lambda: not live._thread.is_alive())
        return heard

    assert heard_at(3600) == [("one.txt", b"first")]
    assert heard_at(0) == []


def test_a_malformed_url_is_a_problem_that_keeps_the_token_to_itself(project: Project) -> None:
    live = packrat.follow("127.0.0.1:port/?token=s3cret", files={"levels": print})
    until(lambda: live.problems)
    assert "malformed" in str(live.problems[0])
    assert "s3cret" not in str(live.problems[0])


def test_a_daemon_that_hangs_holds_up_neither_frames_nor_the_exit(project: Project) -> None:
    project.save("a", sprite(4, 4, 1))
    url = project.serve()
    game = f"""
import os, pygame, packrat_pygame as packrat
pygame.display.set_mode((8, 8))
packrat.load("dist/hero/atlas.json")
live = packrat.follow()
while not live.connected:
    pygame.display.flip()
os.kill({project.daemon.pid}, {signal.SIGSTOP:d})
for _ in range(20):
    pygame.display.flip()
pygame.quit()
assert live.connected
"""
    environment = {**os.environ, "PACKRAT_URL": url}
    subprocess.run([sys.executable, "-c", game], cwd=project.folder, env=environment, check=True, timeout=30)
