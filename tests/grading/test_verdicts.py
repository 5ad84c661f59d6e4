"""Each verdict, each file of a test, and the limit on time."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest

from grading.classes import COPY, grade, page, programs, source, write
from support import CUTAWAY, PATIENCE, cutaway, processes_in, run_with_json, wait_until

pytestmark = pytest.mark.usefixtures("in_own_directory")
LEAVE = 'FILE *f = fopen("made/log", "w"); fputs(argv[1], f); fclose(f);'


def test_each_verdict():
    write({"tests/a.in": "one\ntwo\n", "tests/a.out": "one\ntwo\n", "tests/a.args": "'a b' c",
           "tests/a.status": "3\n", "tests/a.files/made/old": "",
           "tests/a.expected/made/log": "a b"})
    wanted = {
        "pass": f"{COPY} {LEAVE} return 3;",
        "wrong-output": f'puts("one\\ntwo "); {LEAVE} return 3;',
        "wrong-file": f"{COPY} return 3;",
        "wrong-status": f"{COPY} {LEAVE}",
        "crash": "return *(volatile int *)0;",
        "timeout": "for (;;);",
        "too-much-output": 'for (;;) puts("more and more and more and more and more");',
        "compile-error": "?",
    }
    result = grade("--timeout", "0.2", *programs(**wanted), *write({"error.zip": "PK"}))
    assert [(name.split(".")[0], verdict) for name, verdict in result.verdicts.items()] == [
        (each, each) for each in [*wanted, "error"]]
    assert [(each["passed"], each["total"]) for each in result.report["submissions"][:2]] == [
        (1, 1), (0, 1)]
    assert result.marks["wrong-output.c"][0]["difference"] == {
        "line": 2, "column": 4, "expected": "two\n", "actual": "two \n"}
    assert 'yours:    "two \\n"' in page("wrong-output")
    assert "did not leave the file made/log" in page("wrong-file")
    assert "status was 0, but should be 3" in page("wrong-status")
    assert "read through a null pointer" in page("crash") and "for (;;);" in page("timeout")
    assert "error: expected expression" in page("compile-error")
    assert "1 of 9 passed" in result.stdout and "1  null-pointer" in result.stdout
    assert "graded 9 of 9" in result.stderr

    alone, in_class = run_with_json(".", "crash.c").report, result.marks["crash.c"][0]["report"]
    assert alone.keys() == in_class.keys()
    assert all(alone["fault"][key] == in_class["fault"][key] for key in ("cause", "file", "line"))


def test_check_finds_mistakes_and_lost_blocks():
    write({"tests/a.status": "0", "tests/b.status": "134"})
    overrun = "int a[2]; a[argc + 1] = 1; return a[0];"
    assert grade("--check", *programs(
        loses="for (int i = 0; i < 9; i++) *(char *)malloc(9) = 1;",
        keeps="static char *kept; kept = malloc(9); return !kept;", overruns=overrun,
        child=f"if (!fork()) {{ {overrun} }} wait(NULL);", asserts="assert(!argc);")).verdicts == {
        "loses.c": "leak wrong-status", "keeps.c": "pass wrong-status", "overruns.c": "crash crash",
        "child.c": "crash crash", "asserts.c": "crash pass"}


def test_each_test_starts_clean_and_the_compiler_runs_once():
    write({f"tests/{name}.out": "" for name in "abc"} | {"tests/a.files/given": ""})
    body = ('if (open("/tmp/x", O_CREAT | O_EXCL, 0600) < 0) puts("old");'
            'return !access("given", F_OK); _Pragma("GCC warning \\"seen\\"")')
    assert grade("--jobs", "1", *programs(one=body)).verdicts == {"one.c": "wrong-status pass pass"}
    assert page("one").count("warning: seen") == 1


def test_tests_saved_on_windows():
    binary = b"\xef\xbb\xbf\0\r\n"
    write({"tests/a.in": b"\xef\xbb\xbfx\r\n", "tests/a.out": "x\r\n2\r\n".encode("utf-16"),
           "tests/a.args": b"\xef\xbb\xbfab\r\n", "tests/a.status": b"\xef\xbb\xbf0\r\n",
           "tests/a.files/text": b"t\r\n", "tests/a.expected/text": b"t\n",
           "tests/a.expected/new": b"n\r\n", "tests/b.in": binary, "tests/b.out": binary,
           "tests/._a.in": "", "tests/Thumbs.db": "", "tests/a.expected/Thumbs.db": ""})
    names = programs(one=f'{COPY} if (argc > 1) printf("%d\\n", (int)strlen(argv[1]));'
                         'fputs("n\\n", fopen("new", "w"));')
    assert grade(*names).verdicts == {"one.c": "pass pass"}
    assert grade("--raw-tests", *names).verdicts == {"one.c": "wrong-output pass"}


def test_trailing_space_counts_unless_it_is_to_be_ignored():
    write({"tests/a.out": "a b\nc\n"})
    names = programs(trailing='printf("a b \\t\\r\\nc\\n\\n");', bare='printf("a b\\nc");',
                     inner='puts("a  b\\nc");')
    assert set(grade(*names).verdicts.values()) == {"wrong-output"}
    assert list(grade("--ignore-trailing-space", *names).verdicts.values()) == [
        "pass", "pass", "wrong-output"]


def test_the_options_of_run_apply():
    write({"tests/a.out": "7 v data first second\n", "tests/a.args": "second", "data": "data"})
    names = programs(one='char text[9] = ""; read(open("/tmp/d", O_RDONLY), text, 8);'
                         'printf("%d %s %s %s %s\\n", N, getenv("V"), text, argv[1], argv[2]);')
    assert grade("--static", "--cflags", "-DN=7", "--env", "V=v", "--file", "data:/tmp/d", "--mem",
                 "32", "--schedule", "1", "--collect", "/tmp/d:kept", *names, "--",
                 "first").verdicts == {"one.c": "pass"}
    assert Path("kept/one/a/d").read_text() == "data"


@pytest.mark.parametrize("words", [[], ["--schedule", "3"]])
def test_sleeping_and_waiting_count_as_time(words):
    write({"tests/a.out": ""})
    write({"stuck.c": source("pthread_mutex_t m = PTHREAD_MUTEX_INITIALIZER;"
                             "pthread_mutex_lock(&m); pthread_mutex_lock(&m);",
                             "#include <pthread.h>")})
    assert grade(*words, "stuck.c", *programs(
        short="sleep(2);", long="sleep(4);", ever="pause();")).verdicts == {
        "stuck.c": "timeout", "short.c": "pass", "long.c": "timeout", "ever.c": "timeout"}


def test_a_verdict_does_not_depend_on_the_host():
    """The batch and all that it has started get a small share of the time, in turns."""
    text = "a line\n" * 40_000
    write({"tests/a.in": text, "tests/a.out": text})
    names = programs(one=f"alarm(1); {COPY}")
    with subprocess.Popen([CUTAWAY, "grade", "--tests", "tests", "--timeout", "0.1", *names],
                          stdout=subprocess.PIPE, text=True) as batch:
        directory = Path(os.environ["TMPDIR"])
        while batch.poll() is None:
            for pid in processes_in(directory):
                try:
                    os.kill(pid, signal.SIGSTOP)
                    time.sleep(0.15)
                    os.kill(pid, signal.SIGCONT)
                except ProcessLookupError:
                    pass
                time.sleep(0.05)
        assert "1 of 1 passed" in batch.stdout.read()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_the_results_so_far_are_whole_after_an_interruption(number):
    write({"tests/a.out": "", "tests/b.out": ""})
    names = programs(first="", endless="for (;;);", last="")
    with subprocess.Popen([CUTAWAY, "grade", "--tests", "tests", "--timeout", "900", "--jobs", "1",
                           "--json", "j", "--csv", "c", "--feedback", "pages", *names], text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                          start_new_session=True) as batch:
        wait_until(Path("pages/first.txt").exists)
        os.killpg(batch.pid, number)
        table, errors = batch.communicate(timeout=PATIENCE)
    assert batch.returncode == 128 + number and "stopped with 1 of 3" in errors
    report = json.loads(Path("j").read_text())
    assert [(each["name"], each["passed"]) for each in report["submissions"]] == [("first.c", 2)]
    assert not report["is_complete"] and "first.c" in table
    assert Path("c").read_text() == "name,passed,total,a,b\nfirst.c,2,2,pass,pass\n"
    assert os.listdir("pages") == ["first.txt"] and "== b: pass" in page("first")
    wait_until(lambda: not processes_in(os.environ["TMPDIR"]))


@pytest.mark.parametrize("files, words, cause", [
    ({"tests/README": ""}, "", "holds no test"),
    ({}, "", "not a directory of tests"),
    ({"tests/a.status": "many"}, "", "a.status must hold an exit status"),
    ({"tests/a.args": "'open"}, "", "a.args cannot be read"),
    ({"tests/a.expected": "text"}, "", "the expected output is a.out"),
    ({"tests/a.files/program": ""}, "", "name under which each submission runs"),
    ({"tests/a.in": ""}, "absent.c", "absent.c: no such file"),
    ({"tests/a.in": ""}, "--with absent.c", "absent.c is not a file"),
    ({"tests/a.in": ""}, "--file absent", "absent: no such file"),
    ({"tests/a.in": ""}, "--jobs 0", "--jobs"),
    ({"tests/a.in": ""}, "--core core", "record one run"),
    ({"tests/a.in": "", "two.c": ""}, "--gradescope g two.c", "one submission"),
    ({"tests/a.in": "1"}, "--csv tests/a.in", "is an input"),
    ({"tests/a.in": ""}, "--json one.c", "is an input"),
    ({"tests/a.in": "", "one.txt": "notes"}, "--feedback .", "holds something else"),
])
def test_a_refusal_names_the_cause(files, words, cause):
    write(files)
    result = cutaway("grade", "--tests", "tests", *programs(one=""), *words.split())
    assert (result.returncode, result.stdout) == (125, "") and cause in result.stderr
    assert all(Path(name).read_text() == text for name, text in files.items())
