"""Completion of commands, options, their values, lessons and files."""

import re
import shlex
from collections.abc import Iterator

from .interface import Argument, Command

BASH = """\
# Completion of cutaway for bash.
_cutaway() {{
    local word=$2 previous=$3 words='' files=''
    if ((COMP_CWORD == 1)); then
        words='{first_words}'
    elif [[ " ${{COMP_WORDS[*]:0:COMP_CWORD}} " == *' -- '* ]]; then
        files=yes
    else
        # bash makes three words of --option=value.
        [[ $previous == = ]] && previous=${{COMP_WORDS[COMP_CWORD - 2]}}
        case "${{COMP_WORDS[1]}} $previous $word" in
{cases}
        esac
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
    if [[ $files ]]; then
        compopt -o filenames
        mapfile -t -O ${{#COMPREPLY[@]}} COMPREPLY < <(compgen -f -- "$word")
    fi
}}
complete -F _cutaway cutaway"""


def bash(commands: list[Command]) -> Iterator[str]:
    def case(patterns: list[str], argument: Argument) -> str:
        return (f"        {' | '.join(patterns)}) words={shlex.quote(' '.join(argument.words))}"
                f"{' files=yes' if argument.takes_files else ''} ;;")

    cases = []
    for command in commands:
        cases += [case([f"'{command.name} {flag} '*" for flag in option.flags], option)
                  for option in command.options if option.value]
        flags = [flag for option in command.options for flag in option.flags]
        cases.append(case([f"'{command.name} '*' -'*"], Argument([], words=flags)))
        if command.positional:
            cases.append(case([f"'{command.name} '*"], command.positional))
    first_words = [*(command.name for command in commands), "--help", "--version"]
    yield BASH.format(first_words=" ".join(first_words), cases="\n".join(cases))


def zsh(commands: list[Command]) -> Iterator[str]:
    yield "#compdef cutaway\nif ((CURRENT == 2)); then"
    entries = [f"{command.name}:{command.summary}" for command in commands]
    yield f"    local -a subcommands=({shlex.join([*entries, '--help', '--version'])})"
    yield "    _describe command subcommands\n    return\nfi"
    yield "shift words\n((CURRENT--))\ncase $words[1] in"
    for command in commands:
        specs = [_zsh_option(flag, option) for option in command.options for flag in option.flags]
        specs += [f"*{_zsh_value(command.positional)}"] if command.positional else []
        yield " \\\n    ".join([f"{command.name}) _arguments -S", *map(shlex.quote, specs)]) + " ;;"
    yield "esac"


def _zsh_option(flag: str, option: Argument) -> str:
    remark = f"[{_zsh_text(option.help)}]"
    return f"*{flag}={remark}{_zsh_value(option)}" if option.value else f"*{flag}{remark}"


def _zsh_value(argument: Argument) -> str:
    sources = [f'"names:name:({" ".join(argument.words)})"'] if argument.words else []
    sources += ["files:file:_files"] if argument.takes_files else []
    action = " ".join(["_alternative", *sources]) if sources else ""
    return f":{_zsh_text(argument.value)}: {_zsh_text(action)}"


def _zsh_text(words: str) -> str:
    return re.sub(r"[\[\]:\\]", r"\\\g<0>", words)
