/* Runs through the example's level, and takes each sprite, the level and the sound as they are saved.
 * Start it with ./run. */
#define PACKRAT_IMPLEMENTATION
#include "level.h"
#include "packrat.h"
#include "sound.h"
#include "sprites.h"

enum { WIDTH = 320, HEIGHT = 180, ZOOM = 3, TILE = 16, SPEED = 90 };
enum { HERO, WORLD, UI, ATLASES };

static const char *const names[ATLASES] = {"hero", "world", "ui"};

static const char *const props[128] = {
    ['t'] = "props/tree",     ['b'] = "props/bush",  ['s'] = "props/sign", ['f'] = "props/flowers", ['l'] = "props/lantern",
    ['m'] = "props/mushroom", ['n'] = "props/fence", ['r'] = "props/rock", ['x'] = "props/crate",
};

typedef struct {
  Sprites art[ATLASES];
  Level level;
  Sound coin;
  float hero_x;
} Game;

/* Draws an animation, or else the frame of that name. */
static void show(const Sprites *s, const char *name, double seconds, float x, float y) {
  const packrat_frame *frame = packrat_frame_at(s->atlas, name, seconds);
  sprites_draw(s, frame ? frame : packrat_find_frame(s->atlas, name), x, y);
}

static void draw_cell(const Game *game, int column, int row, double seconds, float x, float y) {
  const Sprites *world = &game->art[WORLD];
  unsigned char letter = (unsigned char)level_cell(&game->level, column, row);
  if (letter == '#') show(world, level_cell(&game->level, column, row - 1) == '#' ? "tiles/dirt" : "tiles/grass", seconds, x, y);
  if (letter == '=') show(world, "tiles/plank", seconds, x, y);
  if (letter == 'o') show(world, "coin", seconds, x, y);
  if (letter == 'C') show(world, "cheese", seconds, x, y);
  if (letter < SDL_arraysize(props) && props[letter]) show(world, props[letter], seconds, x + TILE / 2, y + TILE);
}

static void draw(SDL_Renderer *renderer, const Game *game, const char *animation, double seconds) {
  const Level *level = &game->level;
  float hero_x = SDL_floorf(game->hero_x);
  float left = SDL_max(SDL_min(hero_x - WIDTH / 2, level->columns * TILE - WIDTH), 0);
  float top = level->rows * TILE - HEIGHT;
  SDL_RenderClear(renderer);
  show(&game->art[WORLD], "backdrop", seconds, 0, 0);
  for (int row = 0; row < level->rows; row++) {
    for (int column = 0; column < level->columns; column++) draw_cell(game, column, row, seconds, column * TILE - left, row * TILE - top);
  }
  show(&game->art[HERO], animation, seconds, hero_x - left, (level->start_row + 1) * TILE - top);
  show(&game->art[UI], "heart", seconds, 12, 13);
  SDL_RenderPresent(renderer);
}

/* The hero is two cells tall, and keeps to the row in which it starts. */
static void collect(Game *game) {
  Level *level = &game->level;
  int column = (int)game->hero_x / TILE;
  for (int row = level->start_row - 1; row <= level->start_row; row++) {
    char letter = level_cell(level, column, row);
    if (letter != 'o' && letter != 'C') continue;
    level->cells[row][column] = '.';
    sound_play(&game->coin);
  }
}

/* The data must be followed by a zero byte. */
static void take_file(Game *game, const char *path, const void *data, size_t size) {
  if (SDL_strcmp(path, "level.txt") == 0) level_read(&game->level, data);
  if (SDL_strcmp(path, "coin.wav") == 0) sound_read(&game->coin, data, size);
}

static bool load_file(Game *game, const char *name) {
  char path[64];
  size_t size;
  SDL_snprintf(path, sizeof path, "dist/data/%s", name);
  void *data = SDL_LoadFile(path, &size);
  if (!data) return false;
  take_file(game, name, data, size);
  SDL_free(data);
  return true;
}

/* This and the calls in main are all there is to hot reload. */
static void reload(packrat_live *live, Game *game, double seconds) {
  packrat_event event;
  while (packrat_poll(live, seconds, &event)) {
    if (event.type == PACKRAT_FILE && event.data) take_file(game, event.path, event.data, event.size);
    for (int i = 0; event.type == PACKRAT_ATLAS && i < ATLASES; i++) {
      if (SDL_strcmp(event.name, names[i]) == 0 && !sprites_apply(&game->art[i], &event)) SDL_Log("%s: %s", names[i], SDL_GetError());
    }
  }
}

static void show_first_problem(SDL_Window *window, const packrat_live *live) {
  char title[512] = "Packrat in SDL2";
  packrat_problem problem;
  if (packrat_problem_at(live, 0, &problem)) {
    SDL_snprintf(title, sizeof title, "%s: %s", *problem.file ? problem.file : problem.atlas, problem.message);
  }
  if (SDL_strcmp(title, SDL_GetWindowTitle(window)) != 0) SDL_SetWindowTitle(window, title);
}

static int fail(void) {
  SDL_Log("%s", SDL_GetError());
  return 1;
}

int main(int argc, char **argv) {
  (void)argc, (void)argv;
  SDL_Window *window;
  SDL_Renderer *renderer;
  if (SDL_Init(SDL_INIT_VIDEO) != 0) return fail();
  if (SDL_InitSubSystem(SDL_INIT_AUDIO) != 0) SDL_Log("there will be no sound: %s", SDL_GetError());
  if (SDL_CreateWindowAndRenderer(WIDTH * ZOOM, HEIGHT * ZOOM, 0, &window, &renderer) != 0) return fail();
  SDL_RenderSetScale(renderer, ZOOM, ZOOM);

  Game game = {0};
  if (!load_file(&game, "level.txt") || !load_file(&game, "coin.wav")) return fail();
  game.hero_x = game.level.start_column * TILE + TILE / 2;
  packrat_live *live = packrat_connect(NULL);
  packrat_follow_files(live, "data");
  for (int i = 0; i < ATLASES; i++) {
    char folder[32];
    SDL_snprintf(folder, sizeof folder, "dist/%s", names[i]);
    if (!sprites_load(&game.art[i], renderer, folder)) return fail();
    packrat_follow(live, names[i], game.art[i].atlas->scale);
  }

  const Uint8 *keys = SDL_GetKeyboardState(NULL);
  double before = 0;
  while (!SDL_QuitRequested() && !keys[SDL_SCANCODE_ESCAPE]) {
    SDL_FlushEvents(SDL_QUIT + 1, SDL_LASTEVENT);
    double seconds = SDL_GetTicks() / 1000.0;
    int direction = keys[SDL_SCANCODE_RIGHT] - keys[SDL_SCANCODE_LEFT];
    game.hero_x = SDL_clamp(game.hero_x + (float)(direction * SPEED * (seconds - before)), 0, game.level.columns * TILE);
    before = seconds;
    reload(live, &game, seconds);
    collect(&game);
    show_first_problem(window, live);
    draw(renderer, &game, direction ? "run" : "idle", seconds);
    SDL_Delay(16);
  }

  packrat_close(live);
  sound_free(&game.coin);
  for (int i = 0; i < ATLASES; i++) sprites_free(&game.art[i]);
  SDL_DestroyRenderer(renderer);
  SDL_DestroyWindow(window);
  SDL_Quit();
  return 0;
}
