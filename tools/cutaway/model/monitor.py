"""What only the kernel knows, asked of its stub with GDB's `monitor` command."""

import json
from typing import Any

import gdb

from .data import MemoryMap, PageWalk, Region


def ask(request: str) -> Any:
    return json.loads(gdb.execute(f"monitor {request}", to_string=True))


def memory_map() -> MemoryMap:
    reply = ask("memory")
    regions = [
        Region(r["start"], r["end"], r["permissions"], r["kind"], r["name"] or "", r["offset"],
               bool(r["shared"]), r["resident"])
        for r in reply["regions"]
    ]
    return MemoryMap(reply["pid"], reply["break_start"], reply["break"], reply["stack_limit"],
                     reply["stack_start"], regions)


def resident_ranges() -> list[tuple[int, int]]:
    return [(start, end) for start, end in ask("resident")]


def page_walk(address: int) -> PageWalk:
    reply = ask(f"pagewalk {address:x}")
    return PageWalk(address, reply["directory"], reply["directory_entry"], reply["table_entry"])
