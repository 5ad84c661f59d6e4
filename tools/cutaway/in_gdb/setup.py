"""Prepares GDB for a program that runs on Cutaway."""

import os
from contextlib import suppress

import gdb

from cutaway.base.paths import ROOT
from . import commands, kernel, target, unwinder

SOURCES = os.fsencode(ROOT).decode(errors="replace")  # GDB takes UTF-8, whatever the locale
SETTINGS = [
    "set remotetimeout 60",
    "set host-charset UTF-8",  # in the C locale, GDB would refuse Python any other file name
    f"set directories {target.quoted(f'$cdir:{SOURCES}:$cwd')}",  # for Cutaway's own sources
    # The distribution's pretty-printers, for a GDB that was installed from elsewhere.
    "add-auto-load-scripts-directory /usr/share/gdb/auto-load",
    "add-auto-load-safe-path /usr/share/gdb/auto-load",
    # What the CPU's debug registers cannot watch, GDB then watches by stepping.
    "set remote hardware-watchpoint-limit 4",
    "set remote hardware-watchpoint-length-limit 16",
    "skip -gfile lib/check/*",  # `step` stays in the program's own code
    # glibc has no debug information here, so GDB does not know the type of errno.
    "macro define errno (*((int *(*)(void)) __errno_location)())",
]


def configure(sysroot: str | None = None) -> None:
    """SYSROOT holds copies of the machine's files. Without it, GDB reads them through the stub."""
    for setting in SETTINGS:
        gdb.execute(setting, to_string=True)
    with suppress(gdb.error):  # a GDB that is built without it never asks
        gdb.execute("set debuginfod enabled off")
    if sysroot:
        gdb.execute(f"set sysroot {sysroot}")
    commands.register()
    target.register()
    unwinder.register()
    kernel.register()


def connect(socket: str, kind: str = "remote") -> None:
    gdb.execute(f"with suppress-cli-notifications on -- target {kind} {socket}", to_string=True)
