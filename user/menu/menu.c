#include "menu.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "console.h"

#define ROWS 18 /* in each of two columns, which with the rest makes an 80 by 25 screen */
#define CELLS (2 * ROWS)
#define NAME_WIDTH 15
#define TITLE_WIDTH 19
#define CELL_WIDTH (4 + NAME_WIDTH + 1 + TITLE_WIDTH)
#define PROMPT_WIDTH 50

static bool starts_chapter(int index)
{
    return index == 0 || strcmp(entries[index].chapter, entries[index - 1].chapter) != 0;
}

/* Cells are numbered down the columns. A chapter's name takes one, after a blank one unless it
 * heads a column. */
static int cell_after(int cell, int index)
{
    cell++;
    if (!starts_chapter(index))
        return cell;
    return cell % ROWS == 0 ? cell + 1 : cell + 2;
}

static int cell_of(int index)
{
    int cell = -1;
    for (int i = 0; i <= index; i++)
        cell = cell_after(cell, i);
    return cell;
}

/* The last entry at or before CELL, or else the first. */
static int entry_near(int cell)
{
    int index = 0;
    for (int at = cell_of(0); index + 1 < entry_count; index++)
        if ((at = cell_after(at, index + 1)) > cell)
            break;
    return index;
}

/* A UTF-8 character takes one column, as it does on the screen. */
static bool starts_column(char byte)
{
    return (byte & 0xC0) != 0x80;
}

static int columns_in(const char *text)
{
    int columns = 0;
    while (*text)
        columns += starts_column(*text++);
    return columns;
}

/* Prints TEXT, cut or padded to WIDTH columns. */
static void draw_text(const char *text, int width)
{
    int length = 0, columns = 0;
    while (text[length] && (columns < width || !starts_column(text[length])))
        columns += starts_column(text[length++]);
    printf("%.*s%*s", length, text, width - columns, "");
}

static void draw_entry(int index, bool marked)
{
    const struct entry *entry = &entries[index];
    printf("%s%3d ", marked ? "\033[7m" : "", index + 1);
    if (columns_in(entry->name) > NAME_WIDTH) {
        draw_text(entry->name, NAME_WIDTH + 1 + TITLE_WIDTH);
    } else {
        draw_text(entry->name, NAME_WIDTH + 1);
        draw_text(entry->title, TITLE_WIDTH);
    }
    printf("\033[0m");
}

static void draw_cell(int cell, int selected)
{
    int index = entry_near(cell), next = entry_near(cell + 1);
    if (cell_of(index) == cell) {
        draw_entry(index, index == selected);
    } else if (cell_of(next) == cell + 1 && starts_chapter(next)) {
        printf("\033[1;36m%-*s\033[0m", CELL_WIDTH, entries[next].chapter);
    } else {
        draw_text("", CELL_WIDTH);
    }
}

static void draw(int selected, const char *complaint)
{
    int page = cell_of(selected) / CELLS, pages = cell_of(entry_count - 1) / CELLS + 1;
    printf(CLEAR_SCREEN "\033[1mCutaway: how a running program uses memory\033[0m");
    if (pages > 1)
        printf("   (page %d of %d)", page + 1, pages);
    printf("\n\n");
    for (int row = 0; row < ROWS; row++) {
        draw_cell(page * CELLS + row, selected);
        printf(" ");
        draw_cell(page * CELLS + ROWS + row, selected);
        printf("\n");
    }
    printf("\nChoose with the arrow keys, or type a number or a name. Then press Enter.\n"
           "Type q to power off. Ctrl-C stops a running program.\n\033[1;33m%s\033[0m\n",
           complaint);
}

static void draw_prompt(const char *typed)
{
    size_t length = strlen(typed);
    printf("\rChoice: %s\033[K", typed + (length > PROMPT_WIDTH ? length - PROMPT_WIDTH : 0));
}

static int move(int selected, int key)
{
    if (key == KEY_UP || key == KEY_DOWN)
        return (selected + (key == KEY_UP ? entry_count - 1 : 1)) % entry_count;
    return entry_near(cell_of(selected) + (key == KEY_LEFT ? -ROWS : ROWS));
}

const struct entry *menu_choose(int selected)
{
    char typed[NAME_MAX + 1] = "", complaint[80];
    console_use_keys();
    draw(selected, "");
    for (;;) {
        draw_prompt(typed);
        int key = console_read_key();
        if (key == KEY_END_OF_INPUT || key == CONTROL('D'))
            return NULL;
        if (key >= KEY_UP) {
            selected = move(selected, key);
            typed[0] = '\0';
            draw(selected, "");
        } else if (key != '\n') {
            console_edit(typed, sizeof typed, key);
        } else {
            const struct entry *chosen = *typed ? entries_find(typed) : &entries[selected];
            if (chosen || strcmp(typed, "q") == 0 || strcmp(typed, "quit") == 0)
                return chosen;
            snprintf(complaint, sizeof complaint, "There is no \"%.40s\" on this menu.", typed);
            typed[0] = '\0';
            draw(selected, complaint);
        }
    }
}
