"""The calls in progress, from the innermost out to main. They are unwound only as far as asked."""

from collections.abc import Iterator, Mapping

from ..binary.entries import Entry, lineage, own_value
from ..binary.expressions import evaluate
from ..binary.image import Image
from ..binary.scopes import CallSite, Scope
from ..data import Call, Region
from ..errors import Unknown
from ..objects import Object
from ..state import State
from .activation import Activation, call_site_of
from .layout import Layout
from .unwinding import MachineFrame

MOST_TAIL_CALLS = 4  # in a row


class Stack:
    def __init__(self, state: State, search_depth: int, registers: Mapping[str, int]) -> None:
        self._state = state
        self._search_depth = search_depth
        self._deepest_asked = 0
        self._activations: list[Activation] = []
        self._layouts: list[Layout] = []
        self._unwinder = self._unwind(registers)
        self._is_unwound = False

    def has_frame(self, level: int) -> bool:
        while len(self._activations) <= level and not self._is_unwound:
            outer = next(self._unwinder, None)
            self._activations += [outer] if outer else []
            self._is_unwound = outer is None
        return level < len(self._activations)

    def __getitem__(self, level: int) -> Activation:
        self.has_frame(level)
        return self._activations[level]

    def calls(self, count: int) -> list[Call]:
        """The innermost COUNT calls, or as many as there are."""
        self.has_frame(count - 1)
        return [activation.call for activation in self._activations[:count]]

    def _unwind(self, registers: Mapping[str, int]) -> Iterator[Activation]:
        frame: MachineFrame | None = MachineFrame(self._state, registers, True)
        last = None
        while frame:
            for last in self._sharing(frame, last):
                yield last
            assert last
            caller = None if _is_outermost(last) else frame.caller
            jumps = _tail_calls(last, caller) if caller else None
            last.is_called_directly = jumps == []
            for function, site in reversed(jumps or []):
                assert caller
                gone = MachineFrame(self._state, {"eip": site.return_address, "esp": caller.esp},
                                    False)
                last = Activation(gone, last, "tail-call", [function],
                                  self._state.files.line_at(gone.code_address))
                yield last
            frame = caller

    def _sharing(self, frame: MachineFrame, inner: Activation | None) -> list[Activation]:
        """The calls that have been inlined at FRAME's instruction, and then its own function."""
        pc, image = frame.code_address, frame.image if frame.kind == "call" else None
        function, line = (image.function_at(pc), image.line_at(pc)) if image else (None, None)
        around = function.around(pc) if function else []
        inlined = sum(scope.is_inlined for scope in around)
        shown = self._state.target.inlined_calls_shown() if inlined and not inner else None
        found, scopes = [], []
        for scope in around:
            scopes.append(scope)
            if scope.is_inlined:
                if shown is None or inlined <= shown:
                    found.append(inner := Activation(frame, inner, "inlined", scopes, line))
                scopes, line, inlined = [], scope.called_at, inlined - 1
        return [*found, Activation(frame, inner, frame.kind, scopes, line)]

    # Finding a variable by its name.

    def variable(self, level: int, name: str) -> Object | None:
        """What NAME means in that call. Raises Unknown if that has no value now."""
        activation = self[level]
        for scope in activation.scopes:
            if found := next((each for each in scope.variables if each.name == name), None):
                return activation.read(found)
        outer = self._enclosing_level(activation)
        return None if outer is None else self.variable(outer, name)

    def _enclosing_level(self, activation: Activation) -> int | None:
        """The call that a nested function's access link leads to."""
        function = activation.function
        if not function or not own_value(function.entry, "static_link"):
            return None
        link = function.unit.location_of(function.entry, activation.code_address, "static_link")
        cfa = evaluate(link, activation.evaluator)
        levels = range(activation.level + 1, activation.level + self._search_depth)
        return next((level for level in filter(self.has_frame, levels) if self[level].kind == "call"
                     and (found := self[level].frame.link) and found.cfa == cfa), None)

    def static(self, level: int, name: str) -> Object:
        """The global or file's static that this call means by NAME."""
        activation = self[level]
        image = activation.frame.image
        found = image.variable_seen_from(activation.code_address, name) if image else None
        if not found:
            raise Unknown
        return activation.read(found)

    # Finding the frame that holds an address.

    def layout(self, level: int) -> Layout:
        while len(self._layouts) <= level:
            inner = self._layouts[-1] if self._layouts else None
            self._layouts.append(Layout(self[len(self._layouts)], inner, self._state.map))
        return self._layouts[level]

    def extend_search(self, level: int) -> None:
        """From now on, the search's depth counts from LEVEL."""
        self._deepest_asked = max(self._deepest_asked, level)

    def layout_containing(self, address: int) -> Layout | None:
        """Passes over most frames by their esp alone, which costs little."""
        level = 0
        while level < self._deepest_asked + self._search_depth and self.has_frame(level):
            esp = self[level].esp
            beyond = self[level + 2].esp if self.has_frame(level + 2) else None
            if address >= esp and (beyond is None or address < beyond or beyond < esp):
                layout = self.layout(level)
                if layout.low <= address < layout.high:
                    return layout
            elif address < esp and (home := self._state.region_at(esp)) and home.kind == "stack":
                break
            level += 1
        return None

    def lowest_esp_in(self, region: Region) -> int | None:
        """Frames below it are dead. A signal handler may be running on another stack."""
        level = 0
        while level < self._search_depth and self.has_frame(level):
            if region.start <= self[level].esp < region.end:
                return self[level].esp if self[level].frame.was_interrupted else None
            level += 1
        return None

    def is_above_main(self, address: int) -> bool:
        last = self._activations[-1]
        return self._is_unwound and last.call.function == "main" and address > last.esp


def begins_thread(frame: MachineFrame) -> bool:
    """Its caller is clone, at the very top of a thread's stack."""
    return bool(frame.state.map.thread and frame.caller and frame.caller.is_at_top_of_thread)


def _is_outermost(activation: Activation) -> bool:
    frame = activation.frame
    if activation.kind != "call":
        return False
    if activation.call.function == "main":  # unless the program itself has called it
        line = frame.state.files.line_at(frame.caller.code_address) if frame.caller else None
        return not (line and line.file.is_own)
    if begins_thread(frame):
        return True
    # Beyond a return address that is not code, there would only be guesses.
    return activation.is_first or not frame.has_code and activation.entry_esp is None


def _function_of(image: Image, entry: Entry | None) -> Scope | None:
    start = entry and (own_value(entry, "low_pc") or 0)
    address = start + image.elf.bias if start else entry and image.address_of(entry)
    return image.function_at(address) if address else None


def _tail_calls(callee: Activation, caller: MachineFrame) -> list[tuple[Scope, CallSite]] | None:
    """The jumps that have led from the function that CALLER called to CALLEE. None if the debug
    information does not show exactly one way."""
    image, goal, first = caller.image, callee.function, call_site_of(caller)

    def ways(site: CallSite, depth: int) -> Iterator[list[tuple[Scope, CallSite]]]:
        assert image and goal
        function = _function_of(image, site.callee)
        if function is goal or site.callee and site.callee in lineage(goal.entry):
            yield []
        elif function and depth < MOST_TAIL_CALLS:
            for jump in (each for each in function.call_sites if each.is_tail_call):
                yield from ([(function, jump), *rest] for rest in ways(jump, depth + 1))

    found = list(ways(first, 0)) if image and goal and first else []
    return found[0] if len(found) == 1 else None
