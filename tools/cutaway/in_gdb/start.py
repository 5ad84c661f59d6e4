"""Opens a session of `cutaway debug`: connects, and runs to where the user's code begins."""

import re

import gdb

from . import faults, kernel
from .setup import connect
from .target import output_of

WELCOME = ("Cutaway adds the commands frames, vmmap, pagewalk, whereis and heap: try "
           "`help frames`.\n")
FOR_KERNEL = "For the kernel, it also adds processes and ram.\n"


def _has_function(name: str) -> bool:
    try:
        return bool(gdb.decode_line(name)[1])
    except gdb.error:
        return False


def _run_to(location: str) -> None:
    output_of(f"tbreak {location}")
    gdb.execute("continue")


def _run_quietly_to(address: int) -> None:
    if gdb.newest_frame().pc() != address:
        stop = gdb.Breakpoint(f"*{address}", internal=True, temporary=True)
        stop.silent = True
        gdb.execute("continue")


def _run_without_main() -> None:
    entry = re.findall(r"Entry point: (0x\w+)", output_of("info files"))[0]
    _run_quietly_to(int(entry, 16))
    if gdb.newest_frame().name() or not _has_function("__libc_start_main"):
        gdb.write("The program has no symbol `main`, so it is stopped at its entry point.\n")
        gdb.execute("frame")
        return
    gdb.write("The program is stripped, so main has no name.\n")
    _run_quietly_to(int(gdb.parse_and_eval("(unsigned) &__libc_start_main")))
    _run_to(f"*{gdb.parse_and_eval('((unsigned *) $esp)[1]')}")  # its first argument is main


def begin(socket: str, is_interactive: bool) -> None:
    faults.register()
    if kernel.is_being_debugged() and "--without-expat" in output_of("show configuration"):
        gdb.write("This GDB was built without XML support, so it cannot read QEMU's list of "
                  "registers. To debug the kernel, use your distribution's GDB.\n", gdb.STDERR)
        return
    try:
        connect(socket, "extended-remote")
        if is_interactive:
            gdb.write(WELCOME + FOR_KERNEL * kernel.is_being_debugged())
        if kernel.is_being_debugged():
            _run_to("kernel_main")
        elif _has_function("main"):
            _run_to("-qualified main")
        else:
            _run_without_main()
        if gdb.selected_thread() and not gdb.newest_frame().find_sal().symtab:
            gdb.write("No debug information here: there are no source lines or variables. "
                      "Compile with -g to have them.\n")
    except gdb.error as error:
        gdb.write(f"{error}\n", gdb.STDERR)
