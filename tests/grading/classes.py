"""What the tests of `cutaway grade` share."""

import json
import zipfile
from pathlib import Path

from support import HEADERS, cutaway

INCLUDES = "".join(f"#include <{header}.h>\n" for header in HEADERS.split())
COPY = "for (int c; (c = getchar()) != EOF;) putchar(c);"


def source(body, before=""):
    return (f"{INCLUDES}{before}\n"
            f"int main(int argc, char **argv) {{ (void)argc, (void)argv; {body} }}\n")


def write(files):
    for name, contents in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(contents.encode() if isinstance(contents, str) else contents)
    return list(files)


def programs(**bodies):
    return write({f"{name}.c": source(body) for name, body in bodies.items()})


def write_zip(name, files):
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
        for member, contents in files.items():
            archive.writestr(member, contents)
    return name


def grade(*words, **settings):
    """Grades against tests/. The result has .report, and .verdicts and .marks by submission."""
    result = cutaway("grade", "--tests", "tests", "--json", "class.json", "--feedback", "pages",
                     *words, **settings)
    assert result.returncode == 0, result.stderr
    result.report = json.loads(Path("class.json").read_text())
    result.marks = {each["name"]: each["tests"] for each in result.report["submissions"]}
    result.verdicts = {name: " ".join(mark["verdict"] for mark in marks)
                       for name, marks in result.marks.items()}
    return result


def page(name):
    return Path("pages", f"{name}.txt").read_text()
