"""The steps of user/user.mk that need the host tool.

    compile SOURCE EXECUTABLE [FLAG...]    with the lesson's other sources, as `cutaway run` would
    image IMAGE KERNEL ARCHIVE
    optional-parts                         prints those that need no download: pascal, iso
    fetch-pascal
    fetch-grub
"""

import sys
from pathlib import Path

from cutaway.base.errors import CutawayError, describe
from cutaway.base.options import Options
from cutaway.base.paths import BUILD
from cutaway.toolchain import catalog, free_pascal, grub
from cutaway.toolchain.compiler import Compiler


def compile_lesson(source: str, executable: str, *flags: str) -> None:
    directory = BUILD / "user" / Path(source).stem
    directory.mkdir(parents=True, exist_ok=True)
    sources = [path.as_posix() for path in map(Path(source).with_suffix, catalog.SUFFIXES)
               if path.is_file()]
    Compiler(Options(cflags=list(flags)), directory).build(sources, Path(executable))


def main(action: str, *arguments: str) -> None:
    if action == "compile":
        compile_lesson(*arguments)
    elif action == "image":
        image, kernel, archive = map(Path, arguments)
        grub.make_image(image, kernel, archive)
    elif action == "optional-parts":
        print("pascal" * bool(free_pascal.cached_compiler()), "iso" * grub.is_ready())
    elif action == "fetch-grub":
        grub.modules()
    else:
        free_pascal.pascal_compiler()


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except (CutawayError, OSError) as error:
        sys.exit(f"cutaway: {describe(error)}")
