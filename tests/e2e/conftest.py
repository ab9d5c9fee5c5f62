from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from lab.challenges import runtime
from tests.helpers.page_object import TIMEOUT_SECONDS, AppPage
from tests.helpers.prerequisites import skip_outside_ci
from tests.helpers.server import Server, find_chromium, launch_chromium

expect.set_options(timeout=1000 * TIMEOUT_SECONDS)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        if not find_chromium(playwright):
            skip_outside_ci(
                "Chromium is missing: run `playwright install chromium`, or set CHROMIUM."
            )
        yield launch_chromium(playwright)


@pytest.fixture(scope="session")
def server(browser):
    with Server() as running:
        yield running


@pytest.fixture(scope="session")
def pyodide_server(browser, pyodide_cache):
    """Return a server that serves Pyodide, under a URL prefix."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(runtime.CACHE, str(pyodide_cache))
        running = Server("--server.baseUrlPath=school/lab")
        running.start()
    running.url += "/school/lab"
    yield running
    running.stop()


@pytest.fixture
def open_app(browser, server):
    """Return a function that opens `path` in a new browser context, or a blank tab for None.

    A script error, a traceback or a request to another host fails the test. `mocks` maps the URL
    prefix of each expected external request to its handler.
    """
    contexts, errors, mocked_prefixes = [], [], []

    def record_external_request(request):
        url = urlsplit(request.url)
        is_local = url.scheme in ("blob", "data", "file") or url.hostname == "127.0.0.1"
        if not (is_local or request.url.startswith(tuple(mocked_prefixes))):
            errors.append(request.url)

    def open_page(path="", size=(1280, 720), server=server, mocks=None, **options):
        options.setdefault("reduced_motion", "reduce")  # Skips the welcome animation.
        context = browser.new_context(viewport={"width": size[0], "height": size[1]}, **options)
        context.set_default_timeout(1000 * TIMEOUT_SECONDS)
        contexts.append(context)
        for prefix, handler in (mocks or {}).items():
            mocked_prefixes.append(prefix)
            context.route(f"{prefix}**", handler)
        context.on("request", record_external_request)
        context.on("weberror", lambda error: errors.append(error.error.stack))
        app = AppPage(context.new_page())
        if path is not None:
            app.open(f"{server.url}/{path}")
        return app

    yield open_page
    for context in contexts:
        for page in context.pages:
            errors.extend(page.get_by_test_id("stException").all_inner_texts())
        context.close()
    assert errors == []
