#include "kernel/devices/vga.h"

#include "kernel/devices/ports.h"
#include "lib/string.h"
#include "mm/mmu.h"

#define VIDEO_MEMORY 0xB8000
#define CELLS (VGA_COLUMNS * VGA_ROWS)
#define GREY_ON_BLACK 0x07
#define BRIGHT 0x08

static uint16_t cells[CELLS]; /* a character in the low byte, its colours in the high */
static unsigned row, column;  /* the column is VGA_COLUMNS after a full line, until more comes */
static uint8_t colours = GREY_ON_BLACK;
static bool changed;

static struct {
    enum {
        PLAIN_TEXT,
        AFTER_ESCAPE,
        IN_SEQUENCE
    } state;
    unsigned numbers[4], last;
} sequence;

static void erase(unsigned from, unsigned to)
{
    while (from < to)
        cells[from++] = GREY_ON_BLACK << 8 | ' ';
}

static void line_feed(void)
{
    if (row < VGA_ROWS - 1) {
        row++;
        return;
    }
    memmove(cells, cells + VGA_COLUMNS, sizeof cells - VGA_COLUMNS * sizeof *cells);
    erase(CELLS - VGA_COLUMNS, CELLS);
}

static void set_rendition(unsigned code)
{
    static const uint8_t vga_colour_of[] = {0, 4, 2, 6, 1, 5, 3, 7};
    if (code == 0)
        colours = GREY_ON_BLACK;
    else if (code == 1)
        colours |= BRIGHT;
    else if (code == 7)
        colours = GREY_ON_BLACK << 4;
    else if (code >= 30 && code <= 37)
        colours = (colours & 0xF8) | vga_colour_of[code - 30];
    else if (code >= 40 && code <= 47)
        colours = (colours & 0x0F) | vga_colour_of[code - 40] << 4;
}

static void obey_sequence(char command)
{
    unsigned first = sequence.numbers[0], count = MAX(first, 1);
    unsigned cursor = row * VGA_COLUMNS + column;

    if (command == 'm') {
        for (unsigned i = 0; i <= sequence.last; i++)
            set_rendition(sequence.numbers[i]);
    } else if (command == 'H') {
        row = MIN(count, VGA_ROWS) - 1;
        column = MIN(MAX(sequence.numbers[1], 1), VGA_COLUMNS) - 1;
    } else if (command == 'J') {
        erase(first == 2 ? 0 : cursor, CELLS);
    } else if (command == 'K') {
        erase(first == 2 ? row * VGA_COLUMNS : cursor, (row + 1) * VGA_COLUMNS);
    } else if (command == 'A') {
        row -= MIN(count, row);
    } else if (command == 'D') {
        column -= MIN(count, column);
    }
}

static void continue_sequence(char byte)
{
    if (digit_value(byte) < 10) {
        sequence.numbers[sequence.last] = sequence.numbers[sequence.last] * 10 + digit_value(byte);
    } else if (byte == ';') {
        sequence.last = MIN(sequence.last + 1, COUNT_OF(sequence.numbers) - 1);
    } else if (byte != '?') {
        obey_sequence(byte);
        sequence.state = PLAIN_TEXT;
    }
}

static void put_plain(uint8_t byte)
{
    if (byte == '\033') {
        memset(&sequence, 0, sizeof sequence);
        sequence.state = AFTER_ESCAPE;
    } else if (byte == '\n') {
        line_feed();
    } else if (byte == '\r') {
        column = 0;
    } else if (byte == '\b') {
        column -= column > 0;
    } else if (byte == '\t') {
        column = MIN(column / 8 * 8 + 8, VGA_COLUMNS - 1);
    } else if (byte >= ' ' && (byte & 0xC0) != 0x80) { /* one ? for a whole UTF-8 character */
        if (column == VGA_COLUMNS) {
            column = 0;
            line_feed();
        }
        cells[row * VGA_COLUMNS + column++] = colours << 8 | (byte < 0x80 ? byte : '?');
    }
}

void vga_init(void)
{
    erase(0, CELLS);
}

void vga_put(char byte)
{
    if (sequence.state == PLAIN_TEXT)
        put_plain(byte);
    else if (sequence.state == AFTER_ESCAPE)
        sequence.state = byte == '[' ? IN_SEQUENCE : PLAIN_TEXT;
    else
        continue_sequence(byte);
    changed = true;
}

void vga_flush(void)
{
    if (!changed)
        return;
    changed = false;
    memcpy(physical_to_kernel(VIDEO_MEMORY), cells, sizeof cells);
    unsigned cursor = row * VGA_COLUMNS + MIN(column, VGA_COLUMNS - 1);
    port_write16(0x3D4, (cursor & 0xFF00) | 14); /* the controller's two cursor registers */
    port_write16(0x3D4, cursor << 8 | 15);
}
