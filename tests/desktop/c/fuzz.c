/* A libFuzzer target that plays the daemon, through stand-ins for the socket calls.
 *
 * The input is parts separated by \1: a URL, and then all that each connection receives. Each \2 holds
 * the rest back until the next read. */
#include <arpa/inet.h>
#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { MOST_SOCKETS = 256, FRAMES = 12 };

typedef struct {
  const char *at, *end;
} span;

static span input, answers[MOST_SOCKETS];
static int opened, closed;

static span next_part(void) {
  const char *end = memchr(input.at, 1, (size_t)(input.end - input.at));
  span part = {input.at, end ? end : input.end};
  input.at = end ? end + 1 : input.end;
  return part;
}

static int fake_socket(void) {
  if (opened == MOST_SOCKETS) return -1;
  answers[opened] = next_part();
  return opened++;
}

static long fake_recv(int s, char *to, size_t room) {
  span *answer = &answers[s];
  if (answer->at < answer->end && *answer->at == 2) {
    answer->at++;
    errno = EAGAIN;
    return -1;
  }
  size_t size = 0;
  while (size < room && answer->at < answer->end && *answer->at != 2) to[size++] = *answer->at++;
  return (long)size;
}

#define socket(family, type, protocol) ((void)(family), fake_socket())
#define recv(s, to, room, flags) fake_recv(s, to, room)
#define send(s, from, size, flags) (size)
#define close(s) ((void)(s), closed++)
#define connect(...) 0
#define fcntl(s, ...) ((void)(s), 0)
#define getsockopt(s, level, name, value, size) (void)(size)

#define PACKRAT_IMPLEMENTATION
#include "packrat.h"

static volatile size_t sink; /* makes the sanitizer see each read */

static void use_atlas(const packrat_atlas *atlas) {
  for (int i = 0; i < atlas->frame_count; i++) {
    const packrat_frame *f = &atlas->frames[i];
    assert(packrat_find_frame(atlas, f->key) && f->rect.x + f->rect.width <= atlas->pages[f->page].width);
    for (int j = 0; j < f->slice_count; j++) sink = strlen(f->slices[j].name);
  }
  for (int i = 0; i < atlas->page_count; i++) {
    for (int j = 0; j < atlas->pages[i].file_count; j++) sink = strlen(atlas->pages[i].files[j].path);
  }
  for (int i = 0; i < atlas->animation_count; i++) {
    assert(packrat_frame_at(atlas, atlas->animations[i].name, 0.3) && packrat_frame_at(atlas, atlas->animations[i].name, 1e300));
  }
}

/* Checks what an engine relies on when it uploads an image. */
static void check_image(const packrat_atlas *atlas, const packrat_image *image) {
  assert(image->page >= 0 && image->page < atlas->page_count && image->size >= 24);
  const packrat_page *page = &atlas->pages[image->page];
  int width = image->data[18] << 8 | image->data[19], height = image->data[22] << 8 | image->data[23];
  assert(image->x >= 0 && image->x + width <= page->width && image->y >= 0 && image->y + height <= page->height);
  assert(image->is_patch || (width == page->width && height == page->height));
  sink = strlen(image->map) + image->data[image->size];
}

static void use_event(const packrat_event *event) {
  if (getenv("PRINT_EVENTS")) {
    puts(event->type == PACKRAT_FILE ? "file" : event->image_count > 0 && event->images[0].is_patch ? "patch" : "page");
  }
  if (event->type == PACKRAT_FILE) {
    assert(*event->path && (!event->data || event->data[event->size] == 0));
    return;
  }
  use_atlas(event->atlas);
  for (int i = 0; i < event->image_count; i++) check_image(event->atlas, &event->images[i]);
}

int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  packrat_atlas *atlas = packrat_parse(data, size, NULL);
  if (atlas) use_atlas(atlas);
  packrat_release(atlas);
  if (size == 0) return 0;

  input = (span){data, data + size};
  opened = closed = 0;
  span first = next_part();
  char *url = strndup(first.at, (size_t)(first.end - first.at));
  packrat_live *live = packrat_connect(url);
  free(url);
  packrat_follow(live, "hero", size % 2 ? 1 : 0.5);
  packrat_follow_files(live, "levels");
  int again_at = getenv("PRINT_EVENTS") ? -1 : (int)(size % (2 * FRAMES));
  for (int frame = 0; frame < FRAMES; frame++) {
    packrat_event event;
    packrat_problem problem;
    while (packrat_poll(live, frame, &event)) {
      if (frame == again_at) packrat_follow(live, "hero", 1); /* the event must outlast this */
      use_event(&event);
    }
    if (frame == again_at) packrat_follow(live, "hero", 1);
    for (int i = 0; packrat_problem_at(live, i, &problem); i++) sink = strlen(problem.message) + strlen(problem.atlas);
  }
  packrat_close(live);
  assert(opened == closed);
  return 0;
}
