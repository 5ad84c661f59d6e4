"""The site is built once, and each file of tests shares one tab of Chromium."""

import pytest

import in_browser


@pytest.fixture(scope="session")
def built_site():
    return in_browser.built_site()


@pytest.fixture(scope="module")
def engine(built_site):
    with in_browser.engine_in() as started:
        yield started
