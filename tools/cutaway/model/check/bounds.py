"""Explains an access outside its object: which array, which index, and what lies there."""

import re
from contextlib import suppress

from ..binary.types import Kind
from ..containers import CHAR, container_in
from ..crash.data import Deed, Evidence, Finding, Overrun
from ..crash.heap_findings import position
from ..errors import Unknown
from ..facts import Fact
from ..heaps.data import Block
from ..objects import Object
from ..shadow import DEAD_FRAME, ENDED_BLOCK, GUARDS, KEPT_FRAME, PAST_SIZE
from .data import Caught, Proof
from .mistake import Mistake

NEAR = 64  # bytes from the variable that a pointer on the line points into
ENDED_THREAD = 0xF4  # a mark that only the record of a mistake has


def _draw(mistake: Mistake, name: str, array: Object, index: int) -> Fact:
    """Gives the valid range, and leaves a picture of the access."""
    snapshot, bare = mistake.snapshot, array.type.bare
    count, address = bare.count, array[index].address or 0
    shown = sorted({0, 1, count - 2, count - 1} if count > 4 else set(range(count)))
    elements = {n: snapshot.values.of("", array[n]) for n in shown}
    hit = Fact(Proof.BEYOND)
    with suppress(Unknown):
        place = snapshot.whereis(address, bare.target.size)
        is_guard = snapshot.shadow and snapshot.shadow.runs(address, address + 1, GUARDS)
        if is_guard:
            hit = Fact(Proof.GUARD)
        elif place.kind not in ("heap-block", "free-block", "region"):
            hit = place.what
    mistake.seen.overrun = Overrun(name, elements, index, hit)
    return Fact(Proof.RANGE if count else Proof.EMPTY, name=name, count=count, last=count - 1)


def _arrays_on_line(mistake: Mistake) -> list[tuple[str, Object, int | None]]:
    """Each with the index that it is given, if that can be worked out."""
    found = []
    for chain in mistake.line.chains if mistake.line else []:
        for (name, whole), following in zip(chain, [*chain[1:], None]):
            with suppress(Unknown):
                container = container_in(whole)
                array = container.array if container and container.array is not None else whole
                if array.type.bare.kind != Kind.ARRAY or array.address is None:
                    continue
                part = following[1].address if following and following[0].endswith("]") else None
                offset = None if part is None else (part - array.address + 2**31) % 2**32 - 2**31
                found.append((name, array, offset and offset // (array.type.bare.target.size or 1)))
    return found


def bad_index(mistake: Mistake) -> Finding:
    index, length = mistake["left"], re.search(r"\[(\d+)\]", mistake.text("type"))
    arrays = [each for each in _arrays_on_line(mistake) if not 0 <= index < each[1].type.bare.count
              and (not length or each[1].type.bare.count == int(length[1]))]
    likeliest = [each for each in arrays if each[2] == index] or [
        each for each in arrays if each[2] is None]
    if len({name for name, _, _ in likeliest}) != 1:
        return mistake.finding(None, Fact(Proof.ANY_INDEX, index=index,
                                          type=mistake.text("type").strip("'")))
    name, array, _ = likeliest[0]
    mistake.address = array[index].address or 0
    return mistake.finding(Fact(Caught.INDEX, name=name, index=index),
                           _draw(mistake, name, array, index))


def bad_argument(mistake: Mistake) -> Finding:
    """An assertion of libstdc++ has failed."""
    for name, array, index in _arrays_on_line(mistake):
        if index is not None and not 0 <= index < array.type.bare.count:
            mistake.seen.callee = None
            return mistake.finding(Fact(Caught.INDEX, name=name, index=index),
                                   _draw(mistake, name, array, index))
    for name, whole in mistake.parts_of_line() if "empty" in mistake.text("type") else ():
        with suppress(Unknown):
            if (container := container_in(whole)) and not container.count:
                return mistake.finding(None, Fact(Proof.EMPTY, name=name))
    return mistake.finding(None)


def bad_length(mistake: Mistake) -> Finding:
    return mistake.finding(Fact(Caught.LENGTH, length=mistake["left"]))


def past_member(mistake: Mistake) -> Finding:
    array = mistake.record.at(mistake.address, CHAR.array(mistake["left"]))
    name = next((name for name, part in mistake.parts_of_line()
                 if (part.address, part.size) == (array.address, array.size)), "the array")
    return mistake.finding(Fact(Caught.OUTSIDE, access="write", what=name, is_before=False),
                           Fact(Proof.NEEDS, size=mistake.size),
                           _draw(mistake, name, array, mistake["left"]))


def bad_access(mistake: Mistake) -> Finding:
    mark, address, block = mistake["mark"], mistake.address, mistake.block
    if mark in (DEAD_FRAME, KEPT_FRAME, ENDED_BLOCK):
        return _dead(mistake, mark == ENDED_BLOCK)
    if mark == ENDED_THREAD:
        return mistake.finding(None, Fact(Proof.ENDED_THREAD, address=address))
    if block and mark == PAST_SIZE:
        return mistake.finding(None, block=block)
    if block:
        return _in_heap(mistake, block)
    pointers = [value.pointer or 0 for value in mistake.pointers_on_line()]
    variables = (mistake.snapshot.places.variable_at(at) for at in [*pointers, mistake["nearest"]])
    for name, whole in filter(None, variables):
        start = whole.address or 0
        if not -NEAR <= address - start < whole.size + NEAR or 0 <= address - start < whole.size:
            continue
        deed = Fact(Caught.OUTSIDE, access=mistake.access, is_before=address < start,
                    what=mistake.snapshot.whereis(start).what)
        if whole.type.bare.kind != Kind.ARRAY:
            return mistake.finding(deed, *_needs(mistake), Fact(
                Proof.SIZE, name=name, size=whole.size, offset=address - start))
        index = (address - start) // whole.type.bare.target.size
        return mistake.finding(deed, *_needs(mistake), _draw(mistake, name, whole, index))
    return mistake.finding(None, *_needs(mistake))


def _needs(mistake: Mistake) -> list[Fact]:
    return [Fact(Proof.NEEDS, size=mistake.size)] if mistake["function"] else []


def _in_heap(mistake: Mistake, block: Block) -> Finding:
    address = mistake.address
    evidence = [Fact(Evidence.ADDRESS_IS, address=address, what=position(address, block))]
    if not block.used:
        return mistake.finding(Fact(Deed.USED_FREED_BLOCK, access=mistake.access), *evidence,
                               block=block)
    for value in mistake.pointers_on_line():
        type = mistake.snapshot.values.pointee_type(value)
        if value.pointer == block.address and type:
            array = mistake.record.at(block.address, type.array(block.size // type.size))
            index = (address - block.address) // type.size
            evidence.append(_draw(mistake, value.name, array, index) if array.size
                            else Fact(Proof.TOO_SMALL, type=type.name, size=type.size))
            break
    deed = Fact(Deed.LEFT_BLOCK, access=mistake.access, size=block.size,
                is_before=address < block.address)
    return mistake.finding(deed, *_needs(mistake), *evidence, block=block)


def _dead(mistake: Mistake, has_only_ended: bool) -> Finding:
    if has_only_ended:
        found = mistake.snapshot.places.variable_at(mistake.address)
        return mistake.finding(found and Fact(Caught.ENDED, access=mistake.access, name=found[0]))
    below = [value for value in mistake.pointers_on_line()
             if 0 <= mistake.address - (value.pointer or 0) < 1 << 16]
    return mistake.finding(Fact(Caught.DEAD, access=mistake.access, name=below[0].name) if below
                           else None, Fact(Proof.DEAD_FRAME, address=mistake.address))
