"""Headless browsers, and what tests ask of the page in them."""

import os
import shutil
import subprocess
import threading
from contextlib import contextmanager
from functools import cached_property, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.firefox.service import Service as FirefoxService

from cutaway.base.paths import ROOT
from support import PATIENCE

PROGRAMS = Path(__file__).parent / "programs"
SURVEY = Path(__file__).parent / "survey.js"
FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update"]


@contextmanager
def chromium():
    driver = shutil.which("chromium.chromedriver") or shutil.which("chromedriver")
    if not driver or not (shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium or its driver is not installed")
    options = webdriver.ChromeOptions()
    for flag in FLAGS + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(service=Service(driver), options=options) as browser:
        browser.set_script_timeout(PATIENCE)
        resize(browser, 1366, 680)
        yield browser


def _geckodriver():
    """Debian has no package of it, so it comes from conda-forge."""
    prefix = ROOT / "build" / "geckodriver"
    fetched = prefix / "bin" / "geckodriver"
    if not shutil.which("geckodriver") and not fetched.exists() and shutil.which("micromamba"):
        subprocess.run(["micromamba", "create", "--quiet", "--yes", "--prefix", prefix,
                        "--override-channels", "--channel", "conda-forge", "geckodriver"],
                       check=True)
    return shutil.which("geckodriver") or shutil.which(fetched)


@contextmanager
def firefox():
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not program or not (driver := _geckodriver()):
        pytest.skip("Firefox or geckodriver is not installed")
    options = webdriver.FirefoxOptions()
    options.binary_location = program
    options.add_argument("--headless")
    with webdriver.Firefox(service=FirefoxService(driver, log_path=os.devnull),
                           options=options) as browser:
        browser.set_script_timeout(PATIENCE)
        browser.set_window_size(1366, 768)
        yield browser


def resize(browser, width, height):
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
        "width": width, "height": height, "deviceScaleFactor": 1, "mobile": False})


@contextmanager
def serving(directory):
    """Ubuntu's Chromium is a snap, which cannot read files in /tmp. The server's .asked lists
    what was requested."""
    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            server.asked.append(self.path)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=directory)) as server:
        server.asked = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


class Page:
    def __init__(self, browser, url, result):
        self.browser, self.url, self.result = browser, url, result

    def open(self, fragment=""):
        self.browser.get("about:blank")
        self.browser.get(self.url + fragment)
        return self

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def text(self, selector):
        return self.find(selector).get_attribute("textContent")

    @property
    def number(self):
        return int(self.text("#position").split()[1])

    @cached_property
    def steps(self):
        """What is on the screen at each step. It fails if an arrow is astray, if text spills out
        of its card, or if the console has anything to say."""
        self.open()
        steps = self.browser.execute_script(SURVEY.read_text())
        faults = [step["faults"] for step in steps if step["faults"]]
        assert not faults, faults
        assert self.browser.name != "chrome" or self.browser.get_log("browser") == []
        return steps

    def at(self, words):
        """The steps whose current line has WORDS in it."""
        found = [step for step in self.steps if words in step["source"]]
        assert found, words
        return found


def slots(step, name):
    """From the top of the picture down."""
    return [slot for slot in step["slots"] if slot["name"] == name]


def slot(step, name):
    return slots(step, name)[-1]


def arrow_from(step, source):
    return next(arrow for arrow in step["arrows"] if arrow["source"] == source["low"])


def card_at(step, address):
    return next(card for card in step["cards"] if card["low"] <= address < card["high"])
