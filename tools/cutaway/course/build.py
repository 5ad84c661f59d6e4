"""The steps of user/user.mk that need the host tool.

    compile SOURCE EXECUTABLE [FLAG...]    exactly as `cutaway run` would
    has-pascal                             prints yes or no
    fetch-pascal
"""

import sys
from pathlib import Path

from cutaway.compiler import Compiler
from cutaway.errors import CutawayError
from cutaway.i386_packages import pascal_compiler, pascal_is_cached
from cutaway.options import Options
from cutaway.paths import BUILD


def compile_lesson(source: str, executable: str, *flags: str) -> None:
    directory = BUILD / "user" / Path(source).stem
    directory.mkdir(parents=True, exist_ok=True)
    Compiler(Options(cflags=list(flags)), directory).build([source], Path(executable))


def main(action: str, *arguments: str) -> None:
    if action == "compile":
        compile_lesson(*arguments)
    elif action == "has-pascal":
        print("yes" if pascal_is_cached() else "no")
    else:
        pascal_compiler()


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except CutawayError as error:
        sys.exit(f"cutaway: {error}")
