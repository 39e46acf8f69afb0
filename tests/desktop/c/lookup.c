/* Checks what needs no daemon: reading a manifest, timing and error messages. It is also C++. */
#define PACKRAT_IMPLEMENTATION
#include "packrat.h"

#include <assert.h>

static const char manifest[] =
    "{\"format\": \"packrat\", \"version\": 1, \"scale\": 0.5, \"filter\": \"linear\", \"wrap\": \"y\", \"extra\": [null, {}],"
    " \"pages\": [{\"image\": \"p.png\", \"width\": 2, \"height\": 2, \"images\": {\"bc7\": \"p.ktx\"}, \"maps\": {\"_n\": \"n.png\"}}],"
    " \"frames\": [{\"key\": \"\\u00e9\\u0026\\ud83d\\ude00\\\\\\\"\\n\", \"frame\": {\"x\": 1, \"y\": 0, \"width\": 1, \"height\": 2},"
    "   \"pivot\": {\"x\": -2.5e-1, \"y\": 1}, \"nineSlice\": {\"top\": 1}, \"slices\": {\"hit\": {\"y\": 7}}},"
    "  {\"key\": \"c\", \"frame\": {\"width\": 1, \"height\": 1}, \"nineSlice\": {\"top\": 1}, \"padding\": {\"left\": 1}},"
    "  {\"key\": \"b\", \"frame\": {\"width\": 1, \"height\": 1}}, {\"key\": \"a\", \"frame\": {\"width\": 1, \"height\": 1}}],"
    " \"animations\": [{\"name\": \"plain\", \"frames\": [\"a\", \"b\", \"c\"]},"
    "  {\"name\": \"once\", \"frames\": [\"a\", \"b\"], \"fps\": 10, \"loop\": false, \"next\": \"nowhere\"},"
    "  {\"name\": \"intro\", \"frames\": [\"c\", \"b\"], \"durations\": [30, 70], \"loop\": false, \"next\": \"plain\"},"
    "  {\"name\": \"ping\", \"frames\": [\"a\"], \"fps\": 4, \"loop\": false, \"next\": \"pong\"},"
    "  {\"name\": \"pong\", \"frames\": [\"b\"], \"fps\": 2, \"loop\": false, \"next\": \"ping\"},"
    "  {\"name\": \"instant\", \"frames\": [\"a\", \"b\"], \"durations\": [0, 0], \"loop\": false, \"next\": \"instant\"}]}";

static void check_frames(const packrat_atlas *atlas) {
  const packrat_frame *f = packrat_find_frame(atlas, "\xC3\xA9&\xF0\x9F\x98\x80\\\"\n");
  assert(f && f->rect.x == 1 && f->pivot_x == -0.25 && f->padding.top == 1);
  assert(f->slice_count == 1 && strcmp(f->slices[0].name, "hit") == 0 && f->slices[0].rect.y == 7);
  f = packrat_find_frame(atlas, "c");
  assert(f->padding.left == 1 && f->padding.top == 0 && !packrat_find_frame(atlas, "z"));
  assert(atlas->scale == 0.5 && strcmp(atlas->filter, "linear") == 0 && atlas->wrap_y && !atlas->wrap_x);
  const packrat_page_file *files = atlas->pages[0].files;
  assert(atlas->pages[0].file_count == 3 && strcmp(files[0].encoding, "bc7") == 0 && strcmp(files[2].map, "_n") == 0);
}

static void check_timing(const packrat_atlas *atlas) {
  static const struct {
    const char *animation;
    double milliseconds;
    char key;
  } cases[] = {
      {"plain", -5, 'a'}, {"plain", 83, 'a'},   {"plain", 84, 'b'},         {"plain", 249, 'c'},        {"plain", 250, 'a'},
      {"once", 99, 'a'},  {"once", 100, 'b'},   {"once", 1e9, 'b'},         {"intro", 29, 'c'},         {"intro", 30, 'b'},
      {"intro", 101, 'a'}, {"intro", 184, 'b'}, {"intro", 351, 'a'},        {"ping", 249, 'a'},         {"ping", 250, 'b'},
      {"ping", 750, 'a'}, {"instant", 0, 'b'},  {"ping", 75e11 + 200, 'a'}, {"ping", 75e11 + 300, 'b'}, {"instant", 5, 'b'},
  };
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    assert(packrat_frame_at(atlas, cases[i].animation, cases[i].milliseconds / 1000)->key[0] == cases[i].key);
  }
  assert(!packrat_frame_at(atlas, "unknown", 0));
}

/* Writes over the first place where a text stands in the manifest. */
static void check_refusal(const char *old, const char *replacement, const char *want) {
  char text[sizeof manifest];
  const char *why = "";
  memcpy(text, manifest, sizeof manifest);
  memcpy(strstr(text, old), replacement, strlen(replacement));
  assert(!packrat_parse(text, strlen(text), &why) && strstr(why, want));
}

int main(void) {
  packrat_atlas *atlas = packrat_parse(manifest, strlen(manifest), NULL);
  assert(atlas);
  check_frames(atlas);
  check_timing(atlas);
  packrat_release(atlas);

  check_refusal("packrat", "another", "not a packrat manifest");
  check_refusal("\"version\": 1", "\"version\": 2", "version");
  check_refusal("\"x\": 1", "\"x\": 2", "does not lie on a page");
  check_refusal("[\"a\"", "[\"z\"", "names a frame");
  check_refusal("null", "nil ", "not JSON");
  for (size_t size = 0; size < strlen(manifest); size++) assert(!packrat_parse(manifest, size, NULL));

  /* A name would have to be looked up, so it is refused before any socket is made. */
  packrat_live *live = packrat_connect("http://example.invalid:7225");
  packrat_event event;
  packrat_problem problem;
  assert(!packrat_poll(live, 0, &event) && !packrat_connected(live));
  assert(!live || (packrat_problem_at(live, 0, &problem) && strstr(problem.message, "IP address")));
  packrat_close(live);
  return 0;
}
