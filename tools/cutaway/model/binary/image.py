"""One loaded file, and what its symbols, debug information and code say about an address."""

import functools
import re
from functools import cached_property

from .call_frames import CallFrameTable, Row
from .code import Code
from .contents import Contents, Static
from .cxx_names import demangled
from .debug_info import DebugInfo
from .elf import Elf
from .entries import Entry, text_of
from .instructions import LONGEST, Instruction, decode
from .labels import Label, Labels
from .lines import SourceLine
from .scopes import Scope, Variable
from .unit import Unit

LONGEST_UNSIZED_FUNCTION = 4096  # bytes read where only a label marks the start
LOCAL_LABEL = re.compile(r"(\w+)\.[A-Za-z_]\w*")


class Image:
    def __init__(self, contents: bytes, path: str, mapped_at: int) -> None:
        self.path = path  # in the machine
        self.elf = Elf(contents, mapped_at)
        self.is_library = bool(re.search(r"\.so[.\d]*$", path))
        remember = functools.lru_cache(maxsize=4096)
        self.unit_at = remember(self._unit_at)
        self.line_at = remember(self._line_at)
        self.function_at = remember(self._function_at)
        self.label_at = remember(self._label_at)
        self.function_label = remember(self._function_label)
        self.call_frame_at = remember(self._call_frame_at)
        self._code: dict[int, Code | None] = {}

    @cached_property
    def labels(self) -> Labels:
        return Labels(self.elf)

    @cached_property
    def debug(self) -> DebugInfo | None:
        return DebugInfo(self.elf, self.is_library) if self.elf.section(".debug_info") else None

    def _contents_at(self, pc: int) -> Contents | None:
        return self.debug.unit_at(pc) if self.debug else None

    def _unit_at(self, pc: int) -> Unit | None:
        contents = self._contents_at(pc)
        return contents.unit if contents else None

    def _line_at(self, pc: int) -> SourceLine | None:
        unit = self.unit_at(pc)
        return unit.lines.line_at(pc) if unit else None

    def _function_at(self, pc: int) -> Scope | None:
        """The function whose code is at PC, inlined calls aside."""
        contents = self._contents_at(pc)
        return contents.function_at(pc) if contents else None

    def _label_at(self, address: int) -> Label | None:
        return self.labels.before(address)

    def _function_label(self, pc: int) -> Label | None:
        """Where the function at PC starts. To nasm, `sum.loop` is a place within `sum`."""
        label = self.label_at(pc)
        while label and not label.size and (local := LOCAL_LABEL.fullmatch(label.name)):
            before = self.label_at(label.start - 1)
            if not before or before.name.partition(".")[0] != local[1]:
                break
            label = before
        return label

    def function_name(self, pc: int) -> str | None:
        if function := self.function_at(pc):
            return function.name
        label = self.function_label(pc)
        return demangled(label.name) + "@plt" * label.is_stub if label else None

    def is_own_assembly(self, pc: int) -> bool:
        line = self.line_at(pc)
        return line is not None and line.file.is_own and line.file.is_assembly

    def instruction_at(self, pc: int) -> Instruction | None:
        return next(decode(self.elf.read(pc, LONGEST), pc), None)

    def own_functions(self) -> list[int]:
        """Their starts. Only the line tables list nested functions, lambdas and assembly alike."""
        starts = set()
        for contents in self.debug.units() if self.debug else ():
            for address in contents.unit.lines.addresses():
                line = self.line_at(address)
                if line and line.file.is_own and (start := self.function_start(address)):
                    starts.add(start)
        return sorted(starts)

    def function_start(self, pc: int) -> int | None:
        found = self.function_at(pc) or self.function_label(pc)
        return found.start if found else None

    def is_code(self, address: int) -> bool:
        section = self.elf.section_at(address)
        return section is not None and section.is_code

    def code_at(self, pc: int) -> Code | None:
        """The function that contains PC, if anything says where it starts."""
        function = self.function_at(pc)
        label = None if function else self.function_label(pc)
        spans = function.ranges if function else [self._extent(label)] if label else []
        if spans and spans[0].start not in self._code:
            instructions = [each for span in spans
                            for each in decode(self.elf.read(span.start, len(span)), span.start)]
            self._code[spans[0].start] = Code(instructions) if instructions else None
        return self._code[spans[0].start] if spans else None

    def _extent(self, label: Label) -> range:
        end = label.start + label.size if label.size else self.labels.after(label)
        while (not label.size and self.function_label(end) == label
               and (inner := self.label_at(end))):
            end = self.labels.after(inner)
        return range(label.start,
                     end if label.size else min(end, label.start + LONGEST_UNSIZED_FUNCTION))

    @cached_property
    def _call_frame_tables(self) -> list[CallFrameTable]:
        tables = []
        if self.debug and (given := self.debug.dwarf.debug_frame_sec):
            tables.append(CallFrameTable(given.stream.getvalue(), 0, self.elf.bias, False))
        if section := self.elf.section(".eh_frame"):
            tables.append(CallFrameTable(self.elf.contents_of(section), section.start,
                                         self.elf.bias, True))
        return tables

    def _call_frame_at(self, pc: int) -> Row | None:
        return next(filter(None, (table.row_at(pc) for table in self._call_frame_tables)), None)

    def static_holding(self, address: int) -> Static | None:
        label = self.label_at(address)
        static = self.debug.static_at(label.start) if self.debug and label else None
        return static if static and address < static.address + static.type.size else None

    def variable_seen_from(self, pc: int, name: str) -> Variable | None:
        """The global or file's static that the code at PC would mean by NAME."""
        contents = self._contents_at(pc)
        return contents.variable(name) if contents else None

    def address_of(self, entry: Entry) -> int | None:
        """Where the linker has put a function or variable that a unit only declares."""
        return self.labels.address_of(text_of(entry, "linkage_name") or text_of(entry))


@functools.lru_cache(maxsize=32)
def image_of(contents: bytes, path: str, mapped_at: int) -> Image:
    """What has been read at one stop serves for the next."""
    return Image(contents, path, mapped_at)
