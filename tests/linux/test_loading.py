"""Programs linked in every way are laid out, and run, as on Linux."""

from functools import cache

import pytest

from linux import harness

DYNAMIC = ("-fno-pie", "-no-pie")
PIE = ("-fPIE", "-pie")
PROGRAMS = {
    "static": ("layout.c", "-static", *DYNAMIC),
    "dynamic": ("layout.c", *DYNAMIC),
    "pie": ("layout.c", *PIE),
    "static-pie": ("layout.c", "-fPIE", "-static-pie"),
    "aligned-pie": ("layout.c", *PIE, "-DALIGNMENT=0x200000"),
    "aligned-static-pie": ("layout.c", "-fPIE", "-static-pie", "-DALIGNMENT=0x10000"),
    "packed-segments": ("layout.c", *DYNAMIC, "-Wl,-z,noseparate-code,-z,norelro"),
    "large-pages": ("layout.c", *PIE, "-Wl,-z,max-page-size=0x200000"),
    "high-address": ("layout.c", *DYNAMIC, "-Wl,-Ttext-segment=0x60000000"),
    "text-relocations": ("layout.c", "-fno-pie", "-pie", "-Wl,-z,notext"),
    "trampoline": ("trampoline.c", *DYNAMIC, "-Wl,-z,execstack"),
    "dlopen": ("load_plugin.c", *DYNAMIC),
    "exceptions": ("cpp/exceptions.cpp", *DYNAMIC),
    "static-exceptions": ("cpp/exceptions.cpp", "-static", *DYNAMIC),
    "threads": ("cpp/threads.cpp", *DYNAMIC),
    "static-threads": ("cpp/threads.cpp", "-static", *DYNAMIC),
    "bare": ("bare.S", "-static", "-nostdlib", *DYNAMIC),
    "bare-writable-code": ("bare.S", "-static", "-nostdlib", *DYNAMIC, "-Wl,-N"),
}
JOBS = {name: [f"/bin/{name}"] for name in PROGRAMS}
JOBS["interpreter-as-program"] = ["/lib/ld-linux.so.2", "/bin/pie"]


def build(source, *flags):
    return harness.build(harness.HERE / "programs" / source, flags=flags)


@cache
def results():
    files = {f"/bin/{name}": build(*recipe) for name, recipe in PROGRAMS.items()}
    files["/lib/plugin.so"] = build("plugin.c", "-fPIC", "-shared", "-Wl,-z,execstack")
    files |= harness.libraries("libm.so.6", "libstdc++.so.6", "libgcc_s.so.1")
    archive = harness.initramfs(files, JOBS)
    on_linux = harness.run_on_linux(archive)
    return harness.run_on_cutaway(archive), on_linux


@pytest.mark.parametrize("job", JOBS)
def test_program(job):
    on_cutaway, on_linux = results()
    assert on_linux[job].output
    harness.assert_same(on_cutaway[job], on_linux[job])
