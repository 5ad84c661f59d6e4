#include "kernel/host/streams.h"

#include "kernel/cpu/x86.h"
#include "kernel/host/link.h"
#include "kernel/host/time_limit.h"
#include "kernel/process/process.h"
#include "kernel/process/seeded.h"
#include "kernel/process/user.h"
#include "kernel/terminal/line_editor.h"
#include "kernel/terminal/terminal.h"
#include "lib/string.h"

enum {
    STDIN,
    STDOUT,
    STDERR,
    STREAM_COUNT
};

static bool is_terminal[STREAM_COUNT], is_closed[STREAM_COUNT];
static bool input_is_keys;

/* Input is fetched only when a program wants it, so that one which reads none takes none. */
static struct {
    enum {
        UNASKED,
        ASKED,
        ARRIVED
    } state;
    char bytes[LINK_MAX_PAYLOAD];
    size_t size, taken;
} input;

void streams_init(unsigned terminals)
{
    for (unsigned number = 0; number < STREAM_COUNT; number++)
        is_terminal[number] = terminals >> number & 1;
    input_is_keys = terminals >> STREAM_COUNT & 1;
}

void streams_receive_input(const char *bytes, size_t size)
{
    if (input_is_keys) {
        for (size_t i = 0; i < size; i++)
            line_editor_receive(bytes[i]);
        input.state = input.state == ASKED ? UNASKED : input.state;
    } else {
        memcpy(input.bytes, bytes, input.size = size);
        input.taken = 0;
        input.state = ARRIVED;
    }
    wake_all(&input);
}

void streams_close_output(unsigned number)
{
    is_closed[number % STREAM_COUNT] = true;
}

/* A run that must be repeatable cannot go on meanwhile. Only the user can cut this short. */
static void stand_still_for_input(void)
{
    signal_set before = first_process->signals.pending;
    time_limit_pause();
    while (input.state != ARRIVED && first_process->signals.pending == before &&
           !current_thread->signals.is_interrupted)
        cpu_wait_for_interrupt();
    time_limit_resume();
}

static bool input_has_arrived(void)
{
    if (input_is_keys && input.state != ARRIVED && line_editor_readable()) {
        input.size = line_editor_take(input.bytes, sizeof input.bytes);
        input.taken = 0;
        input.state = ARRIVED;
        link_send(MESSAGE_INPUT, input.bytes, input.size); /* a trace shows what was read */
    }
    if (input.state == UNASKED) {
        input.state = ASKED;
        link_send(MESSAGE_WANT_INPUT, NULL, 0);
        if (time_limit != NEVER || (schedule_is_seeded && !is_terminal[STDIN]))
            stand_still_for_input();
    }
    return input.state == ARRIVED;
}

static long stream_read(struct file *file, struct transfer *transfer)
{
    nanoseconds_t deadline = is_terminal[STDIN] ? terminal_read_deadline() : NEVER;
    int error;
    while (!(error = is_terminal[STDIN] ? terminal_check_reader() : 0) && !input_has_arrived())
        if ((error = file_wait(file, &input, deadline)))
            return error == -ETIMEDOUT ? 0 : error;
    if (error)
        return error;

    size_t count = MIN(transfer->size, input.size - input.taken);
    if (copy_to_user(transfer->buffer, input.bytes + input.taken, count))
        return -EFAULT;
    if ((input.taken += count) == input.size)
        input.state = UNASKED;
    return count;
}

static long write_to(unsigned number, struct transfer *transfer)
{
    if (is_closed[number]) {
        signal_send_to_thread(current_thread, kernel_signal(SIGPIPE));
        return -EPIPE;
    }
    char bytes[PAGE_SIZE];
    size_t count = MIN(transfer->size, sizeof bytes);
    if (copy_from_user(bytes, transfer->buffer, count) &&
        copy_from_user(bytes, transfer->buffer, count = transfer_chunk(transfer, count)))
        return -EFAULT;
    link_send(number == STDOUT ? MESSAGE_STDOUT : MESSAGE_STDERR, bytes, count);
    return count;
}

static long stream_write(struct file *file, struct transfer *transfer)
{
    return write_to(file->inode->stream, transfer);
}

static unsigned stream_poll(const struct file *file)
{
    if (!file_is_readable(file))
        return POLLOUT;
    return (file_is_writable(file) ? POLLOUT : 0) | (input_has_arrived() ? POLLIN : 0);
}

static long host_terminal_ioctl(struct file *file, uint32_t request, vaddr_t argument)
{
    (void)file;
    long result = terminal_ioctl(request, argument);
    if (result == 0 && terminal_is_set_by(request))
        link_send(MESSAGE_SET_TERMIOS, &terminal.settings, sizeof terminal.settings);
    return result;
}

static long stream_ioctl(struct file *file, uint32_t request, vaddr_t argument)
{
    unsigned number = file->inode->stream;
    if (request == FIONREAD && number == STDIN)
        return put_user_word(argument, input_has_arrived() ? input.size - input.taken : 0);
    return is_terminal[number] ? host_terminal_ioctl(file, request, argument) : -ENOTTY;
}

bool streams_own(const struct file *file)
{
    return file->inode->operations->read == stream_read;
}

struct file *streams_open(unsigned number)
{
    static const struct file_operations operations = {
        .read = stream_read, .write = stream_write, .poll = stream_poll, .ioctl = stream_ioctl};

    struct inode *inode = inode_create((is_terminal[number] ? S_IFCHR : S_IFIFO) | 0600);
    if (!inode)
        return NULL;
    inode->operations = &operations;
    inode->stream = number;
    inode->device = is_terminal[number] ? DEVICE_CONSOLE : 0;
    struct file *file = file_create(inode, number == STDIN ? O_RDONLY : O_WRONLY);
    inode_release(inode);
    return file;
}

static int host_terminal_open(struct file *file)
{
    (void)file;
    return is_terminal[STDIN] && (is_terminal[STDOUT] || is_terminal[STDERR]) ? 0 : -ENXIO;
}

static long host_terminal_write(struct file *file, struct transfer *transfer)
{
    (void)file;
    return write_to(is_terminal[STDERR] ? STDERR : STDOUT, transfer);
}

const struct file_operations host_terminal_operations = {
    .open = host_terminal_open,
    .read = stream_read,
    .write = host_terminal_write,
    .poll = stream_poll,
    .ioctl = host_terminal_ioctl,
};
