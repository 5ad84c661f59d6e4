"""The large files that the engine fetches on demand. site/src/engine/worker/packs.ts reads them."""

import gzip
import hashlib
import os
import re
from collections.abc import Mapping
from pathlib import Path

from cutaway.toolchain.archive import write_archive
from .places import PARTS

FOLDER = "packs"


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]


class Packs:
    """A pack's file is named after its contents, so no cache can hold an old one. The name does not
    end in .gz, because some hosts would then have the browser unpack it."""

    def __init__(self, site: Path) -> None:
        self.table: dict[str, dict[str, object]] = {}
        self._site = site
        self._kept = PARTS / FOLDER
        (site / FOLDER).mkdir()
        self._kept.mkdir(parents=True, exist_ok=True)

    def add(self, name: str, data: bytes) -> str:
        kept = self._kept / f"{re.sub(r'[^a-z0-9]+', '-', name.lower())}-{digest(data)}.pack"
        if not kept.exists():
            kept.with_suffix(".new").write_bytes(gzip.compress(data, 7, mtime=0))
            kept.with_suffix(".new").rename(kept)
        os.link(kept, self._site / FOLDER / kept.name)
        self.table[name] = {"path": f"{FOLDER}/{kept.name}", "size": kept.stat().st_size}
        return name

    def add_archive(self, name: str, files: Mapping[str, Path | bytes]) -> str:
        if name in self.table:
            return name
        write_archive(archive := PARTS / "archive", files)
        data = archive.read_bytes()
        archive.unlink()
        return self.add(name, data)

    def forget_others(self) -> None:
        for kept in self._kept.iterdir():
            if not (self._site / FOLDER / kept.name).exists():
                kept.unlink()
