"""What Cutaway cannot run gets one clear line and status 125."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from support import c_program, cutaway, run_with_json


@pytest.fixture(autouse=True)
def bad_files(in_own_directory):
    subprocess.run(["i686-linux-gnu-gcc", "-static", "-o", "whole", c_program("")], check=True)
    image = Path("whole").read_bytes()
    Path("truncated").write_bytes(image[:len(image) // 2])
    Path("header").write_bytes(image[:30])
    Path("wide").write_bytes(image[:4] + b"\2" + image[5:])
    Path("notes.txt").write_text("hello\n")


@pytest.mark.parametrize("words, cause", [
    ("missing.c", "missing.c: no such file"),
    ("fraems", "frames"),
    ("tmp/", "is a directory"),
    ("notes.txt", "neither a source file"),
    ("wide", "64-bit"),
    ("truncated", "truncated"),
    ("header", "truncated"),
    ("--mem 1 whole", "too little memory"),
    ("--mem 2 whole", "too little memory"),
    ("--heap page whole", "linked statically"),
    ("--file absent whole", "absent: no such file"),
    ("--file notes.txt:whole whole", "would replace the program"),
    ("--core absent/core whole", "cannot write absent/core"),
])
def test_refusal_names_the_cause(tmp_path, words, cause):
    result = run_with_json(tmp_path, *words.split())
    assert (result.returncode, result.stdout) == (125, "")
    assert result.stderr == f"cutaway: {result.report['message']}\n" and cause in result.stderr
    assert (result.report["outcome"], result.report["exit_code"]) == ("error", 125)


@pytest.mark.parametrize("words, cause", [
    ("fly", "no command 'fly'"),
    ("run", "PROGRAM"),
    ("run --mem lots whole", "--mem"),
    ("run --timeout -1 whole", "--timeout"),
    ("run --timeout nan whole", "--timeout"),
    ("run --env HOME whole", "NAME=VALUE"),
    ("run --heap best whole", "composite"),
    ("run --cflags ' whole", "quotation"),
    ("run --fast whole", "--fast"),
])
def test_wrong_usage(words, cause):
    result = cutaway(*words.split())
    assert result.returncode == 125
    assert result.stderr.count("\n") == 1 and cause in result.stderr


@pytest.mark.parametrize("option", ["--json", "--core", "--serial-log"])
@pytest.mark.parametrize("victim", ["program.c", "notes.txt"])
def test_output_never_replaces_an_input(option, victim):
    before = Path(victim).read_bytes()
    assert cutaway("run", option, victim, "--file", "notes.txt", "program.c").returncode == 125
    assert Path(victim).read_bytes() == before


def test_forgetting_the_outputs_name_does_not_cost_a_source_file():
    Path("other.c").write_text("int other;\n")
    assert cutaway("run", "--json", "other.c", "program.c").returncode == 125
    assert Path("other.c").read_text() == "int other;\n"


def test_compile_error_shows_gccs_own_message():
    result = cutaway("run", "--json", "report.json", c_program("return nothing;"))
    report = json.loads(Path("report.json").read_text())
    assert (result.returncode, report["outcome"]) == (125, "compile-error")
    for text in result.stderr, report["message"]:
        assert "program.c:2" in text and "undeclared" in text


def test_doctor_and_run_name_a_missing_tool():
    assert cutaway("doctor").returncode == 0
    Path("bin").mkdir()
    for tool in Path("/usr/bin").iterdir():
        if not tool.name.startswith("qemu"):
            Path("bin", tool.name).symlink_to(tool)
    without_qemu = {**os.environ, "PATH": os.path.abspath("bin")}
    doctor, run = cutaway("doctor", env=without_qemu), cutaway("run", "whole", env=without_qemu)
    assert doctor.returncode == 1 and "apt install qemu-system-x86" in doctor.stdout
    assert run.returncode == 125 and "qemu-system-i386 is not installed" in run.stderr
