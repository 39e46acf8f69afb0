/* The game that c_test.go watches. love/main.lua draws the same screen. */
#define PACKRAT_IMPLEMENTATION
#include "packrat.h"
#include "sprites.h"

/* The benchmark builds this with no sanitizer. */
#ifndef __has_feature
#define __has_feature(name) 0
#endif
#if __has_feature(address_sanitizer)
#include <sanitizer/lsan_interface.h>
#else
static void __lsan_enable(void) {}
static void __lsan_disable(void) {}
static void __lsan_do_leak_check(void) {}
#endif

static bool is_benchmark;

/* The test gives an order by making a file of its name. */
static bool is_ordered(const char *name) {
  if (remove(name) != 0) return false;
  printf("obeyed %s\n", name);
  return true;
}

static void hear(Sprites *art, const packrat_event *event) {
  if (event->type == PACKRAT_FILE) {
    printf("file %s: %s\n", event->path, event->data ? (const char *)event->data : "removed");
    return;
  }
  for (int i = 0; i < event->image_count; i++) {
    const packrat_image *image = &event->images[i];
    if (*image->map) printf("map %s %s\n", image->map, image->is_patch ? "patch" : "page");
    else if (image->is_patch) puts("patched");
  }
  if (!sprites_apply(art, event)) puts(SDL_GetError());
  printf("changed %s at scale %g\n", event->name, event->atlas->scale);
}

static void draw_in_slot(const Sprites *art, const packrat_frame *f) {
  if (!f) return;
  int slot = f->key[0] - 'a';
  sprites_draw(art, f, (float)(slot % 4 * 64 + 32), (float)(slot / 4 * 64 + 32));
}

static void draw(const Sprites *art, const packrat_live *live, Uint8 drawn) {
  SDL_SetRenderDrawColor(art->renderer, 0, 0, 0, 255);
  SDL_RenderClear(art->renderer);
  if (is_benchmark) {
    for (char key[] = "a"; *key <= 'z'; key[0]++) draw_in_slot(art, packrat_find_frame(art->atlas, key));
  } else {
    for (int i = 0; i < art->atlas->frame_count; i++) draw_in_slot(art, &art->atlas->frames[i]);
  }
  Uint8 problems = 0;
  packrat_problem problem;
  while (packrat_problem_at(live, problems, &problem)) problems++;
  Uint8 state[] = {drawn, packrat_connected(live), problems, (Uint8)art->atlas->page_count};
  for (int x = 0; x < 4; x++) {
    SDL_SetRenderDrawColor(art->renderer, state[x], state[x], state[x], 255);
    SDL_RenderFillRect(art->renderer, &(SDL_Rect){x, 128, 1, 1});
  }
  SDL_RenderPresent(art->renderer);
}

static bool play(SDL_Renderer *renderer) {
  Sprites art;
  if (!sprites_load(&art, renderer, "dist/hero")) return false;
  if (getenv("SLOW_LOAD")) {
    SDL_Delay(500); /* the daemon's idea of when this began is late by as long as a request takes to arrive */
    puts("loading");
    while (!is_ordered("load")) SDL_Delay(10);
  }
  packrat_live *live = packrat_connect(NULL);
  packrat_follow(live, "hero", 1);
  packrat_follow_files(live, "levels");
  for (Uint8 drawn = 0; !SDL_QuitRequested(); drawn++) {
    if (is_ordered("loseTextures")) {
      sprites_free(&art);
      packrat_follow(live, "hero", 1);
    }
    if (is_ordered("halve")) packrat_follow(live, "hero", 0.5);
    packrat_event event;
    for (;;) {
      /* The graphics driver keeps memory for good, so only the client's own is checked for leaks. */
      __lsan_enable();
      bool heard = packrat_poll(live, SDL_GetTicks() / 1000.0, &event);
      __lsan_disable();
      if (!heard) break;
      hear(&art, &event);
    }
    if (art.atlas) draw(&art, live, drawn);
    SDL_Delay(is_benchmark ? 1 : 10);
  }
  packrat_close(live);
  sprites_free(&art);
  return true;
}

int main(void) {
  __lsan_disable();
  is_benchmark = getenv("BENCH") != NULL;
  setvbuf(stdout, NULL, _IONBF, 0);
  SDL_Init(SDL_INIT_VIDEO);
  SDL_Renderer *renderer = SDL_CreateRenderer(SDL_CreateWindow("", 0, 0, 256, 144, 0), -1, 0);
  if (!renderer || !play(renderer)) {
    puts(SDL_GetError());
    return 1;
  }
  /* The driver's threads are still running here, so what they hold is reachable. */
  __lsan_do_leak_check();
  return 0;
}
