"""What `make site` writes."""

import json
import re

import pytest

from cutaway.base.errors import CutawayError
from cutaway.base.paths import ROOT
from cutaway.site import examples
from cutaway.site.places import files_under
from cutaway.toolchain import catalog


def test_the_list_has_every_file_and_lesson(built_site):
    site = json.loads((built_site / "site.json").read_text())
    sizes = {str(path.relative_to(built_site)): path.stat().st_size
             for path in files_under(built_site) if path.name not in ("site.json", "offline.js")}
    assert {each["path"]: each["size"] for each in site["files"]} == sizes
    assert sum(sizes.values()) < 60e6
    assert [each["name"] for each in site["lessons"]] == [each.name for each in catalog.lessons()]
    assert {each["language"] for each in site["lessons"] if not each["canCompile"]} == {
        "cpp", "pascal"}


def test_the_licences_cover_what_is_shipped(built_site):
    page = (built_site / "licences.html").read_text()
    titles = " ".join(re.findall("<summary>(.*?)</summary>", page))
    shipped = """Cutaway v86 pyodide Python iced-x86 @codemirror/view @xterm/xterm gcc- binutils
                 nasm glibc linux gmp mpfr pyelftools busybox GPL-3 MPL-2.0"""
    assert [name for name in shipped.split() if name not in titles] == []


def test_the_lock_file_names_no_host():
    assert '"resolved"' not in (ROOT / "site/package-lock.json").read_text()


def test_an_instructors_examples_come_first(tmp_path):
    (tmp_path / "week 1").mkdir()
    for name, text in {"sum.c": "\ufeffint a;\r\n", "sum.args": "1 'b c'", "sum.in": "2\n",
                       "README.md": "", "week 1/a.h": "", "week 1/b.c": "",
                       "week 1/main.c": ""}.items():
        (tmp_path / name).write_bytes(text.encode())
    single, folder, *ours = examples.described(tmp_path)
    assert single == {"name": "sum.c", "files": [{"name": "sum.c", "text": "int a;\n"}],
                      "arguments": ["1", "b c"], "input": "2\n"}
    assert [each["name"] for each in folder["files"]] == ["main.c", "b.c", "a.h"]
    assert ours == examples.described(None)


@pytest.mark.parametrize("name, data, says", [
    ("a.cpp", b"", "cannot compile C"), ("a.c", "int".encode("utf-16"), "UTF-16"),
    ("a.c", b"\xe9", "UTF-8"), ("a.txt", b"", "no source files")])
def test_an_example_that_cannot_run_is_refused(tmp_path, name, data, says):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(CutawayError, match=says):
        examples.described(tmp_path)
