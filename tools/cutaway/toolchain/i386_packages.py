"""The distribution's i386 packages, unpacked into the cache without changing the system.

apt does the fetching, from the system's own sources but with private state, so this needs
neither root nor `dpkg --add-architecture`. Once a set of packages is cached, it needs no network.
"""

import fcntl
import hashlib
import os
import shutil
import subprocess
from pathlib import Path

from cutaway.base.errors import CutawayError
from cutaway.base.paths import cache_directory

# The system's hooks refresh the system's own caches, which a private update has not changed.
WITHOUT_HOOKS = "".join(f"#clear APT::Update::{hook};\n"
                        for hook in ("Pre-Invoke", "Post-Invoke", "Post-Invoke-Success"))


class PackagesUnavailable(CutawayError):
    """The distribution lacks a package for i386, or cannot be reached."""


def unpack(*names: str) -> Path:
    """Returns a directory holding the files of exactly these packages, as they would lie in /.

    A metapackage, which has no files worth having, stands for what it depends on when its name is
    followed by "+".
    """
    root = root_of(*names)
    if root.is_dir():
        return root

    root.parent.mkdir(parents=True, exist_ok=True)
    with open(root.parent / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not root.is_dir():
            _Fetcher(root.parent, lock.fileno()).fetch(sorted(set(names)), root)
    return root


def directory() -> Path:
    return cache_directory() / "i386"


def root_of(*names: str) -> Path:
    """Where unpack() puts these packages."""
    wanted = sorted(set(names))
    digest = hashlib.sha256(" ".join(wanted).encode()).hexdigest()[:12]
    return directory() / f"{wanted[0]}-{digest}"


class _Fetcher:
    """Runs apt and dpkg in the cache, for the one process that holds its lock."""

    def __init__(self, directory: Path, lock: int) -> None:
        self.state = directory / "apt"
        self.staging = directory / "staging"
        self.lock = lock

    def fetch(self, names: list[str], root: Path) -> None:
        """Builds the tree aside and renames it, so that ROOT is whole or absent after a kill."""
        self._prepare()
        # An unrelated source may fail to update; whether that matters shows in the download.
        update = self._apt("apt-get", "update")
        packages = [package for name in names for package in self._expand(name)]
        download = self._apt("apt-get", "download", *packages)
        if download.returncode != 0:
            lists_arrived = any((self.state / "lists").glob("*i386_Packages*"))
            raise _unavailable(names, download if lists_arrived else update)

        tree = self.staging / "root"
        for archive in sorted(self.staging.glob("*.deb")):
            extraction = self._run("dpkg-deb", "--extract", str(archive), str(tree))
            if extraction.returncode != 0:
                raise _unavailable(names, extraction)
        tree.rename(root)
        shutil.rmtree(self.staging)

    def _prepare(self) -> None:
        if not shutil.which("apt-get"):
            raise PackagesUnavailable("cannot fetch i386 packages: this system has no apt-get")
        shutil.rmtree(self.staging, ignore_errors=True)
        self.staging.mkdir()
        (self.state / "lists" / "partial").mkdir(parents=True, exist_ok=True)
        (self.state / "status").touch()
        (self.state / "apt.conf").write_text(WITHOUT_HOOKS)

    def _expand(self, name: str) -> list[str]:
        if not name.endswith("+"):
            return [name]
        metapackage = name[:-1]
        lines = self._apt("apt-cache", "depends", metapackage).stdout.splitlines()
        return [line.split()[1] for line in lines if line.startswith("  Depends:")] or [metapackage]

    def _apt(self, tool: str, *arguments: str) -> "subprocess.CompletedProcess[str]":
        settings = [
            "APT::Architecture=i386",
            "APT::Architectures::=i386",
            "Acquire::Languages=none",
            f"Dir::State::Lists={self.state / 'lists'}",
            f"Dir::State::status={self.state / 'status'}",
            f"Dir::Cache={self.state}",
        ]
        return self._run(tool, "-c", str(self.state / "apt.conf"),
                         *(f"-o{setting}" for setting in settings), *arguments)

    def _run(self, *command: str) -> "subprocess.CompletedProcess[str]":
        # The child shares the lock: if we are killed, nobody starts until it has ended too.
        return subprocess.run(
            command,
            cwd=self.staging,
            env={**os.environ, "LC_ALL": "C"},
            pass_fds=[self.lock],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
        )


def _unavailable(names: list[str], run: "subprocess.CompletedProcess[str]") -> PackagesUnavailable:
    lines = run.stderr.strip().splitlines() or ["no source offers i386 packages"]
    reason = next((line for line in lines if line.startswith(("E:", "W: Failed"))), lines[0])
    listing = ", ".join(name.rstrip("+") for name in names)
    return PackagesUnavailable(f"cannot fetch {listing} for i386: {reason}")
