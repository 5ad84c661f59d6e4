"""Replays traces of malloc, realloc and free against allocators. It checks alignment, overlap and
contents, and measures peak utilisation and instructions per operation. The status is 0 if every
replay was valid, 1 if one was not, and 125 if the lab could not be run."""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

from .. import machine
from ..errors import CutawayError
from ..lab import allocators, trace_file
from ..lab.replay import Bench
from ..lab.results import Result, Table, failure_line, write_json
from ..options import Options, parse_flags, parse_megabytes, parse_seconds
from ..runner import check_output
from ..workspace import workspace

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
    add("--mem", type=parse_megabytes, default=Options.mem, metavar="MB",
        help="the machine's RAM (default: %(default)s)")
    add("--timeout", type=parse_seconds, metavar="SECONDS", help="fail a replay that takes longer")


def execute(args: argparse.Namespace) -> int:
    if args.starter:
        sys.stdout.write(allocators.STARTER.read_text())
        return 0
    words = [*args.traces, *args.arguments]
    sources = [word for word in words if word.endswith(".c")]  # never a trace, so --heap is meant
    heaps = [*(args.heaps or []), *sources] or USUAL_HEAPS
    traces = [word for word in words if word not in sources] or trace_file.shipped_names()
    options = Options(cflags=args.cflags, mem=args.mem, timeout=args.timeout, json=args.json)
    check_output(args.json, [*heaps, *traces], options)
    results: list[Result] = []
    try:
        results.extend(_measure(heaps, traces, options))
    except CutawayError as error:
        write_json(args.json, results, message=str(error))
        raise
    write_json(args.json, results)
    return int(any(result.failure for result in results))


def _measure(heaps: list[str], trace_names: list[str], options: Options) -> Iterator[Result]:
    """Everything that can be refused is, before the first replay."""
    for name in heaps:
        allocators.check_name(name)
    traces = list(map(trace_file.load, trace_names))
    machine.check_built()
    with workspace() as directory:
        linked = list(map(allocators.Linker(options.cflags, directory).link, heaps))
        bench, table = Bench(options, directory), Table([*heaps, *trace_names])
        for allocator in linked:
            print("\n" * (allocator is not linked[0]) + table.heading(allocator.name), flush=True)
            results = []
            for trace in traces:
                results.append(bench.replay(allocator, trace))
                print(table.row(results[-1]), flush=True)
                yield results[-1]
            if len(results) > 1:
                print(table.mean(results), flush=True)
            _explain_failures(results)


def _explain_failures(results: list[Result]) -> None:
    """One report in full is enough to go on with."""
    failures = [(result, result.failure) for result in results if result.failure]
    if failures:
        print("", *(failure_line(*pair) for pair in failures), sep="\n", file=sys.stderr)
    reports = [failure.report for _, failure in failures if failure.report]
    if reports:
        print("", *reports[0], sep="\n", file=sys.stderr)
