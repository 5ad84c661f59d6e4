"""Runs inside GDB, and compares the model with what GDB itself reads: frame by frame, and value by
value."""

import json
import re

import gdb

from cutaway.in_gdb.target import GDB_VERSION, snapshot
from cutaway.model.binary.cxx_names import plain_name
from cutaway.model.containers import is_opaque
from cutaway.model.errors import Unknown

MOST_FRAMES, MOST_ELEMENTS = 30, 6
KINDS = {gdb.NORMAL_FRAME: "call", gdb.INLINE_FRAME: "inlined", gdb.TAILCALL_FRAME: "tail-call",
         gdb.SIGTRAMP_FRAME: "signal"}
RECORDS = gdb.TYPE_CODE_STRUCT, gdb.TYPE_CODE_UNION
POINTERS = gdb.TYPE_CODE_PTR, gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF

tally = {"frames": 0, "values": 0, "differences": []}


def same(what, ours, theirs):
    if ours != theirs:
        tally["differences"].append(f"at {gdb.newest_frame().pc():#x}, {what}: {ours} != {theirs}")
    return ours == theirs


def own_symbols(frame):
    block = frame.block()
    while block:
        yield from (each for each in block if (each.is_variable or each.is_argument)
                    and each.addr_class not in (gdb.SYMBOL_LOC_STATIC, gdb.SYMBOL_LOC_UNRESOLVED))
        block = None if block.function else block.superblock


def compare_value(model, what, ours, theirs):
    """OURS is an Object."""
    type = theirs.type.strip_typedefs()
    if type.code == gdb.TYPE_CODE_ARRAY:
        first, last = type.range()
        size = max(last - first + 1, 0) * type.target().sizeof  # Free Pascal overstates a string's
        if 0 < size < 1 << 24 and same(f"size of {what}", ours.size, size):
            for index in range(first, last + 1)[:MOST_ELEMENTS]:
                compare_value(model, f"{what}[{index}]", ours[index], theirs[index])
    elif type.code in RECORDS:
        same(f"size of {what}", ours.size, type.sizeof)
        for field in [] if is_opaque(ours.type) else type.fields():
            if field.name and hasattr(field, "bitpos") and not field.is_base_class:
                compare_value(model, f"{what}.{field.name}", ours[field.name], theirs[field])
    else:
        tally["values"] += 1
        value = model.values.of("", ours)
        try:
            if theirs.is_optimized_out:
                same(f"absence of {what}", value.is_missing, True)
            elif type.code == gdb.TYPE_CODE_PTR:
                same(what, value.pointer, int(theirs))
            elif type.code in POINTERS:
                same(what, value.pointer, int(theirs.referenced_value().address))
            elif type.code in (gdb.TYPE_CODE_CHAR, gdb.TYPE_CODE_INT):  # Pascal quotes otherwise
                same(what, value.text.split()[0], str(int(theirs)))
            else:
                same(what, value.text, theirs.format_string())
        except gdb.MemoryError:
            same(f"absence of {what}", value.is_missing, True)


def compare_variables(model, activation, frame):
    symbols = list(own_symbols(frame))
    ours = {each.name: each for each in reversed(activation.variables)}
    if not activation.unit.is_optimised:
        gone = {each.name for each in symbols if each.addr_class == gdb.SYMBOL_LOC_OPTIMIZED_OUT}
        same("variables", set(ours) - gone, {each.name for each in symbols} - gone)
    frame.select()  # GDB finds a variable-length array's bounds in the selected frame
    for symbol in {each.name: each for each in reversed(symbols)}.values():
        try:
            theirs = frame.read_var(symbol)
            is_gone = theirs.is_optimized_out or "synthetic pointer" in (
                theirs.format_string(raw=True) if theirs.type.sizeof <= 4 else "")
        except (gdb.error, UnicodeDecodeError):
            continue
        try:
            source = activation.read(ours[symbol.name])
        except (Unknown, KeyError):
            same(f"absence of {symbol.name}", True, is_gone)
            continue
        if theirs.address is not None and theirs.type.strip_typedefs().code not in POINTERS[1:]:
            same(f"&{symbol.name}", source.address, int(theirs.address))
        if not is_gone:
            compare_value(model, symbol.name, source, theirs)


def is_stretched(activation):
    """Newer GDBs let an inlined call go on past the end that DWARF gives. The model does not."""
    pc, image = activation.code_address, activation.frame.image
    if GDB_VERSION <= 16 or not (function := image and image.function_at(pc)):
        return False
    block, calls = gdb.block_for_pc(pc), 0
    while block:
        block, calls = block.superblock, calls + bool(block.function)
    return calls > sum(not scope.is_block for scope in function.around(pc))


def compare_stop():
    model, frame = snapshot(), gdb.newest_frame()
    for level in range(MOST_FRAMES):
        # Beyond a return address that is not code, GDB only guesses.
        if not frame or not frame.name() and not gdb.solib_name(frame.pc()) and level:
            break
        if not same(f"frame #{level}", model.stack.has_frame(level), True):
            break
        activation, line = model.stack[level], frame.find_sal().line
        if is_stretched(activation):
            break
        tally["frames"] += 1
        same(f"kind and pc of #{level}", (activation.kind, activation.pc),
             (KINDS[frame.type()], frame.pc()))
        for name in ("esp", "ebp", "ebx", "esi", "edi") if activation.kind == "call" else ():
            same(f"{name} of #{level}", activation.register(name),
                 int(frame.read_register(name)) % 2**32)
        if line and frame.function() and activation.function:
            same(f"line of #{level}", activation.call.line, line)
            name = plain_name(re.sub(r"\[abi:\w+\]", "", frame.name()))
            same(f"name of #{level}", activation.call.function.rpartition("::")[2] in name, True)
            if activation.kind != "tail-call":
                compare_variables(model, activation, frame)
        frame = frame.older()
    gdb.newest_frame().select()


def finish():
    print("@@@" + json.dumps(tally))


def at_the_end():
    gdb.execute("continue", to_string=True)
    compare_stop()
    finish()


def at_each_line(most_stops):
    """Stops wherever a line of the program's own source begins for the first time."""
    program = snapshot().files.executable
    addresses = {address for unit in program.debug.units()
                 for address in unit.unit.lines.addresses()
                 if (line := program.line_at(address)) and line.file.is_own}
    for address in addresses:
        gdb.Breakpoint(f"*{address}", internal=True, temporary=True).silent = True
    gdb.execute("handle all nostop noprint pass", to_string=True)
    for _ in range(most_stops):
        gdb.execute("continue", to_string=True)
        if not gdb.selected_inferior().pid:
            break
        compare_stop()
    finish()
