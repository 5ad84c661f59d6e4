#include "kernel/terminal/pager.h"

#include "kernel/devices/vga.h"
#include "kernel/process/process.h"
#include "kernel/terminal/console.h"
#include "kernel/terminal/terminal.h"

#define PROMPT "\033[7m More: press Enter \033[0m"
#define ERASE_PROMPT "\r\033[K"

static unsigned unread_rows, column;
static bool prompting, after_blank_line;

static bool is_on(void)
{
    return terminal.settings.c_oflag & FF1;
}

static void put_text(const char *text)
{
    while (*text)
        console_put_raw(*text++);
}

/* The bytes of an escape sequence count as columns too, which can only bring a pause forward. */
void pager_count(char byte)
{
    static bool row_is_blank;
    bool takes_a_column = (uint8_t)byte >= ' ' && (byte & 0xC0) != 0x80;
    if (byte == '\n' || (takes_a_column && column >= VGA_COLUMNS))
        unread_rows++;
    if (byte != '\r')
        after_blank_line = byte == '\n' && row_is_blank;
    row_is_blank = byte == '\n' || (byte == '\r' && row_is_blank);
    if (byte == '\r' || (takes_a_column && column >= VGA_COLUMNS))
        column = 0;
    column = byte == '\t' ? MIN(column / 8 * 8 + 8, VGA_COLUMNS) : column + takes_a_column;
    if (!is_on())
        unread_rows = 0;
}

static void dismiss_prompt(void)
{
    put_text(ERASE_PROMPT);
    prompting = false;
    unread_rows = 0;
    wake_all(&prompting);
}

int pager_make_room(unsigned rows)
{
    /* The prompt needs a row too, and so does a full line that is about to wrap. */
    unsigned needed = unread_rows + rows + 1 + (column >= VGA_COLUMNS);
    /* Stopping early, between paragraphs, keeps a picture from being cut in two. */
    bool is_good_place =
        terminal.settings.c_oflag & VT1 && after_blank_line && unread_rows >= VGA_ROWS / 3;
    if (!prompting && is_on() && (needed > VGA_ROWS || is_good_place)) {
        console_fresh_line();
        put_text(PROMPT);
        prompting = true;
    }
    int error = 0;
    while (prompting && !error)
        error = sleep_on(&prompting, NEVER);
    return error;
}

bool pager_takes_key(char byte)
{
    static bool took_return;
    bool ends_that_return = took_return && byte == '\n';
    took_return = prompting && byte == '\r';
    if (!prompting) {
        unread_rows = 0; /* whoever types has seen the screen */
        return ends_that_return;
    }
    bool interrupts = (uint8_t)byte == terminal.settings.c_cc[VINTR];
    if (interrupts || byte == '\r' || byte == '\n' || byte == ' ')
        dismiss_prompt();
    return !interrupts;
}
