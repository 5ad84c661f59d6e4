"""`cutaway run`: builds a program, runs it, and reports how it ended."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from cutaway.base import terminal
from cutaway.base.options import Options
from cutaway.base.outputs import Inputs, Kind, Output
from cutaway.base.workspace import workspace
from cutaway.machine.link import Wish
from cutaway.machine.session import Session
from cutaway.machine.streams import Streams
from cutaway.toolchain import rebuild
from cutaway.toolchain.program import Program, build, named_inputs
from cutaway.views.outcome import Outcome, write_json
from . import results
from .reporter import Reporter


@contextmanager
def built(words: Sequence[str], options: Options, products: Sequence[Output] = (),
          write_failure: results.FailureWriter = write_json) -> Iterator[tuple[Program, Path]]:
    """Gives the program and a workspace to run it in. PRODUCTS are the files that the command
    will write besides its results."""
    inputs, outputs = Inputs(named_inputs(words, options)), [*results.requested(options), *products]
    outputs += [Output(host, Kind.STREAM, "--collect") for _, host in options.collect
                if host and not host.is_dir()]
    with results.recording_failure(options, inputs, write_failure), workspace() as directory:
        inputs.check(outputs)
        rebuild.kernel(options.check_kernel)
        program = build(list(words), options, directory)
        if options.check and program.warnings:
            _explain_warnings(program)
        if options.core and program.sources:
            outputs.append(Output(program.kept_beside(options.core), Kind.EXECUTABLE,
                                  "the program that --core keeps", is_named_by_user=False))
        inputs.add(program.files_read)
        inputs.check(outputs)
        yield program, directory


def _explain_warnings(program: Program) -> None:
    from cutaway.views.report import warning_lines
    for line in warning_lines(program.warnings):
        terminal.say(line)


def wishes_for_report(options: Options) -> Wish:
    return Wish.EXAMINE_CRASHES | (Wish.MAP_AT_EXIT if options.json else Wish.NONE)


def outcome_of(session: Session, show: Callable[[str], None]) -> Outcome:
    """Runs SESSION to its end, and gives its reports to SHOW."""
    reporter = Reporter(session, show)
    for facts in session.endings():
        reporter.take(facts)
    return reporter.conclude()


def finish(session: Session) -> Outcome:
    """Runs SESSION to its end, showing reports on standard error, and writes --json."""
    outcome = outcome_of(session, terminal.say)
    write_json(outcome, session.options.json)
    return outcome


def run(words: Sequence[str | Path], arguments: Sequence[str], options: Options,
        streams: Streams = Streams(), qemu_options: Sequence[str] = ()) -> Outcome:
    with built(list(map(str, words)), options) as (program, directory):
        for_leaks = Wish.EXAMINE_EXIT if program.lists_leaks else Wish.NONE
        with Session(program, arguments, options, directory,
                     wishes=wishes_for_report(options) | for_leaks,
                     streams=streams, qemu_options=qemu_options) as session:
            return finish(session)
