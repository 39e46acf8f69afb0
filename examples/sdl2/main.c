/* Shows the example art, and each sprite as it is saved. Start it with ./run. */
#define PACKRAT_IMPLEMENTATION
#include "packrat.h"
#include "sprites.h"

enum { WIDTH = 320, HEIGHT = 180, ZOOM = 3, TILE = 16, GROUND = 148, SPEED = 90 };
enum { HERO, WORLD, UI, ATLASES };

static const char *const names[ATLASES] = {"hero", "world", "ui"};

static void draw_key(const Sprites *s, const char *key, float x, float y) {
  sprites_draw(s, packrat_find_frame(s->atlas, key), x, y);
}

static void draw(SDL_Renderer *renderer, const Sprites *art, float hero_x, const char *animation, double seconds) {
  SDL_SetRenderDrawColor(renderer, 96, 150, 200, 255);
  SDL_RenderClear(renderer);
  for (float x = 0; x < WIDTH; x += TILE) {
    draw_key(&art[WORLD], "tiles/grass", x, GROUND);
    draw_key(&art[WORLD], "tiles/dirt", x, GROUND + TILE);
  }
  draw_key(&art[UI], "heart", 12, 13);
  sprites_draw(&art[HERO], packrat_frame_at(art[HERO].atlas, animation, seconds), hero_x, GROUND);
  SDL_RenderPresent(renderer);
}

/* This and the calls in main are all there is to hot reload. */
static void reload(packrat_live *live, Sprites *art, double seconds) {
  packrat_event event;
  while (packrat_poll(live, seconds, &event)) {
    for (int i = 0; i < ATLASES; i++) {
      if (SDL_strcmp(event.name, names[i]) == 0 && !sprites_apply(&art[i], &event)) SDL_Log("%s: %s", names[i], SDL_GetError());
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
  if (SDL_CreateWindowAndRenderer(WIDTH * ZOOM, HEIGHT * ZOOM, 0, &window, &renderer) != 0) return fail();
  SDL_RenderSetScale(renderer, ZOOM, ZOOM);

  Sprites art[ATLASES];
  packrat_live *live = packrat_connect(NULL);
  for (int i = 0; i < ATLASES; i++) {
    char folder[32];
    SDL_snprintf(folder, sizeof folder, "dist/%s", names[i]);
    if (!sprites_load(&art[i], renderer, folder)) return fail();
    packrat_follow(live, names[i], art[i].atlas->scale);
  }

  const Uint8 *keys = SDL_GetKeyboardState(NULL);
  float hero_x = 88;
  double before = 0;
  while (!SDL_QuitRequested() && !keys[SDL_SCANCODE_ESCAPE]) {
    SDL_FlushEvents(SDL_QUIT + 1, SDL_LASTEVENT);
    double seconds = SDL_GetTicks() / 1000.0;
    int direction = keys[SDL_SCANCODE_RIGHT] - keys[SDL_SCANCODE_LEFT];
    hero_x = SDL_clamp(hero_x + (float)(direction * SPEED * (seconds - before)), 0, WIDTH);
    before = seconds;
    reload(live, art, seconds);
    show_first_problem(window, live);
    draw(renderer, art, SDL_floorf(hero_x), direction ? "run" : "idle", seconds);
    SDL_Delay(16);
  }

  packrat_close(live);
  for (int i = 0; i < ATLASES; i++) sprites_free(&art[i]);
  SDL_DestroyRenderer(renderer);
  SDL_DestroyWindow(window);
  SDL_Quit();
  return 0;
}
