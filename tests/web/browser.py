"""The system's browsers. Playwright drives Chromium. Run as a module, it only checks that they are there."""

import os
import shutil
import sys
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from tests.support.waiting import WAIT_SECONDS

# The first is Debian's package. The headless shell is Chromium without its windows, and takes about half the CPU.
PROGRAMS = {
    "Chromium": ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"),
    "Firefox": ("firefox-esr", "firefox"),
}


def find(browser):
    variable, programs = browser.upper(), PROGRAMS[browser]
    named = os.environ.get(variable)
    if path := next(filter(None, map(shutil.which, [named] if named else programs)), None):
        return path
    cause = f"{variable}={named} is not a program" if named else f"No {browser} on PATH"
    raise FileNotFoundError(
        f"{cause}: install one (apt-get install {programs[0]}), or name it as {variable}=/its/path."
    )


def launch_options():
    return {"executable_path": find("Chromium"), "args": ["--disable-gpu", "--disable-quic"]}


@contextmanager
def chromium():
    expect.set_options(timeout=WAIT_SECONDS * 1000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(**launch_options())
        try:
            yield browser
        finally:
            browser.close()


if __name__ == "__main__":
    try:
        for browser in PROGRAMS:
            find(browser)
    except FileNotFoundError as error:
        sys.exit(str(error))
