"""The mistakes that people most often ask about, as they write them."""

from pathlib import Path

import pytest

from support import run_with_json

REPORTED = Path(__file__).parent / "reported"
INPUT = {"long_name": "m" * 60 + "\n", "scanf_no_amp": "19\n"}

pytestmark = pytest.mark.usefixtures("in_own_directory")


@pytest.mark.parametrize("linking", [[], ["--static"]], ids=["dynamic", "static"])
@pytest.mark.parametrize("name, status, cause, code, says", [
    ("literal_write", 139, "write-to-read-only", "word[0] -=", ['literal "tomsk"', "an array"]),
    ("scanf_no_amp", 139, "null-pointer", "scanf(", ["scanf, called by", "gcc warned", "is lost"]),
    ("huge_local", 139, "stack-overflow", "marks[0] =", ["needs 16 MB", "limit is 8 MB"]),
    ("endless_recursion", 139, "stack-overflow", "pairs(n - 2)", ["frames of pairs", "32 bytes"]),
    ("return_local", 139, "null-pointer", "printf(", ["returns address of local variable"]),
    ("null_call", 139, "null-call", "b->on_press(", ["b->on_press = NULL"]),
    ("long_name", 139, "smashed-return-address", None, ['"mmmm"', "A guess"]),
    ("past_break", 139, "past-break", "p[4096] =", ["The break is at", "only whole pages"]),
    ("map_failed", 139, "failed-mmap", "area[0] =", ["EBADF", "the mmap that failed: main"]),
    ("div_zero", 136, "divide-error", "total / count", ["count = 0"]),
    ("double_free", 134, "double-free", "free(p)", ["library stopped", "--heap page"]),
    ("sizeof_pointer", 134, "heap-corruption", "malloc(sizeof g)", ["earlier", "--heap page"]),
], ids=lambda each: each if isinstance(each, str) and "_" in each else "")
def test_report(tmp_path, linking, name, status, cause, code, says):
    source = REPORTED / f"{name}.c"
    result = run_with_json(tmp_path, *linking, source, input=INPUT.get(name, ""))
    fault = result.report["fault"]
    assert (result.returncode, fault["cause"]) == (status, cause)
    if code:
        assert code in source.read_text().splitlines()[fault["line"] - 1]
    else:
        assert (fault["line"], result.report["backtrace"]) == (None, [])
    assert [text for text in says if text not in " ".join(result.stderr.split())] == []


def test_a_pointer_that_was_never_set(tmp_path):
    """What the stack happens to hold decides whether it crashes, and that differs with glibc's
    version. So it is first filled with what is surely no address."""
    (tmp_path / "litter.c").write_text("""#include <string.h>
        int __real_main(void);
        static void litter(void) { char stack[4096]; memset(stack, 0x21, sizeof stack); }
        int __wrap_main(void) { litter(); return __real_main(); }""")
    fault = run_with_json(tmp_path, "--cflags=-Wl,--wrap=main", REPORTED / "strcpy_uninit.c",
                          tmp_path / "litter.c").report["fault"]
    assert fault["cause"] == "wild-pointer" and "strcpy(" in fault["source"]
    assert "through copy, which was never set" in fault["message"]
    assert "--heap" not in fault["advice"]
    assert "‘copy’ is used uninitialized" in [each["message"] for each in fault["warnings"]]
