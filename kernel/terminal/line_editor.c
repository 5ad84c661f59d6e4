#include "kernel/terminal/line_editor.h"

#include "kernel/process/process.h"
#include "kernel/terminal/console.h"
#include "kernel/terminal/terminal.h"

#define END_OF_FILE 0x100 /* Ctrl-D: ends a line, but is not part of it */

/* A ring. The counters only grow: taken <= finished <= typed. */
static uint16_t ring[LINE_EDITOR_CAPACITY];
static size_t taken, finished, typed;

static uint16_t *slot(size_t counter)
{
    return &ring[counter % LINE_EDITOR_CAPACITY];
}

static bool is_key(uint8_t byte, unsigned which)
{
    return byte != 0 && byte == terminal.settings.c_cc[which];
}

static bool echoes_with_caret(unsigned byte)
{
    return (byte < ' ' || byte == 0x7F) && byte != '\n' && byte != '\t' && terminal_has(ECHOCTL);
}

static void echo(uint8_t byte)
{
    if (!terminal_has(ECHO))
        return;
    if (echoes_with_caret(byte)) {
        console_put('^');
        byte ^= 0x40;
    }
    console_put(byte);
}

static void erase_character(void)
{
    if (typed == finished)
        return;
    while (--typed > finished && (*slot(typed) & 0xC0) == 0x80)
        continue; /* the tail of a UTF-8 character */
    for (int width = 1 + echoes_with_caret(*slot(typed)); width && terminal_has(ECHO); width--)
        for (const char *rub_out = "\b \b"; *rub_out; rub_out++)
            console_put(*rub_out);
}

static void erase_word(void)
{
    while (typed > finished && *slot(typed - 1) == ' ')
        erase_character();
    while (typed > finished && *slot(typed - 1) != ' ')
        erase_character();
}

static void append(uint16_t character, bool finishes_line)
{
    /* The last slot is kept for the end of a line, without which nobody would read it. */
    if (typed - taken >= LINE_EDITOR_CAPACITY - (finishes_line ? 0u : 1u))
        return;
    *slot(typed++) = character;
    if (character != END_OF_FILE)
        echo(character);
    if (finishes_line) {
        finished = typed;
        wake_all(&terminal);
    }
}

static int signal_for(uint8_t byte)
{
    if (!terminal_has(ISIG))
        return 0;
    if (is_key(byte, VINTR))
        return SIGINT;
    return is_key(byte, VQUIT) ? SIGQUIT : is_key(byte, VSUSP) ? SIGTSTP : 0;
}

void line_editor_receive(char byte)
{
    if (byte == '\r' && terminal.settings.c_iflag & ICRNL)
        byte = '\n';

    if (signal_for(byte)) {
        echo(byte);
        line_editor_discard();
        signal_group(terminal.foreground, signal_for(byte));
    } else if (!terminal_has(ICANON)) {
        append((uint8_t)byte, true);
    } else if (is_key(byte, VERASE) || byte == '\b') {
        erase_character();
    } else if (is_key(byte, VWERASE)) {
        erase_word();
    } else if (is_key(byte, VKILL)) {
        while (typed > finished)
            erase_character();
    } else if (is_key(byte, VEOF)) {
        append(END_OF_FILE, true);
    } else {
        append((uint8_t)byte, byte == '\n');
    }
}

bool line_editor_has_room(void)
{
    return typed - taken < LINE_EDITOR_CAPACITY - 1 || !line_editor_readable();
}

size_t line_editor_readable(void)
{
    if (!terminal_has(ICANON))
        finished = typed;
    return finished - taken;
}

size_t line_editor_take(char *bytes, size_t size)
{
    size_t count = 0;
    while (taken != finished && (count < size || *slot(taken) == END_OF_FILE)) {
        uint16_t character = *slot(taken++);
        if (character == END_OF_FILE)
            break;
        bytes[count++] = (char)character;
        if (character == '\n' && terminal_has(ICANON))
            break;
    }
    return count;
}

void line_editor_discard(void)
{
    taken = finished = typed;
}
