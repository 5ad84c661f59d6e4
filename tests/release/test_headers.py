"""The kernel includes each of Linux's headers that it uses. Which other headers a header brings
along changes from one version of Linux to the next."""

import re
import subprocess

import pytest

from cutaway.base.paths import BUILD, ROOT

SOURCES = sorted(str(path.relative_to(ROOT)) for folder in ("boot", "mm", "kernel")
                 for path in (ROOT / folder).rglob("*.c"))
LINE_MARKER = re.compile(r'# \d+ "(.*)"(.*)')
DEFINITION = re.compile(r"#define (\w+)|(struct \w+)\s*(?:\{|$)")
PUBLIC_HEADER = re.compile(r"/((?:linux|asm)/\w+\.h)$")


def missing_includes(source):
    """{name: header} for what SOURCE, or a header of ours, takes from a header by accident."""
    text = subprocess.run(["i686-linux-gnu-gcc", "-E", "-dD", "-ffreestanding", "-I.",
                           f"-I{BUILD}/kernel", source], cwd=ROOT, check=True, text=True,
                          capture_output=True).stdout
    open_files, own_files, providers = [source], {source}, {}
    for line in text.splitlines():
        if marker := LINE_MARKER.match(line):
            if " 1" in marker[2]:
                open_files.append(marker[1])
                own_files |= {marker[1]} if marker[1].startswith("./") else set()
            elif " 2" in marker[2]:
                open_files.pop()
        elif definition := DEFINITION.match(line):
            # <linux/errno.h> promises what <asm/errno.h> defines, but not what <linux/x.h> does.
            headers = [found[1] for found in map(PUBLIC_HEADER.search, open_files) if found]
            start = max((at for at, name in enumerate(headers) if "linux/" in name), default=0)
            if headers:
                providers[definition[1] or definition[2]] = headers[start:]

    own = "".join((ROOT / name).read_text() for name in own_files)
    included = set(re.findall(r"#include <(.*)>", own))
    code = re.sub(r'/\*.*?\*/|"[^"\n]*"', "", own, flags=re.DOTALL)
    used = set(re.findall(r"struct \w+|\w+", code))
    return {name: headers[0] for name, headers in providers.items()
            if name in used and not included & set(headers)}


@pytest.mark.parametrize("source", SOURCES)
def test_a_file_includes_what_it_uses(source):
    assert missing_includes(source) == {}


def test_a_name_that_arrives_by_accident_is_noticed(tmp_path):
    (tmp_path / "a.c").write_text("#include <linux/virtio_pci.h>\nint bits = __BITS_PER_LONG;\n")
    assert missing_includes(str(tmp_path / "a.c")) == {"__BITS_PER_LONG": "linux/types.h"}
