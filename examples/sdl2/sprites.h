/* Draws Packrat atlases with SDL2 and SDL2_image. Copy it into your game, beside packrat.h. */
#ifndef SPRITES_H
#define SPRITES_H

#include <SDL.h>
#include <SDL_image.h>

#include "packrat.h"

/* An atlas and its textures. */
typedef struct {
  SDL_Renderer *renderer;
  packrat_atlas *atlas;
  SDL_Texture **pages;
} Sprites;

static void sprites_free(Sprites *s) {
  for (int i = 0; s->atlas && i < s->atlas->page_count; i++) {
    if (s->pages[i]) SDL_DestroyTexture(s->pages[i]);
  }
  SDL_free(s->pages);
  packrat_release(s->atlas);
  s->pages = NULL;
  s->atlas = NULL;
}

/* Takes a new atlas, and keeps each texture that still has its page's size. */
static bool sprites_set_atlas(Sprites *s, packrat_atlas *atlas) {
  SDL_Texture **pages = SDL_calloc((size_t)atlas->page_count + 1, sizeof *pages);
  if (!pages) return false;
  for (int i = 0; i < atlas->page_count; i++) {
    const packrat_page *page = &atlas->pages[i];
    const packrat_page *old = s->atlas && i < s->atlas->page_count ? &s->atlas->pages[i] : NULL;
    if (old && old->width == page->width && old->height == page->height) {
      pages[i] = s->pages[i];
      s->pages[i] = NULL;
    } else {
      pages[i] = SDL_CreateTexture(s->renderer, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STATIC, page->width, page->height);
    }
    SDL_BlendMode premultiplied = SDL_ComposeCustomBlendMode(SDL_BLENDFACTOR_ONE, SDL_BLENDFACTOR_ONE_MINUS_SRC_ALPHA,
        SDL_BLENDOPERATION_ADD, SDL_BLENDFACTOR_ONE, SDL_BLENDFACTOR_ONE_MINUS_SRC_ALPHA, SDL_BLENDOPERATION_ADD);
    SDL_SetTextureBlendMode(pages[i], atlas->premultiplied ? premultiplied : SDL_BLENDMODE_BLEND);
    SDL_SetTextureScaleMode(pages[i], SDL_strcmp(atlas->filter, "linear") == 0 ? SDL_ScaleModeLinear : SDL_ScaleModeNearest);
  }
  packrat_retain(atlas);
  sprites_free(s);
  s->atlas = atlas;
  s->pages = pages;
  return true;
}

/* Decodes an image file, closes it, and puts its pixels at x, y of a page. */
static bool sprites_upload(SDL_Texture *page, SDL_RWops *file, int x, int y) {
  SDL_Surface *decoded = file ? IMG_Load_RW(file, 1) : NULL;
  SDL_Surface *pixels = decoded ? SDL_ConvertSurfaceFormat(decoded, SDL_PIXELFORMAT_RGBA32, 0) : NULL;
  bool ok = pixels && SDL_UpdateTexture(page, &(SDL_Rect){x, y, pixels->w, pixels->h}, pixels->pixels, pixels->pitch) == 0;
  SDL_FreeSurface(pixels);
  SDL_FreeSurface(decoded);
  return ok;
}

/* Loads atlas.json and its pages from a folder. After a failure, SDL_GetError says why. */
static bool sprites_load(Sprites *s, SDL_Renderer *renderer, const char *folder) {
  char path[1024];
  size_t size;
  const char *why;
  *s = (Sprites){renderer, NULL, NULL};
  SDL_snprintf(path, sizeof path, "%s/atlas.json", folder);
  char *json = SDL_LoadFile(path, &size);
  if (!json) return false;
  packrat_atlas *atlas = packrat_parse(json, size, &why);
  SDL_free(json);
  if (!atlas) {
    SDL_SetError("%s: %s", path, why);
    return false;
  }
  bool ok = sprites_set_atlas(s, atlas);
  for (int i = 0; ok && i < atlas->page_count; i++) {
    SDL_snprintf(path, sizeof path, "%s/%s", folder, atlas->pages[i].image);
    ok = sprites_upload(s->pages[i], SDL_RWFromFile(path, "rb"), 0, 0);
  }
  packrat_release(atlas);
  return ok;
}

/* Applies an event of type PACKRAT_ATLAS. Companion maps are passed over. */
static bool sprites_apply(Sprites *s, const packrat_event *event) {
  bool ok = sprites_set_atlas(s, event->atlas);
  for (int i = 0; ok && i < event->image_count; i++) {
    const packrat_image *image = &event->images[i];
    if (*image->map) continue;
    ok = sprites_upload(s->pages[image->page], SDL_RWFromConstMem(image->data, (int)image->size), image->x, image->y);
  }
  return ok;
}

/* Draws a frame as its source looked, with its pivot at x, y. A NULL frame draws nothing. */
static void sprites_draw(const Sprites *s, const packrat_frame *f, float x, float y) {
  if (!f) return;
  float zoom = (float)(1 / s->atlas->scale);
  SDL_Rect from = {f->rect.x, f->rect.y, f->rect.width, f->rect.height};
  SDL_FRect to = {
      x + zoom * (float)(f->offset_x - f->pivot_x * f->source_width),
      y + zoom * (float)(f->offset_y - f->pivot_y * f->source_height),
      zoom * (float)from.w,
      zoom * (float)from.h,
  };
  /* A rotated frame turns back about its top left corner, which ends at the bottom left. */
  if (f->rotated) to.y += to.w;
  SDL_RenderCopyExF(s->renderer, s->pages[f->page], &from, &to, f->rotated ? -90 : 0, &(SDL_FPoint){0, 0}, SDL_FLIP_NONE);
}

#endif
