import pytest
from tracing.browser import Page, chromium, serving
from support import cutaway


@pytest.fixture(scope="session")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    directory = tmp_path_factory.mktemp("pages")
    with serving(directory) as server:
        server.directory, server.url = directory, f"http://127.0.0.1:{server.server_port}/"
        yield server


@pytest.fixture(scope="session")
def trace(browser, site):
    """Records a program, once for the same words, and opens its page."""
    pages = {}

    def record(*words, **settings):
        if words not in pages:
            path = site.directory / f"{len(pages)}.html"
            result = cutaway("trace", "-o", path, *words, **settings)
            assert path.exists(), result.stderr
            pages[words] = Page(browser, site.url + path.name, result)
            pages[words].size = path.stat().st_size
        return pages[words].open()

    return record
