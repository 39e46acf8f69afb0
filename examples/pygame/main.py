"""A hero who runs along a level, and takes each sprite and the level as they are saved. Start it with ./run."""

from __future__ import annotations

from pathlib import Path

import pygame

import packrat_pygame as packrat

DIST = Path(__file__).parents[2] / "dist"
WIDTH, HEIGHT, TILE = 320, 180, 16
SPEED = 96  # pixels a second
BLOCKS = {"#": "tiles/grass", "=": "tiles/plank", "o": "coin", "C": "cheese"}
PROPS = {"b": "bush", "f": "flowers", "l": "lantern", "n": "fence", "r": "rock", "s": "sign", "t": "tree", "x": "crate"}

hero, world, ui = (packrat.load(DIST / name / "atlas.json") for name in ("hero", "world", "ui"))
level = (DIST / "data/level.txt").read_text().splitlines()
facing_left: dict[str, pygame.Surface] = {}


def flip_hero(keys: set[str]) -> None:
    for key in keys:
        facing_left[key] = pygame.transform.flip(hero.surfaces[key], True, False)


def take_data(path: str, data: bytes | None) -> None:
    if path == "level.txt" and data:
        level[:] = data.decode().splitlines()


def draw_level(canvas: pygame.Surface, now: float) -> None:
    for row, line in enumerate(level):
        for column, letter in enumerate(line):
            x, y = column * TILE, HEIGHT - (len(level) - row) * TILE
            if letter in BLOCKS:
                buried = row > 0 and letter == "#" == level[row - 1][column : column + 1]
                canvas.blit(world.frame_at("tiles/dirt" if buried else BLOCKS[letter], now).surface, (x, y))
            elif letter in PROPS:
                prop = world.frame_at("props/" + PROPS[letter], now)
                canvas.blit(prop.surface, prop.rect_at((x + TILE // 2, y + TILE)))


hero.watch(flip_hero)  # copies do not follow by themselves
packrat.follow(files={"data": take_data})  # this line is all there is to hot reload

pygame.display.set_caption("packrat in pygame")
screen = pygame.display.set_mode((3 * WIDTH, 3 * HEIGHT))
canvas = pygame.Surface((WIDTH, HEIGHT))
clock = pygame.time.Clock()
now, hero_x, facing = 0.0, 72.0, 1
while not any(event.type == pygame.QUIT for event in pygame.event.get()):
    seconds = clock.tick(60) / 1000
    pressed = pygame.key.get_pressed()
    direction = (pressed[pygame.K_RIGHT] or pressed[pygame.K_d]) - (pressed[pygame.K_LEFT] or pressed[pygame.K_a])
    now += seconds
    hero_x = (hero_x + direction * SPEED * seconds) % WIDTH
    facing = direction or facing

    canvas.fill("skyblue")
    draw_level(canvas, now)
    frame = hero.frame_at("run" if direction else "idle", now)
    canvas.blit(frame.surface if facing > 0 else facing_left[frame.key], frame.rect_at((hero_x, HEIGHT - 2 * TILE)))
    canvas.blit(ui.frames["panel"].stretched((52, 26)), (4, 5))
    canvas.blits([(ui.surfaces["heart"], (12 + 12 * i, 13)) for i in range(3)])
    pygame.transform.scale(canvas, screen.get_size(), screen)
    pygame.display.flip()
