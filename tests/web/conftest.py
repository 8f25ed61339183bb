import pytest
from playwright.sync_api import expect

from tests.support.processes import Replica
from tests.support.waiting import WAIT_SECONDS
from tests.web.browser import chromium
from tests.web.visitor import Visitor


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=WAIT_SECONDS * 1000)
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def server():
    with Replica() as server:
        yield server


@pytest.fixture
def visit(browser):
    """`visit(url)` opens a browser context of its own. Its page may raise no error, and ask no other host."""
    visitors = []

    def visit(url, **options):
        options = {"viewport": {"width": 1280, "height": 800}, "reduced_motion": "reduce", "locale": "en"} | options
        visitors.append(visitor := Visitor(browser.new_context(**options), url.partition("/#")[0]))
        visitor.page.goto(url)
        return visitor

    yield visit
    faults = [fault for visitor in visitors for fault in visitor.faults]
    for visitor in visitors:
        visitor.page.context.close()
    assert not faults
