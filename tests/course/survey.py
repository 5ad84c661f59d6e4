"""Runs inside GDB, and reports stops with GDB's own commands only, none of Cutaway's."""

import json
import re

import gdb

REGISTERS = ("eip", "esp", "ebp", "eax", "ecx", "edx")
END_OF_RECORDING = "nopl"


def number(expression):
    return int(gdb.parse_and_eval(f"(unsigned long long)({expression})")) & 0xFFFFFFFF


def registers():
    return {name: number("$" + name) for name in REGISTERS}


def variables(frame):
    found = {}
    block = frame.block() if frame.function() else None
    while block:
        for symbol in block:
            if (symbol.is_variable or symbol.is_argument) and symbol.name not in found:
                value = symbol.value(frame)
                if value.address is not None:
                    found[symbol.name] = describe_value(value)
        block = None if block.function else block.superblock
    return found


def describe_value(value):
    try:
        text = value.format_string(max_elements=16)
    except gdb.error:  # an array whose length has not been set yet
        text = None
    return {"address": int(value.address), "size": value.type.sizeof, "text": text}


def describe(frame):
    frame.select()
    saved = re.findall(r"(\w+) at (0x\w+)", gdb.execute("info frame", to_string=True))
    return {
        "function": frame.name(),
        "variables": variables(frame),
        "saved": {name: int(address, 16) for name, address in saved},
        **{name: number("$" + name) for name in ("eip", "esp", "ebp")},
    }


def frames():
    frame, found = gdb.newest_frame(), []
    while frame and len(found) < 8:
        try:
            found.append(describe(frame))
            frame = frame.older()
        except gdb.error:  # the overflow lesson smashes its frame
            break
    gdb.newest_frame().select()
    return found


def recording():
    """From the start of fork_recorder, steps through the statement that it was called for."""
    gdb.execute("finish", to_string=True)
    steps = []
    while not steps or not steps[-1]["instruction"].startswith(END_OF_RECORDING):
        instruction = gdb.newest_frame().architecture().disassemble(number("$eip"))[0]["asm"]
        steps.append({"instruction": " ".join(instruction.split()), **registers()})
        steps[-1]["stack"] = [number(f"((unsigned *)$esp)[{i}]") for i in range(4)]
        gdb.execute("stepi", to_string=True)
    return steps


def answer(question):
    if question == "!recording":
        return recording()
    if question.startswith("!"):
        return gdb.execute(question[1:], to_string=True)
    return number(question)


def survey(questions):
    """At each stop at a location in QUESTIONS, evaluates its expressions and its !commands."""
    gdb.execute("set language c", to_string=True)
    gdb.execute("handle SIGSEGV nostop noprint pass", to_string=True)
    locations = {gdb.Breakpoint(location).number: location for location in questions}
    hits = []
    gdb.events.stop.connect(lambda event: hits.extend(getattr(event, "breakpoints", [])))
    while True:
        hits.clear()
        gdb.execute("continue", to_string=True)
        if not gdb.selected_inferior().pid:
            return
        for location in [locations[hit.number] for hit in hits]:
            stop = {"at": location, "frames": frames(), **registers()}
            stop["answers"] = [answer(question) for question in questions[location]]
            print("\nSURVEY", json.dumps(stop), flush=True)
