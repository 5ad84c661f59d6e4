"""The model stands alone, holds no words, and has words for all that it can say."""

import ast
import enum
import re
import shutil
import string
import subprocess
import sys

import elftools
import pytest

from cutaway.base.paths import BUILD, ROOT
from cutaway.model import facts
from cutaway.model.binary.cxx_names import demangled, plain_name
from cutaway.model.check import data as check_data
from cutaway.model.crash import data as crash_data
from cutaway.model.heaps import data as heap_data
from cutaway.views.wording import WORDING
from in_browser import under_pyodide

PACKAGE = ROOT / "tools/cutaway"
KINDS = {each.__name__: each for module in (facts, check_data, crash_data, heap_data)
         for each in vars(module).values() if isinstance(each, enum.EnumMeta) and len(each)}


def test_each_kind_of_fact_has_words_and_is_used():
    members = {member for kind in KINDS.values() for member in kind}
    code = "".join(file.read_text() for file in PACKAGE.rglob("*.py")
                   if "wording" not in file.parts)
    assert members == set(WORDING)
    assert [each for each in members if not re.search(rf"\b{each}\b", code)] == []


def test_each_fact_has_the_values_that_its_words_need():
    checked = 0
    for file in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text())):
            if not (isinstance(node, ast.Call) and ast.unparse(node.func) == "Fact"):
                continue
            given = {each.arg for each in node.keywords}
            for kind, name in re.findall(r"\b([A-Z]\w+)\.([A-Z_]+)\b", ast.unparse(node.args[0])):
                template = WORDING[KINDS[kind][name]]
                if isinstance(template, str) and None not in given:
                    fields = {field for _, field, *_ in string.Formatter().parse(template) if field}
                    assert fields <= given, f"{file}:{node.lineno}"
                    checked += 1
    assert checked > 100


@pytest.mark.parametrize("file, line, says", [
    ("model/data.py", "import gdb", "only in_gdb"),
    ("model/data.py", "import subprocess", "browser"),
    ("model/data.py", "def f():\n    from cutaway.views import report", "may not import views"),
    ("model/data.py", "from . import snapshot", "import each other"),
    ("base/paths.py", "sys.path.append('.')", "sys.path"),
    ("loose.py", "", "no folder"), ("other/new.py", "", "no layer")])
def test_the_lint_refuses_an_import_in_the_wrong_direction(tmp_path, file, line, says):
    copy = shutil.copytree(PACKAGE, tmp_path / "cutaway", ignore=shutil.ignore_patterns("*.pyc"))
    (copy / file).parent.mkdir(exist_ok=True)
    with (copy / file).open("a") as source:
        source.write(line + "\n")
    result = subprocess.run([sys.executable, ROOT / "tools/check_imports.py", copy],
                            capture_output=True, text=True)
    assert result.returncode == 1 and says in result.stderr


def test_the_model_reads_a_program_under_pyodide():
    code = """if True:
        import importlib, pathlib, sys
        for file in pathlib.Path("cutaway/model").rglob("*.py"):
            importlib.import_module(".".join(file.with_suffix("").parts))
        from cutaway.model.binary.image import Image
        image = Image(pathlib.Path("home/frames").read_bytes(), "frames", 0)
        main = image.labels.address_of("main")
        print(sys.platform, image.function_at(main).name, image.line_at(main).file.name)"""
    printed = under_pyodide(code, elftools.__path__[0], BUILD / "root/home")
    assert re.fullmatch(r"emscripten main .*frames\.c\n", printed)


def test_names_are_demangled_as_binutils_does_it():
    library = subprocess.check_output(["i686-linux-gnu-g++", "-print-file-name=libstdc++.so"],
                                      text=True).strip()
    listing = subprocess.check_output(["i686-linux-gnu-nm", "-D", library], text=True)
    mangled = re.findall(r" (_Z\w+)", listing)
    readable = subprocess.check_output(["i686-linux-gnu-c++filt", "--no-params"], text=True,
                                       input="\n".join(mangled)).splitlines()
    ours = {name: (demangled(name), theirs) for name, theirs in zip(mangled, readable)
            if demangled(name) != name and not re.search("operator ?[<>]", theirs)}
    assert len(ours) > 3000
    assert {name: pair for name, pair in ours.items()
            if pair[0] != plain_name(re.sub(r"\[abi:\w+\]", "", pair[1]))} == {}
