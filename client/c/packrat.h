/* packrat.h: reads Packrat atlases in C or C++, and keeps them current while `packrat serve` runs.
 *
 * In one source file, write `#define PACKRAT_IMPLEMENTATION` before including this one. It needs
 * C99 and the system's sockets (link ws2_32 on Windows). It starts no thread, never waits, and
 * leaves decoding images to the engine.
 *
 *   packrat_atlas *hero = packrat_parse(json, size, &why);
 *   packrat_live *live = packrat_connect(NULL);
 *   packrat_follow(live, "hero", 1);
 *
 *   // Once a frame:
 *   while (packrat_poll(live, seconds, &event)) {
 *     // Decode and upload event.images, and then:
 *     packrat_release(hero);
 *     hero = packrat_retain(event.atlas);
 *   }
 *
 * Use a packrat_live and its atlases from one thread. For a release, define PACKRAT_NO_LIVE, which
 * leaves out the sockets: packrat_connect then returns NULL, and the calls that take it do nothing.
 */
#ifndef PACKRAT_H
#define PACKRAT_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Atlases ---------------------------------------------------------------------------------------- */

typedef struct { int x, y, width, height; } packrat_rect;
typedef struct { int left, top, right, bottom; } packrat_edges;

/* A named rectangle in the untrimmed picture, such as a hit box. */
typedef struct {
  const char *name;
  packrat_rect rect;
} packrat_slice;

/* A file that holds a page, or its companion map, in one encoding. */
typedef struct {
  const char *map;      /* the companion map's suffix, or "" for the art itself */
  const char *encoding; /* such as "bc7", or "" for the fallback */
  const char *path;     /* relative to the manifest */
} packrat_page_file;

typedef struct {
  int width, height;
  const char *image; /* the fallback file of the art itself */
  const packrat_page_file *files;
  int file_count;
} packrat_page;

typedef struct {
  const char *key;
  int page;
  packrat_rect rect; /* on the page; the sides are swapped when rotated */
  bool rotated;      /* stored turned 90 degrees clockwise */
  int source_width, source_height; /* before trimming */
  int offset_x, offset_y;          /* of the upright, trimmed picture within the source */
  double pivot_x, pivot_y;         /* fractions of the source, from the top left; 0 when the art has none */
  packrat_edges nine_slice;        /* the borders that do not stretch */
  packrat_edges padding;           /* from each edge to the content; nine_slice when the art gives none */
  const packrat_slice *slices;
  int slice_count;
} packrat_frame;

typedef struct {
  const packrat_frame *frame;
  double end; /* seconds from the start of the animation */
} packrat_step;

typedef struct packrat_animation {
  const char *name;
  const packrat_step *steps;
  int step_count; /* at least 1 */
  bool loop;
  const struct packrat_animation *next; /* what plays after a run that does not loop, or NULL */
} packrat_animation;

/* An atlas never changes. Everything it points to lasts until its last release. */
typedef struct {
  double scale; /* page pixels for each pixel of the source art */
  bool premultiplied, wrap_x, wrap_y, mipmaps;
  const char *filter; /* "nearest", "linear", or "" to leave it to the game */
  const packrat_page *pages;
  const packrat_frame *frames;         /* sorted by key */
  const packrat_animation *animations; /* sorted by name */
  int page_count, frame_count, animation_count;
} packrat_atlas;

/* Reads a native manifest, atlas.json. On failure it returns NULL, and sets *why if why is not NULL. */
packrat_atlas *packrat_parse(const char *json, size_t size, const char **why);
packrat_atlas *packrat_retain(packrat_atlas *atlas);
void packrat_release(packrat_atlas *atlas);

/* These return NULL for a name that the atlas lacks. */
const packrat_frame *packrat_find_frame(const packrat_atlas *atlas, const char *key);
const packrat_animation *packrat_find_animation(const packrat_atlas *atlas, const char *name);

/* Returns the frame that shows some seconds after an animation began. One that does not loop hands
 * over to its next, or else stays on its last frame. */
const packrat_frame *packrat_frame_at(const packrat_atlas *atlas, const char *animation, double seconds);

/* Hot reload ------------------------------------------------------------------------------------- */

typedef struct packrat_live packrat_live;

/* An image file. A patch is a PNG that replaces the rectangle at x, y of a page, alpha included.
 * Anything else is a whole page, which may be new or have a new size. */
typedef struct {
  int page;
  const char *map; /* the companion map's suffix, or "" for the art itself */
  bool is_patch;
  int x, y;
  const unsigned char *data;
  size_t size;
} packrat_image;

typedef enum { PACKRAT_ATLAS, PACKRAT_FILE } packrat_event_type;

/* Everything in an event lasts until the next packrat_poll or packrat_close. */
typedef struct {
  packrat_event_type type;
  const char *name; /* of the atlas, or of the group of files */

  /* PACKRAT_ATLAS: apply all the images, and free the textures past atlas->page_count. */
  packrat_atlas *atlas;
  const packrat_image *images;
  int image_count;

  /* PACKRAT_FILE: the path is without what hashed_names adds. data is NULL for a removal, and is
   * otherwise followed by a zero byte. */
  const char *path;
  const unsigned char *data;
  size_t size;
} packrat_event;

/* A standing build error, or a reason why something does not reload. */
typedef struct {
  const char *atlas; /* "" when it concerns the config or the connection */
  const char *file;  /* may be "" */
  int line;          /* 0 when it concerns the whole file */
  const char *message;
} packrat_problem;

/* Starts to follow the daemon at url, as `packrat status` prints it. NULL means $PACKRAT_URL, or
 * else the ports from 7225 to 7232. The host is an IP address or "localhost", since looking a name
 * up would block. Only the daemon of the game's own project is followed, which is told by the
 * working folder at this call and by the program's. While it does not answer, there are no events. */
packrat_live *packrat_connect(const char *url);

/* Follows an atlas by its name in packrat.toml, at a scale such as atlas->scale. The first event
 * brings every page. Call it again to get every page anew, as after losing the textures. */
void packrat_follow(packrat_live *live, const char *name, double scale);

/* Follows a group of files. Call it before the first poll. A game that started before its daemon
 * hears of every file on connecting, since any may have changed. */
void packrat_follow_files(packrat_live *live, const char *group);

/* Does the network's work without waiting, and returns true with the next event if there is one.
 * Call it until it returns false, once a frame. Seconds are those of any steady clock. */
bool packrat_poll(packrat_live *live, double seconds, packrat_event *event);

bool packrat_connected(const packrat_live *live);

/* Gives the problem of an index, from 0, or returns false past the last. It lasts until the next poll. */
bool packrat_problem_at(const packrat_live *live, int index, packrat_problem *problem);

void packrat_close(packrat_live *live);

#ifdef __cplusplus
}
#endif
#endif /* PACKRAT_H */

#if defined(PACKRAT_IMPLEMENTATION) && !defined(PACKRAT_IMPLEMENTED)
#define PACKRAT_IMPLEMENTED

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
  PKR_MAX_DEPTH = 32,        /* of JSON */
  PKR_MAX_BYTES = 1 << 30,   /* of a manifest, a message or a blob */
  PKR_MAX_NUMBER = 1 << 28,  /* so that sums of two cannot overflow */
  PKR_DEFAULT_FPS = 12
};

static const char pkr_no_memory[] = "there is not enough memory";

/* Both return zeroed memory. An array has one item to spare, so that none is empty and text ends in a zero. */
#define PKR_NEW(type) ((type *)calloc(1, sizeof(type)))
#define PKR_ARRAY_OF(type, count) ((type *)calloc((size_t)(count) + 1, sizeof(type)))

static bool pkr_same(const char *a, const char *b) { return strcmp(a, b) == 0; }

/* JSON ------------------------------------------------------------------------------------------- */

typedef enum { PKR_OTHER, PKR_TRUE, PKR_FALSE, PKR_NUMBER, PKR_STRING, PKR_ARRAY, PKR_OBJECT } pkr_kind;

/* Values lie in one array in the order of the text, so a value's children follow it. */
typedef struct {
  pkr_kind kind;
  int span; /* this value and all below it */
  const char *key;
  const char *string;
  double number;
} pkr_value;

/* A document owns its text, in which strings are unescaped in place. */
typedef struct {
  int users;
  char *text;
  pkr_value *values;
  int count, capacity;
  char *at; /* while parsing */
} pkr_document;

static pkr_document *pkr_keep(pkr_document *d) {
  if (d) d->users++;
  return d;
}

static void pkr_drop(pkr_document *d) {
  if (!d) return;
  d->users--;
  if (d->users > 0) return;
  free(d->text);
  free(d->values);
  free(d);
}

/* Skips white space, and then c if it is next. */
static bool pkr_take(pkr_document *d, char c) {
  while (*d->at == ' ' || *d->at == '\n' || *d->at == '\r' || *d->at == '\t') d->at++;
  if (*d->at != c) return false;
  d->at++;
  return true;
}

static bool pkr_take_word(pkr_document *d, const char *word) {
  if (strncmp(d->at, word, strlen(word)) != 0) return false;
  d->at += strlen(word);
  return true;
}

static bool pkr_is_digit(char c) { return c >= '0' && c <= '9'; }

/* Returns -1 unless four hexadecimal digits are next. */
static long pkr_parse_hex(pkr_document *d) {
  long code = 0;
  for (int i = 0; i < 4; i++) {
    char c = *d->at;
    int letter = (c | 0x20) - 'a';
    if (!pkr_is_digit(c) && (letter < 0 || letter > 5)) return -1;
    code = 16 * code + (pkr_is_digit(c) ? c - '0' : 10 + letter);
    d->at++;
  }
  return code;
}

/* Writes the character of a \u escape as UTF-8, and returns the end of it or NULL. */
static char *pkr_parse_unicode(pkr_document *d, char *out) {
  static const unsigned char first_bits[] = {0, 0xC0, 0xE0, 0xF0};
  long code = pkr_parse_hex(d);
  if (code >= 0xD800 && code < 0xDC00) {
    long low = pkr_take_word(d, "\\u") ? pkr_parse_hex(d) : -1;
    if (low < 0xDC00 || low > 0xDFFF) return NULL;
    code = 0x10000 + (code - 0xD800) * 0x400 + (low - 0xDC00);
  }
  if (code < 0) return NULL;
  int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
  *out++ = (char)(first_bits[more] | code >> 6 * more);
  for (int i = more - 1; i >= 0; i--) *out++ = (char)(0x80 | (code >> 6 * i & 0x3F));
  return out;
}

/* Starts after the opening quote. */
static const char *pkr_parse_string(pkr_document *d) {
  static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
  char *start = d->at, *out = d->at;
  while (out && *d->at != '"') {
    if (*d->at == 0) return NULL;
    if (*d->at != '\\') {
      *out++ = *d->at++;
    } else if (pkr_take_word(d, "\\u")) {
      out = pkr_parse_unicode(d, out);
    } else {
      const char *letter = d->at[1] ? strchr(letters, d->at[1]) : NULL;
      if (!letter) return NULL;
      *out++ = meanings[letter - letters];
      d->at += 2;
    }
  }
  if (!out) return NULL;
  d->at++;
  *out = 0;
  return start;
}

/* strtod would follow the game's locale, in which the point may be a comma. */
static bool pkr_parse_number(pkr_document *d, double *number) {
  double sign = pkr_take_word(d, "-") ? -1 : 1, digits = 0, power = 1;
  int exponent = 0, written = 0;
  if (!pkr_is_digit(*d->at)) return false;
  for (; pkr_is_digit(*d->at); d->at++) digits = 10 * digits + (*d->at - '0');
  if (pkr_take_word(d, ".")) {
    for (; pkr_is_digit(*d->at); d->at++) {
      if (digits >= 1e18) continue;
      digits = 10 * digits + (*d->at - '0');
      exponent--;
    }
  }
  if (pkr_take_word(d, "e") || pkr_take_word(d, "E")) {
    bool negative = !pkr_take_word(d, "+") && pkr_take_word(d, "-");
    for (; pkr_is_digit(*d->at); d->at++) {
      if (written < 1000) written = 10 * written + (*d->at - '0');
    }
    exponent += negative ? -written : written;
  }
  for (int i = 0; i < abs(exponent) && i < 300; i++) power *= 10;
  *number = sign * (exponent < 0 ? digits / power : digits * power);
  return true;
}

static bool pkr_parse_value(pkr_document *d, const char *key, int depth);

static bool pkr_parse_children(pkr_document *d, char closer, int depth) {
  if (pkr_take(d, closer)) return true;
  do {
    const char *key = "";
    if (closer == '}') {
      key = pkr_take(d, '"') ? pkr_parse_string(d) : NULL;
      if (!key || !pkr_take(d, ':')) return false;
    }
    if (!pkr_parse_value(d, key, depth + 1)) return false;
  } while (pkr_take(d, ','));
  return pkr_take(d, closer);
}

static bool pkr_parse_value(pkr_document *d, const char *key, int depth) {
  if (depth > PKR_MAX_DEPTH) return false;
  if (d->count == d->capacity) {
    size_t capacity = 2 * (size_t)d->capacity + 64;
    if (capacity > PKR_MAX_BYTES / sizeof(pkr_value)) return false;
    pkr_value *values = (pkr_value *)realloc(d->values, capacity * sizeof(pkr_value));
    if (!values) return false;
    d->values = values;
    d->capacity = (int)capacity;
  }
  int index = d->count++;
  pkr_value v = {PKR_OTHER, 0, key, "", 0};
  bool ok = true;
  if (pkr_take(d, '{')) {
    v.kind = PKR_OBJECT;
    ok = pkr_parse_children(d, '}', depth);
  } else if (pkr_take(d, '[')) {
    v.kind = PKR_ARRAY;
    ok = pkr_parse_children(d, ']', depth);
  } else if (pkr_take(d, '"')) {
    v.kind = PKR_STRING;
    v.string = pkr_parse_string(d);
    ok = v.string != NULL;
  } else if (*d->at == '-' || pkr_is_digit(*d->at)) {
    v.kind = PKR_NUMBER;
    ok = pkr_parse_number(d, &v.number);
  } else if (pkr_take_word(d, "true")) {
    v.kind = PKR_TRUE;
  } else if (pkr_take_word(d, "false")) {
    v.kind = PKR_FALSE;
  } else {
    ok = pkr_take_word(d, "null");
  }
  v.span = d->count - index;
  d->values[index] = v;
  return ok;
}

/* Returns NULL for text that is not JSON. */
static pkr_document *pkr_parse_json(const char *text, size_t size) {
  pkr_document *d = size < PKR_MAX_BYTES ? pkr_keep(PKR_NEW(pkr_document)) : NULL;
  if (!d) return NULL;
  d->text = PKR_ARRAY_OF(char, size);
  d->at = d->text;
  if (d->text && size > 0) memcpy(d->text, text, size);
  if (d->text && pkr_parse_value(d, "", 0)) return d;
  pkr_drop(d);
  return NULL;
}

/* All that follow take NULL, or a value of the wrong kind, for an empty one. */

#define PKR_EACH(child, parent) \
  for (const pkr_value *child##_of = (parent), *child = child##_of ? child##_of + 1 : NULL; \
       child && child < child##_of + child##_of->span; child += child->span)

static const pkr_value *pkr_get(const pkr_value *object, const char *key) {
  PKR_EACH(child, object) {
    if (child->key[0] == key[0] && pkr_same(child->key, key)) return child;
  }
  return NULL;
}

static int pkr_length(const pkr_value *list) {
  int length = 0;
  PKR_EACH(child, list) length++;
  return length;
}

static const char *pkr_string(const pkr_value *object, const char *key) {
  const pkr_value *v = pkr_get(object, key);
  return v ? v->string : "";
}

static bool pkr_is(const pkr_value *object, const char *key, pkr_kind kind) {
  const pkr_value *v = pkr_get(object, key);
  return v && v->kind == kind;
}

static double pkr_bounded(const pkr_value *v) {
  if (!v) return 0;
  if (v->number > (double)PKR_MAX_NUMBER) return PKR_MAX_NUMBER;
  return v->number < -(double)PKR_MAX_NUMBER ? -PKR_MAX_NUMBER : v->number;
}

static double pkr_number(const pkr_value *object, const char *key) { return pkr_bounded(pkr_get(object, key)); }

static int pkr_int(const pkr_value *object, const char *key) { return (int)pkr_number(object, key); }

/* Manifests -------------------------------------------------------------------------------------- */

typedef struct {
  packrat_atlas atlas; /* first, so that either pointer gives the other */
  int users;
  char *text;
  packrat_page *pages;
  packrat_page_file *files;
  packrat_frame *frames;
  packrat_slice *slices;
  packrat_animation *animations;
  packrat_step *steps;
} pkr_atlas;

packrat_atlas *packrat_retain(packrat_atlas *atlas) {
  if (atlas) ((pkr_atlas *)atlas)->users++;
  return atlas;
}

void packrat_release(packrat_atlas *atlas) {
  pkr_atlas *a = (pkr_atlas *)atlas;
  if (!a) return;
  a->users--;
  if (a->users > 0) return;
  free(a->text);
  free(a->pages);
  free(a->files);
  free(a->frames);
  free(a->slices);
  free(a->animations);
  free(a->steps);
  free(a);
}

/* Orders structs whose first member is their name. */
static int pkr_by_name(const void *a, const void *b) { return strcmp(*(const char *const *)a, *(const char *const *)b); }

const packrat_frame *packrat_find_frame(const packrat_atlas *atlas, const char *key) {
  if (!atlas || !key) return NULL;
  return (const packrat_frame *)bsearch(&key, atlas->frames, (size_t)atlas->frame_count, sizeof(packrat_frame), pkr_by_name);
}

const packrat_animation *packrat_find_animation(const packrat_atlas *atlas, const char *name) {
  if (!atlas || !name) return NULL;
  size_t count = (size_t)atlas->animation_count;
  return (const packrat_animation *)bsearch(&name, atlas->animations, count, sizeof(packrat_animation), pkr_by_name);
}

/* Returns how many children the items of a list have under a key, in all. */
static int pkr_total(const pkr_value *list, const char *key) {
  int total = 0;
  PKR_EACH(item, list) total += pkr_length(pkr_get(item, key));
  return total;
}

static packrat_rect pkr_rect(const pkr_value *v) {
  packrat_rect r = {pkr_int(v, "x"), pkr_int(v, "y"), pkr_int(v, "width"), pkr_int(v, "height")};
  return r;
}

static packrat_edges pkr_edges(const pkr_value *v) {
  packrat_edges e = {pkr_int(v, "left"), pkr_int(v, "top"), pkr_int(v, "right"), pkr_int(v, "bottom")};
  return e;
}

static bool pkr_lies_on_page(const packrat_atlas *atlas, int page, packrat_rect r) {
  if (page < 0 || page >= atlas->page_count || r.x < 0 || r.y < 0 || r.width <= 0 || r.height <= 0) return false;
  return r.x + r.width <= atlas->pages[page].width && r.y + r.height <= atlas->pages[page].height;
}

static packrat_page_file *pkr_add_file(packrat_page_file *file, const char *map, const char *encoding, const char *path) {
  file->map = map;
  file->encoding = encoding;
  file->path = path;
  return file + 1;
}

/* Each reader returns NULL, or what is wrong. */

static const char *pkr_read_pages(pkr_atlas *a, const pkr_value *list) {
  a->pages = PKR_ARRAY_OF(packrat_page, pkr_length(list));
  a->files = PKR_ARRAY_OF(packrat_page_file, list->span); /* each file takes at least one value */
  if (!a->pages || !a->files) return pkr_no_memory;
  a->atlas.pages = a->pages;
  packrat_page_file *file = a->files;
  PKR_EACH(v, list) {
    packrat_page *page = &a->pages[a->atlas.page_count++];
    page->width = pkr_int(v, "width");
    page->height = pkr_int(v, "height");
    page->image = pkr_string(v, "image");
    page->files = file;
    PKR_EACH(image, pkr_get(v, "images")) file = pkr_add_file(file, "", image->key, image->string);
    file = pkr_add_file(file, "", "", page->image);
    PKR_EACH(map, pkr_get(v, "mapImages")) {
      PKR_EACH(image, map) file = pkr_add_file(file, map->key, image->key, image->string);
    }
    PKR_EACH(map, pkr_get(v, "maps")) file = pkr_add_file(file, map->key, "", map->string);
    page->file_count = (int)(file - page->files);
  }
  return NULL;
}

static const char *pkr_read_frames(pkr_atlas *a, const pkr_value *list) {
  a->frames = PKR_ARRAY_OF(packrat_frame, pkr_length(list));
  a->slices = PKR_ARRAY_OF(packrat_slice, pkr_total(list, "slices"));
  if (!a->frames || !a->slices) return pkr_no_memory;
  a->atlas.frames = a->frames;
  packrat_slice *slice = a->slices;
  PKR_EACH(v, list) {
    packrat_frame *f = &a->frames[a->atlas.frame_count++];
    const pkr_value *source = pkr_get(v, "source"), *offset = pkr_get(v, "offset");
    const pkr_value *pivot = pkr_get(v, "pivot"), *padding = pkr_get(v, "padding");
    f->key = pkr_string(v, "key");
    f->page = pkr_int(v, "page");
    f->rect = pkr_rect(pkr_get(v, "frame"));
    f->rotated = pkr_is(v, "rotated", PKR_TRUE);
    f->source_width = pkr_int(source, "width");
    f->source_height = pkr_int(source, "height");
    f->offset_x = pkr_int(offset, "x");
    f->offset_y = pkr_int(offset, "y");
    f->pivot_x = pkr_number(pivot, "x");
    f->pivot_y = pkr_number(pivot, "y");
    f->nine_slice = pkr_edges(pkr_get(v, "nineSlice"));
    f->padding = padding ? pkr_edges(padding) : f->nine_slice;
    f->slices = slice;
    PKR_EACH(named, pkr_get(v, "slices")) {
      slice->name = named->key;
      slice->rect = pkr_rect(named);
      slice++;
    }
    f->slice_count = (int)(slice - f->slices);
    if (!pkr_lies_on_page(&a->atlas, f->page, f->rect)) return "a frame does not lie on a page; run packrat build again";
  }
  qsort(a->frames, (size_t)a->atlas.frame_count, sizeof(packrat_frame), pkr_by_name);
  return NULL;
}

static const char *pkr_read_steps(const packrat_atlas *atlas, const pkr_value *animation, packrat_step *steps) {
  const pkr_value *keys = pkr_get(animation, "frames"), *durations = pkr_get(animation, "durations");
  const pkr_value *duration = pkr_length(durations) == pkr_length(keys) ? durations + 1 : NULL;
  double fps = pkr_number(animation, "fps"), milliseconds = 0;
  if (fps < 1e-6) fps = PKR_DEFAULT_FPS;
  int i = 0;
  PKR_EACH(key, keys) {
    steps[i].frame = packrat_find_frame(atlas, key->string);
    if (!steps[i].frame) return "an animation names a frame that the atlas lacks; run packrat build again";
    if (duration) {
      if (duration->number > 0) milliseconds += pkr_bounded(duration);
      duration += duration->span;
    } else {
      milliseconds = (i + 1) * 1000.0 / fps;
    }
    steps[i++].end = milliseconds / 1000;
  }
  return NULL;
}

static const char *pkr_read_animations(pkr_atlas *a, const pkr_value *list) {
  a->animations = PKR_ARRAY_OF(packrat_animation, pkr_length(list));
  a->steps = PKR_ARRAY_OF(packrat_step, pkr_total(list, "frames"));
  if (!a->animations || !a->steps) return pkr_no_memory;
  a->atlas.animations = a->animations;
  packrat_step *steps = a->steps;
  PKR_EACH(v, list) {
    int count = pkr_length(pkr_get(v, "frames"));
    if (count == 0) continue;
    const char *fault = pkr_read_steps(&a->atlas, v, steps);
    if (fault) return fault;
    packrat_animation animation = {pkr_string(v, "name"), steps, count, !pkr_is(v, "loop", PKR_FALSE), NULL};
    a->animations[a->atlas.animation_count++] = animation;
    steps += count;
  }
  qsort(a->animations, (size_t)a->atlas.animation_count, sizeof(packrat_animation), pkr_by_name);
  PKR_EACH(v, list) {
    const packrat_animation *found = packrat_find_animation(&a->atlas, pkr_string(v, "name"));
    const pkr_value *next = pkr_get(v, "next");
    if (found && next) a->animations[found - a->animations].next = packrat_find_animation(&a->atlas, next->string);
  }
  return NULL;
}

static const char *pkr_read_manifest(pkr_atlas *a, const pkr_value *top) {
  if (!pkr_same(pkr_string(top, "format"), "packrat") || !pkr_get(top, "pages")) {
    return "not a packrat manifest; list \"packrat\" in the atlas's formats and load its atlas.json";
  }
  if (pkr_int(top, "version") != 1) return "this version of the manifest is not supported; update packrat.h";
  a->atlas.scale = pkr_number(top, "scale") > 0 ? pkr_number(top, "scale") : 1;
  a->atlas.premultiplied = pkr_is(top, "premultiplied", PKR_TRUE);
  a->atlas.mipmaps = pkr_is(top, "mipmaps", PKR_TRUE);
  a->atlas.filter = pkr_string(top, "filter");
  a->atlas.wrap_x = strchr(pkr_string(top, "wrap"), 'x') != NULL;
  a->atlas.wrap_y = strchr(pkr_string(top, "wrap"), 'y') != NULL;
  const char *fault = pkr_read_pages(a, pkr_get(top, "pages"));
  if (!fault) fault = pkr_read_frames(a, pkr_get(top, "frames"));
  if (!fault) fault = pkr_read_animations(a, pkr_get(top, "animations"));
  return fault;
}

packrat_atlas *packrat_parse(const char *json, size_t size, const char **why) {
  pkr_document *d = pkr_parse_json(json, size);
  pkr_atlas *a = PKR_NEW(pkr_atlas);
  const char *fault = a ? "not JSON, or cut short; run packrat build again" : pkr_no_memory;
  if (a) a->users = 1;
  if (a && d) {
    a->text = d->text;
    d->text = NULL;
    fault = pkr_read_manifest(a, d->values);
  }
  pkr_drop(d);
  if (!fault) return &a->atlas;
  if (why) *why = fault;
  packrat_release((packrat_atlas *)a);
  return NULL;
}

static double pkr_duration(const packrat_animation *a) { return a->steps[a->step_count - 1].end; }

/* Does what fmod does for positive numbers, without the maths library. */
static double pkr_remainder(double x, double divisor) {
  double laps = x / divisor;
  if (!(laps < 1e15)) return 0;
  double left = x - divisor * (double)(long long)laps;
  return left > 0 && left < divisor ? left : 0;
}

const packrat_frame *packrat_frame_at(const packrat_atlas *atlas, const char *animation, double seconds) {
  const packrat_animation *a = packrat_find_animation(atlas, animation);
  double left = seconds > 0 ? seconds : 0;
  if (!a) return NULL;
  for (int hops = 0;; hops++) {
    /* More hops than there are animations mean a ring of nexts, whose whole laps are skipped. */
    if (hops == atlas->animation_count) {
      double lap = pkr_duration(a);
      for (const packrat_animation *b = a->next; b != a; b = b->next) lap += pkr_duration(b);
      left = pkr_remainder(left, lap);
    }
    if (a->loop) left = pkr_remainder(left, pkr_duration(a));
    for (int i = 0; i < a->step_count; i++) {
      if (left < a->steps[i].end) return a->steps[i].frame;
    }
    if (!a->next || hops >= 2 * atlas->animation_count) return a->steps[a->step_count - 1].frame;
    left -= pkr_duration(a);
    a = a->next;
  }
}

#ifdef PACKRAT_NO_LIVE

packrat_live *packrat_connect(const char *url) { return (void)url, (packrat_live *)NULL; }
void packrat_follow(packrat_live *live, const char *name, double scale) { (void)live, (void)name, (void)scale; }
void packrat_follow_files(packrat_live *live, const char *group) { (void)live, (void)group; }
bool packrat_poll(packrat_live *live, double now, packrat_event *event) { return (void)live, (void)now, (void)event, false; }
bool packrat_connected(const packrat_live *live) { return (void)live, false; }
bool packrat_problem_at(const packrat_live *live, int i, packrat_problem *p) { return (void)live, (void)i, (void)p, false; }
void packrat_close(packrat_live *live) { (void)live; }

#else

/* Sockets ---------------------------------------------------------------------------------------- */

#ifdef _WIN32
#include <winsock2.h>
#include <ws2tcpip.h>
#ifdef _MSC_VER
#pragma comment(lib, "ws2_32")
#endif
typedef SOCKET pkr_socket;
typedef int pkr_size;
#define PKR_NO_SOCKET INVALID_SOCKET

static void pkr_start_sockets(void) {
  WSADATA data;
  WSAStartup(MAKEWORD(2, 2), &data);
}

static void pkr_stop_sockets(void) { WSACleanup(); }

static void pkr_close_socket(pkr_socket s) { closesocket(s); }

static bool pkr_prepare_socket(pkr_socket s) {
  u_long on = 1;
  return ioctlsocket(s, (long)FIONBIO, &on) == 0;
}

static bool pkr_would_wait(void) { return WSAGetLastError() == WSAEWOULDBLOCK || WSAGetLastError() == WSAENOTCONN; }

static bool pkr_to_utf8(const wchar_t *wide, DWORD length, char *to, int room) {
  return length > 0 && length < MAX_PATH && WideCharToMultiByte(CP_UTF8, 0, wide, -1, to, room, NULL, NULL) > 0;
}

static bool pkr_working_folder(char *to, int room) {
  wchar_t wide[MAX_PATH];
  return pkr_to_utf8(wide, GetCurrentDirectoryW(MAX_PATH, wide), to, room);
}

static bool pkr_program_path(char *to, int room) {
  wchar_t wide[MAX_PATH];
  return pkr_to_utf8(wide, GetModuleFileNameW(NULL, wide, MAX_PATH), to, room);
}
#else
#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>
typedef int pkr_socket;
typedef size_t pkr_size;
#define PKR_NO_SOCKET (-1)

static void pkr_start_sockets(void) {}

static void pkr_stop_sockets(void) {}

static void pkr_close_socket(pkr_socket s) { close(s); }

static bool pkr_prepare_socket(pkr_socket s) {
#ifdef SO_NOSIGPIPE
  int on = 1;
  setsockopt(s, SOL_SOCKET, SO_NOSIGPIPE, &on, sizeof on);
#endif
  return fcntl(s, F_SETFL, O_NONBLOCK) == 0 && fcntl(s, F_SETFD, FD_CLOEXEC) == 0;
}

static bool pkr_would_wait(void) { return errno == EAGAIN || errno == EINPROGRESS || errno == ENOTCONN || errno == EINTR; }

static bool pkr_working_folder(char *to, int room) { return getcwd(to, (size_t)room) != NULL; }

/* The daemon follows this link, on a system that has it. */
static bool pkr_program_path(char *to, int room) { return snprintf(to, (size_t)room, "/proc/%ld/exe", (long)getpid()) > 0; }
#endif

#ifdef MSG_NOSIGNAL
#define PKR_SEND_FLAGS MSG_NOSIGNAL
#else
#define PKR_SEND_FLAGS 0
#endif

enum {
  PKR_PROTOCOL = 1,
  PKR_SILENCE = 45,              /* seconds: three of the daemon's keep-alives */
  PKR_CONNECT_SECONDS = 5,
  PKR_FIRST_PORT = 7225,         /* the ports that are tried when no URL is given */
  PKR_PORTS = 8,
  PKR_GUESS_SECONDS = 2,         /* a busy stranger on one of those must not hide the next */
  PKR_MAX_PATH = 4096,
  PKR_BYTES_A_POLL = 1 << 20,    /* for each request, so that a large page does not cost a frame */
  PKR_MAX_HEADER_BYTES = 16384,
  PKR_PARALLEL_FETCHES = 8,
  PKR_MOST_PATCHES = 64,         /* past this, one request for the whole page is the cheaper way */
  PKR_MOST_ERRORS = 1024,
  PKR_QUIET_FAILURES = 2         /* usually a daemon that is stopping, or a blob that a newer revision pushed out */
};

typedef struct {
  union {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
  } address;
  socklen_t address_size;
  char authority[64], prefix[256], query[512];
} pkr_daemon;

/* Returns false if the text does not fit. */
static bool pkr_copy(char *to, size_t room, const char *from, size_t size) {
  if (size >= room) return false;
  memcpy(to, from, size);
  to[size] = 0;
  return true;
}

/* Says whether text can stand in the first line of a request. */
static bool pkr_is_plain(const char *text) {
  for (; *text; text++) {
    if ((unsigned char)*text <= ' ') return false;
  }
  return true;
}

static bool pkr_parse_address(pkr_daemon *d) {
  char host[sizeof d->authority];
  bool v6 = d->authority[0] == '[';
  const char *start = d->authority + v6, *end = start + strcspn(start, v6 ? "]" : ":");
  pkr_copy(host, sizeof host, start, (size_t)(end - start));
  if (*end == ']') end++;
  long port = *end == ':' ? strtol(end + 1, NULL, 10) : 80;
  if (port < 1 || port > 65535) return false;
  if (v6) {
    d->address_size = sizeof d->address.v6;
    d->address.v6.sin6_family = AF_INET6;
    d->address.v6.sin6_port = htons((unsigned short)port);
    return inet_pton(AF_INET6, host, &d->address.v6.sin6_addr) == 1;
  }
  d->address_size = sizeof d->address.v4;
  d->address.v4.sin_family = AF_INET;
  d->address.v4.sin_port = htons((unsigned short)port);
  return inet_pton(AF_INET, pkr_same(host, "localhost") ? "127.0.0.1" : host, &d->address.v4.sin_addr) == 1;
}

static bool pkr_parse_url(pkr_daemon *d, const char *url) {
  static const char scheme[] = "http://";
  if (strncmp(url, scheme, strlen(scheme)) != 0 || !pkr_is_plain(url)) return false;
  const char *authority = url + strlen(scheme);
  const char *path = authority + strcspn(authority, "/?#"), *query = path + strcspn(path, "?#");
  const char *path_end = query > path && query[-1] == '/' ? query - 1 : query;
  return pkr_copy(d->authority, sizeof d->authority, authority, (size_t)(path - authority)) &&
         pkr_copy(d->prefix, sizeof d->prefix, path, (size_t)(path_end - path)) &&
         pkr_copy(d->query, sizeof d->query, query, strcspn(query, "#")) && pkr_parse_address(d);
}

/* Requests --------------------------------------------------------------------------------------- */

typedef enum { PKR_IDLE, PKR_SENDING, PKR_HEADER, PKR_BODY, PKR_DONE, PKR_FAILED } pkr_state;

/* One GET. HTTP/1.0 rules out chunked answers. */
typedef struct {
  pkr_state state;
  pkr_socket socket;
  double deadline;
  char *data; /* the request while it is sent, then the header, then the body; a zero byte follows */
  size_t size, capacity, sent;
  int status;
  long length; /* of the body, or -1 if the answer does not say */
} pkr_request;

static bool pkr_under_way(const pkr_request *r) { return r->state >= PKR_SENDING && r->state <= PKR_BODY; }

static void pkr_finish(pkr_request *r, pkr_state state) {
  if (pkr_under_way(r) && r->socket != PKR_NO_SOCKET) pkr_close_socket(r->socket);
  r->state = state;
}

static void pkr_reset(pkr_request *r) {
  pkr_finish(r, PKR_IDLE);
  free(r->data);
  memset(r, 0, sizeof *r);
}

static bool pkr_append(pkr_request *r, const char *bytes, size_t size) {
  if (r->size + size >= PKR_MAX_BYTES) return false;
  if (r->size + size >= r->capacity) {
    size_t capacity = 2 * (r->size + size) + 1;
    char *data = (char *)realloc(r->data, capacity);
    if (!data) return false;
    r->data = data;
    r->capacity = capacity;
  }
  memcpy(r->data + r->size, bytes, size);
  r->size += size;
  r->data[r->size] = 0;
  return true;
}

static void pkr_consume(pkr_request *r, size_t size) {
  if (size == 0) return;
  r->size -= size;
  memmove(r->data, r->data + size, r->size + 1);
}

/* Appends "&name=value". Without memory the value is cut short, and so names nothing. */
static void pkr_append_parameter(pkr_request *query, const char *name, const char *value) {
  char text[16];
  snprintf(text, sizeof text, "&%s=", name);
  bool ok = pkr_append(query, text, strlen(text));
  for (; ok && *value; value++) {
    snprintf(text, sizeof text, "%%%02X", (unsigned)(unsigned char)*value);
    ok = pkr_append(query, text, strlen(text));
  }
}

/* Each of the parameters starts with "&". */
static void pkr_get_with(pkr_request *r, const pkr_daemon *d, const char *path, const char *parameters, double now) {
  const char *query = *d->query || !*parameters ? d->query : "?";
  const char *parts[] = {"GET ", d->prefix, path, query, parameters, " HTTP/1.0\r\nHost: ", d->authority, "\r\n\r\n"};
  bool ok = path[0] == '/' && pkr_is_plain(path);
  pkr_reset(r);
  for (size_t i = 0; ok && i < sizeof parts / sizeof *parts; i++) ok = pkr_append(r, parts[i], strlen(parts[i]));
  r->state = PKR_SENDING;
  r->deadline = now + (double)PKR_CONNECT_SECONDS;
  r->socket = ok ? socket(d->address.any.sa_family, SOCK_STREAM, 0) : PKR_NO_SOCKET;
  ok = r->socket != PKR_NO_SOCKET && pkr_prepare_socket(r->socket);
  ok = ok && (connect(r->socket, &d->address.any, d->address_size) == 0 || pkr_would_wait());
  if (!ok) pkr_finish(r, PKR_FAILED);
}

static void pkr_get_path(pkr_request *r, const pkr_daemon *d, const char *path, double now) { pkr_get_with(r, d, path, "", now); }

static void pkr_send(pkr_request *r, double now) {
  int fault = 0;
  socklen_t size = sizeof fault;
  getsockopt(r->socket, SOL_SOCKET, SO_ERROR, (char *)&fault, &size);
  long sent = fault ? -1 : (long)send(r->socket, r->data + r->sent, (pkr_size)(r->size - r->sent), PKR_SEND_FLAGS);
  if (sent < 0) {
    if (fault || !pkr_would_wait()) pkr_finish(r, PKR_FAILED);
    return;
  }
  r->sent += (size_t)sent;
  if (r->sent < r->size) return;
  pkr_consume(r, r->size);
  r->state = PKR_HEADER;
  r->deadline = now + (double)PKR_SILENCE;
}

static void pkr_parse_header(pkr_request *r) {
  static const char length_field[] = "\ncontent-length:";
  char *end = strstr(r->data, "\r\n\r\n");
  if (!end) {
    if (r->size > PKR_MAX_HEADER_BYTES) pkr_finish(r, PKR_FAILED);
    return;
  }
  *end = 0;
  for (char *c = r->data; c < end; c++) {
    if (*c >= 'A' && *c <= 'Z') *c = (char)(*c - 'A' + 'a');
  }
  const char *length = strstr(r->data, length_field);
  long status = strtol(r->data + strcspn(r->data, " "), NULL, 10);
  r->status = status > 0 && status < 1000 ? (int)status : 0;
  r->length = length ? strtol(length + strlen(length_field), NULL, 10) : -1;
  pkr_consume(r, (size_t)(end - r->data) + strlen("\r\n\r\n"));
  r->state = PKR_BODY;
  if (r->status != 200) pkr_finish(r, PKR_FAILED);
}

/* Takes bytes of the answer. A size of 0 is the end of the connection. */
static void pkr_receive(pkr_request *r, const char *bytes, size_t size) {
  if (size == 0) {
    pkr_finish(r, r->state == PKR_BODY && r->length < 0 ? PKR_DONE : PKR_FAILED);
    return;
  }
  if (!pkr_append(r, bytes, size)) pkr_finish(r, PKR_FAILED);
  if (r->state == PKR_HEADER) pkr_parse_header(r);
  if (r->state == PKR_BODY && r->length >= 0 && r->size >= (size_t)r->length) pkr_finish(r, PKR_DONE);
}

/* Reads before it looks at the clock, so a game that was paused loses no connection. */
static void pkr_advance(pkr_request *r, double now) {
  char bytes[16384];
  if (r->state == PKR_SENDING) pkr_send(r, now);
  for (long total = 0; total < PKR_BYTES_A_POLL && (r->state == PKR_HEADER || r->state == PKR_BODY);) {
    long size = (long)recv(r->socket, bytes, (pkr_size)sizeof bytes, 0);
    if (size < 0) {
      if (!pkr_would_wait()) pkr_finish(r, PKR_FAILED);
      break;
    }
    pkr_receive(r, bytes, (size_t)size);
    r->deadline = now + (double)PKR_SILENCE;
    total += size;
  }
  if (pkr_under_way(r) && now > r->deadline) pkr_finish(r, PKR_FAILED);
}

/* What a game follows ---------------------------------------------------------------------------- */

/* A part of a message, which it keeps alive. Both are NULL for none. */
typedef struct {
  pkr_document *document;
  const pkr_value *value;
} pkr_part;

static void pkr_set(pkr_part *part, pkr_document *document, const pkr_value *value) {
  pkr_keep(document);
  pkr_drop(part->document);
  part->document = document;
  part->value = value;
}

typedef struct {
  int failures;
  double retry_at;
  char problem[256]; /* empty while failures are few */
} pkr_retry;

static void pkr_note_failure(pkr_retry *retry, double now, const char *name, const char *why) {
  if (retry->failures < 7) retry->failures++;
  retry->retry_at = now + 0.05 * (1 << retry->failures);
  if (retry->failures > PKR_QUIET_FAILURES) snprintf(retry->problem, sizeof retry->problem, "cannot reload \"%s\": %s", name, why);
}

typedef struct {
  const char *url;
  pkr_request request;
} pkr_fetch;

/* One revision on its way. A newer one waits for it, so none lands out of order. */
typedef struct {
  pkr_part revision;
  packrat_atlas *atlas; /* NULL until its manifest is there */
  pkr_request manifest;
  packrat_image *images;
  pkr_fetch *fetches; /* one for each image */
  int count;
} pkr_delivery;

typedef struct pkr_follower {
  struct pkr_follower *next;
  char *name;
  double scale;
  pkr_part newest, held; /* revisions: the daemon's, and the game's */
  packrat_atlas *atlas;  /* of the one held */
  pkr_delivery delivery;
  pkr_retry retry;
} pkr_follower;

typedef struct {
  char *path;
  char *newest, *held; /* URLs; NULL where the file is absent */
} pkr_file;

typedef struct pkr_group {
  struct pkr_group *next;
  char *name;
  pkr_file *files; /* sorted by path */
  int count, capacity;
  int cursor, unchecked; /* the file to look at, and how many from there may have changed */
  char *path, *url;      /* of the request */
  pkr_request request;
  pkr_retry retry;
} pkr_group;

struct packrat_live {
  pkr_daemon daemon;
  bool has_address, connected, first_attempt;
  bool guessed;        /* no URL was given */
  int guess;           /* which of the usual ports is being tried */
  double asked_at;     /* when the stream was asked for */
  char folder[PKR_MAX_PATH], program[PKR_MAX_PATH];
  char project[64];    /* the ID in the last hello, which outlasts its daemon */
  const char *refusal; /* an answer that trying again will not change */
  const char *refused; /* the same, while there are more ports to try */
  pkr_request stream;
  size_t scanned; /* bytes of the stream known to hold no line's end */
  double retry_at, retry_delay;
  pkr_follower *followers;
  pkr_group *groups;
  pkr_part errors[PKR_MOST_ERRORS];
  int error_count;
  /* What the last event points to. */
  pkr_delivery handed;
  pkr_request handed_file;
  char *handed_path;
};

static char *pkr_clone(const char *text) {
  char *clone = PKR_ARRAY_OF(char, strlen(text));
  if (clone) memcpy(clone, text, strlen(text));
  return clone;
}

/* Takes NULL and "" alike for none. */
static void pkr_replace(char **field, const char *text) {
  char *clone = text && *text ? pkr_clone(text) : NULL;
  free(*field);
  *field = clone;
}

static void pkr_discard(pkr_delivery *d) {
  for (int i = 0; i < d->count; i++) pkr_reset(&d->fetches[i].request);
  pkr_reset(&d->manifest);
  pkr_drop(d->revision.document);
  packrat_release(d->atlas);
  free(d->images);
  free(d->fetches);
  memset(d, 0, sizeof *d);
}

/* Following atlases ------------------------------------------------------------------------------ */

/* Says whether a scale is one of a revision's later ones, whose art is among the variants. */
static bool pkr_is_later_scale(const pkr_value *revision, double scale) {
  PKR_EACH(variant, pkr_get(revision, "variants")) {
    if (pkr_number(variant, "scale") == scale && !*pkr_string(variant, "map")) return true;
  }
  return false;
}

/* Returns the sheet of a map, or with "" of the art, at a scale or else at the first scale. */
static const pkr_value *pkr_sheet(const pkr_value *revision, double scale, const char *map) {
  bool later = pkr_is_later_scale(revision, scale);
  if (!later && !*map) return revision;
  PKR_EACH(variant, pkr_get(revision, "variants")) {
    if (!pkr_same(pkr_string(variant, "map"), map)) continue;
    double its = pkr_number(variant, "scale");
    if (later ? its == scale : !pkr_is_later_scale(revision, its)) return variant;
  }
  return NULL;
}

static void pkr_plan_image(pkr_delivery *d, const char *map, int page, const char *url, const pkr_value *patch) {
  packrat_image image = {page, map, patch != NULL, pkr_int(patch, "x"), pkr_int(patch, "y"), NULL, 0};
  d->images[d->count] = image;
  d->fetches[d->count++].url = url;
}

static bool pkr_plan_patches(pkr_delivery *d, const char *map, int page, const pkr_value *patches) {
  int before = d->count;
  if (pkr_length(patches) > PKR_MOST_PATCHES) return false;
  PKR_EACH(patch, patches) {
    if (pkr_int(patch, "page") == page) pkr_plan_image(d, map, page, pkr_string(patch, "url"), patch);
  }
  return d->count > before;
}

/* Lists the images of one sheet that the game lacks. After a failure, patches are not trusted. */
static bool pkr_plan_sheet(pkr_follower *f, const pkr_value *sheet, const char *map) {
  pkr_delivery *d = &f->delivery;
  const pkr_value *old_pages = pkr_get(pkr_sheet(f->held.value, f->scale, map), "pages");
  const pkr_value *old = old_pages ? old_pages + 1 : NULL;
  int old_count = pkr_length(old_pages), page = 0;
  bool follows = f->retry.failures == 0 && pkr_same(pkr_string(d->revision.value, "previous"), pkr_string(f->held.value, "revision"));
  if (pkr_length(pkr_get(sheet, "pages")) != d->atlas->page_count) return false;
  PKR_EACH(url, pkr_get(sheet, "pages")) {
    const packrat_page *size = &d->atlas->pages[page];
    bool has = page < old_count && page < f->atlas->page_count &&
               f->atlas->pages[page].width == size->width && f->atlas->pages[page].height == size->height;
    bool done = has && (pkr_same(old->string, url->string) || (follows && pkr_plan_patches(d, map, page, pkr_get(sheet, "patches"))));
    if (!done) pkr_plan_image(d, map, page, url->string, NULL);
    if (page < old_count) old += old->span;
    page++;
  }
  return true;
}

/* This and the next two return NULL, or what went wrong. */
static const char *pkr_plan(pkr_follower *f) {
  pkr_delivery *d = &f->delivery;
  const pkr_value *revision = d->revision.value;
  d->images = PKR_ARRAY_OF(packrat_image, revision->span); /* each image takes at least one value */
  d->fetches = PKR_ARRAY_OF(pkr_fetch, revision->span);
  if (!d->images || !d->fetches) return pkr_no_memory;
  bool ok = pkr_plan_sheet(f, pkr_sheet(revision, f->scale, ""), "");
  PKR_EACH(variant, pkr_get(revision, "variants")) {
    const char *map = pkr_string(variant, "map");
    if (ok && *map && pkr_sheet(revision, f->scale, map) == variant) ok = pkr_plan_sheet(f, variant, map);
  }
  return ok ? NULL : "the daemon's pages do not match its manifest";
}

static const char *pkr_advance_manifest(packrat_live *live, pkr_follower *f, double now) {
  pkr_delivery *d = &f->delivery;
  const char *url = pkr_string(pkr_sheet(d->revision.value, f->scale, ""), "manifest"), *why = NULL;
  if (f->atlas && pkr_same(url, pkr_string(pkr_sheet(f->held.value, f->scale, ""), "manifest"))) {
    d->atlas = packrat_retain(f->atlas);
    return pkr_plan(f);
  }
  if (d->manifest.state == PKR_IDLE) pkr_get_path(&d->manifest, &live->daemon, url, now);
  pkr_advance(&d->manifest, now);
  if (d->manifest.state == PKR_FAILED) return "its manifest could not be fetched";
  if (d->manifest.state != PKR_DONE) return NULL;
  d->atlas = packrat_parse(d->manifest.data, d->manifest.size, &why);
  return d->atlas ? pkr_plan(f) : why;
}

static int pkr_png_side(const unsigned char *bytes) { return bytes[0] || bytes[1] ? 0 : bytes[2] << 8 | bytes[3]; }

/* Says whether an engine can upload an image without checking its size. Only PNG gives that cheaply. */
static bool pkr_fits(const packrat_atlas *atlas, const packrat_image *image) {
  if (image->size < 24 || memcmp(image->data, "\x89PNG", 4) != 0) return !image->is_patch;
  packrat_rect r = {image->x, image->y, pkr_png_side(image->data + 16), pkr_png_side(image->data + 20)};
  if (image->is_patch) return pkr_lies_on_page(atlas, image->page, r);
  return r.width == atlas->pages[image->page].width && r.height == atlas->pages[image->page].height;
}

static const char *pkr_advance_images(packrat_live *live, pkr_delivery *d, double now, bool *complete) {
  int under_way = 0;
  for (int i = 0; i < d->count && under_way < PKR_PARALLEL_FETCHES; i++) {
    pkr_request *r = &d->fetches[i].request;
    if (r->state == PKR_IDLE) pkr_get_path(r, &live->daemon, d->fetches[i].url, now);
    pkr_advance(r, now);
    if (r->state == PKR_FAILED) return "a page could not be fetched";
    if (r->state != PKR_DONE) {
      under_way++;
      continue;
    }
    d->images[i].data = (const unsigned char *)r->data;
    d->images[i].size = r->size;
    if (!pkr_fits(d->atlas, &d->images[i])) return "a page does not have the size that its manifest gives";
  }
  *complete = under_way == 0;
  return NULL;
}

static bool pkr_advance_follower(packrat_live *live, pkr_follower *f, double now, packrat_event *event) {
  pkr_delivery *d = &f->delivery;
  if (!d->revision.value) {
    if (!f->newest.value || f->newest.value == f->held.value || now < f->retry.retry_at) return false;
    pkr_set(&d->revision, f->newest.document, f->newest.value);
  }
  bool complete = false;
  const char *fault = d->atlas ? NULL : pkr_advance_manifest(live, f, now);
  if (!fault && d->atlas) fault = pkr_advance_images(live, d, now, &complete);
  if (fault) {
    pkr_note_failure(&f->retry, now, f->name, fault);
    if (f->newest.value != d->revision.value) f->retry.retry_at = now;
    pkr_discard(d);
  }
  if (!complete) return false;

  bool differs = d->count > 0 || d->atlas != f->atlas;
  memset(&f->retry, 0, sizeof f->retry);
  pkr_set(&f->held, d->revision.document, d->revision.value);
  packrat_release(f->atlas);
  f->atlas = packrat_retain(d->atlas);
  if (!differs) {
    pkr_discard(d);
    return false;
  }
  event->type = PACKRAT_ATLAS;
  event->name = f->name;
  event->atlas = d->atlas;
  event->images = d->images;
  event->image_count = d->count;
  live->handed = *d;
  memset(d, 0, sizeof *d);
  return true;
}

/* Following files -------------------------------------------------------------------------------- */

/* Adds the file if it is new. Returns NULL without memory. */
static pkr_file *pkr_file_at(pkr_group *g, const char *path) {
  int low = 0, high = g->count;
  while (low < high) {
    int middle = low + (high - low) / 2, order = strcmp(g->files[middle].path, path);
    if (order == 0) return &g->files[middle];
    if (order < 0) low = middle + 1;
    else high = middle;
  }
  if (g->count == g->capacity) {
    pkr_file *files = (pkr_file *)realloc(g->files, (2 * (size_t)g->capacity + 16) * sizeof(pkr_file));
    if (!files) return NULL;
    g->files = files;
    g->capacity = 2 * g->capacity + 16;
  }
  pkr_file file = {pkr_clone(path), NULL, NULL};
  if (!file.path) return NULL;
  memmove(g->files + low + 1, g->files + low, (size_t)(g->count - low) * sizeof(pkr_file));
  g->files[low] = file;
  g->count++;
  return &g->files[low];
}

/* With loaded, the game is taken to have this version already. */
static void pkr_hear_file(packrat_live *live, const pkr_value *entry, bool loaded) {
  const char *path = pkr_string(entry, "unhashed");
  if (!*path) path = pkr_string(entry, "path");
  for (pkr_group *g = live->groups; g && *path; g = g->next) {
    pkr_file *file = pkr_same(g->name, pkr_string(entry, "group")) ? pkr_file_at(g, path) : NULL;
    if (!file) continue;
    pkr_replace(&file->newest, pkr_string(entry, "url"));
    if (loaded) pkr_replace(&file->held, file->newest);
    g->unchecked = g->count;
  }
}

/* Goes round the files, so that one that keeps failing does not hold up the others. */
static const pkr_file *pkr_next_changed(pkr_group *g) {
  while (g->unchecked > 0) {
    g->unchecked--;
    g->cursor = (g->cursor + 1) % g->count;
    const pkr_file *file = &g->files[g->cursor];
    if (!pkr_same(file->newest ? file->newest : "", file->held ? file->held : "")) return file;
  }
  memset(&g->retry, 0, sizeof g->retry);
  return NULL;
}

static bool pkr_advance_group(packrat_live *live, pkr_group *g, double now, packrat_event *event) {
  if (!g->path) {
    const pkr_file *changed = live->connected && now >= g->retry.retry_at ? pkr_next_changed(g) : NULL;
    if (!changed) return false;
    pkr_replace(&g->path, changed->path);
    pkr_replace(&g->url, changed->newest);
    if (!g->path) return false;
    if (g->url) pkr_get_path(&g->request, &live->daemon, g->url, now);
  }
  pkr_advance(&g->request, now);
  if (pkr_under_way(&g->request)) return false;
  g->unchecked = g->count; /* this file may have changed again meanwhile */
  pkr_file *file = g->request.state == PKR_FAILED ? NULL : pkr_file_at(g, g->path);
  if (!file) {
    pkr_note_failure(&g->retry, now, g->path, "it could not be fetched");
    pkr_reset(&g->request);
    pkr_replace(&g->path, NULL);
    return false;
  }
  pkr_replace(&file->held, g->url);
  event->type = PACKRAT_FILE;
  event->name = g->name;
  event->path = g->path;
  event->data = (const unsigned char *)g->request.data;
  event->size = g->request.size;
  live->handed_path = g->path;
  live->handed_file = g->request;
  g->path = NULL;
  memset(&g->request, 0, sizeof g->request);
  return true;
}

/* Messages --------------------------------------------------------------------------------------- */

static void pkr_add_error(packrat_live *live, pkr_document *d, const pkr_value *error) {
  if (live->error_count == PKR_MOST_ERRORS) return;
  pkr_part part = {pkr_keep(d), error};
  live->errors[live->error_count++] = part;
}

/* Clears the errors of an atlas, or with NULL all. */
static void pkr_clear_errors(packrat_live *live, const char *atlas) {
  int kept = 0;
  for (int i = 0; i < live->error_count; i++) {
    if (atlas && !pkr_same(pkr_string(live->errors[i].value, "atlas"), atlas)) live->errors[kept++] = live->errors[i];
    else pkr_drop(live->errors[i].document);
  }
  live->error_count = kept;
}

/* Takes a NULL revision for a removal. */
static void pkr_hear_revision(packrat_live *live, const char *atlas, pkr_document *d, const pkr_value *revision) {
  for (pkr_follower *f = live->followers; f; f = f->next) {
    if (!pkr_same(f->name, atlas)) continue;
    pkr_set(&f->newest, revision ? d : NULL, revision);
    f->retry.retry_at = 0;
  }
}

static void pkr_forget_daemon(packrat_live *live) {
  live->connected = false;
  pkr_clear_errors(live, NULL);
  for (pkr_follower *f = live->followers; f; f = f->next) pkr_set(&f->newest, NULL, NULL);
  for (pkr_group *g = live->groups; g; g = g->next) {
    for (int i = 0; i < g->count; i++) pkr_replace(&g->files[i].newest, NULL);
    g->unchecked = g->count;
  }
}

static void pkr_hear_hello(packrat_live *live, pkr_document *d) {
  pkr_forget_daemon(live);
  if (pkr_int(d->values, "protocol") != PKR_PROTOCOL) {
    live->refusal = "the daemon speaks another protocol; use the packrat.h of its version";
    return;
  }
  PKR_EACH(error, pkr_get(d->values, "errors")) pkr_add_error(live, d, error);
  PKR_EACH(revision, pkr_get(d->values, "atlases")) pkr_hear_revision(live, pkr_string(revision, "atlas"), d, revision);
  PKR_EACH(entry, pkr_get(d->values, "files")) pkr_hear_file(live, entry, live->first_attempt);
  snprintf(live->project, sizeof live->project, "%s", pkr_string(d->values, "project"));
  live->connected = true;
  live->first_attempt = false;
  live->refusal = NULL;
  live->retry_delay = 0;
}

/* Returns false for text that is not JSON. A message of an unknown type is passed over. */
static bool pkr_hear(packrat_live *live, const char *text, size_t size) {
  pkr_document *d = pkr_parse_json(text, size);
  if (!d) return false;
  const char *type = pkr_string(d->values, "type"), *atlas = pkr_string(d->values, "atlas");
  if (pkr_same(type, "hello")) {
    pkr_hear_hello(live, d);
  } else if (!live->connected) {
    /* Nothing makes sense before a hello. */
  } else if (pkr_same(type, "error")) {
    pkr_add_error(live, d, d->values);
  } else if (pkr_same(type, "file")) {
    pkr_hear_file(live, d->values, false);
  } else if (pkr_same(type, "atlas") || pkr_same(type, "removed")) {
    pkr_clear_errors(live, atlas);
    pkr_hear_revision(live, atlas, d, pkr_same(type, "atlas") ? d->values : NULL);
  }
  pkr_drop(d);
  return true;
}

/* Hears every whole line that has arrived, so outdated revisions are never fetched. */
static void pkr_hear_lines(packrat_live *live) {
  static const char field[] = "data:";
  pkr_request *r = &live->stream;
  size_t start = 0;
  if (r->status != 200) return;
  for (; live->scanned < r->size; live->scanned++) {
    if (r->data[live->scanned] != '\n') continue;
    const char *line = r->data + start;
    bool is_message = strncmp(line, field, strlen(field)) == 0;
    if (is_message && !pkr_hear(live, line + strlen(field), live->scanned - start - strlen(field))) pkr_finish(r, PKR_FAILED);
    start = live->scanned + 1;
  }
  pkr_consume(r, start);
  live->scanned -= start;
}

/* Asks for the stream, with the evidence by which a daemon tells whether the game is of its project. */
static void pkr_open_stream(packrat_live *live, double now) {
  pkr_request query;
  memset(&query, 0, sizeof query);
  if (live->guessed) {
    snprintf(live->daemon.authority, sizeof live->daemon.authority, "127.0.0.1:%d", PKR_FIRST_PORT + live->guess);
    pkr_parse_address(&live->daemon);
    pkr_append_parameter(&query, "guessed", "");
  }
  pkr_append_parameter(&query, "project", live->project);
  pkr_append_parameter(&query, "in", live->folder);
  pkr_append_parameter(&query, "in", live->program);
  for (const pkr_follower *f = live->followers; f; f = f->next) pkr_append_parameter(&query, "want", f->name);
  for (const pkr_group *g = live->groups; g; g = g->next) pkr_append_parameter(&query, "want", g->name);
  if (query.data) pkr_get_with(&live->stream, &live->daemon, "/events", query.data, now);
  live->asked_at = now;
  pkr_reset(&query);
}

/* Windows takes seconds to say that nobody listens on a port. */
static bool pkr_is_slow_guess(const packrat_live *live, double now) {
  pkr_state state = live->stream.state;
  double waited = now - live->asked_at;
  return live->guessed && ((state == PKR_SENDING && waited > 0.25) || (state == PKR_HEADER && waited > (double)PKR_GUESS_SECONDS));
}

static const char *pkr_refusal(int status) {
  if (status == 401 || status == 403) return "the daemon refused the game; use the URL that `packrat status` prints, with its token";
  if (status != 421) return NULL;
  return "the daemon does not serve this game's project; run `packrat serve` in the project, and start the game from its folder";
}

/* Goes on to the next port, or else waits to begin again. */
static void pkr_end_stream(packrat_live *live, double now) {
  const char *refusal = pkr_refusal(live->stream.status);
  bool more = live->guessed && !live->connected && live->guess + 1 < PKR_PORTS;
  if (refusal || live->connected) live->refused = refusal;
  live->guess = more ? live->guess + 1 : 0;
  live->scanned = 0;
  pkr_forget_daemon(live);
  pkr_reset(&live->stream);
  if (more) return;
  live->refusal = live->refused;
  live->refused = NULL;
  live->first_attempt = false;
  live->retry_delay = live->retry_delay < 0.5 ? 2 * live->retry_delay + 0.05 : 1;
  live->retry_at = now + live->retry_delay;
}

static void pkr_advance_stream(packrat_live *live, double now) {
  pkr_request *r = &live->stream;
  if (r->state == PKR_IDLE) {
    if (now < live->retry_at) return;
    pkr_open_stream(live, now);
  }
  pkr_advance(r, now);
  pkr_hear_lines(live);
  if (!pkr_under_way(r) || pkr_is_slow_guess(live, now)) pkr_end_stream(live, now);
}

/* The calls of a game ---------------------------------------------------------------------------- */

packrat_live *packrat_connect(const char *url) {
  packrat_live *live = PKR_NEW(packrat_live);
  if (!live) return NULL;
  if (!url || !*url) url = getenv("PACKRAT_URL");
  live->guessed = !url || !*url;
  if (!pkr_working_folder(live->folder, PKR_MAX_PATH)) live->folder[0] = 0;
  if (!pkr_program_path(live->program, PKR_MAX_PATH)) live->program[0] = 0;
  pkr_start_sockets();
  live->first_attempt = true;
  live->has_address = live->guessed || pkr_parse_url(&live->daemon, url);
  if (!live->has_address) {
    live->refusal = "the daemon's URL is not like http://127.0.0.1:7225; use the one that `packrat status` prints, with an IP address";
  }
  return live;
}

void packrat_follow(packrat_live *live, const char *name, double scale) {
  if (!live) return;
  pkr_follower **link = &live->followers;
  while (*link && !pkr_same((*link)->name, name)) link = &(*link)->next;
  pkr_follower *f = *link;
  if (!f) {
    f = PKR_NEW(pkr_follower);
    if (f) f->name = pkr_clone(name);
    if (!f || !f->name) {
      free(f);
      return;
    }
    /* A daemon that took a game with no atlas could not tell whose it is. */
    if (!live->followers) live->project[0] = 0;
    *link = f;
    /* Only a new hello tells of an atlas that nobody was following. */
    pkr_reset(&live->stream);
    live->scanned = 0;
    pkr_forget_daemon(live);
  }
  f->scale = scale;
  pkr_discard(&f->delivery);
  pkr_set(&f->held, NULL, NULL);
  packrat_release(f->atlas);
  f->atlas = NULL;
}

void packrat_follow_files(packrat_live *live, const char *group) {
  pkr_group *g = live ? PKR_NEW(pkr_group) : NULL;
  if (g) g->name = pkr_clone(group);
  if (!g || !g->name) {
    free(g);
    return;
  }
  g->next = live->groups;
  live->groups = g;
}

static void pkr_forget_event(packrat_live *live) {
  pkr_discard(&live->handed);
  pkr_reset(&live->handed_file);
  pkr_replace(&live->handed_path, NULL);
}

bool packrat_poll(packrat_live *live, double seconds, packrat_event *event) {
  if (!live || !live->has_address) return false;
  pkr_forget_event(live);
  memset(event, 0, sizeof *event);
  pkr_advance_stream(live, seconds);
  for (pkr_follower *f = live->followers; f; f = f->next) {
    if (pkr_advance_follower(live, f, seconds, event)) return true;
  }
  for (pkr_group *g = live->groups; g; g = g->next) {
    if (pkr_advance_group(live, g, seconds, event)) return true;
  }
  return false;
}

bool packrat_connected(const packrat_live *live) { return live && live->connected; }

/* Returns why an atlas does not reload, or "". */
static const char *pkr_follower_problem(const packrat_live *live, const pkr_follower *f) {
  if (f->newest.value) return f->retry.problem;
  for (int i = 0; i < live->error_count; i++) {
    if (pkr_same(pkr_string(live->errors[i].value, "atlas"), f->name)) return "";
  }
  return "the daemon has no atlas of this name; `packrat status` lists the names";
}

/* Counts *index down past a problem, if there is a message, and fills in the one at 0. */
static bool pkr_is_wanted(int *index, packrat_problem *problem, const char *atlas, const char *message) {
  if (!*message) return false;
  packrat_problem found = {atlas, "", 0, message};
  *problem = found;
  *index -= 1;
  return *index == -1;
}

bool packrat_problem_at(const packrat_live *live, int index, packrat_problem *problem) {
  if (!live || index < 0) return false;
  if (!live->connected) return live->refusal && pkr_is_wanted(&index, problem, "", live->refusal);
  if (index < live->error_count) {
    const pkr_value *e = live->errors[index].value;
    packrat_problem found = {pkr_string(e, "atlas"), pkr_string(e, "file"), pkr_int(e, "line"), pkr_string(e, "message")};
    *problem = found;
    return true;
  }
  index -= live->error_count;
  for (const pkr_follower *f = live->followers; f; f = f->next) {
    if (pkr_is_wanted(&index, problem, f->name, pkr_follower_problem(live, f))) return true;
  }
  for (const pkr_group *g = live->groups; g; g = g->next) {
    if (pkr_is_wanted(&index, problem, g->name, g->retry.problem)) return true;
  }
  return false;
}

void packrat_close(packrat_live *live) {
  if (!live) return;
  pkr_forget_event(live);
  pkr_forget_daemon(live);
  pkr_reset(&live->stream);
  while (live->followers) {
    pkr_follower *f = live->followers;
    live->followers = f->next;
    pkr_discard(&f->delivery);
    pkr_drop(f->held.document);
    packrat_release(f->atlas);
    free(f->name);
    free(f);
  }
  while (live->groups) {
    pkr_group *g = live->groups;
    live->groups = g->next;
    for (int i = 0; i < g->count; i++) {
      free(g->files[i].path);
      free(g->files[i].held);
    }
    pkr_reset(&g->request);
    free(g->files);
    free(g->path);
    free(g->url);
    free(g->name);
    free(g);
  }
  free(live);
  pkr_stop_sockets();
}

#endif /* PACKRAT_NO_LIVE */
#endif /* PACKRAT_IMPLEMENTATION */
