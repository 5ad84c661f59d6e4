/* The screen on which an entry is chosen, by the arrow keys or by its number or name. */
#pragma once

#include "entries.h"

/* Starts with the entry at index SELECTED marked. Gives NULL for "power off". */
const struct entry *menu_choose(int selected);
