"""Fetches the source packages that whoever hosts the site must offer. apt does the work, from the
distribution's own archives but with private state, so this needs no root."""

import shutil
from html import escape
from pathlib import Path
from urllib.parse import quote

from cutaway.base.errors import CutawayError
from cutaway.toolchain.i386_packages import WITHOUT_HOOKS
from .licences import html_page
from .origins import origins
from .places import PARTS, run

STATE = PARTS / "apt"


def gather_sources(destination: Path) -> None:
    """Files that are there from an earlier run are not fetched again."""
    apt = _apt_for_sources()
    run(*apt, "update")
    wanted = [f"{origin.name}={origin.version}" for origin in origins()]
    print(f"Fetching the sources of {', '.join(wanted)}.", flush=True)
    fetch = [*apt, "source", "--download-only", "--only-source", *wanted]
    shutil.rmtree(empty := STATE / "empty", ignore_errors=True)
    empty.mkdir()
    names = sorted({line.split()[1] for line in run(*fetch, "--print-uris", cwd=empty).splitlines()
                    if line.startswith("'")})
    destination.mkdir(exist_ok=True)
    run(*fetch, cwd=destination)
    links = "\n".join(f'<li><a href="{quote(name)}">{escape(name)}</a></li>' for name in names)
    (destination / "index.html").write_text(html_page(
        "The source packages of Cutaway's site",
        f"<p><code>dpkg-source -x NAME.dsc</code> unpacks one.</p>\n<ul>\n{links}\n</ul>"))


def _apt_for_sources() -> list[str]:
    listing = run("apt-get", "indextargets", "--format",
                  "$(ORIGIN) $(REPO_URI) $(RELEASE) $(COMPONENT)", "Created-By: Packages")
    archives = sorted({line.partition(" ")[2] for line in listing.splitlines()
                       if line.startswith(("Debian ", "Ubuntu "))})
    if not archives:
        raise CutawayError("apt knows no archive of Debian or Ubuntu; run `apt-get update` first")
    (STATE / "lists" / "partial").mkdir(parents=True, exist_ok=True)
    (STATE / "sources.list").write_text("".join(f"deb-src {each}\n" for each in archives))
    (STATE / "status").touch()
    (STATE / "apt.conf").write_text(WITHOUT_HOOKS)
    settings = [f"Dir::Etc::SourceList={STATE / 'sources.list'}", "Dir::Etc::SourceParts=-",
                f"Dir::State::Lists={STATE / 'lists'}", f"Dir::State::status={STATE / 'status'}",
                f"Dir::Cache={STATE}", "Acquire::Languages=none"]
    return ["apt-get", "-qq", "-c", str(STATE / "apt.conf"), *(f"-o{each}" for each in settings)]
