/* The console: one terminal, shown on COM1 and the screen, and typed at on COM1 or the keyboard. */
#pragma once

#include "kernel/devices/frontend.h"
#include "kernel/files/file.h"

extern const struct file_operations console_operations;
extern const struct frontend console_frontend;

/* Makes the console the frontend. Its output needs no memory and no interrupts. */
void console_init(void);
void console_start_input(void);

/* Writes BYTE as it is. */
void console_put_raw(char byte);

/* Writes a program's BYTE: by default, a newline becomes CR LF. */
void console_put(char byte);

/* Ends the current line, unless it is empty. */
void console_fresh_line(void);

/* Takes in what has been typed, and brings the screen up to date now and then. */
void console_tick(void);
