"""`cutaway run --heap NAME`: real programs give their usual output on every heap."""

import subprocess
from pathlib import Path

import pytest

from cutaway.base.options import HEAPS
from linux import debian
from support import cutaway, run_with_json

HERE = Path(__file__).parent
LINKING = pytest.mark.parametrize("linking", [[], ["--static"]], ids=["dynamic", "static"])

LUA = """
local words, total = {}, 0
for i = 1, 600 do words[i % 200 + 1] = string.rep("x", i % 97) .. i end
for _, word in ipairs(words) do total = total + #word end
print(total, #table.concat(words, ","))
"""
SQL = """
create table t as with recursive n(i) as (select 1 union all select i + 1 from n where i < 200)
  select i, hex(zeroblob(i % 50)) as text from n;
create index by_text on t(text);
select count(distinct text), sum(length(text)), length(group_concat(text, '')) from t;
"""


@pytest.fixture(scope="module")
def containers(tmp_path_factory):
    """Compiled once, since C++ takes its time. A source file beside it makes the link C++'s."""
    directory = tmp_path_factory.mktemp("containers")
    subprocess.run(["i686-linux-gnu-g++", "-g", "-c", HERE / "containers.cpp"], cwd=directory,
                   check=True)
    (directory / "empty.cpp").touch()
    return [directory / "containers.o", directory / "empty.cpp"]


@LINKING
@pytest.mark.parametrize("heap", HEAPS)
def test_malloc_family_keeps_its_promises(heap, linking):
    result = cutaway("run", "--heap", heap, *linking, "--cflags", "-w", HERE / "family.c")
    assert (result.returncode, result.stdout, result.stderr) == (0, "ok\n", "")


@LINKING
@pytest.mark.parametrize("heap", HEAPS)
def test_cxx(heap, linking, containers):
    result = cutaway("run", "--heap", heap, *linking, *containers)
    assert (result.returncode, result.stdout, result.stderr) == (0, "99 0\nrefused\n", "")


@LINKING
@pytest.mark.parametrize("heap", HEAPS)
def test_threads_and_fork(heap, linking):
    result = cutaway("run", "--heap", heap, *linking, "--schedule=1", HERE / "threads.c")
    assert (result.returncode, result.stdout, result.stderr) == (0, "ok\n", "")


@pytest.mark.parametrize("ending, leaked", [("pthread_join(thread, NULL);", [7]), ("", None)])
def test_page_heap_lists_leaks_only_when_the_threads_have_ended(tmp_path, ending, leaked):
    (tmp_path / "leak.c").write_text(f"""#include <pthread.h>
        #include <stdlib.h>
        #include <unistd.h>
        static void *work(void *unused) {{ sleep({0 if ending else 1000}); return malloc(7); }}
        int main(void) {{ pthread_t thread; pthread_create(&thread, 0, work, 0); {ending} }}""")
    leaks = run_with_json(tmp_path, "--heap=page", tmp_path / "leak.c").report["leaks"]
    assert (leaks and [leak["bytes"] for leak in leaks]) == leaked


def run_debian(files, heap, text):
    program, *libraries = files.items()
    copies = [f"--file={host}:{guest}" for guest, host in libraries]
    return cutaway("run", "--heap", heap, *copies, program[1], input=text)


@pytest.mark.parametrize("heap", HEAPS)
def test_lua(heap):
    total = sum(i % 97 + len(str(i)) for i in range(401, 601))
    result = run_debian(debian.lua(), heap, LUA)
    assert (result.returncode, result.stdout, result.stderr) == (0, f"{total}\t{total + 199}\n", "")


@pytest.mark.parametrize("heap", HEAPS)
def test_sqlite(heap):
    total = sum(2 * (i % 50) for i in range(1, 201))
    result = run_debian(debian.sqlite(), heap, SQL)
    assert (result.returncode, result.stdout, result.stderr) == (0, f"50|{total}|{total}\n", "")


def test_prebuilt_static_program_is_refused():
    result = cutaway("run", "--heap", "pool", debian.busybox()["/bin/busybox"])
    assert result.returncode == 125 and "linked statically" in result.stderr
