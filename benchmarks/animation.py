"""`python -m benchmarks.animation` films the real playground for the README."""

import io

import numpy as np
from PIL import Image
from playwright.sync_api import Locator, Page, sync_playwright

from tests.helpers.server import ROOT, SETTLED, Server, get_element_center, launch_chromium

FILM = ROOT / "docs" / "playground.gif"
MOVE_MS, PAUSE_MS = 110, 1800
MOVES = 8

Frames = list[tuple[Image.Image, int]]


def _shoot(page: Page, frames: Frames, milliseconds: int) -> None:
    page.wait_for_timeout(100)
    frames.append((Image.open(io.BytesIO(page.screenshot())).convert("RGB"), milliseconds))


def _pause(page: Page, frames: Frames) -> None:
    page.wait_for_timeout(500)
    page.wait_for_selector(SETTLED)
    _shoot(page, frames, PAUSE_MS)


def _drag(page: Page, frames: Frames, point: Locator, rise: float) -> None:
    x, y = get_element_center(point)
    page.mouse.move(x, y)
    page.mouse.down()
    for move in range(1, MOVES + 1):
        page.mouse.move(x, y - rise * move / MOVES)
        _shoot(page, frames, MOVE_MS)
    page.mouse.up()
    _pause(page, frames)


def _raise_rate(page: Page, frames: Frames, to: float) -> None:
    slider = page.get_by_role("slider", name="Learning rate")
    while float(slider.get_attribute("aria-valuetext") or to) < to:
        slider.press("ArrowRight")
        _shoot(page, frames, MOVE_MS)
    _pause(page, frames)


def _welcome(page: Page, frames: Frames, url: str) -> None:
    """The page's clock is moved on by hand, so the film keeps time however slow a screenshot is."""
    page.clock.install()
    page.goto(url)
    page.wait_for_selector("[data-diagnosis=learning]")
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 0.05)
    while page.locator("[data-diagnosis=learning]").count():
        _shoot(page, frames, MOVE_MS)
        page.clock.run_for(MOVE_MS)
    page.clock.resume()
    _pause(page, frames)


def main() -> None:
    frames: Frames = []
    with sync_playwright() as playwright, Server() as server:
        page = launch_chromium(playwright).new_page(viewport={"width": 1280, "height": 720})
        _welcome(page, frames, server.url)
        _drag(page, frames, page.locator('[data-point="3"]'), 190)
        page.get_by_label("Picture", exact=True).select_option("side")
        _pause(page, frames)
        for rate in (0.9, 1.2):
            _raise_rate(page, frames, rate)
    # One palette for all, so that each frame stores only what changed.
    samples = [frame for frame, milliseconds in frames if milliseconds == PAUSE_MS]
    sampled = Image.fromarray(np.vstack([np.asarray(frame) for frame in samples]))
    palette = sampled.quantize(255, Image.Quantize.MAXCOVERAGE)
    first, *rest = (
        frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame, _ in frames
    )
    first.save(FILM, save_all=True, append_images=rest, duration=[ms for _, ms in frames], loop=0)


if __name__ == "__main__":
    main()
