"""What the lessons print on the serial port, and other sources to hold it against."""

import functools
import json
import re
from pathlib import Path
from types import SimpleNamespace

from elftools.elf.elffile import ELFFile

from cutaway.base.paths import BUILD
from cutaway.course import text
from cutaway.toolchain import catalog
from linux import harness
from support import cutaway

HERE = Path(__file__).parent
INITRD = BUILD / "initrd.cpio"
HEX = r"(0x[0-9a-f]{8})"
NAMES = [lesson.name for lesson in catalog.lessons()]


def binary(name):
    return BUILD / "root" / "home" / name


@functools.cache
def serial_log(kernel=harness.cutaway()):
    """The console's text for `rdinit=/init -- all`."""
    archive = INITRD.read_bytes()
    inputs = [b"the course", kernel.image.read_bytes(), archive]
    return harness.remembered(
        inputs, lambda path: path.write_text(harness.boot(kernel, archive, ["all"]))
    ).read_text()


def transcript(name, kernel=harness.cutaway()):
    """What the lesson's program and the kernel printed while it ran."""
    after_opening = serial_log(kernel).split(text.opening(catalog.find(name)))[1]
    return after_opening[:after_opening.index(f"\n[{name} ")].lstrip("\n")


def output(name, kernel=harness.cutaway()):
    lines = transcript(name, kernel).splitlines(keepends=True)
    return "".join(line for line in lines if not line.startswith("cutaway:"))


def steady(printed):
    """Leaves out what is random by design."""
    return re.sub(r"(?<=canary {9})0x\w+|(?<=/tmp/note-)\w+|(?<=process )\d+", "*", printed)


def part(name, number):
    """The output under one numbered heading."""
    return re.split(r"^== \d+\. .* ==\n", output(name), flags=re.MULTILINE)[number]


def rows(pattern, printed):
    """The groups of each match, with numbers as numbers. There must be a match."""

    def convert(group):
        return int(group, 0) if re.fullmatch(r"0x[0-9a-f]+|[-+]?(0|[1-9]\d*)", group) else group

    matches = list(re.finditer(pattern, printed, re.MULTILINE))
    assert matches, f"no {pattern!r} in:\n{printed}"
    found = [tuple(convert(group or "") for group in match.groups()) for match in matches]
    return [row[0] if len(row) == 1 else row for row in found]


def figure(pattern, printed):
    (only,) = rows(pattern, printed)
    return only


def symbols(name):
    with open(binary(name), "rb") as file:
        table = ELFFile(file).get_section_by_name(".symtab")
        return {symbol.name: symbol["st_value"] for symbol in table.iter_symbols()}


def sections(name):
    with open(binary(name), "rb") as file:
        return {
            section.name: range(section["sh_addr"], section["sh_addr"] + section["sh_size"])
            for section in ELFFile(file).iter_sections()
        }


def debug(program, *commands):
    return cutaway("debug", "--batch", *(f"--ex={command}" for command in commands), program)


def survey(name, questions):
    """Runs the lesson afresh under GDB, and returns its stops by location (see survey.py)."""
    run = debug(binary(name), f"source {HERE / 'survey.py'}", f"python survey({questions!r})")
    assert "Traceback" not in run.stderr, run.stderr
    stops = {location: [] for location in questions}
    for line in re.findall(r"^SURVEY (.*)", run.stdout, re.MULTILINE):
        stop = SimpleNamespace(**json.loads(line))
        stop.frames = [SimpleNamespace(**frame) for frame in stop.frames]
        stops[stop.at].append(stop)
    assert all(stops.values()), run.stdout + run.stderr
    return stops


def stops_at(name, location, *questions):
    return survey(name, {location: questions})[location]


def line_of(name, code):
    """A GDB location for the one line of the lesson's source that holds CODE."""
    source = catalog.find(name).sources[0]
    (number,) = [n for n, line in enumerate(source.read_text().splitlines(), 1) if code in line]
    return f"lessons/{source.name}:{number}"


def address(frame, variable):
    return frame.variables[variable]["address"]


def value(frame, variable):
    return int(frame.variables[variable]["text"].split()[0], 0)


def recordings(name):
    """For each RECORD of the lesson, the steps that GDB's stepi takes through it."""
    return [stop.answers[0] for stop in stops_at(name, "fork_recorder", "!recording")]


def entry_and_return(steps):
    """The steps just after a recording's first call, and just after its return."""
    call = next(i for i, step in enumerate(steps) if step["instruction"].startswith("call"))
    entry = steps[call + 1]
    return entry, next(step for step in steps[call:] if step["eip"] == entry["stack"][0])


def as_gdb_spells(instruction):
    return re.sub(r"^call 0x\w+ <(\w+).*", r"call \1", " ".join(instruction.split()))
