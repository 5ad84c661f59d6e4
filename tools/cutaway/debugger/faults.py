"""When a signal stops the program: mends the backtrace, and gives the kernel's word on a fault."""

import textwrap

import gdb

from ..model import monitor
from ..model.snapshot import Snapshot
from ..model.text import WIDTH
from . import kernel, misdescribed

FAULTS = ("SIGSEGV", "SIGBUS", "SIGFPE", "SIGILL")


def _on_stop(event: gdb.StopEvent) -> None:
    misdescribed.forget_correction()
    if not isinstance(event, gdb.SignalEvent) or kernel.is_being_debugged():
        return
    misdescribed.correct_innermost_frame(Snapshot())
    if event.stop_signal in FAULTS:
        facts = monitor.ask("why")
        if facts["cause"] != "killed":  # which is all that can be said of a signal that was sent
            gdb.write(textwrap.fill(f"cutaway: it {facts['deed']}. {facts['evidence']}", WIDTH))
            gdb.write("\n")


def register() -> None:
    gdb.events.stop.connect(_on_stop)
