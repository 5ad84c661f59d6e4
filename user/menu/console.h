/* The terminal, as the menu uses it. */
#pragma once

#include <stddef.h>

#define CONTROL(letter) ((letter) ^ 0x40)
#define CLEAR_SCREEN "\033[0m\033[H\033[2J"

enum {
    KEY_END_OF_INPUT = 0x100,
    KEY_UP,
    KEY_DOWN,
    KEY_RIGHT,
    KEY_LEFT
};

/* Where output stops until a key is pressed. */
enum paging {
    NO_PAGING,
    BY_SCREENFULS,
    BY_PARAGRAPHS
};

/* Remembers the terminal's settings, and keeps its signals from ending this process. */
void console_open(void);

/* In a child: lets Ctrl-C and its kin work again. */
void console_restore_signals(void);

/* Sets the terminal up for a program, whatever the last one did to it. */
void console_use_lines(enum paging paging);

/* Makes each key come at once, unseen. */
void console_use_keys(void);

/* A character, or one of the KEY_ values. */
int console_read_key(void);

/* Adds KEY to the text TYPED, which has SIZE bytes of room, or erases from it. */
void console_edit(char *typed, size_t size, int key);

/* Shows PROMPT, and takes what is typed after it, up to Enter. */
void console_ask(const char *prompt, char *typed, size_t size);

/* Shows PROMPT until Enter or Space is pressed. */
void console_pause(const char *prompt);
