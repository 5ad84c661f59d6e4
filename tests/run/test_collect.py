"""--collect brings files back from the machine."""

import os
from pathlib import Path

import pytest

from support import c_program, cutaway

pytestmark = pytest.mark.usefixtures("in_own_directory")
PUT = ("#include <sys/stat.h>\nvoid put(const char *name, const char *text)"
       "{ write(creat(name, 0), text, strlen(text)); }\n")


def run(body, *words):
    return cutaway("run", c_program(body, before=PUT), *words)


@pytest.mark.parametrize("ending, status", [("return 3;", 3), ("abort();", 134), ("pause();", 124)])
def test_a_file_comes_back_however_the_program_ends(ending, status):
    Path("out").write_text("an earlier run's")
    assert run(f'put("out", "new"); {ending}', "--timeout", "3" if status == 124 else "200",
               "--collect", "out").returncode == status
    assert Path("out").read_text() == "new"


def test_a_directory_comes_back_whole():
    data = os.urandom(300_000)
    Path("data").write_bytes(data)
    Path("there").mkdir()
    result = run('mkdir("d", 0700); mkdir("d/e", 0700); mkdir("d/e/empty", 0); put("d/e/a b", "1");'
                 'put("d/z", ""); link("data", "d/data"); put("/tmp/t", "2");', "--file", "data",
                 "--collect", "d:back", "--collect", "/tmp/t:there", "--collect", "/tmp/t:u")
    assert (result.returncode, result.stderr) == (0, "")
    assert {str(path): path.is_dir() or path.read_bytes() for path in Path("back").rglob("*")} == {
        "back/e": True, "back/e/empty": True, "back/e/a b": b"1", "back/z": b"", "back/data": data}
    assert Path("there/t").read_text() == Path("u").read_text() == "2"


def test_nothing_leaves_its_folder_or_replaces_work():
    for name in "back", "outside":
        Path(name).mkdir()
    Path("back/door").symlink_to("../outside")
    Path("back/mine.c").write_text("mine")
    result = run('mkdir("d", 0700); chdir("d"); mkdir("door", 0700); put("door/x", "1");'
                 'put("mine.c", "1"); symlink("/", "up"); put("fine", "1");'
                 'ftruncate(creat("hole", 0600), 2000000000);', "--collect", "d:back")
    assert result.returncode == 0 and not os.listdir("outside")
    assert sorted(os.listdir("back")) == ["door", "fine", "mine.c"]
    assert Path("back/mine.c").read_text() == "mine"
    for cause in "leads out of back", "it is a source file", "it is a link", "pass 512 MB":
        assert cause in result.stderr


def test_deep_directories_do_no_harm():
    result = run('for (int i = 0; i < 3000; i++) mkdir("d", 0700), chdir("d");', "--check-kernel",
                 "--collect", "d/" * 2040 + ":back")
    assert result.returncode == 0 and "too long" in result.stderr


def test_a_missing_file_is_named():
    result = run("", "--collect", "absent")
    assert result.returncode == 0 and "/home/absent was not collected" in result.stderr


@pytest.mark.parametrize("wanted, cause", [("x:program.c", "is an input"), ("/", "below /"),
                                           ("x:absent/x", "cannot write absent/x")])
def test_a_bad_destination_is_refused_before_the_run(wanted, cause):
    result = run('puts("ran");', "--collect", wanted)
    assert (result.returncode, result.stdout) == (125, "") and cause in result.stderr
