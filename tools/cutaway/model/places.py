"""Says what an address belongs to, as exactly as the evidence allows."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from .binary.cxx_names import demangled, plain_name
from .binary.types import Kind, Type
from .containers import class_name, is_opaque
from .data import KERNEL_BASE, PAGE_SIZE, RESERVED_END, HeapBlock, Place, Region, Thread
from .facts import Fact, Label, Where
from .objects import Object
from .stack.calls import Stack
from .stack.claims import Claim
from .stack.layout import Layout
from .state import State


def path_within(type: Type, offset: int, wanted_size: int | None) -> str:
    """Names the part at OFFSET, such as `[2].next`. A struct and its first member share an
    address: WANTED_SIZE, the size of what a pointer points at, chooses between them."""
    bare = type.bare
    if offset == 0 and (wanted_size is None or bare.size <= wanted_size):
        return ""
    if class_name(type) == "array" and bare.members:
        return path_within(bare.members[0].type, offset, wanted_size)
    if bare.kind == Kind.ARRAY and bare.target.size:
        item = bare.element(offset // bare.target.size)
        return item.name + path_within(item.type, offset - item.offset, wanted_size)
    if bare.kind == Kind.STRUCT and not is_opaque(type):
        for item in reversed(bare.members):  # a base class may end beyond its own members
            if item.offset <= offset < item.offset + item.type.size and not item.bits:
                rest = path_within(item.type, offset - item.offset, wanted_size)
                if rest.startswith(".") and (item.is_base_class or not item.name):
                    return rest
                if item.name:
                    return f".{plain_name(item.name)}{rest}"
    return f" + {offset}" if offset else ""


def outside_regions(address: int) -> Place:
    if address == 0:
        return Place("null", Fact(Where.NULL))
    if address < RESERVED_END:
        return Place("reserved", Fact(Where.NEAR_NULL, address=address))
    if address >= KERNEL_BASE:
        return Place("kernel", Fact(Where.KERNEL))
    return Place("unmapped", Fact(Where.UNMAPPED))


def _extended(label: Fact, path: str) -> Fact:
    """The label of a part of a variable."""
    if "what" in label.values:
        return Fact(label.kind, **label.values | {"what": _extended(label["what"], path)})
    return Fact(label.kind, name=label["name"] + path) if "name" in label.values else label


def place_among(slots: list[Claim], address: int, size: int | None,
                in_frame: Callable[[Fact], Fact], level: int | None = None) -> Place:
    """SLOTS are those of the frame that holds ADDRESS. IN_FRAME adds whose frame that is."""
    slot = next(slot for slot in slots if slot.address <= address)
    label, offset = slot.name, address - slot.address
    if label.kind == Label.KEPT:
        return Place("dead-frame", Fact(Where.DEAD_FRAME))
    if slot.type is not None:
        label = _extended(label, path_within(slot.type, offset, size))
    elif slot.kind == "unknown":
        label = Fact(Label.FRAME)
    elif offset and slot.kind != "padding":
        label = Fact(Label.WITH_OFFSET, what=label, offset=offset)
    return Place("frame", in_frame(label), level=level, start=slot.address, size=slot.size,
                 path=label["name"] if label.kind == Label.VARIABLE else None)


def named(thread: Thread) -> Fact:
    return Fact(Where.THREAD, number=thread.number)


def _seen_from_outside(place: Place, owner: Thread) -> Place:
    """A level means nothing in another thread's backtrace."""
    if place.kind not in ("frame", "dead-frame"):
        return place
    return replace(place, what=Fact(Where.IN_THREAD, what=place.what, thread=named(owner)),
                   level=None, thread=owner.number)


class Places:
    def __init__(self, state: State, stack: Stack,
                 heap_block_at: Callable[[int], HeapBlock | None],
                 places_of: Callable[[Thread], "Places"]) -> None:
        self._places_of = places_of
        self._state = state
        self._stack = stack
        self._heap_block_at = heap_block_at

    def find(self, address: int, size: int | None) -> Place:
        """SIZE is that of the thing expected at ADDRESS, if known."""
        region, esp = self._state.region_at(address), self._stack[0].esp
        if address >= KERNEL_BASE and esp >= KERNEL_BASE:
            return self._in_kernel(address, size)
        if region is None:
            return outside_regions(address)
        place, owner = None, self._state.map.owner_of_stack(address)
        if owner and owner.tid != self._state.map.tid:
            return _seen_from_outside(self._places_of(owner).find(address, size), owner)
        if region.kind == "stack" or owner or self._state.region_at(esp) is region:
            place = self._in_frames(address, size)
        if not place and (region.kind == "stack" or owner):
            place = self._in_rest_of_stack(address, region)
        return self.in_region(address, size, region, place or self._near_thread(address, region))

    def _near_thread(self, address: int, region: Region) -> Place | None:
        """glibc maps a thread's guard page, its stack and its thread-local variables together."""
        for thread in self._state.map.threads:
            if thread.stack_start <= address < thread.stack_end:
                kind = Where.STACK_OF
            elif thread.has_guard and 0 < thread.stack_start - address <= PAGE_SIZE:
                kind = Where.GUARD_OF
            elif region.start < thread.stack_end <= address <= thread.thread_pointer:
                kind = Where.DATA_OF
            else:
                continue
            return Place("region", Fact(kind, thread=named(thread)))
        return None

    def in_region(self, address: int, size: int | None, region: Region,
                  place: Place | None = None) -> Place:
        """PLACE is what the stack has at ADDRESS, if anything."""
        if not place and region.kind in ("code", "rodata", "data", "bss", "library"):
            place = self._in_static(address, size) or self._at_label(address, region)
        if not place and region.kind in ("heap", "mapping"):
            place = self._in_heap(address)
        place = place or Place("region", Fact(Where.REGION, kind=region.kind, file=region.name))
        place.region = region.kind
        return place

    def variable_at(self, address: int) -> tuple[str, Object] | None:
        """The whole local or static variable that holds ADDRESS."""
        memory, image = self._state.memory, self._state.files.at(address)
        if image and (static := image.static_holding(address)):
            return static.name, Object(memory, static.type, static.address)
        if (owner := self._state.map.owner_of_stack(address)) and owner.tid != self._state.map.tid:
            return self._places_of(owner).variable_at(address)
        layout = None if image else self._stack.layout_containing(address)
        slot = next((each for each in (layout.slots if layout else []) if each.address <= address),
                    None)
        if not slot or not slot.type:
            return None
        label = slot.name.values.get("what", slot.name)
        if label.kind != Label.VARIABLE:
            return None
        return label["name"], Object(memory, slot.type, slot.address)

    def code(self, pc: int) -> Fact:
        files = self._state.files
        line = files.line_at(pc)
        return Fact(Where.CODE, function=files.function_name(pc), file=line and line.file.name,
                    line=line and line.number, library=files.library_at(pc))

    def in_frame(self, layout: Layout, what: Fact) -> Fact:
        """Under recursion the function's name is not enough."""
        call = layout.activation.call
        if call.kind in ("signal", "trap"):
            return Fact(Where.IN_INTERRUPTION, kind=call.kind)
        if call.function is None:
            return Fact(Where.IN_NAMELESS_FRAME, level=call.level)
        namesakes = sum(other.function == call.function
                        for other in self._stack.calls(call.level + 2))
        return Fact(Where.IN_ONE_OF_FRAMES if namesakes > 1 else Where.IN_FRAME,
                    function=call.function, what=what, level=call.level)

    def _in_kernel(self, address: int, size: int | None) -> Place:
        """The kernel itself is being debugged."""
        code = Place("code", self.code(address)) if self._state.is_code(address) else None
        place = code or self._in_static(address, size) or self._in_frames(address, size)
        place = place or outside_regions(address)
        place.region = "kernel" if self._state.memory.is_readable(address) else None
        return place

    def _in_frames(self, address: int, size: int | None) -> Place | None:
        layout = self._stack.layout_containing(address)
        if layout is None:
            return None
        return place_among(layout.slots, address, size, partial(self.in_frame, layout),
                           layout.activation.level)

    def _in_rest_of_stack(self, address: int, region: Region) -> Place | None:
        if address >= self._state.map.stack_start:
            return Place("arguments", Fact(Where.ARGUMENTS))
        live = self._stack.lowest_esp_in(region)
        if live is not None and address < live:
            return Place("dead-frame", Fact(Where.DEAD_FRAME))
        return Place("region", Fact(Where.START_UP)) if self._stack.is_above_main(address) else None

    def _in_static(self, address: int, size: int | None) -> Place | None:
        image = self._state.files.at(address)
        has_statics = image and not image.is_library and not image.is_code(address)
        static = image.static_holding(address) if image and has_statics else None
        if not static:
            return None
        path = static.name + path_within(static.type, address - static.address, size)
        return Place("static", Fact(Where.STATIC, name=path, is_global=static.is_global,
                                    function=static.function),
                     start=static.address, size=static.type.size, path=path)

    def _at_label(self, address: int, region: Region) -> Place | None:
        label = self._state.files.label_at(address)
        if label is None:
            return None
        if label.section.is_code and "x" in region.permissions:
            return Place("code", self.code(address))
        if label.start != address or label.name.startswith("__"):
            return None
        name = demangled(label.name)
        within = region.name.rpartition("/")[2] if region.kind == "library" else ""
        return Place("static", Fact(Where.LABEL, name=name, within=within or label.section.name),
                     start=address, path=None if region.kind == "library" else name)

    def _in_heap(self, address: int) -> Place | None:
        block = self._heap_block_at(address)
        if block is None:
            return None
        what = Fact(Where.BLOCK, size=block.size, is_used=block.used)
        if address != block.address:
            what = Fact(Where.HEADER if address < block.address else Where.IN_BLOCK, block=what,
                        offset=address - block.address)
        return Place("heap-block" if block.used else "free-block", what, start=block.address,
                     size=block.size)
