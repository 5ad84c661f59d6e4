"""When the program stops: mends the backtraces, and gives the kernel's word on a fault."""

import textwrap

import gdb

from cutaway.base.terminal import WIDTH
from . import kernel, unwinder
from .target import Inferior, snapshot

FAULTS = ("SIGSEGV", "SIGBUS", "SIGFPE", "SIGILL", "SIGABRT")
MOST_FRAMES_OF_CHECKER = 30


def _select_own_frame() -> None:
    calls = snapshot().stack.calls(MOST_FRAMES_OF_CHECKER)
    if own := next((call for call in calls if call.own_code), None):
        gdb.execute(f"frame {own.level}")


def _on_stop(event: gdb.StopEvent) -> None:
    unwinder.forget_correction()
    if kernel.is_being_debugged():
        return
    is_by_signal = isinstance(event, gdb.SignalEvent)
    if is_by_signal or len(gdb.selected_inferior().threads()) > 1:
        unwinder.correct_innermost_frames()
    if is_by_signal and event.stop_signal in FAULTS:
        facts = Inferior().ask("why")
        if facts["variant"] == "checked":
            _select_own_frame()
            gdb.write(f"cutaway: --check has found a mistake: it {facts['deed']}. "
                      "`continue` gives the full report.\n")
        elif facts["cause"] not in ("killed", "abort"):  # no more can be said of a sent signal
            gdb.write(textwrap.fill(f"cutaway: it {facts['deed']}. {facts['evidence']}", WIDTH))
            gdb.write("\n")


def register() -> None:
    gdb.events.stop.connect(_on_stop)
