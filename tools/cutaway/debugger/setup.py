"""Prepares GDB for a program that runs on Cutaway."""

import gdb

from . import commands, hand_written


def configure(sysroot: str) -> None:
    """SYSROOT holds copies of the machine's libraries, which GDB reads from the host's disk."""
    gdb.execute("set debuginfod enabled off")
    gdb.execute(f"set sysroot {sysroot}")
    commands.register()
    hand_written.register()


def connect(socket: str) -> None:
    gdb.execute("set remotetimeout 60")
    gdb.execute(f"target remote {socket}", to_string=True)
