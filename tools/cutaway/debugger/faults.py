"""When the program stops at a fault, says what the kernel knows of its cause."""

import textwrap

import gdb

from ..model import monitor
from ..model.text import WIDTH
from . import kernel

FAULTS = ("SIGSEGV", "SIGBUS", "SIGFPE", "SIGILL")


def _on_stop(event: gdb.StopEvent) -> None:
    if getattr(event, "stop_signal", None) in FAULTS and not kernel.is_being_debugged():
        facts = monitor.ask("why")
        if facts["cause"] != "killed":  # which is all that can be said of a signal that was sent
            gdb.write(textwrap.fill(f"cutaway: it {facts['deed']}. {facts['evidence']}", WIDTH) + "\n")


def register() -> None:
    gdb.events.stop.connect(_on_stop)
