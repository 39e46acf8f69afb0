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
  double scale; /* page pixels for each unit of length in the game */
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

/* A PNG file, whatever the atlas's encoding. A patch replaces the rectangle at x, y of a page, alpha
 * included. Anything else is a whole page, which may be new or have a new size. */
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

  /* PACKRAT_ATLAS: apply all the images in order, and free the textures past atlas->page_count. */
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

/* Follows a group of files, and brings those that were saved since the program started. A game that
 * started before its daemon hears of every file on connecting, since any may have changed. */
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
  PKR_MAX_BYTES = 1 << 30,   /* of a manifest, an answer or a blob */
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
  char *text;
  pkr_value *values;
  int count, capacity;
  char *at; /* while parsing */
} pkr_document;

static void pkr_drop(pkr_document *d) {
  if (!d) return;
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
  pkr_document *d = size < PKR_MAX_BYTES ? PKR_NEW(pkr_document) : NULL;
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

/* The system ------------------------------------------------------------------------------------- */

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

static double pkr_seconds(FILETIME t) { return (t.dwHighDateTime * 4294967296.0 + t.dwLowDateTime) / 1e7; }

static double pkr_program_age(void) {
  FILETIME now, start, end, kernel, user;
  GetSystemTimeAsFileTime(&now);
  return GetProcessTimes(GetCurrentProcess(), &start, &end, &kernel, &user) ? pkr_seconds(now) - pkr_seconds(start) : 0;
}
#else
#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/time.h>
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

static double pkr_clock(void) {
  struct timeval now;
  gettimeofday(&now, NULL);
  return (double)now.tv_sec + (double)now.tv_usec / 1e6;
}

static double pkr_started_at;

/* Runs before main, since a game may load its files long before it connects. */
__attribute__((constructor)) static void pkr_note_start(void) { pkr_started_at = pkr_clock(); }

static double pkr_program_age(void) { return pkr_clock() - pkr_started_at; }
#endif

#ifdef MSG_NOSIGNAL
#define PKR_SEND_FLAGS MSG_NOSIGNAL
#else
#define PKR_SEND_FLAGS 0
#endif

enum {
  PKR_PROTOCOL = 1,
  PKR_FIRST_PORT = 7225, /* the ports that are tried when no URL is given */
  PKR_PORTS = 8,
  PKR_MAX_PATH = 4096,
  PKR_MAX_MESSAGE = 512,
  PKR_MAX_HEADER_BYTES = 16384,
  PKR_BYTES_A_POLL = 8 << 20, /* of one reply, so that a large file does not cost a frame */
  PKR_QUIET_FAILURES = 2      /* usually a daemon that is stopping, or a blob that a newer revision pushed out */
};

static const char pkr_header_end[] = "\r\n\r\n";

/* Text ------------------------------------------------------------------------------------------- */

/* Bytes that are followed by a zero. Once memory has run out, it stays `spoilt` until it is cleared. */
typedef struct {
  char *data;
  size_t size, capacity;
  bool spoilt;
} pkr_buffer;

static void pkr_clear(pkr_buffer *b) {
  free(b->data);
  memset(b, 0, sizeof *b);
}

static void pkr_append(pkr_buffer *b, const char *bytes, size_t size) {
  if (!b->spoilt && b->size + size >= b->capacity) {
    size_t capacity = 2 * (b->size + size) + 1;
    char *data = b->size + size < PKR_MAX_BYTES ? (char *)realloc(b->data, capacity) : NULL;
    b->spoilt = !data;
    if (!data) return;
    b->data = data;
    b->capacity = capacity;
  }
  if (b->spoilt) return;
  memcpy(b->data + b->size, bytes, size);
  b->size += size;
  b->data[b->size] = 0;
}

static void pkr_write(pkr_buffer *b, const char *text) { pkr_append(b, text, strlen(text)); }

static void pkr_write_parameter(pkr_buffer *query, const char *name, const char *value) {
  pkr_write(query, "&");
  pkr_write(query, name);
  pkr_write(query, "=");
  for (; *value; value++) {
    char escape[4];
    snprintf(escape, sizeof escape, "%%%02X", (unsigned)(unsigned char)*value);
    bool is_letter = (*value | 0x20) >= 'a' && (*value | 0x20) <= 'z';
    if (is_letter || pkr_is_digit(*value) || strchr("-._", *value)) pkr_append(query, value, 1);
    else pkr_write(query, escape);
  }
}

/* Counts in billionths, since printing a fraction would follow the game's locale. */
static void pkr_write_decimal(pkr_buffer *b, double number) {
  char text[32];
  long long billionths = number > 0 && number < 1e9 ? (long long)(number * 1e9 + 0.5) : 0;
  int size = snprintf(text, sizeof text, "%ld.%09ld", (long)(billionths / 1000000000), (long)(billionths % 1000000000));
  while (text[size - 1] == '0') size--;
  pkr_append(b, text, (size_t)(text[size - 1] == '.' ? size - 1 : size));
}

/* Returns NULL without memory. */
static char *pkr_clone(const char *bytes, size_t size) {
  char *clone = PKR_ARRAY_OF(char, size);
  if (clone) memcpy(clone, bytes, size);
  return clone;
}

/* Addresses -------------------------------------------------------------------------------------- */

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

/* HTTP ------------------------------------------------------------------------------------------- */

/* One connection, which is kept alive. Requests are sent at once, and their replies come in order. */
typedef struct {
  pkr_daemon daemon;
  pkr_socket socket;
  bool has_replied; /* on this socket */
  pkr_buffer out, in;
  size_t sent, answered; /* bytes of out */
  double active_at;      /* when the socket was last asked for something, or gave something */
} pkr_link;

typedef struct {
  long status;
  char *body; /* followed by a zero byte; its receiver frees it */
  size_t size;
} pkr_reply;

typedef enum { PKR_WAITING, PKR_READY, PKR_BROKEN } pkr_progress;

/* Closes the socket, and keeps the unanswered requests for the next. */
static void pkr_disconnect(pkr_link *link) {
  if (link->socket != PKR_NO_SOCKET) pkr_close_socket(link->socket);
  link->socket = PKR_NO_SOCKET;
  link->has_replied = false;
  link->sent = link->answered;
  pkr_clear(&link->in);
}

static void pkr_forget_requests(pkr_link *link) {
  pkr_clear(&link->out);
  link->sent = link->answered = 0;
}

/* Queues a GET. Each of the parameters starts with "&". HTTP/1.0 rules out chunked replies. */
static void pkr_request(pkr_link *link, const char *path, const char *parameters, double now) {
  const pkr_daemon *d = &link->daemon;
  const char *query = *d->query || !*parameters ? d->query : "?";
  const char *parts[] = {
      "GET ", d->prefix, path, query, parameters, " HTTP/1.0\r\nHost: ", d->authority, "\r\nConnection: keep-alive\r\n\r\n",
  };
  for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) pkr_write(&link->out, parts[i]);
  if (path[0] != '/' || !pkr_is_plain(path)) link->out.spoilt = true;
  link->active_at = now;
}

/* Connects if need be, and sends what the socket takes. Returns false if it is broken. */
static bool pkr_send(pkr_link *link, double now) {
  const pkr_daemon *d = &link->daemon;
  if (link->socket == PKR_NO_SOCKET) {
    link->socket = socket(d->address.any.sa_family, SOCK_STREAM, 0);
    link->active_at = now;
    if (link->socket == PKR_NO_SOCKET || !pkr_prepare_socket(link->socket)) return false;
    if (connect(link->socket, &d->address.any, d->address_size) != 0 && !pkr_would_wait()) return false;
  }
  if (link->sent == link->out.size) return true;
  int fault = 0;
  socklen_t size = sizeof fault;
  getsockopt(link->socket, SOL_SOCKET, SO_ERROR, (char *)&fault, &size);
  if (fault) return false;
  long sent = (long)send(link->socket, link->out.data + link->sent, (pkr_size)(link->out.size - link->sent), PKR_SEND_FLAGS);
  if (sent < 0) return pkr_would_wait();
  link->sent += (size_t)sent;
  link->active_at = now;
  return true;
}

/* Takes the first reply out of what has arrived, if all of it has. */
static pkr_progress pkr_take_reply(pkr_buffer *in, pkr_reply *reply) {
  static const char length_field[] = "\ncontent-length:";
  if (in->spoilt) return PKR_BROKEN;
  char *body = in->data ? strstr(in->data, pkr_header_end) : NULL;
  if (!body) return in->size > PKR_MAX_HEADER_BYTES ? PKR_BROKEN : PKR_WAITING;
  body += strlen(pkr_header_end);
  for (char *c = in->data; c < body; c++) {
    if (*c >= 'A' && *c <= 'Z') *c = (char)(*c - 'A' + 'a');
  }
  const char *field = strstr(in->data, length_field);
  long length = field && field < body ? strtol(field + strlen(length_field), NULL, 10) : -1;
  if (length < 0 || length >= PKR_MAX_BYTES) return PKR_BROKEN;
  size_t end = (size_t)(body - in->data) + (size_t)length;
  if (in->size < end) return PKR_WAITING;

  reply->status = strtol(in->data + strcspn(in->data, " "), NULL, 10);
  reply->size = (size_t)length;
  reply->body = pkr_clone(body, reply->size);
  in->size -= end;
  memmove(in->data, in->data + end, in->size + 1);
  return reply->body ? PKR_READY : PKR_BROKEN;
}

static pkr_progress pkr_receive(pkr_link *link, double now, pkr_reply *reply) {
  char bytes[16384];
  pkr_progress progress = pkr_take_reply(&link->in, reply);
  for (long total = 0; progress == PKR_WAITING && total < PKR_BYTES_A_POLL;) {
    long size = (long)recv(link->socket, bytes, (pkr_size)sizeof bytes, 0);
    if (size <= 0) return size < 0 && pkr_would_wait() ? PKR_WAITING : PKR_BROKEN;
    pkr_append(&link->in, bytes, (size_t)size);
    link->active_at = now;
    total += size;
    progress = pkr_take_reply(&link->in, reply);
  }
  return progress;
}

/* Works towards the reply to the oldest request. It reads before it looks at the clock, so a game that
 * was paused loses nothing. A hurried link soon gives up: Windows takes seconds to say that nobody listens. */
static pkr_progress pkr_await(pkr_link *link, double now, bool hurried, pkr_reply *reply) {
  if (link->out.spoilt) return PKR_BROKEN;
  pkr_progress progress = pkr_send(link, now) ? pkr_receive(link, now, reply) : PKR_BROKEN;
  if (progress == PKR_BROKEN && link->has_replied) {
    /* A server may close a connection between two requests. */
    pkr_disconnect(link);
    return pkr_await(link, now, hurried, reply);
  }
  if (progress == PKR_READY) {
    link->has_replied = true;
    link->answered = (size_t)(strstr(link->out.data + link->answered, pkr_header_end) - link->out.data) + strlen(pkr_header_end);
    if (link->answered == link->out.size) {
      pkr_forget_requests(link);
      pkr_clear(&link->in);
    }
  }
  double to_connect = hurried ? 0.25 : 5, to_reply = hurried ? 2 : 45; /* seconds */
  double patience = link->sent == link->answered ? to_connect : to_reply;
  return progress == PKR_WAITING && now > link->active_at + patience ? PKR_BROKEN : progress;
}

/* Deliveries ------------------------------------------------------------------------------------- */

/* An atlas or a group that the game follows. */
typedef struct pkr_want {
  struct pkr_want *next;
  packrat_event_type type;
  char *name;
  double scale;
  bool again;           /* the game needs all of the atlas, whatever the cursor says */
  packrat_atlas *atlas; /* the last that the game was given */
} pkr_want;

static pkr_want *pkr_find_want(pkr_want *wants, packrat_event_type type, const char *name) {
  while (wants && (wants->type != type || !pkr_same(wants->name, name))) wants = wants->next;
  return wants;
}

/* A URL, and the fields of an event or an image that will own its bytes. */
typedef struct {
  const packrat_event *event;
  const char *url;
  const unsigned char **data;
  size_t *size;
} pkr_blob;

/* The events that one answer becomes. An atlas's event holds its new manifest in `data` until that is parsed. */
typedef struct {
  packrat_event *events;
  packrat_image *images;
  pkr_blob *blobs;
  int event_count, image_count, blob_count;
  int fetched, handed; /* blobs, and events */
} pkr_delivery;

static void pkr_discard(pkr_delivery *d) {
  for (int i = 0; i < d->fetched; i++) free((void *)*d->blobs[i].data);
  for (int i = 0; i < d->event_count; i++) packrat_release(d->events[i].atlas);
  free(d->events);
  free(d->images);
  free(d->blobs);
  memset(d, 0, sizeof *d);
}

static packrat_event *pkr_plan_event(pkr_delivery *d, const pkr_want *want) {
  packrat_event *event = &d->events[d->event_count++];
  event->type = want->type;
  event->name = want->name;
  return event;
}

/* Adds to the last event. */
static void pkr_plan_blob(pkr_delivery *d, const char *url, const unsigned char **data, size_t *size) {
  pkr_blob blob = {&d->events[d->event_count - 1], url, data, size};
  d->blobs[d->blob_count++] = blob;
}

static void pkr_plan_images(pkr_delivery *d, const pkr_value *list, const char *map) {
  PKR_EACH(v, list) {
    packrat_image *image = &d->images[d->image_count++];
    image->page = pkr_int(v, "page");
    image->map = map;
    image->is_patch = !pkr_is(v, "whole", PKR_TRUE);
    image->x = image->is_patch ? pkr_int(v, "x") : 0;
    image->y = image->is_patch ? pkr_int(v, "y") : 0;
    pkr_plan_blob(d, pkr_string(v, "url"), &image->data, &image->size);
  }
}

static void pkr_plan_atlas(pkr_delivery *d, const pkr_want *want, const pkr_value *atlases) {
  PKR_EACH(v, atlases) {
    if (!pkr_same(pkr_string(v, "atlas"), want->name)) continue;
    packrat_event *event = pkr_plan_event(d, want);
    if (pkr_get(v, "manifest")) pkr_plan_blob(d, pkr_string(v, "manifest"), &event->data, &event->size);
    event->images = d->images + d->image_count;
    pkr_plan_images(d, pkr_get(v, "images"), "");
    PKR_EACH(map, pkr_get(v, "maps")) pkr_plan_images(d, map, map->key);
    event->image_count = (int)(d->images + d->image_count - event->images);
    return;
  }
}

static void pkr_plan_files(pkr_delivery *d, const pkr_want *want, const pkr_value *files) {
  PKR_EACH(v, files) {
    if (!pkr_same(pkr_string(v, "group"), want->name) || !*pkr_string(v, "path")) continue;
    packrat_event *event = pkr_plan_event(d, want);
    event->path = pkr_string(v, "path");
    if (!pkr_is(v, "removed", PKR_TRUE)) pkr_plan_blob(d, pkr_string(v, "url"), &event->data, &event->size);
  }
}

/* Returns false without memory. Each event, image and blob takes at least one of the answer's values. */
static bool pkr_plan(pkr_delivery *d, const pkr_want *wants, const pkr_value *answer) {
  d->events = PKR_ARRAY_OF(packrat_event, answer->span);
  d->images = PKR_ARRAY_OF(packrat_image, answer->span);
  d->blobs = PKR_ARRAY_OF(pkr_blob, answer->span);
  if (!d->events || !d->images || !d->blobs) return false;
  /* Atlases go first, since a file may name their new frames. */
  for (const pkr_want *want = wants; want; want = want->next) {
    if (want->type == PACKRAT_ATLAS) pkr_plan_atlas(d, want, pkr_get(answer, "atlases"));
  }
  for (const pkr_want *want = wants; want; want = want->next) {
    if (want->type == PACKRAT_FILE) pkr_plan_files(d, want, pkr_get(answer, "files"));
  }
  return true;
}

static int pkr_png_side(const unsigned char *bytes) { return bytes[0] || bytes[1] ? 0 : bytes[2] << 8 | bytes[3]; }

/* Says whether an engine can upload an image without checking its size. */
static bool pkr_fits(const packrat_atlas *atlas, const packrat_image *image) {
  if (image->size < 24 || memcmp(image->data, "\x89PNG", 4) != 0) return false;
  packrat_rect r = {image->x, image->y, pkr_png_side(image->data + 16), pkr_png_side(image->data + 20)};
  if (!pkr_lies_on_page(atlas, image->page, r)) return false;
  return image->is_patch || (r.width == atlas->pages[image->page].width && r.height == atlas->pages[image->page].height);
}

/* Says whether the game will have all of a page: it has one of that size, or the event begins by bringing it. */
static bool pkr_covers(const packrat_event *event, const packrat_atlas *held, int page) {
  const packrat_page *old = held && page < held->page_count ? &held->pages[page] : NULL;
  if (old && old->width == event->atlas->pages[page].width && old->height == event->atlas->pages[page].height) return true;
  for (int i = 0; i < event->image_count; i++) {
    if (event->images[i].page == page && !*event->images[i].map) return !event->images[i].is_patch;
  }
  return false;
}

/* Gives an atlas's event its atlas. Returns NULL, or why the game could not apply the event. */
static const char *pkr_complete(packrat_event *event, packrat_atlas *held) {
  const char *why = "the daemon sent no manifest";
  event->atlas = event->data ? packrat_parse((const char *)event->data, event->size, &why) : packrat_retain(held);
  if (!event->atlas) return why;
  bool ok = true;
  for (int i = 0; ok && i < event->image_count; i++) ok = pkr_fits(event->atlas, &event->images[i]);
  for (int page = 0; ok && page < event->atlas->page_count; page++) ok = pkr_covers(event, held, page);
  return ok ? NULL : "the daemon's pages do not match its manifest";
}

/* The loop: ask, fetch, hand over ---------------------------------------------------------------- */

typedef enum { PKR_RESTING, PKR_ASKING, PKR_FETCHING, PKR_HANDING } pkr_stage;

struct packrat_live {
  pkr_link link;
  bool has_address, guessed;
  int guess; /* which of the usual ports is being tried */
  char folder[PKR_MAX_PATH], program[PKR_MAX_PATH];
  pkr_want *wants;
  pkr_buffer cursor; /* of the last answer that was fetched whole */

  pkr_stage stage;
  double rest_until;
  int failures;              /* in a row */
  pkr_document *answer;      /* the last; NULL while there is no daemon */
  packrat_problem *problems; /* the answer's */
  int problem_count;
  pkr_delivery delivery;
  char trouble[PKR_MAX_MESSAGE]; /* the client's own problem, or "" */
  const char *troubled;          /* the name that it concerns, while there is a daemon */
  char refusal[PKR_MAX_MESSAGE]; /* what becomes the trouble, if no other port takes the game */
};

/* Takes NULL for none. The delivery must be empty, since it points into the answer. */
static void pkr_set_answer(packrat_live *live, pkr_document *answer) {
  pkr_drop(live->answer);
  free(live->problems);
  const pkr_value *list = answer ? pkr_get(answer->values, "problems") : NULL;
  live->answer = answer;
  live->problems = PKR_ARRAY_OF(packrat_problem, pkr_length(list));
  live->problem_count = 0;
  PKR_EACH(v, live->problems ? list : NULL) {
    packrat_problem problem = {pkr_string(v, "atlas"), pkr_string(v, "file"), pkr_int(v, "line"), pkr_string(v, "message")};
    live->problems[live->problem_count++] = problem;
  }
}

/* Drops whatever is under way. The cursor stays, so the next answer makes up for it. */
static void pkr_abandon(packrat_live *live) {
  pkr_disconnect(&live->link);
  pkr_forget_requests(&live->link);
  pkr_discard(&live->delivery);
  live->stage = PKR_RESTING;
}

static void pkr_back_off(packrat_live *live, double now) {
  if (live->failures < 5) live->failures++;
  live->rest_until = now + (1 << live->failures) / 32.0;
}

/* Goes on to the next port, or else waits to begin again. */
static void pkr_fail_to_ask(packrat_live *live, double now) {
  bool more = live->guessed && !live->answer && live->guess + 1 < PKR_PORTS;
  live->guess = more ? live->guess + 1 : 0;
  pkr_abandon(live);
  pkr_set_answer(live, NULL);
  if (more) return;
  memcpy(live->trouble, live->refusal, sizeof live->trouble);
  live->refusal[0] = 0;
  pkr_back_off(live, now);
}

/* A failure that lasts is reported, and patches are then not trusted. */
static void pkr_fail_to_fetch(packrat_live *live, double now, const packrat_event *event, const char *why) {
  pkr_back_off(live, now);
  if (live->failures > PKR_QUIET_FAILURES) {
    snprintf(live->trouble, sizeof live->trouble, "cannot reload \"%s\": %s", event->path ? event->path : event->name, why);
    live->troubled = event->name;
    for (pkr_want *want = live->wants; want; want = want->next) want->again = want->type == PACKRAT_ATLAS;
  }
  pkr_abandon(live);
}

static void pkr_write_want(pkr_buffer *query, const char *parameter, const pkr_want *want) {
  pkr_write_parameter(query, parameter, want->name);
  if (want->type != PACKRAT_ATLAS) return;
  pkr_write(query, "@");
  pkr_write_decimal(query, want->scale);
}

static void pkr_ask(packrat_live *live, double now) {
  pkr_buffer query = {NULL, 0, 0, false};
  pkr_write_parameter(&query, "since", live->cursor.data ? live->cursor.data : "");
  pkr_write_parameter(&query, "wait", live->answer && live->failures == 0 ? "25" : "0");
  pkr_write(&query, "&age=");
  pkr_write_decimal(&query, pkr_program_age());
  for (const pkr_want *want = live->wants; want; want = want->next) {
    pkr_write_want(&query, "want", want);
    if (want->again) pkr_write_want(&query, "again", want);
  }
  pkr_write_parameter(&query, "in", live->folder);
  pkr_write_parameter(&query, "in", live->program);
  if (live->guessed) {
    snprintf(live->link.daemon.authority, sizeof live->link.daemon.authority, "127.0.0.1:%d", PKR_FIRST_PORT + live->guess);
    pkr_parse_address(&live->link.daemon);
    pkr_write(&query, "&guessed");
  }
  if (!query.spoilt) {
    pkr_request(&live->link, "/follow", query.data, now);
    live->stage = PKR_ASKING;
  }
  pkr_clear(&query);
}

static void pkr_note_refusal(packrat_live *live, const char *why) {
  int line = (int)strcspn(why, "\r\n");
  snprintf(live->refusal, sizeof live->refusal, "%s refused the game: %.*s", live->link.daemon.authority, line, why);
}

/* Returns NULL for anything but an answer. A 404 on a guessed port is likely to be some other program's. */
static pkr_document *pkr_read_answer(packrat_live *live, const pkr_reply *reply) {
  pkr_document *answer = reply->status == 200 ? pkr_parse_json(reply->body, reply->size) : NULL;
  const pkr_value *protocol = answer ? pkr_get(answer->values, "protocol") : NULL;
  if (reply->status == 401 || reply->status == 403 || reply->status == 421) {
    pkr_note_refusal(live, reply->body);
  } else if ((protocol && (int)pkr_bounded(protocol) != PKR_PROTOCOL) || (reply->status == 404 && !live->guessed)) {
    pkr_note_refusal(live, "it speaks another protocol; use the packrat.h of its version");
  } else if (answer && *pkr_string(answer->values, "cursor")) {
    return answer;
  }
  pkr_drop(answer);
  return NULL;
}

static void pkr_await_answer(packrat_live *live, double now) {
  pkr_reply reply = {0, NULL, 0};
  if (pkr_await(&live->link, now, live->guessed && !live->answer, &reply) == PKR_WAITING) return;
  pkr_document *answer = reply.body ? pkr_read_answer(live, &reply) : NULL;
  free(reply.body);
  if (!answer || !pkr_plan(&live->delivery, live->wants, answer->values)) {
    pkr_drop(answer);
    pkr_fail_to_ask(live, now);
    return;
  }
  if (!live->answer) {
    live->failures = 0;
    live->trouble[0] = live->refusal[0] = 0;
  }
  pkr_set_answer(live, answer);
  for (int i = 0; i < live->delivery.blob_count; i++) pkr_request(&live->link, live->delivery.blobs[i].url, "", now);
  live->stage = PKR_FETCHING;
}

/* Takes a fetched answer's cursor, unless the game could not apply all of it. */
static void pkr_accept(packrat_live *live, double now) {
  for (int i = 0; i < live->delivery.event_count; i++) {
    packrat_event *event = &live->delivery.events[i];
    const pkr_want *want = pkr_find_want(live->wants, event->type, event->name);
    const char *why = event->type == PACKRAT_ATLAS ? pkr_complete(event, want->again ? NULL : want->atlas) : NULL;
    if (why) {
      pkr_fail_to_fetch(live, now, event, why);
      return;
    }
  }
  for (pkr_want *want = live->wants; want; want = want->next) want->again = false;
  pkr_clear(&live->cursor);
  pkr_write(&live->cursor, pkr_string(live->answer->values, "cursor"));
  live->failures = 0;
  live->trouble[0] = 0;
  live->stage = PKR_HANDING;
}

static void pkr_await_blobs(packrat_live *live, double now) {
  pkr_delivery *d = &live->delivery;
  for (; d->fetched < d->blob_count; d->fetched++) {
    const pkr_blob *blob = &d->blobs[d->fetched];
    pkr_reply reply = {0, NULL, 0};
    if (pkr_await(&live->link, now, false, &reply) == PKR_WAITING) return;
    if (reply.status != 200 || !reply.body) {
      free(reply.body);
      pkr_fail_to_fetch(live, now, blob->event, "the daemon did not send it");
      return;
    }
    *blob->data = (const unsigned char *)reply.body;
    *blob->size = reply.size;
  }
  pkr_accept(live, now);
}

/* Returns false past the last event. An atlas that the game has just asked for again is left to the next answer. */
static bool pkr_hand_over(packrat_live *live, packrat_event *event) {
  pkr_delivery *d = &live->delivery;
  while (d->handed < d->event_count) {
    *event = d->events[d->handed++];
    if (event->type == PACKRAT_FILE) return true;
    pkr_want *want = pkr_find_want(live->wants, PACKRAT_ATLAS, event->name);
    if (want->again) continue;
    packrat_release(want->atlas);
    want->atlas = packrat_retain(event->atlas);
    event->data = NULL;
    event->size = 0;
    return true;
  }
  pkr_discard(d);
  live->stage = PKR_RESTING;
  return false;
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
  live->link.socket = PKR_NO_SOCKET;
  live->has_address = live->guessed || pkr_parse_url(&live->link.daemon, url);
  if (!live->has_address) {
    snprintf(live->trouble, sizeof live->trouble, "%s",
             "the daemon's URL is not like http://127.0.0.1:7225; use the one that `packrat status` prints, with an IP address");
  }
  return live;
}

/* Finds or adds a want, and has the next poll ask for it. Returns NULL without memory. */
static pkr_want *pkr_renew_want(packrat_live *live, packrat_event_type type, const char *name) {
  if (live->stage != PKR_HANDING) pkr_abandon(live);
  /* A daemon that took a game with no wants could not tell whose it is. */
  if (!live->wants) pkr_clear(&live->cursor);
  pkr_want *want = pkr_find_want(live->wants, type, name);
  if (want) return want;
  want = PKR_NEW(pkr_want);
  if (want) want->name = pkr_clone(name, strlen(name));
  if (!want || !want->name) {
    free(want);
    return NULL;
  }
  want->type = type;
  want->next = live->wants;
  live->wants = want;
  return want;
}

void packrat_follow(packrat_live *live, const char *name, double scale) {
  pkr_want *want = live ? pkr_renew_want(live, PACKRAT_ATLAS, name) : NULL;
  if (!want) return;
  want->scale = scale;
  want->again = true;
}

void packrat_follow_files(packrat_live *live, const char *group) {
  if (live) pkr_renew_want(live, PACKRAT_FILE, group);
}

bool packrat_poll(packrat_live *live, double seconds, packrat_event *event) {
  if (!live || !live->has_address) return false;
  for (bool asked = false;; asked = true) {
    if (live->stage == PKR_ASKING) pkr_await_answer(live, seconds);
    if (live->stage == PKR_FETCHING) pkr_await_blobs(live, seconds);
    if (live->stage == PKR_HANDING && pkr_hand_over(live, event)) return true;
    if (asked || live->stage != PKR_RESTING || (live->failures > 0 && seconds < live->rest_until)) return false;
    pkr_ask(live, seconds);
  }
}

bool packrat_connected(const packrat_live *live) { return live && live->answer; }

bool packrat_problem_at(const packrat_live *live, int index, packrat_problem *problem) {
  if (!live || index < 0 || index >= live->problem_count + (*live->trouble != 0)) return false;
  packrat_problem own = {live->answer ? live->troubled : "", "", 0, live->trouble};
  *problem = index < live->problem_count ? live->problems[index] : own;
  return true;
}

void packrat_close(packrat_live *live) {
  if (!live) return;
  pkr_abandon(live);
  while (live->wants) {
    pkr_want *want = live->wants;
    live->wants = want->next;
    packrat_release(want->atlas);
    free(want->name);
    free(want);
  }
  pkr_drop(live->answer);
  pkr_clear(&live->cursor);
  free(live->problems);
  free(live);
  pkr_stop_sockets();
}

#endif /* PACKRAT_NO_LIVE */
#endif /* PACKRAT_IMPLEMENTATION */
