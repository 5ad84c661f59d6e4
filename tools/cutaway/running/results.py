"""The files that tell a script how a run went: --json, --core and --serial-log. What an earlier
run left in them must never pass for the result of this one."""

import argparse
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from cutaway.base.errors import CompileError, CutawayError, describe
from cutaway.base.options import Options
from cutaway.base.outputs import Inputs, Kind, Output, naming_errors, write_text
from cutaway.views.outcome import Outcome, write_json

UNFINISHED = "the command was stopped before it had a result"
ANY_JSON_OBJECT = rb'\s*\{\s*"'

FailureWriter = Callable[[Outcome, Path], None]


def requested(options: Options) -> list[Output]:
    wanted = [(options.json, Kind.JSON, "--json"), (options.core, Kind.CORE, "--core"),
              (options.serial_log, Kind.SERIAL_LOG, "--serial-log")]
    return [Output(path, kind, option) for path, kind, option in wanted if path]


@contextmanager
def recording_failure(options: Options, inputs: Inputs,
                      write_failure: FailureWriter = write_json) -> Iterator[None]:
    """A script that asks for --json gets it even when the program cannot be run."""
    outputs = requested(options)

    def record(outcome: Outcome) -> None:
        with suppress(CutawayError):  # the error that is on its way says more than this one
            if options.json:
                inputs.check(outputs[:1])
                write_failure(outcome, options.json)

    try:
        for output in outputs:
            with suppress(CutawayError):  # said below, once the others have been cleared
                inputs.check([output])
                _clear(output, write_failure)
        inputs.check(outputs)
        yield
    except CompileError as error:
        inputs.add(error.files_read)
        record(Outcome.failure("compile-error", error.output + str(error)))
        raise
    except (CutawayError, OSError) as error:
        record(Outcome.failure("error", describe(error)))
        raise
    except KeyboardInterrupt:
        record(Outcome("interrupted", 130))
        raise
    except SystemExit:
        record(Outcome.failure("error", UNFINISHED))
        raise


def _clear(output: Output, write_failure: FailureWriter, message: str = UNFINISHED) -> None:
    """Done first, since a command that is killed can do nothing later."""
    if output.kind == Kind.JSON and output.starts_with(ANY_JSON_OBJECT):
        write_failure(Outcome.failure("error", message), output.path)
    elif output.kind == Kind.SERIAL_LOG and output.holds_earlier_output:
        write_text(output.path, "")
    elif output.kind == Kind.CORE and output.holds_earlier_output:
        with naming_errors(output.path):
            output.path.resolve().unlink()


def clear_after_wrong_usage(words: Sequence[str], error: CutawayError,
                            write_failure: FailureWriter = write_json) -> None:
    """WORDS could not be parsed, so any of them may name an input."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    for option in "--json", "--core", "--serial-log":
        parser.add_argument(option, type=Path, nargs="?")
    named, others = parser.parse_known_args(words)
    inputs = Inputs(word.rpartition("=")[2] for word in others)
    for output in requested(Options(**vars(named))):
        with suppress(CutawayError):
            inputs.check([output])
            _clear(output, write_failure, str(error))
