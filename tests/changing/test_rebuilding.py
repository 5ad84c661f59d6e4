"""`cutaway` never boots a kernel that is older than its source."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from cutaway.base.paths import ROOT
from support import c_program

pytestmark = pytest.mark.usefixtures("in_own_directory")

NOTICE = "is being rebuilt"


def run(checkout, body):
    return checkout.cutaway("run", c_program(body), cwd=".")


def change_getppid(checkout, result):
    checkout.replace("kernel/compat/identity.c", "process_parent_pid(current_process)", result)


def test_an_edit_takes_effect_and_is_built_once(checkout):
    assert (run(checkout, "return getppid();").returncode, run(checkout, "").stderr) == (1, "")
    change_getppid(checkout, "42")
    first, second = (run(checkout, "return getppid();") for _ in range(2))
    assert (first.returncode, second.returncode) == (42, 42)
    assert NOTICE in first.stderr and second.stderr == ""


def test_runs_that_start_together_all_get_the_new_kernel(checkout):
    change_getppid(checkout, "42")
    source = c_program("return getppid();")
    with ThreadPoolExecutor() as pool:
        results = list(pool.map(lambda _: checkout.cutaway("run", source, cwd="."), range(4)))
    assert [each.returncode for each in results] == [42] * 4


def test_a_kernel_that_does_not_compile_is_not_replaced_by_the_old_one(checkout):
    change_getppid(checkout, "undeclared")
    for _ in range(2):
        result = run(checkout, 'puts("ran");')
        assert (result.returncode, result.stdout) == (125, "")
        assert "identity.c" in result.stderr and "could not be rebuilt" in result.stderr


def test_a_removed_file_leaves_the_kernel(checkout):
    (checkout.root / "kernel/compat/identity.c").unlink()
    result = run(checkout, "")
    assert result.returncode == 125 and "sys_getppid" in result.stderr


def test_the_manual_s_system_call_works_as_shown(checkout, tmp_path):
    page = (ROOT / "docs/kernel.md").read_text()
    for name, code in re.findall(r"`([\w/.]+)`:\n\n```c\n(.*?)```", page, re.DOTALL):
        checkout.append(name, code)
    sessions = re.findall(r"```console\n\$ \./cutaway (run [^\n]*pages\.c)\n(.*?)```", page,
                          re.DOTALL)
    assert len(sessions) == 3
    for number, (command, shown) in enumerate(sessions):
        if number == 2:
            old, new = re.search(r"Replace `(.*?)`\s+by\s+`(.*?)`", page).groups()
            checkout.replace("kernel/syscall/resident.c", old, new)
        result = checkout.cutaway(*command.split())
        said = re.sub(r"0x\w+|(?<=\.c):\d+", "", result.stderr + result.stdout)
        for line in re.sub(r"0x\w+|(?<=\.c):\d+", "", shown).splitlines():
            assert line == "..." or line in said, said
