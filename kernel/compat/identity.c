/* Who a process is: its numbers, group, session, user and name. */
#include <linux/prctl.h>
#include <linux/utsname.h>

#include "kernel/process/process.h"
#include "kernel/process/user.h"

static struct process *own_or_other(int pid)
{
    return pid ? process_find(pid) : current_process;
}

long sys_getpid(void)
{
    return current_process->pid;
}

long sys_gettid(void)
{
    return current_thread->tid;
}

long sys_getppid(void)
{
    return process_parent_pid(current_process);
}

long sys_getpgrp(void)
{
    return current_process->group;
}

long sys_getpgid(int pid)
{
    const struct process *process = own_or_other(pid);
    return process ? process->group : -ESRCH;
}

long sys_setpgid(int pid, int group)
{
    struct process *process = own_or_other(pid);
    if (group < 0)
        return -EINVAL;
    if (!process || (process != current_process && process->parent != current_process))
        return -ESRCH;
    group = group ?: process->pid;
    if (group == process->group)
        return 0;
    const struct process *member = group == process->pid ? process : process_in_group(group);
    if (process->session == process->pid || !member || member->session != current_process->session)
        return -EPERM;
    process->group = group;
    return 0;
}

long sys_getsid(int pid)
{
    const struct process *process = own_or_other(pid);
    return process ? process->session : -ESRCH;
}

long sys_setsid(void)
{
    if (process_in_group(current_process->pid))
        return -EPERM;
    return current_process->session = current_process->group = current_process->pid;
}

/* There is one user and one group, so these calls cannot differ. */
#define SAME_AS(function) __attribute__((alias(#function)))

long sys_getuid32(void)
{
    return USER_ID;
}

long sys_setuid32(int id)
{
    return id == USER_ID ? 0 : id == -1 ? -EINVAL : -EPERM;
}

static bool stays(int id)
{
    return id == USER_ID || id == -1;
}

long sys_setresuid32(int real, int effective, int saved)
{
    return stays(real) && stays(effective) && stays(saved) ? 0 : -EPERM;
}

long sys_setreuid32(int real, int effective)
{
    return sys_setresuid32(real, effective, -1);
}

long sys_getresuid32(vaddr_t real, vaddr_t effective, vaddr_t saved)
{
    return put_user_word(real, USER_ID) ?: put_user_word(effective, USER_ID)
                                        ?: put_user_word(saved, USER_ID);
}

long sys_getuid(void) SAME_AS(sys_getuid32);
long sys_geteuid(void) SAME_AS(sys_getuid32);
long sys_getgid(void) SAME_AS(sys_getuid32);
long sys_getegid(void) SAME_AS(sys_getuid32);
long sys_geteuid32(void) SAME_AS(sys_getuid32);
long sys_getgid32(void) SAME_AS(sys_getuid32);
long sys_getegid32(void) SAME_AS(sys_getuid32);
long sys_setgid32(int id) SAME_AS(sys_setuid32);
long sys_setregid32(int real, int effective) SAME_AS(sys_setreuid32);
long sys_setresgid32(int real, int effective, int saved) SAME_AS(sys_setresuid32);
long sys_getresgid32(vaddr_t real, vaddr_t effective, vaddr_t saved) SAME_AS(sys_getresuid32);

long sys_getgroups32(int capacity)
{
    return capacity < 0 ? -EINVAL : 0;
}

long sys_prctl(int option, vaddr_t argument)
{
    char name[sizeof current_thread->name];
    if (option == PR_GET_NAME)
        return copy_to_user(argument, current_thread->name, sizeof current_thread->name);
    if (option != PR_SET_NAME)
        return -EINVAL;
    if (copy_text_from_user(name, argument, sizeof name) == -EFAULT)
        return -EFAULT;
    thread_rename(current_thread, name);
    return 0;
}

long sys_uname(vaddr_t result)
{
    /* Programs ask in order to learn which ABI they may use; the version field says who answers. */
    static const struct new_utsname name = {"Linux",   "cutaway", "6.1.0",
                                            "Cutaway", "i686",    "(none)"};
    return copy_to_user(result, &name, sizeof name);
}
