"""tools/install-packages.sh, on make-believe systems: a PATH of stand-ins that log their calls."""

import json
import re
import shutil
import subprocess

import pytest

from cutaway.base.paths import ROOT
from release.copies import write_command


@pytest.fixture
def system(tmp_path):
    shutil.copy(ROOT / "tools" / "install-packages.sh", tmp_path)
    (tmp_path / "packages.txt").write_text(
        "# package need proof job\n"
        "gdb          run   gdb   debugs\n"
        f"grub-pc-bin  iso   {tmp_path}/multiboot.mod  boots\n"
        "qemu-user    no-pc qemu-i386  emulates\n"
        "pytest       test  pytest  tests\n")
    (tmp_path / "bin").mkdir()
    for tool in "dirname", "grep", "env":
        (tmp_path / "bin" / tool).symlink_to(shutil.which(tool))

    def set_up(*needs, tools=(), uid=0, cpu="x86_64", apt_status=0, not_offered="nothing"):
        scripts = {"apt-get": f'echo "> apt-get $*"; exit {apt_status}', "dpkg": 'echo "> dpkg $*"',
                   "sudo": 'printf "> sudo "; exec "$@"'}
        for tool in tools:
            write_command(tmp_path / "bin" / tool, scripts.get(tool, ""))
        write_command(tmp_path / "bin" / "apt-cache",
                      f'[ "$2" = {not_offered} ] && v="(none)" || v=1; echo "Candidate: $v"')
        write_command(tmp_path / "bin" / "id", f"echo {uid}")
        write_command(tmp_path / "bin" / "uname", f"echo {cpu}")
        result = subprocess.run([tmp_path / "install-packages.sh", *needs], text=True,
                                env={"PATH": str(tmp_path / "bin")}, capture_output=True)
        result.calls = [line.replace("> ", "") for line in result.stdout.splitlines()
                        if line.startswith("> ")]
        return result

    return set_up


def test_it_is_silent_when_nothing_is_missing(system, tmp_path):
    (tmp_path / "multiboot.mod").touch()
    result = system("run", tools=["apt-get", "gdb"])
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")


def test_root_installs_only_what_is_missing_and_says_so_first(system):
    result = system("run", tools=["apt-get", "gdb", "sudo"])
    assert result.returncode == 0
    assert result.stdout.index("apt-get install grub-pc-bin\n") < result.stdout.index("> ")
    update, install = result.calls
    assert update.startswith("apt-get update") and install.endswith("-recommends grub-pc-bin")


def test_others_go_through_sudo(system):
    result = system("run", "test", tools=["apt-get", "sudo"], uid=1000)
    assert [call.split()[:3] for call in result.calls] == [["sudo", "apt-get", "update"],
                                                           ["sudo", "apt-get", "install"]]
    assert result.calls[1].endswith(" gdb grub-pc-bin pytest")


def test_without_sudo_it_says_what_root_should_run(system):
    result = system("run", tools=["apt-get"], uid=1000)
    assert (result.returncode, result.calls) == (1, [])
    assert "As root, run:" in result.stderr


def test_a_failed_installation_stops_make(system):
    assert system("run", tools=["apt-get"], apt_status=100).returncode == 100


def test_arm_gets_the_packages_that_understand_a_pc_and_no_new_architecture(system):
    result = system("run", tools=["apt-get", "dpkg", "gdb"], cpu="aarch64")
    update, install = result.calls
    assert install.endswith("-recommends gdb-multiarch qemu-user")


def test_gdb_multiarch_will_do_on_a_pc(system, tmp_path):
    (tmp_path / "multiboot.mod").touch()
    assert system("run", tools=["apt-get", "gdb-multiarch"]).stdout == ""


@pytest.mark.parametrize("obstacle", [{"apt_status": 100}, {"uid": 1000},
                                      {"not_offered": "grub-pc-bin"}])
def test_what_is_optional_does_not_stop_make(system, obstacle):
    result = system("run", tools=["apt-get", "gdb"], **obstacle)
    assert result.returncode == 0 and "Going on without" in result.stdout


def test_a_tool_for_tests_that_is_not_offered_does_not_keep_out_the_others(system):
    result = system("run", "test", tools=["apt-get"], not_offered="pytest")
    assert result.calls[-1].endswith("-recommends gdb grub-pc-bin")
    assert "does not offer pytest" in result.stdout


def test_other_systems_are_told_the_missing_tools(system):
    result = system("run", "test", tools=["gdb"])
    assert result.returncode == 1
    assert "pytest tests" in result.stdout and "debugs" not in result.stdout


def test_other_systems_may_keep_files_elsewhere(system):
    result = system("run", tools=["gdb"])
    assert result.returncode == 0 and "multiboot.mod" in result.stdout


def test_the_list_of_packages_is_well_formed():
    lines = (ROOT / "tools" / "packages.txt").read_text().splitlines()
    rows = [line for line in lines if not line.startswith("#")]
    for row in rows:
        # The job is a phrase, so a column that has slipped into it shows as a run of spaces.
        assert re.fullmatch(r"[a-z0-9][a-z0-9+.-]+ +(run|iso|no-pc|test|pages|lint|systems) +"
                            r"(/\S+|[\w+-]+) +[a-z]\S*( \S+)+", row), row
    for column in 0, 2:
        values = [row.split()[column] for row in rows]
        assert sorted(values) == sorted(set(values))


@pytest.mark.parametrize("tools, chosen", [(["gdb"], "gdb"),
                                           (["gdb", "gdb-multiarch"], "gdb-multiarch")])
def test_vs_code_gets_the_gdb_that_understands_a_pc(tmp_path, tools, chosen):
    for tool in tools:
        write_command(tmp_path / tool, f'echo {tool} "$@"')
    for each in json.loads((ROOT / ".vscode" / "launch.json").read_text())["configurations"]:
        path = each["miDebuggerPath"].replace("${workspaceFolder}", str(ROOT))
        assert subprocess.check_output([path, "-q"], env={"PATH": tmp_path},
                                       text=True) == f"{chosen} -q\n"
