"""Opens a session of `cutaway debug`: connects, and runs to where the user's code begins."""

import re

import gdb

from . import faults, kernel
from .setup import connect

WELCOME = "Cutaway adds the commands frames, vmmap, pagewalk, whereis and heap: try `help frames`."


def _has_function(name: str) -> bool:
    try:
        return bool(gdb.decode_line(name)[1])
    except gdb.error:
        return False


def _run_to(location: str) -> None:
    gdb.execute(f"tbreak {location}", to_string=True)
    gdb.execute("continue")


def _run_to_entry() -> None:
    entry = re.search(r"Entry point: (0x\w+)", gdb.execute("info files", to_string=True))
    gdb.write("The program has no symbol `main`, so it is stopped at its first instruction.\n")
    if entry and gdb.newest_frame().pc() != int(entry[1], 16):
        _run_to(f"*{entry[1]}")
    else:
        gdb.execute("frame")


def begin(socket: str, is_interactive: bool) -> None:
    faults.register()
    try:
        connect(socket, "extended-remote")
        if is_interactive:
            gdb.write(WELCOME + "\n")
        if kernel.is_being_debugged():
            _run_to("kernel_main")
        elif _has_function("main"):
            _run_to("-qualified main")
        else:
            _run_to_entry()
        if gdb.selected_thread() and not gdb.newest_frame().find_sal().symtab:
            gdb.write("No debug information here: there are no source lines or variables. "
                      "Compile with -g to have them.\n")
    except gdb.error as error:
        gdb.write(f"{error}\n", gdb.STDERR)
