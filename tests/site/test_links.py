"""Every link and anchor of the manual leads somewhere, in the Markdown and on the site."""

import re
import subprocess
from html.parser import HTMLParser
from urllib.parse import unquote, urlsplit

import pytest

from cutaway.base.paths import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
SOURCE = re.compile(r"`((?:boot|mm|kernel|lib|user|site|tools|tests|docs)/[a-z_/.-]*)`")
EXIST_ONLY_WHEN_INSTALLED = ("lib/cutaway/",)


def prose(path):
    return re.sub(r"(?ms)^ *```.*?^ *```", "", path.read_text())


def anchors(path):
    """By GitHub's rule, which is written here again so that the site's can be compared with it."""
    found = []
    for heading in re.findall(r"(?m)^#+ (.*)", prose(path)):
        name = re.sub(r"\]\(.*?\)|[^\w -]", "", heading.lower()).replace(" ", "-")
        found.append(next(each for each in (name, *(f"{name}-{n}" for n in range(1, 99)))
                          if each not in found))
    return found


def dead_links(path, addresses, anchors_in):
    def is_dead(address):
        target = path.parent / unquote(address.path) if address.path else path
        return not target.exists() or address.fragment not in ("", *anchors_in(target))
    return [each for each in addresses if not urlsplit(each).scheme and is_dead(urlsplit(each))]


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.links, self.ids, self.headings = [], [], []
        self.feed(path.read_text())

    def handle_starttag(self, tag, attributes):
        self.links += [value for name, value in attributes if name in ("href", "src")]
        ids = [value for name, value in attributes if name == "id"]
        self.ids += ids
        self.headings += ids if re.fullmatch(r"h\d", tag) else []


@pytest.mark.parametrize("path", PAGES, ids=lambda path: str(path.relative_to(ROOT)))
def test_the_markdown(path):
    text = re.sub(r"Make\s+the\s+file\s+`.*?`", "", prose(path))
    links = re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`]*`", "", text))
    assert dead_links(path, links, lambda to: anchors(to) if to.suffix == ".md" else []) == []
    assert [name for name in SOURCE.findall(text) if not (ROOT / name).exists()
            and not name.startswith(EXIST_ONLY_WHEN_INSTALLED)] == []


def test_the_site(built_site):
    pages = {path: Page(path) for path in [built_site / "index.html",
                                           *built_site.glob("manual/**/*.html")]}

    def ids_in(target):
        target = (target / "index.html" if target.is_dir() else target).resolve()
        assert built_site.resolve() in target.parents
        return pages[target].ids if target in pages else []

    pages = {path.resolve(): page for path, page in pages.items()}
    front = pages[(built_site / "index.html").resolve()]
    front.links = [each for each in front.links if each.startswith("manual/")]  # its script has #…
    assert front.links
    for path, page in pages.items():
        assert dead_links(path, page.links, ids_in) == [], path
        assert len(set(page.ids)) == len(page.ids), path
    for path in PAGES:
        name = "index" if path == PAGES[0] else str(path.relative_to(ROOT))[:-len(".md")]
        assert Page(built_site / f"manual/{name}.html").headings == anchors(path)


def render(directory, files):
    for name, text in {"README.md": "# Front\n", **files}.items():
        (directory / name).parent.mkdir(exist_ok=True)
        (directory / name).write_bytes(text.encode())
    return subprocess.run(["node", ROOT / "site/render-manual.js", directory, directory / "out"],
                          capture_output=True, text=True)


def test_a_new_page_appears_with_the_files_that_it_links_to(built_site, tmp_path):
    result = render(tmp_path, {
        "docs/week 1.md": "\ufeff# Week 1\r\n\r\n## `-O2`, again\r\n## `-O2`, again\r\n"
                          "[the code](../.hidden/π.c)\r\n",
        ".hidden/π.c": "#include <stdio.h>\n"})
    assert result.returncode == 0, result.stderr
    assert '<a href="docs/week%201.html">Week 1</a>' in (tmp_path / "out/index.html").read_text()
    page = Page(tmp_path / "out/docs/week 1.html")
    assert page.headings == ["week-1", "-o2-again", "-o2-again-1"]
    source = tmp_path / "out/docs" / unquote(page.links[-1])
    assert "#include &lt;stdio.h&gt;" in source.read_text()


@pytest.mark.parametrize("address", ["gone.md", "../../"])
def test_a_link_to_no_file_of_the_project_is_named(built_site, tmp_path, address):
    result = render(tmp_path, {"docs/a.md": f"[a]({address})"})
    assert result.returncode == 1 and f"docs/a.md links to {address}" in result.stderr
