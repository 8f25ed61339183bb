"""The system's Chromium, driven by Playwright. Run as a module, it only checks that there is one."""

import os
import shutil
import sys
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

# The headless shell is Chromium without its windows, and takes little over half the CPU.
NAMES = "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"


def find_chromium():
    named = os.environ.get("CHROMIUM")
    if path := next(filter(None, map(shutil.which, [named] if named else NAMES)), None):
        return path
    cause = f"CHROMIUM={named} is not a program" if named else "No Chromium on PATH"
    raise FileNotFoundError(f"{cause}: install one (apt-get install chromium), or name it as CHROMIUM=/path/to/chrome.")


def launch_options():
    return {"executable_path": find_chromium(), "args": ["--disable-gpu", "--disable-quic"]}


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(**launch_options())
        try:
            yield browser
        finally:
            browser.close()


if __name__ == "__main__":
    try:
        find_chromium()
    except FileNotFoundError as error:
        sys.exit(str(error))
