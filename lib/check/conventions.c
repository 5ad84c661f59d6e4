/* The calling convention, for assembly. Each of its `call`s and `ret`s is preceded by a call of a
 * hook here, and so is each call from C into it. This needs no C library. */
#include "lib/check/conventions.h"

#define DEEPEST 65536 /* in the first thread */
#define DIRECTION_FLAG 0x400
#define CALL_OPCODE 0xE8
#define THUNK_SIZE 8 /* up to its `ret` */

/* As the hooks push them. The program's esp points just past them. */
struct registers {
    uint32_t edi, esi, ebp, unused, ebx, edx, ecx, eax, eflags, next_instruction;
};

static struct call first_threads_calls[DEEPEST];

/* Calls below the deepest are not checked. */
static PER_THREAD struct call *calls = first_threads_calls;
static PER_THREAD unsigned depth, deepest = DEEPEST;

static PER_THREAD struct {
    uint32_t pc, popped;
} last_return;

uint32_t misaligned_call; /* the first into C where esp was no multiple of 16 */

/* The linker gets an empty object before the assembly's, and another after them. */
extern const char __check_assembly_start[], __check_assembly_end[];

void conventions_start(struct call *room, unsigned count)
{
    calls = room;
    depth = 0;
    deepest = count;
}

static bool is_assembly(uint32_t pc)
{
    return pc >= (uint32_t)__check_assembly_start && pc < (uint32_t)__check_assembly_end;
}

static uint32_t esp_of(const struct registers *now)
{
    return (uint32_t)(now + 1);
}

static _Noreturn void refuse(const struct registers *now, enum mistake_kind kind, uint32_t wanted,
                             uint32_t found, const char *deed)
{
    mistake.pc = now->next_instruction;
    mistake.esp = esp_of(now);
    mistake.ebp = now->ebp;
    mistake.left = wanted;
    mistake.right = found;
    mistake.function = NULL;
    stop_as_noted(kind, "broken-convention", deed);
}

static void check_flag_and_x87(const struct registers *now, unsigned most_numbers)
{
    uint16_t status;
    __asm__ volatile("fnstsw %0" : "=m"(status));
    unsigned numbers = -(status >> 11) & 7;
    if (now->eflags & DIRECTION_FLAG)
        refuse(now, WRONG_DIRECTION, 0, 0, "left the direction flag set");
    if (numbers > most_numbers)
        refuse(now, WRONG_X87, numbers, most_numbers, "left numbers on the x87 stack");
}

/* `mov (%esp), REGISTER`, and then the hook before a `ret`: it only finds eip. */
static bool is_thunk(uint32_t start)
{
    return (*(const uint32_t *)start & 0xFFFFC7FF) == 0xE824048B &&
           *(const uint8_t *)(start + THUNK_SIZE) == 0xC3;
}

/* A call is at most 7 bytes long. */
static bool still_has_its_return_address(const struct call *call)
{
    return *call->slot - call->site <= 7;
}

/* Only assembly says when it returns. Other calls are seen to have ended by the stack. */
static void drop_ended_calls(uint32_t esp)
{
    for (; depth; depth--) {
        const struct call *call = &calls[depth - 1];
        if (is_assembly(call->target) ||
            ((uint32_t)call->slot >= esp && still_has_its_return_address(call)))
            break;
    }
}

__attribute__((used)) static void before_call(const struct registers *now)
{
    const uint8_t *code = (const uint8_t *)now->next_instruction;
    uint32_t esp = esp_of(now), after = now->next_instruction + 5;
    uint32_t target = *code == CALL_OPCODE ? after + *(const uint32_t *)(code + 1) : 0;
    if (target == after)
        return; /* it only finds eip */
    if (esp % 4)
        refuse(now, WRONG_ALIGNMENT, 0, esp, "made a call with esp not a multiple of 4");
    if (is_assembly(target) && is_thunk(target))
        return;
    check_flag_and_x87(now, 0);
    if (esp % 16 && target && !is_assembly(target) && !misaligned_call)
        misaligned_call = now->next_instruction;

    /* longjmp, or a call that is only a jump, leaves calls that never return. */
    while (depth && (uint32_t)calls[depth - 1].slot < esp)
        depth--;
    drop_ended_calls(esp);
    if (depth < deepest)
        calls[depth++] = (struct call){now->next_instruction,
                                       target,
                                       (uint32_t *)esp - 1,
                                       now->ebx,
                                       now->esi,
                                       now->edi,
                                       now->ebp};
}

static void check_register(const struct registers *now, const char *name, uint32_t was, uint32_t is)
{
    mistake.type = name;
    if (is != was)
        refuse(now, WRONG_REGISTER, was, is, "returned without restoring a register");
}

__attribute__((used)) static void before_return(const struct registers *now)
{
    const uint8_t *code = (const uint8_t *)now->next_instruction;
    uint32_t *esp = (uint32_t *)esp_of(now);
    if (is_thunk(now->next_instruction - THUNK_SIZE))
        return;
    last_return.pc = now->next_instruction;
    last_return.popped = *code == 0xC2 ? *(const uint16_t *)(code + 1) : 0;

    unsigned match = depth;
    while (match && calls[match - 1].slot < esp)
        match--;
    if (match && calls[match - 1].slot == esp && still_has_its_return_address(&calls[match - 1]))
        depth = match; /* any calls after it were left by longjmp, or went to C */
    else
        drop_ended_calls((uint32_t)esp);
    const struct call *call = &calls[depth - 1];
    if (!depth || (call->slot > esp && (depth == deepest || !is_assembly(call->target))))
        return; /* a library has called it, so its registers at that time are not known */

    mistake.call = call->site;
    mistake.address = call->target;
    if (call->slot != esp)
        refuse(now, WRONG_ESP, (uint32_t)call->slot, (uint32_t)esp, "returned with esp wrong");
    if (!still_has_its_return_address(call))
        refuse(now, WRONG_RETURN, 0, *esp, "had overwritten its return address");
    check_register(now, "ebx", call->ebx, now->ebx);
    check_register(now, "esi", call->esi, now->esi);
    check_register(now, "edi", call->edi, now->edi);
    check_register(now, "ebp", call->ebp, now->ebp);
    check_flag_and_x87(now, 1);
    mistake.call = 0;
    depth--;
}

#define KEEPING_ALL_REGISTERS(function)                                                          \
    __asm__("pushfl; pushal; cld; pushl %esp; call " #function "; addl $4, %esp; popal; popfl; " \
            "ret")

EXPORTED __attribute__((naked)) void __check_before_call(void)
{
    KEEPING_ALL_REGISTERS(before_call);
}

EXPORTED __attribute__((naked)) void __check_before_return(void)
{
    KEEPING_ALL_REGISTERS(before_return);
}

/* C has found its esp too high after a call. */
EXPORTED void __check_popped_for_c(void)
{
    ENTER();
    mistake.call = entry_frame->return_address - 1;
    mistake.left = last_return.popped;
    mistake.pc = last_return.pc;
    stop_as_noted(POPPED_FOR_C, "broken-convention", "popped arguments that its caller pops too");
}

/* Where main is assembly, the C library calls this in its place. */
EXPORTED __attribute__((naked)) void __wrap_main(void)
{
    __asm__(".weak __real_main; pushl 12(%esp); pushl 12(%esp); pushl 12(%esp);"
            "call __check_before_call; call __real_main; addl $12, %esp; ret");
}
