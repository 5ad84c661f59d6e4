#include "kernel/terminal/console.h"

#include "kernel/devices/interrupts.h"
#include "kernel/devices/keyboard.h"
#include "kernel/devices/serial.h"
#include "kernel/devices/vga.h"
#include "kernel/process/process.h"
#include "kernel/process/user.h"
#include "kernel/terminal/line_editor.h"
#include "kernel/terminal/pager.h"
#include "kernel/terminal/terminal.h"

#define TICKS_PER_REDRAW 8

static bool line_is_fresh; /* unknown at first: the firmware may have been writing */

void console_init(void)
{
    serial_init();
    vga_init();
    frontend = &console_frontend;
}

void console_put_raw(char byte)
{
    serial_put(byte);
    vga_put(byte);
    pager_count(byte);
    line_is_fresh = byte == '\n';
}

void console_put(char byte)
{
    if (byte == '\n' && (terminal.settings.c_oflag & (OPOST | ONLCR)) == (OPOST | ONLCR))
        console_put_raw('\r');
    console_put_raw(byte);
}

void console_fresh_line(void)
{
    if (!line_is_fresh) {
        console_put_raw('\r');
        console_put_raw('\n');
    }
}

static void receive(char byte)
{
    if (!pager_takes_key(byte))
        line_editor_receive(byte);
}

static void take_input(void)
{
    keyboard_poll(receive);
    /* What does not fit waits in the serial port, so that pasted text is not lost. */
    for (int byte; line_editor_has_room() && (byte = serial_get()) >= 0;)
        receive(byte);
}

void console_start_input(void)
{
    irq_attach(IRQ_KEYBOARD, take_input);
    irq_attach(IRQ_COM1, take_input);
}

void console_tick(void)
{
    static unsigned ticks;
    take_input();
    if (++ticks % TICKS_PER_REDRAW == 0)
        vga_flush();
}

static long console_read(struct file *file, struct transfer *transfer)
{
    nanoseconds_t deadline = terminal_read_deadline();
    int error;
    while (!(error = terminal_check_reader()) && !line_editor_readable())
        if ((error = file_wait(file, &terminal, deadline)))
            return error == -ETIMEDOUT ? 0 : error;
    if (error)
        return error;

    char bytes[LINE_EDITOR_CAPACITY];
    size_t count = line_editor_take(bytes, MIN(transfer->size, sizeof bytes));
    return copy_to_user(transfer->buffer, bytes, count) ? -EFAULT : (long)count;
}

static long console_write(struct file *file, struct transfer *transfer)
{
    (void)file;
    char bytes[PAGE_SIZE];
    size_t count = transfer_chunk(transfer, sizeof bytes);
    if (copy_from_user(bytes, transfer->buffer, count))
        return -EFAULT;
    for (size_t i = 0; i < count; i++) {
        int error = bytes[i] == '\n' && !line_is_fresh ? 0 : pager_make_room(1);
        if (error)
            return i ? (long)i : error;
        console_put(bytes[i]);
    }
    return count;
}

static unsigned console_poll(const struct file *file)
{
    (void)file;
    return POLLOUT | (line_editor_readable() ? POLLIN : 0);
}

static long console_ioctl(struct file *file, uint32_t request, vaddr_t argument)
{
    (void)file;
    if (request == FIONREAD)
        return put_user_word(argument, line_editor_readable());
    if (request == TCSETSF || request == TCSETSF2 || (request == TCFLSH && argument != TCOFLUSH))
        line_editor_discard();
    long result = terminal_ioctl(request, argument);
    wake_all(&terminal); /* leaving line mode makes a half-typed line readable */
    return result;
}

const struct file_operations console_operations = {
    .read = console_read,
    .write = console_write,
    .poll = console_poll,
    .ioctl = console_ioctl,
};
