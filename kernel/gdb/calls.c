/* `catch syscall`: stopping before and after chosen system calls. */
#include "kernel/gdb/stub.h"
#include "kernel/process/process.h"
#include "lib/string.h"

#define CALL_NUMBERS 512
#define INT_0X80_SIZE 2

static bool is_caught[CALL_NUMBERS];

/* The call that GDB was last told of. Its esp tells it from any in a handler that runs first. */
static struct announcement {
    vaddr_t esp;
    uint16_t number;
    bool is_running;
} announcements[THREAD_LIMIT]; /* by slot */

/* QCatchSyscalls:0 is for none, :1 for all, and :1;NUMBER;NUMBER for some. */
bool answer_about_calls(const char *packet)
{
    const char *text = after_prefix(packet, "QCatchSyscalls:");
    if (!text)
        return false;
    bool is_wanted = take_number(&text);
    memset(is_caught, is_wanted && !*text, sizeof is_caught);
    while (*text)
        is_caught[take_number(&text) % CALL_NUMBERS] = true;
    reply("OK");
    return true;
}

/* The program stops at its `int $0x80`, and runs that again when it is resumed. */
bool call_is_held_back(struct trap_frame *frame)
{
    struct announcement *announced = &announcements[current_thread->slot];
    uint32_t number = frame->syscall_number;
    bool was_announced = announced->esp == frame->esp && announced->number == number;
    bool is_wanted = number < CALL_NUMBERS && is_caught[number];
    announced->is_running = was_announced && is_wanted;
    if (was_announced)
        announced->esp = 0;
    if (was_announced || !is_wanted)
        return false;
    announced->number = number;
    announced->esp = frame->esp;
    frame->eip -= INT_0X80_SIZE;
    frame->vector = VECTOR_NONE;
    stop_for(BEFORE_CALL, number);
    return true;
}

void call_report_return(void)
{
    struct announcement *announced = &announcements[current_thread->slot];
    if (announced->is_running)
        stop_for(AFTER_CALL, announced->number);
    announced->is_running = false;
}

void call_forget(void)
{
    announcements[current_thread->slot] = (struct announcement){0};
}
