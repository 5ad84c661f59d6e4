"""licences.html: the terms of everything that the site gives to a visitor."""

import json
import re
from collections import defaultdict
from html import escape
from pathlib import Path

from cutaway.base.paths import ROOT
from .origins import origins
from .places import MODULES

COMMON = Path("/usr/share/common-licenses")
NOT_BUNDLED = {"pyodide", "iced-x86"}  # they are in packs
PYTHONS_TERMS = Path("/usr/share/doc/python3/copyright")
ALSO_INSIDE = {
    "pyodide": "Pyodide includes CPython, whose terms are listed below, and libraries that "
               "Emscripten links with it. Its source has their notices.",
    "v86": "v86 includes Berkeley SoftFloat and Zstandard's decoder, which have BSD licences of "
           "their own. Its source has their notices.",
}
INTRODUCTION = """\
<p>This site gives your browser the programs that are listed here. Each is under its own terms.</p>
<p>gcc, binutils, the C library and some of the others are free software under the GNU licences, so
you have a right to their source. Whoever hosts this site must offer it, normally in the folder
<a href="../source/">source</a> beside the site.</p>"""


def html_page(title: str, body: str) -> str:
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>
body {{ font: 1rem/1.5 system-ui, sans-serif; max-width: 52rem; margin: auto; padding: 1rem }}
pre {{ white-space: pre-wrap; overflow-wrap: anywhere; font-size: 0.85rem }}
summary {{ cursor: pointer; padding: 0.2rem 0 }}
</style>
<h1>{title}</h1>
{body}
</html>
"""


def page(modules: set[str]) -> str:
    """MODULES are the npm packages in the site's scripts."""
    names = defaultdict(list)  # by their terms, which many share
    names[(ROOT / "LICENSE").read_text()].append("Cutaway")
    for module in sorted(modules | NOT_BUNDLED):
        facts = json.loads((MODULES / module / "package.json").read_text())
        names[_terms_of(module, facts)].append(f"{module} {facts['version']}")
    names[PYTHONS_TERMS.read_text(errors="replace")].append("Python")
    for origin in origins():
        names[origin.copyright].append(f"{origin.name} {origin.version}")

    cited = set(re.findall(rf"{COMMON}/([\w.-]*\w)", "\n".join(names)))
    common = [_entry(name, (COMMON / name).read_text()) for name in sorted(cited)
              if (COMMON / name).is_file()]
    return html_page("The licences of Cutaway's site", "\n".join([
        '<p><a href="./">Back to Cutaway</a></p>', INTRODUCTION,
        *(_entry(", ".join(each), text) for text, each in names.items()),
        f"<h2>The licences that those refer to, as in {COMMON}</h2>", *common]))


def _terms_of(module: str, facts: dict[str, str]) -> str:
    own = sorted((MODULES / module).glob("[Ll][Ii][Cc][Ee][Nn]*"))
    texts = [path.read_text() for path in own] or [f"Its licence is {COMMON}/{facts['license']}."]
    if module in ALSO_INSIDE:
        texts.insert(0, f"{ALSO_INSIDE[module]}\nThe source is at {facts['homepage']}")
    return "\n\n".join(texts)


def _entry(title: str, text: str) -> str:
    return f"<details><summary>{escape(title)}</summary><pre>{escape(text)}</pre></details>"
