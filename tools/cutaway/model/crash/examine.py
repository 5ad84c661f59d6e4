"""Reads a crashed process through the model of memory."""

from itertools import islice, takewhile

from ..binary.cxx_names import demangled
from ..binary.instructions import InMemory, signed, whole_register
from ..binary.types import Kind
from ..check.conventions import broken_convention
from ..check.findings import EXPLAINERS, OF_CONVENTION
from ..check.mistake import Mistake
from ..data import WORD, Call, Frame, Thread
from ..facts import Fact, Label
from ..snapshot import Snapshot
from ..stack.activation import Activation
from ..stdio import unflushed
from ..target import Target
from . import assembly, astray, heap_findings, pointers, waits
from .backtrace import ALWAYS_UNWOUND, Backtracer
from .data import Deed, Evidence, Examination, Facts, Finding, Note, Site
from .line_values import LineReader, read_source
from .literals import literal_at

HEAP_SEARCH_STEPS = 30_000
LONGEST_MESSAGE = 400
SHOWN_UNFLUSHED = 40
SIGINT = 2
SEARCHED_DEAD_STACK = 8 * 1024
NO_FAULTS = ("abort", "timeout", "killed", "out-of-memory", "deadlock")  # of an instruction


def examine(target: Target, facts: Facts, sources: list[str], seen: Examination) -> None:
    """Fills in SEEN step by step, so that what has been found is kept if a later step fails."""
    snapshot = Snapshot(target, ALWAYS_UNWOUND, HEAP_SEARCH_STEPS)
    is_smashed = facts["cause"] == "smashed-return-address"
    if facts["cause"] in ("timeout", "deadlock") or facts["signal"] == SIGINT:
        snapshot = _examine_waits(snapshot, facts, sources, seen)
    seen.thread = snapshot.map.thread
    if facts["variant"] == "checked":
        _examine_mistake(Mistake(snapshot, facts, sources, seen), sources)
    elif facts["cause"] not in NO_FAULTS and (is_smashed and not facts["pc"]
                                              or astray.is_running_data(snapshot, facts["pc"])):
        _examine_astray(snapshot, facts, sources, seen)
    else:
        _examine_place(snapshot, facts, sources, seen)
    seen.unflushed_size, seen.unflushed = unflushed(snapshot, SHOWN_UNFLUSHED)
    if snapshot.heaps.budget.is_spent:
        seen.heap_was_searched, seen.problem = False, Fact(Note.HEAP_TOO_LARGE)
    if "event" in facts and not seen.finding:
        seen.event_site, seen.event_callee = _who_called(snapshot, facts["event"], sources)
    if seen.thread and (origin := target.ask(f"origin {seen.thread.tid:x}")):
        seen.created_at, _ = _who_called(snapshot, origin, sources)


def _examine_waits(snapshot: Snapshot, facts: Facts, sources: list[str],
                   seen: Examination) -> Snapshot:
    """Gives the thread to report on. Some threads may be in a deadlock while others still run."""
    threads = snapshot.map.threads or [Thread(**each) for each in facts["memory"]["threads"]]
    found = waits.find_waits(snapshot, threads, sources)
    is_deadlock = found and (facts["variant"] == "deadlock" or waits.circle_among(found))
    seen.waits = found if is_deadlock or len(threads) > 1 else []
    if not is_deadlock:
        return snapshot
    seen.finding = waits.deadlock(found)
    return snapshot.of_thread(waits.culprit(found).threads[0]) if snapshot.map.threads else snapshot


def _examine_mistake(mistake: Mistake, sources: list[str]) -> None:
    """--check has stopped the program."""
    seen, snapshot = mistake.seen, mistake.snapshot
    seen.finding = mistake.finding(None)
    if mistake.kind in OF_CONVENTION:
        seen.finding = broken_convention(mistake)
        return
    own = _examine_place(snapshot, mistake.facts, sources, seen)
    if own and seen.frame:
        _drop_arguments_of_hook(seen.frame, snapshot.stack[own.level])
        mistake.line = LineReader(snapshot, own.level, seen.source_line or "")
    function = mistake.text("function")
    if seen.callee is None and function:
        seen.callee = demangled(function)
    wrong_delete = own and mistake.line and pointers.wrong_delete(snapshot, own, mistake.line)
    seen.finding = wrong_delete or EXPLAINERS[mistake.kind](mistake)
    seen.address = mistake.address or None
    seen.access = mistake.access if mistake.kind == "BAD_ACCESS" else None


def _drop_arguments_of_hook(frame: Frame, activation: Activation) -> None:
    bottom = activation.prologue.bottom if activation.prologue else frame.low
    while frame.slots and frame.slots[-1].address < bottom and frame.slots[-1].name.kind in (
            Label.ARGUMENT, Label.PADDING):
        frame.low += frame.slots.pop().size


def _examine_astray(snapshot: Snapshot, facts: Facts, sources: list[str],
                    seen: Examination) -> None:
    tracer = Backtracer(snapshot, sources)
    seen.sites, seen.is_complete = [], False
    if facts["pc"] and (call := astray.call_into_data(snapshot, facts)):
        then, seen.finding = call
        _examine_place(then, facts, sources, seen)
    elif bad := astray.bad_return(snapshot, facts):
        seen.finding, seen.sites = bad.finding, list(map(tracer.site_at, bad.pcs))
        seen.is_complete = seen.sites[-1].function in ("main", "_start")
        if line := snapshot.files.line_at(bad.pcs[0]):
            read_source(seen, line.file.path, line.number)
    elif facts["pc"]:
        region = snapshot.region_at(facts["pc"])
        evidence = Fact(Evidence.RUNNING_DATA, pc=facts["pc"], region=region and region.kind)
        seen.finding = Finding(facts["cause"], Fact(Deed.RAN_DATA), [evidence], hides_address=True)
    else:
        seen.suspect = _last_caller_below(snapshot, tracer)


def _examine_place(snapshot: Snapshot, facts: Facts, sources: list[str],
                   seen: Examination) -> Call | None:
    """Gives the innermost call in the user's own source."""
    tracer = Backtracer(snapshot, sources)
    calls = tracer.calls(ALWAYS_UNWOUND)
    is_smashed = facts["cause"] == "smashed-return-address"
    if is_smashed:  # whatever lies above an overwritten frame cannot be trusted
        calls = calls[:1]
        seen.sites, seen.is_complete = list(map(tracer.site_of, calls)), False
    else:
        seen.sites, seen.is_complete = tracer.sites()
        seen.broken_return = _broken_return(snapshot, calls)
    if own := next(filter(tracer.is_own, calls), None):
        seen.callee = tracer.callee_of(own)
        read_source(seen, own.path, own.line)
        function = snapshot.stack[own.level].function
        if seen.source_line is not None and own.line:
            seen.function_lines = (function and function.first_line or own.line, own.line)
    if own and not is_smashed:
        _read_own_frame(snapshot, own, facts, seen)
        tracer.add_arguments(seen.sites, own)
    seen.finding = seen.finding or _weigh(snapshot, facts, seen)
    return own


def _read_own_frame(snapshot: Snapshot, own: Call, facts: Facts, seen: Examination) -> None:
    seen.frame = snapshot.frame(own.level)
    if snapshot.stack[own.level].is_assembly:
        seen.registers = assembly.registers(snapshot, own.level)
        seen.stack_arguments = assembly.arguments(snapshot, own.level)
        return
    line = LineReader(snapshot, own.level, seen.source_line or "")
    seen.values = line.values()
    if seen.waits:  # which say all that there is to say of a lock
        seen.values = [each for each in seen.values if not waits.is_lock(each)]
    seen.subscript = line.subscript_at(facts["address"]) if facts["access"] else None
    if facts["cause"] not in ("timeout", "killed", "out-of-memory", "deadlock", "stack-overflow"):
        seen.finding = (seen.finding or pointers.wrong_delete(snapshot, own, line)
                        or pointers.from_dead_frame(snapshot, own, line, facts))


def _weigh(snapshot: Snapshot, facts: Facts, seen: Examination) -> Finding | None:
    """Gathers what bears on the kernel's cause, and gives a better account if there is one."""
    cause, address = facts["cause"], facts["address"]
    if cause == "abort":
        seen.abort_message = _abort_message(snapshot)
        return heap_findings.explain_abort(snapshot)
    if cause in NO_FAULTS:
        return None
    if astray.is_past_code(snapshot, facts["pc"]):
        return Finding(cause, Fact(Deed.RAN_PAST_CODE), [Fact(Evidence.PAST_CODE)],
                       hides_address=True)
    if cause == "divide-error":
        seen.divisor = _divisor(snapshot, facts["pc"])
    if cause == "past-break":
        seen.has_heap_blocks = any(each.has_blocks for each in snapshot.heaps.readers)
    if facts["access"]:
        seen.target = snapshot.whereis(address)
    if cause == "write-to-read-only" and seen.target and seen.target.start is None:
        seen.literal = literal_at(snapshot, address, seen)
    may_be_heap = facts["access"] and cause != "stack-overflow"
    return (assembly.slip(snapshot, facts)
            or (heap_findings.explain_fault(snapshot, address, facts["access"]) if may_be_heap
                else None)
            or pointers.from_overwritten_frame(seen, facts))


def _divisor(snapshot: Snapshot, pc: int) -> int | None:
    """The operand of the div or idiv at PC."""
    image = snapshot.files.at(pc)
    instruction = image.instruction_at(pc) if image else None
    if not instruction or instruction.operation not in ("div", "idiv"):
        return None
    operand = instruction.destination
    if isinstance(operand, InMemory) and operand.segment in (None, "ds", "ss"):
        contents = snapshot.memory.read(operand.address(snapshot.register), operand.size)
        return int.from_bytes(contents, "little", signed=True)
    if not isinstance(operand, str) or not (whole := whole_register(operand)):
        return None
    size = WORD if operand == whole else 1 if operand[1] in "lh" else 2
    return signed(snapshot.register(whole) >> 8 * (operand[1] == "h"), size)


def _broken_return(snapshot: Snapshot, calls: list[Call]) -> int | None:
    if not calls or not calls[-1].own_code or not snapshot.stack.has_frame(calls[-1].level + 1):
        return None
    pc = snapshot.stack[calls[-1].level + 1].pc
    return None if snapshot.is_code(pc) else pc


def _last_caller_below(snapshot: Snapshot, tracer: Backtracer) -> Site | None:
    """The function that has just returned left, below its frame, the return address of the last
    call that it made."""
    esp = snapshot.register("esp")
    region = snapshot.region_at(esp - WORD)
    lowest = max(region.start, esp - SEARCHED_DEAD_STACK) if region else esp
    for slot in range(esp - 3 * WORD, lowest, -WORD):
        word = snapshot.memory.word(slot)
        if snapshot.is_code(word) and _has_local_array(snapshot, word - 1) and (
                snapshot.call_before(word)) and (site := tracer.site_at(word - 1)).is_own:
            return site
    return None


def _has_local_array(snapshot: Snapshot, pc: int) -> bool:
    function = snapshot.files.function_at(pc)
    return any(each.is_automatic and not each.is_parameter
               and each.type.bare.kind in (Kind.ARRAY, Kind.STRUCT)
               for scope in (function.around(pc) if function else []) for each in scope.variables)


def _abort_message(snapshot: Snapshot) -> str | None:
    """glibc keeps its last words, after a 4-byte size, for debuggers to find."""
    message = snapshot.memory.word_or_zero(snapshot.files.address_of("__abort_msg") or 0)
    text = snapshot.memory.string(message + WORD, LONGEST_MESSAGE)
    return text.decode(errors="replace").strip() or None


def _who_called(now: Snapshot, event: Facts, sources: list[str]) -> tuple[Site | None, str | None]:
    """Looks at the registers and the top of the stack as they were at the remembered call."""
    stack = bytes.fromhex(event["stack"])
    then = now.with_registers({name: event[name] for name in ("eip", "esp", "ebp")})
    if not then.memory.is_readable(event["esp"]):
        return None, None
    then.memory.imagine(event["esp"], stack)
    tracer = Backtracer(then, sources)
    # A frame beyond these was found in today's stack, not in the remembered one.
    remembered = takewhile(
        lambda call: then.register("esp", call.level) <= event["esp"] + len(stack),
        tracer.calls(ALWAYS_UNWOUND))
    own = list(islice((call for call in remembered if call.own_code), 2))
    if not own:
        return None, None
    site = tracer.site_of(own[0])
    site.caller = tracer.site_of(own[1]) if own[1:] and "creator" in event else None
    return site, tracer.callee_of(own[0])
