/* Stops the console at each screenful until a key is pressed, since the screen cannot scroll back.
 *
 * It is here, and not in a program at the end of a pipe, so that programs keep their terminal and
 * a crash report comes after their output. It is on while the terminal's c_oflag has FF1, the
 * "form feed delay" that Linux ignores. With VT1 too, a blank line stops it once a third of the
 * screen is unread. */
#pragma once

#include "lib/base.h"

/* Counts a byte that has gone to the screen. */
void pager_count(char byte);

/* Waits, if need be, until ROWS more rows can be shown with no unread one scrolling away.
 * Gives 0, or -ERESTARTSYS if a signal comes first. */
int pager_make_room(unsigned rows);

/* Says whether the typed BYTE was meant for the pager, and not for a program. */
bool pager_takes_key(char byte);
