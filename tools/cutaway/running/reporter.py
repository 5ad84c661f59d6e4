"""Follows a session's endings, and works out and shows what is to be said of them."""

import os
import signal
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

from cutaway.base import terminal
from cutaway.base.errors import CutawayError
from cutaway.machine.conversation import Conversation, Facts, Verdict
from cutaway.machine.link import Wish
from cutaway.views.outcome import TIMED_OUT, Outcome

if TYPE_CHECKING:
    from cutaway.model.crash.data import Crash

CHILDREN_IN_FULL = 3
CHILDREN_SHOWN = 10
CHILDREN_EXAMINED = 20  # in detail, which takes time; a crash seen before costs nothing
CHILDREN_LISTED = 200
PASCAL_FAULT_STATUS = 216


class Reporter:
    def __init__(self, session: Conversation, show: Callable[[str], None]) -> None:
        self._session = session
        self._show = show
        self._own: Facts = {}
        self._crash: "Crash | None" = None
        self._children: list[Outcome] = []
        self._child_count = 0
        self._seen: dict[str, "Crash"] = {}
        self._leak_fields: dict[str, object] = {}

    def follow(self, endings: Iterable[Facts | None]) -> Iterator[None]:
        """Takes each, and pauses wherever there is None."""
        for facts in endings:
            if facts:
                self.take(facts)
            else:
                yield

    def take(self, facts: Facts) -> None:
        if facts["is_first"]:
            self._own = facts
            self._session.restore_terminal()
        if "cause" not in facts:
            if self._session.wishes & Wish.EXAMINE_EXIT and self._session.program.lists_leaks:
                self._take_leaks(facts)
            return
        if not facts["is_first"]:
            self._take_child(facts)
            return
        # `cutaway run x | head` should be as quiet as `x | head`.
        is_quiet = facts["signal"] == signal.SIGPIPE
        self._crash = self._explain(facts, in_detail=True)
        if not is_quiet:
            self._say_crash(self._crash, in_full=True)

    def conclude(self) -> Outcome:
        session = self._session
        outcome = self._outcome(session.verdict or Verdict("error", "the machine is still running"))
        outcome.crash = self._crash
        outcome.regions = self._own.get("memory", {}).get("regions", [])
        outcome.children = self._children
        outcome.extra.update(self._leak_fields)
        if "swap" in self._own:
            outcome.extra["swap"] = self._own["swap"]
        outcome.missing_calls = session.missing_calls
        if self._child_count > CHILDREN_SHOWN:
            outcome.extra["crashed_children"] = self._child_count
            self._say(f"cutaway: {self._child_count} child processes crashed in all.")
        if outcome.exit_code == PASCAL_FAULT_STATUS and "handled_fault" in self._own:
            from .pascal import hint
            self._say(hint(self._own["handled_fault"], session.program))
        if session.missing_calls and not self._crash:  # whose report has said it
            self._say(f"cutaway: the program failed after asking for "
                      f"{', '.join(session.missing_calls)}, which Cutaway lacks. "
                      "That may be the reason.")
        return outcome

    def _outcome(self, verdict: Verdict) -> Outcome:
        if verdict.kind == "error":
            raise CutawayError(verdict.detail)
        if verdict.kind in ("panic", "stuck"):
            return self._kernel_fault(verdict)
        if verdict.kind == "silence":
            self._say("cutaway: time ran out, and the kernel did not say where the program was.")
            return self._unfinished()
        if self._own.get("cause") == "timeout":
            return Outcome("timeout", TIMED_OUT)
        status = int(verdict.detail)
        if os.WIFEXITED(status):
            return Outcome("exit", os.WEXITSTATUS(status))
        number = os.WTERMSIG(status)
        by_user = number == signal.SIGINT and self._session.was_interrupted
        return Outcome("interrupted" if by_user else "signal", 128 + number, number)

    def _unfinished(self) -> Outcome:
        if self._session.has_timed_out:
            return Outcome("timeout", TIMED_OUT)
        return Outcome("interrupted", 128 + signal.SIGINT)

    def _kernel_fault(self, verdict: Verdict) -> Outcome:
        from cutaway.views.kernel_fault import KernelFault
        from .inquiry import examine_kernel
        self._session.restore_terminal()
        is_stuck = verdict.kind == "stuck"
        fault = KernelFault(examine_kernel(self._session), None if is_stuck else verdict.detail,
                            self._session.options.check_kernel)
        self._say("\n".join(fault.lines(self._session.wants_colour)))
        outcome = self._unfinished() if is_stuck else Outcome.failure("panic", fault.reason)
        outcome.extra["kernel_fault"] = fault.json()
        return outcome

    def _take_leaks(self, facts: Facts) -> None:
        from cutaway.model.leaks import check_leaks
        from cutaway.views.fault_json import leaks_json
        from cutaway.views.heap_listing import leak_lines
        from cutaway.views.wording import say
        from .inquiry import MOST_SECONDS_FOR_LEAKS, NoAnswer, ask
        try:
            check = ask(self._session, facts, check_leaks, MOST_SECONDS_FOR_LEAKS)
        except NoAnswer as failure:
            self._leak_fields = {"leaks": None}
            self._say(f"cutaway: leaks were not looked for. {say(failure.problem)}")
            return
        self._leak_fields = leaks_json(check, self._session.program.sources)
        if lines := leak_lines(check):
            self._say("\n".join(map(terminal.printable, lines)))

    def _take_child(self, facts: Facts) -> None:
        self._child_count += 1
        if self._child_count > CHILDREN_LISTED:
            return
        likeness = repr([facts[key] for key in ("executable", "evidence", "backtrace")])
        crash = self._seen.get(likeness) if facts["backtrace"]["complete"] else None
        is_new = crash is None
        in_detail = (self._child_count <= CHILDREN_EXAMINED
                     and not self._session.examining_was_too_slow)
        crash = crash or self._explain(facts, in_detail)
        self._seen[likeness] = crash
        self._children.append(Outcome("signal", 128 + facts["signal"], facts["signal"], crash=crash,
                                      regions=facts["memory"]["regions"],
                                      extra={"pid": facts["pid"]}))
        if self._child_count <= CHILDREN_SHOWN:
            self._say_crash(crash, is_new and self._child_count <= CHILDREN_IN_FULL, facts["pid"])

    def _explain(self, facts: Facts, in_detail: bool) -> "Crash":
        from .inquiry import explain_crash  # a run that ends well should not pay for the model
        is_kept = bool(self._session.wishes & Wish.EXAMINE_CRASHES)
        return explain_crash(self._session, facts, in_detail and is_kept)

    def _say_crash(self, crash: "Crash", in_full: bool, child: int | None = None) -> None:
        from cutaway.views.report import report_lines
        self._say("\n".join(report_lines(crash, child, in_full, self._session.wants_colour)))

    def _say(self, text: str) -> None:
        self._show("\n" + text if self._session.left_line_open else text)
        self._session.left_line_open = False
