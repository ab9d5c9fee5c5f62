"""The page object of the browser tests."""

import re
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import expect

from lab.saving import link
from tests.helpers.server import get_element_center

#: Only a failing test waits this long. No wait is a test of speed.
TIMEOUT_SECONDS = 60
#: Each start of Pyodide takes about 3 s on an idle machine.
PYODIDE_TIMEOUT_MS = 300_000

#: Resolves once the server has acknowledged the latest revision, and the page has rendered the
#: reply without sending more. An idle callback runs only after React's queued work, and a render
#: takes up to two such rounds, however loaded the machine is.
WAIT_UNTIL_IDLE = """async ([isDragging, timeoutMs]) => {
  const RENDER_FRAMES = 3;
  const has = (selector) => document.querySelector(selector);
  const getPending = () => {
    const { sent, acknowledged } = window.revisions ?? {};
    if (!sent || sent !== acknowledged) return `revision ${sent}, acknowledged ${acknowledged}`;
    if (!has("[data-test-script-state=notRunning] [data-testid=stElementContainer]")) return "run";
    return [
      "[data-testid=stSkeleton]",
      "[data-testid=stBidiComponentRegular]:not([data-mounted])",
      ...(isDragging ? [] : [".board:not([data-settled=true])"]),
    ].find(has);
  };
  const deadline = performance.now() + timeoutMs;
  for (let idleFrames = 0; idleFrames < RENDER_FRAMES; ) {
    await new Promise(requestAnimationFrame);
    await new Promise((resolve) => requestIdleCallback(resolve, { timeout: 500 }));
    const pending = getPending();
    if (pending && performance.now() > deadline) throw new Error(`Still waiting for ${pending}`);
    idleFrames = pending ? 0 : idleFrames + 1;
    // Continuous frame callbacks would take CPU time from the server.
    if (pending) await new Promise((resolve) => setTimeout(resolve, 25));
  }
}"""

CONNECTION_STATE = "data-test-connection-state"

HAS_NO_OVERFLOW = """() => {
  const main = document.querySelector("[data-testid=stMain]");
  return main.scrollWidth <= main.clientWidth && main.scrollHeight <= main.clientHeight;
}"""

#: An init script that appends each value of the step readout to `window.steps`.
WATCH_STEPS = """window.steps = [];
new MutationObserver(() => {
  const shown = document.querySelector('[data-readout=step]')?.dataset.value;
  if (shown && +shown !== steps.at(-1)) steps.push(+shown);
}).observe(document, { subtree: true, attributeFilter: ['data-value'] })"""


def build_url(workspace, page=""):
    return f"{page}?s={link.to_token(workspace)}"


class AppPage:
    def __init__(self, page):
        self.page = page
        page.add_init_script(path=Path(__file__).with_name("revision_tracker.js"))

    def enter_frame(self, frame):
        """Direct all later actions to `frame`."""
        self.page = frame

    def open(self, url):
        self.page.goto(url)
        self.wait_until_idle()

    def reload(self):
        self.page.reload()
        self.wait_until_idle()

    def go_back(self):
        self.page.go_back()
        self.wait_until_idle()

    def go_forward(self):
        self.page.go_forward()
        self.wait_until_idle()

    def duplicate_tab(self):
        other = AppPage(self.page.context.new_page())
        other.open(self.page.url)
        return other

    def set_storage(self, area, values):
        self.page.evaluate("([area, all]) => Object.assign(window[area], all)", [area, values])

    def wait_until_idle(self, is_dragging=False):
        """Wait until the server has acknowledged every message and the page shows the result."""
        self.page.evaluate(WAIT_UNTIL_IDLE, [is_dragging, 1000 * TIMEOUT_SECONDS])

    def get_revision(self):
        """Return the number of messages that the page has sent to the server."""
        return self.page.evaluate("revisions.sent")

    def wait_for_frames(self):
        self.page.evaluate(
            "async () => { for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame) }"
        )

    def click(self, name, role="button"):
        self.page.get_by_role(role, name=name, exact=True).click()
        self.wait_until_idle()

    def press_key(self, key):
        self.page.keyboard.press(key)
        self.wait_until_idle()

    def select_tool(self, name):
        self.page.get_by_role("button", name="Tools").click()
        self.page.locator(".menu").get_by_text(name, exact=True).click()
        self.wait_until_idle()

    def select_option(self, label, value):
        """Select `value` in a native <select> of the board."""
        self.page.get_by_label(label, exact=True).select_option(value)
        self.wait_until_idle()

    def navigate_to(self, page):
        if is_in_submenu := page in ("Chain rule", "Gradient check", "Beyond the line"):
            self.page.get_by_text("Go deeper").click()
        self.click(page, "menuitem" if is_in_submenu else "link")

    def open_tab(self, label):
        if self.page.get_by_role("tab", name=label, exact=True).count():
            return self.click(label, "tab")
        self.click("Going further", "tab")
        return self.click(label, "radio")

    def click_label(self, label):
        """Click a radio button or a toggle. Streamlit hides the input behind its label."""
        labels = self.page.locator("label")
        exact_matches = labels.filter(has=self.page.get_by_text(label, exact=True))
        (exact_matches if exact_matches.count() else labels.filter(has_text=label)).first.click()
        self.wait_until_idle()

    def fill_input(self, label, text):
        box = self.page.get_by_label(label, exact=True)
        box.fill(text)
        box.press("Enter")
        self.wait_until_idle()

    def expect_text(self, text):
        """Wait for `text`. A number at either end must match whole: "step 4" is not "step 47"."""
        if isinstance(text, str) and (text[0].isdigit() or text[-1].isdigit()):
            pattern = r"\s+".join(map(re.escape, text.split()))
            before, after = (
                r"(?<!\d)(?<!\d[.,])" * text[0].isdigit(),
                r"(?![.,]?\d)" * text[-1].isdigit(),
            )
            text = re.compile(before + pattern + after, re.IGNORECASE)
        expect(self.page.get_by_text(text).filter(visible=True).first).to_be_visible()

    def select_combobox_option(self, label, option):
        self.page.get_by_role("combobox", name=label).click()
        self.click(option, "option")

    def upload_file(self, content, name="table.csv"):
        file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
        self.page.locator("input[type=file]").set_input_files(file)
        expect(self.page.get_by_text("In use:", exact=True)).to_have_count(0)
        self.wait_until_idle()

    def import_dataset(self, content):
        self.upload_file(content)
        self.page.get_by_role("button", name=re.compile("^Use .* points?$")).click()
        self.expect_text("In use:")
        self.wait_until_idle()

    def upload_course(self, **files):
        """Upload `files`. An underscore in a keyword stands for the dot in the file name."""
        self.page.locator("input[type=file]").set_input_files(
            [
                {"name": name.replace("_", "."), "mimeType": "text/plain", "buffer": text.encode()}
                for name, text in files.items()
            ]
        )

    def get_share_link(self):
        """Open the Share dialog and return its link, without the origin."""
        self.click("Share")
        return self.page.get_by_role("dialog").locator("pre").inner_text().split("/", 3)[3]

    def close_dialog(self):
        self.page.get_by_role("dialog").press("Escape")
        self.wait_until_idle()

    def download_file(self, name):
        with self.page.expect_download() as download:
            self.page.get_by_role("button", name=name, exact=True).click()
        return download.value.path()

    def locate_editor(self):
        self.page.wait_for_selector(".workbench[data-ready]")
        return self.page.frame_locator(".st-key-editor iframe").locator(".ace_editor")

    def set_editor_code(self, code):
        self.locate_editor().evaluate("(ace, code) => ace.env.editor.setValue(code, -1)", code)

    def get_editor_code(self):
        return self.locate_editor().evaluate("ace => ace.env.editor.getValue()")

    def get_readout(self, name):
        return float(self.page.locator(f'[data-readout="{name}"]').get_attribute("data-value"))

    def locate_point(self, row):
        return self.page.locator(f'[data-point="{row}"]')

    def start_drag(self, target, dx, dy):
        x, y = get_element_center(target)
        self.page.mouse.move(x, y)
        self.page.mouse.down()
        self.page.mouse.move(x + dx, y + dy, steps=4)
        self.wait_for_frames()

    def end_drag(self):
        self.page.mouse.up()
        self.wait_until_idle()

    def drag(self, target, dx, dy):
        self.start_drag(target, dx, dy)
        self.end_drag()

    def get_chart_paths(self):
        """Return the SVG path of gradient descent in each of the three charts."""
        lines = ("descent", "loss", "path")
        return [self.page.locator(f'[data-line="{n}"]').get_attribute("d") for n in lines]

    def get_workspace_from_url(self):
        """Return the workspace that the URL encodes."""
        return link.from_token(parse_qs(urlsplit(self.page.url).query)["s"][0])

    def get_overflow(self):
        """Return the horizontal and the vertical overflow in pixels."""
        return self.page.get_by_test_id("stMain").evaluate(
            "main => [main.scrollWidth - main.clientWidth, main.scrollHeight - main.clientHeight]"
        )

    def find_overflowing_sizes(self, *sizes):
        """Return the viewport sizes in `sizes` at which the page scrolls."""
        original_size, overflowing = self.page.viewport_size, []
        for width, height in sizes:
            self.page.set_viewport_size({"width": width, "height": height})
            try:  # Charts resize over several frames.
                self.wait_for_frames()
                self.page.wait_for_function(HAS_NO_OVERFLOW, timeout=20_000)
            except PlaywrightTimeout:
                overflowing.append((width, height))
        self.page.set_viewport_size(original_size)
        return overflowing

    def find_clipped_titles(self):
        """Return the truncated axis titles. A chart that lacks room shrinks and never scrolls."""
        titles = self.page.locator(".board .axes .name").filter(visible=True).all_text_contents()
        return [title for title in titles if title.endswith("…")]

    def find_invalid_numbers(self):
        text = self.page.get_by_test_id("stMain").inner_text()
        markup = "".join(
            self.page.locator(".board").evaluate_all("all => all.map(b => b.innerHTML)")
        )
        matches = re.findall(r"\b(?:nan|inf|undefined|null)\b", text, re.IGNORECASE)
        return matches + re.findall("NaN|Infinity", markup)
