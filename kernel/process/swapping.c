#include "kernel/process/swapping.h"

#include "boot/boot_options.h"
#include "kernel/devices/disk.h"
#include "kernel/devices/interrupts.h"
#include "kernel/devices/log.h"
#include "kernel/process/process.h"
#include "lib/string.h"
#include "mm/kmalloc.h"
#include "mm/swap/replacement.h"
#include "mm/swap/swap.h"

#define SIGNATURE "SWAPSPACE2" /* Linux's mkswap writes it at the end of the first page */
#define MOST_SLOTS (UINT32_MAX / PAGE_SIZE) /* a table entry has no room for a larger number */
#define RAM_DISK_PAGES 256

static uint32_t *checksums; /* of each slot, to notice a disk that returns other data */
static char *ram_disk;

static uint32_t checksum(const uint32_t *words, size_t count)
{
    uint32_t sum = 1;
    for (size_t i = 0; i < count; i++)
        sum = (sum << 5 | sum >> 27) * 0x9E3779B1u + words[i];
    return sum;
}

/* No program can go on without its page, so an error stops the machine. */
static void transfer_with_disk(uint32_t slot, void *bytes, bool is_write)
{
    if (boot_options.counted)
        clock_pause(); /* how long the kernel waits depends on the host */
    if (!disk_transfer(slot, bytes, is_write))
        give_up("the swap disk reported an error when slot %u was %s", slot,
                is_write ? "written. The host's own disk may be full" : "read");
    if (boot_options.counted)
        clock_resume();

    uint32_t sum = checksum(bytes, PAGE_SIZE / sizeof(uint32_t));
    if (!is_write && sum != checksums[slot])
        give_up("the swap disk is damaged: slot %u does not hold what was written to it", slot);
    checksums[slot] = sum;
}

static bool caller_is_killed(void)
{
    interrupts_let_in();
    return current_process && thread_is_killed();
}

static void transfer_with_ram(uint32_t slot, void *bytes, bool is_write)
{
    char *place = ram_disk + slot * PAGE_SIZE;
    memcpy(is_write ? place : bytes, is_write ? bytes : place, PAGE_SIZE);
}

/* Without this check, a wrong boot option could destroy somebody's files. */
static bool disk_is_for_swapping(void)
{
    char page[PAGE_SIZE];
    size_t length = strlen(SIGNATURE);
    return disk_transfer(0, page, false) &&
           memcmp(page + PAGE_SIZE - length, SIGNATURE, length) == 0;
}

static void refuse_policy(const char *name)
{
    char names[200] = "";
    for (size_t i = 0; replacement_policies[i]; i++)
        format_text(names + strlen(names), sizeof names - strlen(names), " %s",
                    replacement_policies[i]->name);
    give_up("there is no replacement policy %s. The policies are:%s", name, names);
}

void swapping_init(void)
{
    static struct swap_disk disk = {"ata", 0, transfer_with_disk, caller_is_killed};
    if (!boot_options.swap) {
        if (boot_options.policy || boot_options.frames)
            give_up("replace= and frames= need the boot option swap");
        return;
    }
    if (boot_options.policy && !swapping_set_policy(boot_options.policy))
        refuse_policy(boot_options.policy);
    if (boot_options.frames && !swapping_set_frames(boot_options.frames))
        give_up("frames=%s is not a number from 1 up", boot_options.frames);

    uint32_t pages = disk_init();
    if (pages == 0)
        give_up("there is no ATA disk to swap to");
    if (!disk_is_for_swapping())
        give_up("the first ATA disk cannot be read, or mkswap has not prepared it for swapping");
    disk.pages = MIN(pages, MOST_SLOTS);
    if (!(checksums = kmalloc(disk.pages * sizeof *checksums)) || !swap_start(&disk))
        give_up("too little memory for the records of so large a swap disk");
}

bool swapping_start_in_ram(void)
{
    static const struct swap_disk disk = {"ram", RAM_DISK_PAGES, transfer_with_ram, NULL};
    if ((ram_disk = kmalloc(RAM_DISK_PAGES * PAGE_SIZE)) && swap_start(&disk))
        return true;
    kfree(ram_disk);
    return false;
}

bool swapping_set_policy(const char *text)
{
    const struct replacement_policy *policy = swap_policy_named(text);
    if (policy)
        swap_settings.policy = policy;
    return policy;
}

bool swapping_set_frames(const char *text)
{
    bool fits = strlen(text) <= strlen("999999999");
    uint32_t limit = parse_number(&text, 10);
    if (!fits || limit == 0 || *text)
        return false;
    swap_settings.frame_limit = limit;
    swap_keep_to_limit();
    return true;
}

void swapping_note_fault(const struct trap_frame *frame, vaddr_t address)
{
    uint32_t state[] = {frame->eip, frame->eax, frame->ebx, frame->ecx, frame->edx,
                        frame->esi, frame->edi, frame->ebp, frame->esp, current_thread->tid};
    swap_note_instruction(checksum(state, COUNT_OF(state)));

    const struct region *region = region_containing(current_process->space, address);
    int allowing = frame->error_code & PAGE_FAULT_WAS_WRITE ? PROT_WRITE : ~PROT_NONE;
    if (region && region->protection & allowing && swap_entry_of(current_process->space, address))
        current_process->usage.major_faults++;
}
