"""The executable and the libraries of a process, found from its regions."""

import bisect
import functools
from collections.abc import Callable, Iterator

from ..data import KERNEL_BASE, Region
from .code import Code
from .image import Image, image_of
from .labels import Label
from .lines import SourceLine
from .scopes import Scope

I386_ELF = b"\x7fELF\x01\x01"


@functools.lru_cache(maxsize=256)
def _mentions(contents: bytes, name: str) -> bool:
    return name.encode() in contents


class LoadedFiles:
    """A file is not opened until an address in it is asked about."""

    def __init__(self, regions: list[Region], contents_of: Callable[[str], bytes | None],
                 kernel: Image | None) -> None:
        self._contents_of = contents_of
        self._kernel = kernel
        runnable = {region.name for region in regions
                    if region.name and (region.kind != "mapping" or "x" in region.permissions)}
        first = {region.name: region for region in reversed(regions) if region.name in runnable}
        self._starts = sorted(first.values(), key=lambda region: region.start)
        self._images: dict[str, Image | None] = {}

    def _image(self, region: Region) -> Image | None:
        if region.name not in self._images:
            contents = self._contents_of(region.name) or b""
            start = region.start - region.offset
            self._images[region.name] = (image_of(contents, region.name, start)
                                         if contents.startswith(I386_ELF) else None)
        return self._images[region.name]

    def at(self, address: int) -> Image | None:
        if address >= KERNEL_BASE:
            return self._kernel
        index = bisect.bisect_right(self._starts, address, key=lambda region: region.start)
        image = self._image(self._starts[index - 1]) if index else None
        return image if image and address < image.elf.end else None

    @property
    def executable(self) -> Image | None:
        own = (region for region in self._starts if region.kind not in ("library", "mapping"))
        return next(map(self._image, own), None)

    def naming(self, name: str) -> Iterator[Image]:
        """The files in which NAME occurs at all, the executable first."""
        for region in sorted(self._starts, key=lambda region: region.kind == "library"):
            if _mentions(self._contents_of(region.name) or b"", name):
                yield from filter(None, [self._image(region)])

    def address_of(self, name: str) -> int | None:
        return next(filter(None, (image.labels.address_of(name) for image in self.naming(name))),
                    None)

    def line_at(self, pc: int) -> SourceLine | None:
        image = self.at(pc)
        return image.line_at(pc) if image else None

    def function_name(self, pc: int) -> str | None:
        image = self.at(pc)
        return image.function_name(pc) if image else None

    def code_at(self, pc: int) -> Code | None:
        image = self.at(pc)
        return image.code_at(pc) if image else None

    def function_at(self, pc: int) -> Scope | None:
        image = self.at(pc)
        return image.function_at(pc) if image else None

    def label_at(self, address: int) -> Label | None:
        image = self.at(address)
        return image.label_at(address) if image else None

    def library_at(self, address: int) -> str | None:
        image = self.at(address)
        return image.path if image and image.is_library else None
