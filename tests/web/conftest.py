import pytest

from tests.support.processes import Replica
from tests.web.browser import chromium
from tests.web.visitor import Visitor


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def server():
    with Replica() as server:
        yield server


@pytest.fixture(scope="module")
def keyless_server():
    with Replica(api_keys=None) as server:
        yield server


@pytest.fixture
def visit(browser):
    """`visit(url)` opens a browser context of its own, or a tab `beside` another visitor's.

    `before` gets the page while it is blank. The page may raise no error, and ask no other host.
    """
    visitors = []

    def visit(url, *, beside=None, before=None, **options):
        options = {"viewport": {"width": 1280, "height": 800}, "reduced_motion": "reduce", "locale": "en"} | options
        context = beside.page.context if beside else browser.new_context(**options)
        visitors.append(visitor := Visitor(context, url.partition("/#")[0]))
        if before:
            before(visitor.page)
        visitor.page.goto(url)
        return visitor

    yield visit
    faults = [fault for visitor in visitors for fault in visitor.faults]
    for visitor in visitors:
        visitor.page.context.close()
    assert not faults
