"""`cutaway run`: builds a program, runs it, and reports how it ended."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from . import machine
from .compiler import SUFFIXES
from .errors import CompileError, CutawayError
from .link import Wish
from .options import Options
from .program import build, split_copy_request
from .report.outcome import Outcome, write_json
from .report.reporter import Reporter
from .session import Session
from .streams import Streams
from .workspace import workspace


def check_output(path: Path | None, words: Sequence[str], options: Options) -> None:
    """Refuses now what would otherwise be found out after the run, or would lose work."""
    if not path:
        return
    if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
        raise CutawayError(f"cannot write {path}")
    inputs = [*words, *(split_copy_request(request)[0] for request in options.files)]
    if path.is_file() and (path.name.endswith(SUFFIXES) or any(
            os.path.exists(each) and path.samefile(each) for each in inputs)):
        raise CutawayError(f"{path} would be overwritten, but is a source file or an input")


@contextmanager
def recording_failure(options: Options, words: Sequence[str]) -> Iterator[None]:
    """A script that asks for --json gets it even when the program cannot be run."""
    check_output(options.json, words, options)
    try:
        check_output(options.core, words, options)
        check_output(options.serial_log, words, options)
        yield
    except CompileError as error:
        write_json(Outcome.failure("compile-error", error.output or str(error)), options.json)
        raise
    except CutawayError as error:
        write_json(Outcome.failure("error", str(error)), options.json)
        raise
    except KeyboardInterrupt:
        write_json(Outcome("interrupted", 130), options.json)
        raise


def wishes_for_report(options: Options) -> Wish:
    return Wish.EXAMINE_CRASHES | (Wish.MAP_AT_EXIT if options.json else Wish.NONE)


def finish(session: Session, show: Callable[[str], None] | None = None) -> Outcome:
    """Runs SESSION to its end, showing reports on standard error, and writes --json."""
    reporter = Reporter(session, show or (lambda text: print(text, file=sys.stderr, flush=True)))
    for facts in session.endings():
        reporter.take(facts)
    outcome = reporter.conclude()
    write_json(outcome, session.options.json)
    return outcome


def run(words: Sequence[str | Path], arguments: Sequence[str], options: Options,
        streams: Streams = Streams(), qemu_options: Sequence[str] = ()) -> Outcome:
    names = list(map(str, words))
    with recording_failure(options, names), workspace() as directory:
        machine.check_built()
        program = build(names, options, directory)
        for_leaks = Wish.EXAMINE_EXIT if options.heap == "page" else Wish.NONE
        with Session(program, arguments, options, directory,
                     wishes=wishes_for_report(options) | for_leaks,
                     streams=streams, qemu_options=qemu_options) as session:
            return finish(session)
