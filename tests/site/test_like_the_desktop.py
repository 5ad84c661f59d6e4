"""In a browser, a program prints what it does on the desktop, and gets the same report."""

import json
import re
import shutil

import pytest

from crashes import answers
from cutaway.base.options import HEAPS
from cutaway.base.paths import BUILD, ROOT
from cutaway.toolchain import catalog
from in_browser import engine_in, on_desktop, steady
from tracing.browser import firefox

MISTAKES = {each.source.name: each for each in answers.ALL}
WRONG = ROOT / "tests/checking/wrong"
PYTHON_PACK = re.compile("pyodide|compiler")


def compare(engine, directory, paths, *options, input="", **settings):
    for path in paths:
        shutil.copy(path, directory)
    ours = engine.run(*paths, input=input, **settings)
    theirs = on_desktop(directory, *options, *(path.name for path in paths), input=input)
    assert not ours.failure, ours.message
    assert steady(ours.text + ours.output + ours.report) == steady(theirs.screen)
    assert ours.outcome == json.loads(json.dumps(theirs.outcome).replace(str(ROOT), "/cutaway"))
    return ours


def compare_lesson(engine, directory, lesson):
    ours = engine.lesson(lesson.name)
    assert not ours.failure, ours.message
    theirs = on_desktop(directory, lesson.name)
    without_linker = re.sub(r".*ld\S*: (warning|NOTE).*\n", "", theirs.screen)  # ours is prebuilt
    assert steady(ours.output + ours.report) == steady(without_linker)
    assert ours.outcome["exit_code"] == lesson.intended_status == theirs.outcome["exit_code"]


def test_the_first_lesson_needs_neither_python_nor_the_compiler(engine, built_site):
    engine.restart()
    engine.server.asked.clear()
    assert engine.lesson(catalog.lessons()[0].name).outcome["exit_code"] == 0
    assert not any(map(PYTHON_PACK.search, engine.server.asked))
    site = json.loads((built_site / "site.json").read_text())
    assert sum(each["size"] for each in site["files"] if not each["isLazy"] and
               each["path"] != "licences.html" or
               each["isLazy"] and f"/site/{each['path']}" in engine.server.asked) < 4e6


@pytest.mark.parametrize("lesson", catalog.lessons(), ids=lambda lesson: lesson.name)
def test_lesson(engine, tmp_path, lesson):
    if not (BUILD / "root/home" / lesson.name).exists():
        pytest.skip("this lesson has not been built")
    compare_lesson(engine, tmp_path, lesson)


@pytest.mark.parametrize("name", [
    "null_field.c", "mutual_recursion.c", "assertion.c", "large_double_free.c", "stale_edx.asm",
    "unbalanced_push.asm"])
def test_crash(engine, tmp_path, name):
    mistake = MISTAKES[name]
    assert not mistake.options
    ours = compare(engine, tmp_path, [mistake.source], input=mistake.input)
    assert ours.outcome["fault"]["cause"] == mistake.cause
    assert ours.blamed == {"file": name, "line": ours.outcome["fault"]["line"]}
    assert "\x1b[" in ours.report


@pytest.mark.parametrize("names", [["bubble_sort.c"], ["clobbers_ebx.s", "clobbers_ebx.main.c"],
                                   ["direction_left_set.asm"]], ids=lambda names: names[0])
def test_check(engine, tmp_path, names):
    ours = compare(engine, tmp_path, [WRONG / name for name in names], "--check", check=True)
    assert "Stopped by --check" in ours.report


@pytest.mark.parametrize("heap", HEAPS)
def test_heap(engine, tmp_path, heap):
    ours = compare(engine, tmp_path, [ROOT / "docs/list.c"], "--heap", heap, heap=heap)
    assert bool(ours.outcome.get("leaks")) == (heap == "page")


def test_swapping_gives_the_desktops_counts(engine, tmp_path):
    source = tmp_path / "source" / "rounds.c"
    source.parent.mkdir()
    source.write_text("""#include <fcntl.h>
        #include <sys/mman.h>
        #include <unistd.h>
        int main(void) {
            int sum = mlockall(MCL_CURRENT), (*pages)[1024] = mmap(
                0, 20 * 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
            write(open("/proc/swap", O_WRONLY), "reset", 5);
            for (int i = 0; i < 60; i++)
                sum += ++pages[i % 20][0] + pages[i % 3][1];
            return sum;
        }""")
    ours = compare(engine, tmp_path, [source], "--replace", "aging", "--frames", "8",
                   replace="aging", frames=8)
    assert ours.outcome["exit_code"] == 120 and ours.outcome["swap"]["reads"] > 30


def test_an_exercise_compiles_with_the_lessons_headers(engine, tmp_path):
    compare(engine, tmp_path, catalog.find("free-list").sources)


def test_threads_mathematics_and_the_shell(engine, tmp_path):
    (tmp_path / "source").mkdir()
    (source := tmp_path / "source/all.c").write_text("""
        #include <math.h>
        #include <pthread.h>
        #include <stdio.h>
        #include <stdlib.h>
        static void *work(void *x) { printf("%.15f\\n", sin(*(double *)x)); return NULL; }
        int main(void)
        {
            double x = 1;
            pthread_t thread;
            pthread_create(&thread, NULL, work, &x);
            pthread_join(thread, NULL);
            return system("echo b a | tr a-z A-Z");
        }""")
    assert compare(engine, tmp_path, [source]).output == "0.841470984807897\r\nB A\r\n"


def test_firefox(tmp_path):
    with engine_in(firefox) as engine:
        compare_lesson(engine, tmp_path, catalog.find("frames"))
        compare_lesson(engine, tmp_path, catalog.find("null"))
        compare(engine, tmp_path, [MISTAKES["null_in_assembly.asm"].source])
