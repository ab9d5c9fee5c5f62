"""A smoke test in Firefox and WebKit. Playwright cannot drive system builds, so Selenium does."""

import shutil
from contextlib import contextmanager, suppress

import psutil
import pytest
from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver import ActionChains
from selenium.webdriver.remote.client_config import ClientConfig
from selenium.webdriver.support.wait import WebDriverWait

from tests.helpers.challenges import RUN, SOLUTION
from tests.helpers.prerequisites import skip_outside_ci
from tests.helpers.server import (
    SETTLED,
    find_free_port,
    make_command_server,
    start_listening_process,
)
from ui.shell.frame import PAGES

IDLE = "[data-test-script-state=notRunning]"
READY_SELECTORS = {
    "playground": SETTLED,
    "lesson": SETTLED,
    "challenges": ".workbench[data-ready]",
    "data": ".scatterlayer .point",
    "teach": "[role=tabpanel] button",
    "chain_rule": ".scatterlayer .js-line",
    "gradient_check": ".checks",
    "beyond_the_line": SETTLED,
}
RECORD_ERRORS = """window.errors = [];
addEventListener("error", ({ message }) => errors.push(message));
addEventListener("unhandledrejection", ({ reason }) => errors.push(`${reason}`));"""


def find_program(*names):
    if path := next(filter(None, map(shutil.which, names)), None):
        return path
    return skip_outside_ci(f"{names[0]} is not on PATH.")


def start_firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = find_program("firefox-esr", "firefox")
    options.add_argument("-headless")
    return webdriver.Firefox(options, webdriver.FirefoxService(find_program("geckodriver")))


@contextmanager
def start_webkit():
    """WebKitGTK has no headless mode, and requires a D-Bus session."""
    port, driver = find_free_port(), find_program("WebKitWebDriver")
    command = [
        find_program("xvfb-run"),
        "-a",
        find_program("dbus-run-session"),
        driver,
        f"--port={port}",
    ]
    driver_process = psutil.Process(start_listening_process(command, port).pid)
    try:
        options = webdriver.WebKitGTKOptions()
        url = f"http://127.0.0.1:{port}"
        with webdriver.Remote(url, options=options, client_config=ClientConfig(url)) as browser:
            yield browser
    finally:
        for process in driver_process.children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                process.terminate()
        driver_process.wait()


class SeleniumPage:
    def __init__(self, browser):
        self.browser = browser

    def wait_until(self, condition, description):
        wait = WebDriverWait(self.browser, 60, 0.1, [WebDriverException])
        return wait.until(lambda _: condition(), description)

    def find(self, selector, by="css selector"):
        def find_displayed():
            return next(filter(lambda e: e.is_displayed(), self.find_all(selector, by)), None)

        return self.wait_until(find_displayed, selector)

    def find_all(self, selector, by="css selector"):
        return self.browser.find_elements(by, selector)

    def click(self, text):
        self.find(IDLE)
        xpath = f'//*[self::a or self::button or self::label][normalize-space() = "{text}"]'
        self.wait_until(lambda: self.find(xpath, "xpath").click() or True, text)

    def expect_text(self, text):
        self.wait_until(lambda: text in self.find("body").text, text)

    def open(self, url, selector):
        self.browser.get(url)
        self.browser.execute_script(RECORD_ERRORS)
        self.wait_until(lambda: self.find_all(selector), selector)
        self.find(IDLE)

    def assert_no_errors(self):
        assert self.find_all("[data-testid=stException]") == []
        # A ResizeObserver loop notice is not an error.
        assert [f for f in self.browser.execute_script("return errors") if "Resize" not in f] == []

    def get_slope(self):
        return self.find('[data-readout="descent-slope"]').get_attribute("data-value")

    def assert_drag_updates(self, start_drag):
        """Check that the line follows the drag, and that the URL changes on release."""
        slope, url = self.get_slope(), self.browser.current_url
        start_drag(ActionChains(self.browser, duration=50)).perform()
        self.wait_until(lambda: self.get_slope() != slope, "the line to follow")
        ActionChains(self.browser).release().perform()
        self.wait_until(lambda: self.browser.current_url != url, "the url to follow")
        self.find(SETTLED)


@pytest.mark.filterwarnings("ignore:setting remote_server_addr")  # Selenium's own call.
@pytest.mark.parametrize("start_browser", [start_firefox, start_webkit])
@pytest.mark.slow
def test_pages_dragging_sharing_grading_and_voting(start_browser):
    assert READY_SELECTORS.keys() == PAGES.keys() - {"embed"}
    with start_browser() as browser, make_command_server() as server:
        browser.set_window_size(1280, 860)
        app = SeleniumPage(browser)
        for page, selector in reversed(READY_SELECTORS.items()):
            app.open(f"{server.url}/{page.replace('playground', '')}", selector)
            app.assert_no_errors()

        app.wait_until(
            lambda: app.find("[data-readout=step]").get_attribute("data-value") == "100", ""
        )
        point, slider = app.find('[data-point="20"]'), app.find('[aria-label="Learning rate"]')
        app.assert_drag_updates(
            lambda mouse: mouse.click_and_hold(point).move_by_offset(0, -30).move_by_offset(0, -30)
        )
        app.assert_drag_updates(lambda mouse: mouse.click_and_hold(slider).move_by_offset(-30, 0))
        slope = app.get_slope()
        app.click("Share")
        link = app.find("[role=dialog] pre").text
        app.assert_no_errors()
        app.open(link, SETTLED)
        assert app.get_slope() == slope

        app.click("Challenges")
        app.find(READY_SELECTORS["challenges"])
        browser.switch_to.frame(app.find(".st-key-editor iframe"))
        set_code = "arguments[0].env.editor.setValue(arguments[1])"
        browser.execute_script(set_code, app.find(".ace_editor"), SOLUTION)
        browser.switch_to.default_content()
        app.click(RUN)
        app.expect_text("Challenges 4/4")
        app.assert_no_errors()

        app.open(f"{server.url}/lesson?scene=w-and-b", SETTLED)
        app.click("Start a class")
        code, teacher = (
            app.find("[data-room]").get_attribute("data-room"),
            browser.current_window_handle,
        )
        app.click("Show the scene")
        browser.switch_to.new_window("window")
        app.open(f"{server.url}/lesson?room={code}", "[role=radiogroup]")
        app.click("b")
        app.expect_text("Your answer is in")
        app.assert_no_errors()
        browser.switch_to.window(teacher)
        app.find('[data-answered="1"]')
        app.click("Reveal")
        app.wait_until(
            lambda: [bar.get_attribute("data-count") for bar in app.find_all(".bar")] == ["0", "1"],
            "bars",
        )
        app.assert_no_errors()
