/* The content of level.txt, whose letters examples/README.md explains. */
#ifndef LEVEL_H
#define LEVEL_H

#include <string.h>

enum { MOST_ROWS = 64, MOST_COLUMNS = 256 };

typedef struct {
  char cells[MOST_ROWS][MOST_COLUMNS];
  int rows, columns;
  int start_row, start_column;
} Level;

/* Takes a version of the file, unless it is empty. What lies past the limits is left out. */
static void level_read(Level *level, const char *text) {
  text += strspn(text, "\r\n");
  if (!*text) return;
  memset(level, 0, sizeof *level);
  for (; *text && level->rows < MOST_ROWS; level->rows++) {
    size_t length = strcspn(text, "\r\n");
    for (int column = 0; column < MOST_COLUMNS && (size_t)column < length; column++) {
      level->cells[level->rows][column] = text[column];
      if (column >= level->columns) level->columns = column + 1;
      if (text[column] != '@') continue;
      level->start_row = level->rows;
      level->start_column = column;
    }
    text += length;
    text += strspn(text, "\r\n");
  }
}

/* There is ground beside the level, and air above and below it. */
static char level_cell(const Level *level, int column, int row) {
  if (column < 0 || column >= level->columns) return '#';
  return row < 0 || row >= level->rows ? '.' : level->cells[row][column];
}

#endif
