/* Every system call. CALL(name, signature) stands for Linux's __NR_name and the function sys_name.
 * The signature says how --syscalls prints each argument; a leading > marks an address as the
 * result.
 *
 *   d  signed      u  unsigned    x  address     o  octal        s  string
 *   I  bytes going in, counted by the next argument              O  bytes coming out
 *   a  AT_FDCWD or a descriptor   f  open's flags                g  signal
 *   p  protection  m  mmap's flags   r  mremap's flags           v  advice
 *   A  the address of the old mmap's six arguments               c  clone's flags
 *   F  futex's operation
 */

/* syscall/memory.c */
CALL(brk, ">x")
CALL(mmap, ">A")
CALL(mmap2, ">xupmdu")
CALL(munmap, "xu")
CALL(mprotect, "xup")
CALL(mremap, ">xuur")
CALL(madvise, "xuv")
CALL(msync, "xux")
CALL(mincore, "xux")
CALL(mlock, "xu")
CALL(mlock2, "xux")
CALL(munlock, "xu")
CALL(mlockall, "x")
CALL(munlockall, "")

/* syscall/execve.c */
CALL(execve, "sxx")

/* syscall/clone.c */
CALL(fork, "")
CALL(vfork, "")
CALL(clone, "cxxxx")
CALL(set_thread_area, "x")

/* syscall/futex.c */
CALL(futex, "xFdx")
CALL(futex_time64, "xFdx")
CALL(set_tid_address, "x")
CALL(set_robust_list, "xu")
CALL(get_robust_list, "dxx")

/* lifecycle/ */
CALL(exit, "d")
CALL(exit_group, "d")
CALL(wait4, "dxxx")
CALL(waitpid, "dxx")
CALL(waitid, "ddxxx")

/* trap/signal_frame.c */
CALL(sigreturn, "")
CALL(rt_sigreturn, "")

/* syscall/signals.c */
CALL(rt_sigaction, "gxxu")
CALL(signal, ">gx")
CALL(sigprocmask, "dxx")
CALL(rt_sigprocmask, "dxxu")
CALL(rt_sigpending, "xu")
CALL(rt_sigsuspend, "xu")
CALL(rt_sigtimedwait, "xxxu")
CALL(rt_sigtimedwait_time64, "xxxu")
CALL(rt_sigqueueinfo, "dgx")
CALL(rt_tgsigqueueinfo, "ddgx")
CALL(sigaltstack, "xx")
CALL(pause, "")
CALL(kill, "dg")
CALL(tkill, "dg")
CALL(tgkill, "ddg")

/* syscall/io.c */
CALL(read, "dOu")
CALL(write, "dIu")
CALL(pread64, "dOuu")
CALL(pwrite64, "dIuu")
CALL(readv, "dxd")
CALL(writev, "dxd")
CALL(lseek, "ddd")
CALL(_llseek, "duuxd")
CALL(ioctl, "dxx")

/* syscall/open.c */
CALL(open, "sfo")
CALL(openat, "asfo")
CALL(creat, "so")
CALL(close, "d")
CALL(pipe, "x")
CALL(pipe2, "xx")
CALL(dup, "d")
CALL(dup2, "dd")
CALL(dup3, "ddx")
CALL(fcntl, "ddx")
CALL(fcntl64, "ddx")
CALL(memfd_create, "sx")

/* syscall/names.c */
CALL(mkdir, "so")
CALL(mkdirat, "aso")
CALL(mknod, "sox")
CALL(mknodat, "asox")
CALL(symlink, "ss")
CALL(symlinkat, "sas")
CALL(link, "ss")
CALL(linkat, "asasx")
CALL(unlink, "s")
CALL(unlinkat, "asx")
CALL(rmdir, "s")
CALL(rename, "ss")
CALL(renameat, "asas")
CALL(renameat2, "asasx")

/* syscall/directories.c */
CALL(chdir, "s")
CALL(fchdir, "d")
CALL(getcwd, "Ou")
CALL(getdents64, "dxu")
CALL(readlink, "sOu")
CALL(readlinkat, "asOu")

/* syscall/time.c */
CALL(time, "x")
CALL(gettimeofday, "xx")
CALL(clock_gettime, "dx")
CALL(clock_gettime64, "dx")
CALL(clock_getres, "dx")
CALL(clock_getres_time64, "dx")
CALL(nanosleep, "xx")
CALL(clock_nanosleep, "dxxx")
CALL(clock_nanosleep_time64, "dxxx")
CALL(alarm, "u")
CALL(getitimer, "dx")
CALL(setitimer, "dxx")

/* compat/attributes.c */
CALL(truncate, "sd")
CALL(truncate64, "suu")
CALL(ftruncate, "dd")
CALL(ftruncate64, "duu")
CALL(fallocate, "dxuuuu")
CALL(access, "so")
CALL(faccessat, "aso")
CALL(faccessat2, "asox")
CALL(chmod, "so")
CALL(fchmod, "do")
CALL(fchmodat, "aso")
CALL(chown32, "sdd")
CALL(lchown32, "sdd")
CALL(fchown32, "ddd")
CALL(fchownat, "asddx")
CALL(utimensat, "asxx")
CALL(utimensat_time64, "asxx")
CALL(umask, "o")
CALL(fsync, "d")
CALL(fdatasync, "d")
CALL(sync, "")

/* compat/stat.c */
CALL(statx, "asxxx")
CALL(stat64, "sx")
CALL(lstat64, "sx")
CALL(fstat64, "dx")
CALL(fstatat64, "asxx")
CALL(statfs64, "sux")
CALL(fstatfs64, "dux")

/* compat/poll.c */
CALL(poll, "xud")
CALL(ppoll, "xuxxu")
CALL(ppoll_time64, "xuxxu")
CALL(_newselect, "dxxxx")
CALL(pselect6, "dxxxxx")
CALL(pselect6_time64, "dxxxxx")

/* compat/identity.c */
CALL(getpid, "")
CALL(gettid, "")
CALL(getppid, "")
CALL(getpgrp, "")
CALL(getpgid, "d")
CALL(setpgid, "dd")
CALL(getsid, "d")
CALL(setsid, "")
CALL(getuid, "")
CALL(geteuid, "")
CALL(getgid, "")
CALL(getegid, "")
CALL(getuid32, "")
CALL(geteuid32, "")
CALL(getgid32, "")
CALL(getegid32, "")
CALL(setuid32, "d")
CALL(setgid32, "d")
CALL(setreuid32, "dd")
CALL(setregid32, "dd")
CALL(setresuid32, "ddd")
CALL(setresgid32, "ddd")
CALL(getresuid32, "xxx")
CALL(getresgid32, "xxx")
CALL(getgroups32, "dx")
CALL(prctl, "dx")
CALL(uname, "x")

/* compat/usage.c */
CALL(prlimit64, "ddxx")
CALL(ugetrlimit, "dx")
CALL(setrlimit, "dx")
CALL(getrusage, "dx")
CALL(times, "x")
CALL(sysinfo, "x")

/* compat/scheduling.c */
CALL(sched_yield, "")
CALL(sched_getaffinity, "dux")
CALL(sched_setaffinity, "dux")
CALL(getcpu, "xx")
CALL(sched_get_priority_min, "d")
CALL(sched_get_priority_max, "d")
CALL(sched_getscheduler, "d")
CALL(sched_setscheduler, "ddx")
CALL(sched_getparam, "dx")
CALL(sched_setparam, "dx")

/* compat/random.c */
CALL(getrandom, "xux")
