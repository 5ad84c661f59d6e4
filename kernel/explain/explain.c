#include "kernel/explain/explain.h"

#include "kernel/devices/pager.h"
#include "kernel/explain/facts.h"
#include "kernel/gdb/gdb.h"
#include "kernel/host/launch.h"
#include "kernel/host/link.h"
#include "kernel/process/process.h"
#include "lib/string.h"

#define USUAL_REPORT_ROWS 23

/* A child that another process kills, or whose pipe closes, is ordinary life. */
static bool is_a_crash(const struct diagnosis *diagnosis)
{
    return strcmp(diagnosis->cause, "killed") != 0;
}

static void end_facts(struct sink *sink)
{
    print(sink, "\n");
    link_end();
}

void explain_death(const struct signal_info *info)
{
    struct diagnosis diagnosis;
    diagnose(&diagnosis, info);
    if (current != first_process && !is_a_crash(&diagnosis))
        return;
    pager_make_room(USUAL_REPORT_ROWS);
    report_print(&diagnosis, info->number);
    if (!link_is_up)
        return;
    struct sink *sink = link_begin(MESSAGE_ENDING);
    facts_print_crash(sink, &diagnosis, info->number);
    end_facts(sink);
    if (launch.wishes & EXAMINE_CRASHES)
        gdb_examine(info->number);
}

void explain_exit(void)
{
    if (!link_is_up || current != first_process)
        return;
    struct sink *sink = link_begin(MESSAGE_ENDING);
    facts_print_exit(sink, launch.wishes & MAP_AT_EXIT);
    end_facts(sink);
    if (launch.wishes & EXAMINE_EXIT)
        gdb_examine(SIGTRAP);
}
