/* The game that c_test.go watches. love/main.lua draws the same screen. */
#define PACKRAT_IMPLEMENTATION
#include "packrat.h"
#include "sprites.h"

#include <sanitizer/lsan_interface.h>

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
}

static void draw(const Sprites *art, const packrat_live *live, Uint8 drawn) {
  SDL_SetRenderDrawColor(art->renderer, 0, 0, 0, 255);
  SDL_RenderClear(art->renderer);
  for (int i = 0; i < art->atlas->frame_count; i++) {
    const packrat_frame *f = &art->atlas->frames[i];
    int slot = f->key[0] - 'a';
    sprites_draw(art, f, (float)(slot % 4 * 64 + 32), (float)(slot / 4 * 64 + 32));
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
  packrat_live *live = packrat_connect(NULL);
  packrat_follow(live, "hero", 1);
  packrat_follow_files(live, "levels");
  for (Uint8 drawn = 0; !SDL_QuitRequested(); drawn++) {
    packrat_event event;
    for (;;) {
      /* The graphics driver keeps memory for good, so only the client's own is checked for leaks. */
      __lsan_enable();
      bool heard = packrat_poll(live, SDL_GetTicks() / 1000.0, &event);
      __lsan_disable();
      if (!heard) break;
      hear(&art, &event);
    }
    draw(&art, live, drawn);
    SDL_Delay(10);
  }
  packrat_close(live);
  sprites_free(&art);
  return true;
}

int main(void) {
  __lsan_disable();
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
