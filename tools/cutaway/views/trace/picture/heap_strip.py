"""The heap's blocks side by side, where fragmentation shows at a glance."""

import itertools
import statistics

from cutaway.model.heaps.data import blocks_in
from cutaway.model.recording.data import HeapPieces
from cutaway.views.wording.notation import size_text
from . import svg
from .svg import Markup

HEIGHT = 14
STYLES = {True: "taken", False: "free"}
LONGEST = 6  # times the median; a larger block is drawn with a break in it
MOST_APART = 32  # of more blocks, neighbours that are alike are drawn as one


def draw(heap: HeapPieces, width: int) -> Markup:
    blocks = [block for piece in heap.pieces for block in blocks_in(piece)]
    # What has never been used, at the end, is no hole.
    while len(blocks) > 1 and not blocks[-1].used and blocks[-1].address not in heap.allocations:
        blocks.pop()
    longest = LONGEST * max(statistics.median_low(block.size for block in blocks), 1)
    scale = width / max(sum(min(block.size, longest) for block in blocks), 1)
    is_crowded = len(blocks) > MOST_APART
    x, parts = 0.0, []
    for (is_used, _), group in itertools.groupby(blocks, lambda b: (b.used, is_crowded or b.start)):
        sizes = [block.size for block in group]
        length = scale * sum(min(size, longest) for size in sizes)
        parts.append(svg.rectangle(x, 0, length, HEIGHT, f"strip {STYLES[is_used]}"))
        if max(sizes) > longest and length > 8:
            parts.append(svg.path(f"M{x + length / 2:.1f} -1h4l-5 {HEIGHT + 2}h-4z", "break"))
        x += length
    holes = [block.size for block in blocks if not block.used]
    words = f"holes: {size_text(sum(holes))}, largest {max(holes):,}" if holes else ""
    return ("".join(parts), svg.text(0, HEIGHT + 12, "low addresses first", "index"),
            svg.text(width, HEIGHT + 12, words, "index end"))
