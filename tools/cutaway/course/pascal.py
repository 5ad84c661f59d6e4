"""Free Pascal, for user/user.mk. The first argument is is-cached, fetch or compile."""

import subprocess
import sys

from cutaway.errors import CutawayError
from cutaway.i386_packages import pascal_compiler, pascal_is_cached


def main(action: str, *arguments: str) -> int:
    if action == "is-cached":
        print("yes" if pascal_is_cached() else "no")
        return 0
    if not pascal_is_cached():
        print("Fetching Free Pascal for i386 into the cache, for the pascal lesson.", flush=True)
    compiler = pascal_compiler()
    return subprocess.call([*compiler, *arguments]) if action == "compile" else 0


if __name__ == "__main__":
    try:
        sys.exit(main(*sys.argv[1:]))
    except CutawayError as error:
        sys.exit(f"cutaway: {error}")
