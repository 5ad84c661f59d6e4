#include "kernel/explain/explain.h"

#include "kernel/devices/log.h"
#include "kernel/explain/facts.h"
#include "kernel/host/launch.h"
#include "kernel/host/link.h"
#include "kernel/terminal/pager.h"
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

bool explain_death(const struct signal_info *info)
{
    struct diagnosis diagnosis;
    diagnose(&diagnosis, info);
    if (current_process != first_process && !is_a_crash(&diagnosis))
        return false;
    pager_make_room(USUAL_REPORT_ROWS);
    report_print(&diagnosis, info->number);
    if (!link_is_up)
        return false;
    struct sink *sink = link_begin(MESSAGE_ENDING);
    facts_print_crash(sink, &diagnosis, info->number);
    end_facts(sink);
    return launch.wishes & EXAMINE_CRASHES;
}

bool explain_exit(void)
{
    if (!link_is_up || current_process != first_process)
        return false;
    struct sink *sink = link_begin(MESSAGE_ENDING);
    facts_print_exit(sink, launch.wishes & MAP_AT_EXIT);
    end_facts(sink);
    return launch.wishes & EXAMINE_EXIT;
}

struct sink *trace_line_begin(enum line_kind kind)
{
    struct sink *line = log_begin(kind);
    if (current_thread->tid != current_process->pid)
        print(line, "[tid %d] ", current_thread->tid);
    else if (current_process != first_process)
        print(line, "[pid %d] ", current_process->pid);
    return line;
}
