/* A parent learns that a child has ended, stopped or continued. */
#include <linux/wait.h>

#include "kernel/lifecycle/lifecycle.h"
#include "kernel/process/user.h"

#define STATUS_CONTINUED 0xFFFF
#define FOR_THREADS (__WNOTHREAD | __WALL | __WCLONE)

struct news {
    int pid, status;
    struct usage usage;
};

static int kind_of(int status)
{
    return status == STATUS_CONTINUED ? WCONTINUED : (status & 0xFF) == 0x7F ? WSTOPPED : WEXITED;
}

static struct usage sum(struct usage one, struct usage other)
{
    return (struct usage){one.cpu_time + other.cpu_time, one.page_faults + other.page_faults,
                          one.major_faults + other.major_faults,
                          MAX(one.most_resident, other.most_resident)};
}

static void collect(struct process *child, int options, struct news *news)
{
    *news =
        (struct news){child->pid, child->status, sum(process_usage(child), child->children_usage)};
    if (options & WNOWAIT)
        return;
    child->status_is_news = false;
    if (!child->thread) {
        current_process->children_usage = sum(current_process->children_usage, news->usage);
        process_reap(child);
    }
}

/* With WNOHANG and nothing to tell, it succeeds and leaves NEWS alone. */
static int wait_for_news(int type, int id, int options, struct news *news)
{
    for (;;) {
        bool has_such_child = false;
        for_each_process (child) {
            if (child->parent != current_process || (type == P_PID && child->pid != id) ||
                (type == P_PGID && child->group != (id ?: current_process->group)))
                continue;
            has_such_child = true;
            if (child->status_is_news && options & kind_of(child->status)) {
                collect(child, options, news);
                return 0;
            }
        }
        if (!has_such_child)
            return -ECHILD;
        if (options & WNOHANG)
            return 0;
        int error = sleep_on(&current_process->status, NEVER);
        if (error)
            return error;
    }
}

long sys_wait4(int pid, vaddr_t status, int options, vaddr_t usage)
{
    if (options & ~(WNOHANG | WUNTRACED | WCONTINUED | FOR_THREADS))
        return -EINVAL;
    if (pid == INT32_MIN)
        return -ESRCH;
    struct news news = {0};
    int type = pid > 0 ? P_PID : pid == -1 ? P_ALL : P_PGID;
    int error = wait_for_news(type, pid < 0 ? -pid : pid, options | WEXITED, &news);
    if (error || !news.pid)
        return error;
    if ((status && put_user_word(status, news.status)) ||
        (usage && usage_to_user(usage, news.usage)))
        return -EFAULT;
    return news.pid;
}

long sys_waitpid(int pid, vaddr_t status, int options)
{
    return sys_wait4(pid, status, options, 0);
}

static struct signal_info info_for(const struct news *news)
{
    struct signal_info info = {SIGCHLD, 0, CLD_EXITED, {news->pid}, USER_ID, news->status >> 8};
    if (kind_of(news->status) == WCONTINUED) {
        info.code = CLD_CONTINUED;
        info.value = SIGCONT;
    } else if (kind_of(news->status) == WSTOPPED) {
        info.code = CLD_STOPPED;
    } else if (news->status & 0x7F) {
        info.code = CLD_KILLED;
        info.value = news->status & 0x7F;
    }
    return info;
}

long sys_waitid(int type, int id, vaddr_t result, int options, vaddr_t usage)
{
    const int kinds = WEXITED | WSTOPPED | WCONTINUED;
    if (!(options & kinds) || options & ~(kinds | WNOHANG | WNOWAIT | FOR_THREADS))
        return -EINVAL;
    if (type != P_ALL && !(type == P_PID && id > 0) && !(type == P_PGID && id >= 0))
        return -EINVAL;
    struct news news = {0};
    int error = wait_for_news(type, id, options, &news);
    if (error)
        return error;
    struct signal_info info = news.pid ? info_for(&news) : (struct signal_info){0};
    if (usage && usage_to_user(usage, news.usage))
        return -EFAULT;
    return result ? copy_to_user(result, &info, sizeof info) : 0;
}
