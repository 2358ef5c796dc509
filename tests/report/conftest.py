"""A browser without a network. The tests of one report share a file, since each file goes to one worker."""

import pytest

from report.browser import DESKTOP, Browser

pytest.register_assert_rewrite("report.checks", "report.printing")


@pytest.fixture(scope="session")
def _chromium():
    browser = Browser()
    yield browser
    browser.driver.quit()


@pytest.fixture
def browser(_chromium):
    """After each test, the console must be empty, and no request may have left the disk."""
    _chromium.resize(DESKTOP)
    yield _chromium
    assert _chromium.complaints() == []
