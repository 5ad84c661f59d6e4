/* The VGA text screen, with the ANSI sequences for colour, clearing and moving the cursor. */
#pragma once

#define VGA_COLUMNS 80
#define VGA_ROWS 25

void vga_init(void);
void vga_put(char byte);

/* Shows what has been put. Video memory is slow, so text is drawn in RAM first. */
void vga_flush(void);
