#include "console.h"

#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

#define ESCAPE '\033'

static const int TERMINAL_SIGNALS[] = {SIGINT, SIGQUIT, SIGTSTP, SIGTTOU};
static struct termios original;

static void set_terminal_signals(void (*action)(int))
{
    for (unsigned i = 0; i < sizeof TERMINAL_SIGNALS / sizeof *TERMINAL_SIGNALS; i++)
        signal(TERMINAL_SIGNALS[i], action);
}

void console_open(void)
{
    setvbuf(stdout, NULL, _IONBF, 0);
    tcgetattr(STDIN_FILENO, &original);
    set_terminal_signals(SIG_IGN);
}

void console_restore_signals(void)
{
    set_terminal_signals(SIG_DFL);
}

static void apply(const struct termios *settings)
{
    tcsetpgrp(STDIN_FILENO, getpgrp());
    tcsetattr(STDIN_FILENO, TCSANOW, settings);
}

void console_use_lines(enum paging paging)
{
    struct termios settings = original;
    if (paging != NO_PAGING)
        settings.c_oflag |= FF1; /* see kernel/terminal/pager.h */
    if (paging == BY_PARAGRAPHS)
        settings.c_oflag |= VT1;
    apply(&settings);
}

void console_use_keys(void)
{
    struct termios settings = original;
    settings.c_lflag &= ~(ICANON | ECHO | ISIG);
    settings.c_iflag &= ~ICRNL;
    settings.c_cc[VMIN] = 1;
    apply(&settings);
}

/* Enter comes as CR, LF or both, by the terminal; each gives one newline. */
static int read_byte(void)
{
    static unsigned char byte;
    bool after_return = byte == '\r';
    if (read(STDIN_FILENO, &byte, 1) != 1)
        return KEY_END_OF_INPUT;
    if (byte == '\n' && after_return)
        return read_byte();
    return byte == '\r' ? '\n' : byte;
}

int console_read_key(void)
{
    int key = read_byte();
    while (key == ESCAPE) {
        key = read_byte();
        if (key != '[' && key != 'O')
            continue; /* the Escape key by itself means nothing */
        while ((key = read_byte()) >= '0' && key <= ';')
            continue;
        return key >= 'A' && key <= 'D' ? KEY_UP + (key - 'A') : '\0';
    }
    return key;
}

void console_edit(char *typed, size_t size, int key)
{
    size_t length = strlen(typed);
    if (key == CONTROL('?') || key == '\b') {
        typed[length - (length > 0)] = '\0';
    } else if (key == CONTROL('C') || key == CONTROL('U')) {
        typed[0] = '\0';
    } else if (key >= ' ' && key < KEY_END_OF_INPUT && length + 1 < size) {
        typed[length] = (char)key;
        typed[length + 1] = '\0';
    }
}

void console_ask(const char *prompt, char *typed, size_t size)
{
    console_use_keys();
    typed[0] = '\0';
    for (int key = 0; key != '\n' && key != KEY_END_OF_INPUT;) {
        printf("\r\033[7m %s \033[0m %s\033[K", prompt, typed);
        console_edit(typed, size, key = console_read_key());
    }
    printf("\r\033[K");
}

void console_pause(const char *prompt)
{
    console_use_keys();
    printf("\033[7m %s \033[0m", prompt);
    for (int key = 0; key != '\n' && key != ' ' && key != KEY_END_OF_INPUT;)
        key = console_read_key();
    printf("\r\033[K");
}
