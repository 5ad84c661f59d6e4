#include "kernel/terminal/terminal.h"

#include "kernel/devices/vga.h"
#include "kernel/process/process.h"
#include "kernel/process/user.h"
#include "lib/string.h"

#define CONTROL(letter) ((letter) ^ 0x40)

struct terminal terminal = {
    .settings.c_iflag = ICRNL | IUTF8,
    .settings.c_oflag = OPOST | ONLCR,
    .settings.c_cflag = B115200 | CS8 | CREAD | CLOCAL,
    .settings.c_lflag = ISIG | ICANON | ECHO | ECHOE | ECHOK | ECHOCTL | ECHOKE | IEXTEN,
    .settings.c_cc = {[VINTR] = CONTROL('C'),
                      [VQUIT] = CONTROL('\\'),
                      [VSUSP] = CONTROL('Z'),
                      [VERASE] = CONTROL('?'),
                      [VWERASE] = CONTROL('W'),
                      [VKILL] = CONTROL('U'),
                      [VEOF] = CONTROL('D'),
                      [VMIN] = 1},
    .size = {.ws_row = VGA_ROWS, .ws_col = VGA_COLUMNS},
};

bool terminal_is_controlling(void)
{
    return current_process->session == terminal.session;
}

static int set_foreground(vaddr_t argument)
{
    int group;
    if (copy_from_user(&group, argument, sizeof group))
        return -EFAULT;
    if (group < 0)
        return -EINVAL;
    const struct process *member = process_in_group(group);
    if (!member)
        return -ESRCH;
    if (member->session != terminal.session)
        return -EPERM;
    terminal.foreground = group;
    return 0;
}

/* The bits per second that CODE, a field of c_cflag, stands for. */
static speed_t speed_of(unsigned code, speed_t other)
{
    static const speed_t low[] = {0,   50,   75,   110,  134,  150,  200,   300,
                                  600, 1200, 1800, 2400, 4800, 9600, 19200, 38400};
    static const speed_t high[] = {57600,   115200,  230400,  460800,  500000,
                                   576000,  921600,  1000000, 1152000, 1500000,
                                   2000000, 2500000, 3000000, 3500000, 4000000};
    return code == BOTHER ? other : code < BOTHER ? low[code] : high[code - B57600];
}

/* glibc uses struct termios2 from 2.42 on. It is a struct termios, and then the two speeds. */
static int get_with_speeds(vaddr_t argument)
{
    struct termios2 wide;
    unsigned output = terminal.settings.c_cflag & CBAUD;
    unsigned input = terminal.settings.c_cflag >> IBSHIFT & CBAUD;
    memcpy(&wide, &terminal.settings, sizeof terminal.settings);
    wide.c_ospeed = speed_of(output, terminal.output_speed);
    wide.c_ispeed = input == B0 ? wide.c_ospeed : speed_of(input, terminal.input_speed);
    return copy_to_user(argument, &wide, sizeof wide);
}

static int set_with_speeds(vaddr_t argument)
{
    struct termios2 wide;
    if (copy_from_user(&wide, argument, sizeof wide))
        return -EFAULT;
    memcpy(&terminal.settings, &wide, sizeof terminal.settings);
    terminal.input_speed = wide.c_ispeed;
    terminal.output_speed = wide.c_ospeed;
    return 0;
}

bool terminal_is_set_by(uint32_t request)
{
    return (request >= TCSETS && request <= TCSETSF) || request == TCSETS2 || request == TCSETSW2 ||
           request == TCSETSF2;
}

long terminal_ioctl(uint32_t request, vaddr_t argument)
{
    switch (request) {
    case TCGETS:
        return copy_to_user(argument, &terminal.settings, sizeof terminal.settings);
    case TCSETS:
    case TCSETSW:
    case TCSETSF:
        return copy_from_user(&terminal.settings, argument, sizeof terminal.settings);
    case TCGETS2:
        return get_with_speeds(argument);
    case TCSETS2:
    case TCSETSW2:
    case TCSETSF2:
        return set_with_speeds(argument);
    case TIOCGWINSZ:
        return copy_to_user(argument, &terminal.size, sizeof terminal.size);
    case TIOCSWINSZ:
        return copy_from_user(&terminal.size, argument, sizeof terminal.size);
    case TIOCGPGRP:
        return terminal_is_controlling() ? put_user_word(argument, terminal.foreground) : -ENOTTY;
    case TIOCSPGRP:
        return terminal_is_controlling() ? set_foreground(argument) : -ENOTTY;
    case TIOCGSID:
        return terminal_is_controlling() ? put_user_word(argument, terminal.session) : -ENOTTY;
    case TIOCSCTTY:
        if (current_process->session != current_process->pid)
            return -EPERM;
        terminal.session = terminal.foreground = current_process->pid;
        return 0;
    case TCSBRK: /* tcdrain: output never waits in a queue */
    case TCFLSH:
        return 0;
    default:
        return -ENOTTY;
    }
}

int terminal_check_reader(void)
{
    if (!terminal_is_controlling() || current_process->group == terminal.foreground)
        return 0;
    if (signal_is_ignored_or_blocked(SIGTTIN))
        return -EIO;
    signal_group(current_process->group, SIGTTIN);
    return -ERESTARTSYS;
}

nanoseconds_t terminal_read_deadline(void)
{
    if (terminal_has(ICANON) || terminal.settings.c_cc[VMIN] > 0)
        return NEVER;
    return clock_now() + terminal.settings.c_cc[VTIME] * (SECOND / 10);
}
