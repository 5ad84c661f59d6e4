"""Replays traces of malloc, realloc and free against allocators. It checks alignment, overlap and
contents, and measures peak utilisation and instructions per operation. The status is 0 if every
replay was valid, 1 if one was not, and 125 if the lab could not be run."""

import argparse
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from cutaway.base import terminal
from cutaway.base.errors import CutawayError
from cutaway.base.options import (Options, add_compile_timeout, parse_flags, parse_megabytes,
                                  parse_seconds)
from cutaway.base.outputs import Inputs
from cutaway.base.workspace import workspace
from cutaway.lab import allocators, trace_file
from cutaway.lab.replay import Bench
from cutaway.lab.results import Result, Table, failure_line, write_json
from cutaway.running import results
from cutaway.toolchain import rebuild
from cutaway.toolchain.program import named_inputs
from cutaway.views.outcome import Outcome

USUAL_HEAPS = ["free-list", "bitmap", "pool", "composite", "glibc"]


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("traces", nargs="*", metavar="TRACE",
        help="a file in the CS:APP malloc lab's format, or a shipped trace (by default, all of "
             f"them): {', '.join(trace_file.shipped_names())}")
    add("--heap", dest="heaps", action="append", metavar="NAME|FILE.c",
        help=f"your own allocator, or one of {', '.join(allocators.NAMES)}; may be repeated "
             f"(default: {', '.join(USUAL_HEAPS)})")
    add("--starter", action="store_true", help="print an allocator to start from")
    add("--json", type=Path, metavar="FILE", help="write the results as JSON")
    add("--cflags", type=parse_flags, action="extend", default=[], metavar="FLAGS",
        help="more flags for compiling your allocator, after -O2")
    add_compile_timeout(parser)
    add("--mem", type=parse_megabytes, default=Options.mem, metavar="MB",
        help="the machine's RAM (default: %(default)s)")
    add("--timeout", type=parse_seconds, metavar="SECONDS", help="count a replay as failed if it "
                                                                 "takes longer than this")


def after_wrong_usage(words: list[str], error: CutawayError) -> None:
    results.clear_after_wrong_usage(words, error, partial(_write_failure, []))


def _write_failure(found: list[Result], outcome: Outcome, path: Path) -> None:
    last_line = (outcome.message or outcome.kind).rpartition("\n")[2]
    write_json(path, found, message=last_line)


def execute(args: argparse.Namespace) -> int:
    if args.starter:
        sys.stdout.write(allocators.STARTER.read_text())
        return 0
    words = [*args.traces, *args.arguments]
    sources = [word for word in words if word.lower().endswith(".c")]  # so --heap is meant
    heaps = [*(args.heaps or []), *sources] or USUAL_HEAPS
    traces = [word for word in words if word not in sources] or trace_file.shipped_names()
    options = Options(cflags=args.cflags, compile_timeout=args.compile_timeout, mem=args.mem,
                      timeout=args.timeout, json=args.json)
    inputs = Inputs(named_inputs([*heaps, *traces], options))
    found: list[Result] = []
    with results.recording_failure(options, inputs, partial(_write_failure, found)):
        found.extend(_measure(heaps, traces, options, inputs))
        write_json(args.json, found)
    return int(any(result.failure for result in found))


def _measure(heaps: list[str], trace_names: list[str], options: Options,
             inputs: Inputs) -> Iterator[Result]:
    """Everything that can be refused is, before the first replay."""
    for name in heaps:
        allocators.check_name(name)
    traces = list(map(trace_file.load, trace_names))
    rebuild.kernel()
    with workspace() as directory:
        linked = list(map(allocators.Linker(options, directory).link, heaps))
        inputs.add(name for allocator in linked for name in allocator.program.files_read)
        inputs.check(results.requested(options))
        bench, table = Bench(options, directory), Table([*heaps, *trace_names])
        for allocator in linked:
            print("\n" * (allocator is not linked[0]) + table.heading(allocator.name), flush=True)
            rows = []
            for trace in traces:
                rows.append(bench.replay(allocator, trace))
                print(table.row(rows[-1]), flush=True)
                yield rows[-1]
            if len(rows) > 1:
                print(table.mean(rows), flush=True)
            _explain_failures(rows)


def _explain_failures(rows: list[Result]) -> None:
    """One report in full is enough to go on with."""
    failures = [(result, result.failure) for result in rows if result.failure]
    if failures:
        terminal.say("\n".join(["", *(failure_line(*pair) for pair in failures)]))
    reports = [failure.report for _, failure in failures if failure.report]
    if reports:
        terminal.say("\n".join(["", *reports[0]]))
