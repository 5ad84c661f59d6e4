"""A class of 200 with five tests: `cutaway grade` beside a loop of `cutaway run`."""

import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

from bench.measuring import against, table, timed
from cutaway.base.paths import ROOT
from support import CUTAWAY

EXAMPLE = ROOT / "docs" / "example"
CLASS, SMALL_CLASS, TESTS = 200, 20, 5
LOOP = f"""for source in "$@"; do for test in tests/*.in; do
    {shlex.quote(str(CUTAWAY))} run --timeout 60 "$source" < "$test" > output 2> report &&
        cmp -s output "${{test%.in}}.out" && echo pass
done; done; true"""
# wait4 reports the largest process of all, which is QEMU. This is the one that lives throughout.
PEAK_OF_PARENT = """import atexit, pathlib, re, runpy, sys
status = pathlib.Path("/proc/self/status")
atexit.register(lambda: print(re.search(r"VmHWM:\\s*(\\d+)", status.read_text())[1]))
runpy.run_path(sys.argv.pop(1), run_name="__main__")"""


def _write_class(directory):
    """Of every ten students, one crashes in one test, and one is wrong in one."""
    (directory / "tests").mkdir()
    for number, values in enumerate([[], [5], [3, 1, 2], [7, -2, 7], range(500, 0, -1)]):
        for suffix, lines in ("in", values), ("out", sorted(values)):
            (directory / f"tests/{number}.{suffix}").write_text("".join(f"{n}\n" for n in lines))
    names = [f"student-{number}.c" for number in range(CLASS)]
    for number, name in enumerate(names):
        model = {3: "ben", 7: "dara"}.get(number % 10, "ada")
        shutil.copy(EXAMPLE / "class" / f"{model}.c", directory / name)
    return names


def grade():
    def passes_among(count):
        return count * TESTS - count // 5

    def output_of(*command):
        return subprocess.run(command, cwd=directory, stdin=subprocess.DEVNULL, text=True,
                              capture_output=True, check=True).stdout

    def batch(count):
        printed = output_of("/usr/bin/python3", "-I", "-c", PEAK_OF_PARENT, ROOT / "tools", "grade",
                            "--tests", "tests", "--jobs", "2", "--json", "class.json", "--csv",
                            "class.csv", "--feedback", "pages", *names[:count])
        assert (directory / "class.csv").read_text().count(",pass") - 1 == passes_among(count)
        peaks[count] = int(printed.split()[-1]) / 1024

    def loop(part):
        assert output_of("sh", "-c", LOOP, "sh", *part).count("pass") == passes_among(len(part))

    with tempfile.TemporaryDirectory() as temporary:
        directory, peaks = Path(temporary), {}
        names = _write_class(directory)
        batch(SMALL_CLASS)
        # Half of the loop comes before and half after, so that a busy spell slows both alike.
        theirs = timed(lambda: loop(names[:CLASS // 2]))()
        ours = timed(lambda: batch(CLASS))()
        theirs += timed(lambda: loop(names[CLASS // 2:]))()
    return table([f"{CLASS} submissions, {TESTS} tests", "Cutaway", "Beside", "Ratio", "Target",
                  "Result"], [
        ["wall time on two cores, beside a loop of `cutaway run`", f"{ours:.0f} s",
         f"{theirs:.0f} s", *against(ours / theirs, "1/3")],
        [f"peak memory of the command, beside {SMALL_CLASS} submissions", f"{peaks[CLASS]:.1f} MB",
         f"{peaks[SMALL_CLASS]:.1f} MB", *against(peaks[CLASS] / peaks[SMALL_CLASS], "1.1")]])
