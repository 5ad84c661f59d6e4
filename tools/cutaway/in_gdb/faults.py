"""When a signal stops the program: mends the backtrace, and gives the kernel's word on a fault."""

import textwrap

import gdb

from cutaway.base.terminal import WIDTH
from . import kernel, unwinder
from .target import Inferior

FAULTS = ("SIGSEGV", "SIGBUS", "SIGFPE", "SIGILL")


def _on_stop(event: gdb.StopEvent) -> None:
    unwinder.forget_correction()
    if not isinstance(event, gdb.SignalEvent) or kernel.is_being_debugged():
        return
    unwinder.correct_innermost_frame()
    if event.stop_signal in FAULTS:
        facts = Inferior().ask("why")
        if facts["cause"] != "killed":  # which is all that can be said of a signal that was sent
            gdb.write(textwrap.fill(f"cutaway: it {facts['deed']}. {facts['evidence']}", WIDTH))
            gdb.write("\n")


def register() -> None:
    gdb.events.stop.connect(_on_stop)
