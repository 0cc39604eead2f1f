"""The page against one running show, which is opened afresh for each test."""

import io
import os
import signal
import subprocess

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.rig.browser import (
    PHONE,
    along,
    choose,
    console,
    drag,
    press,
    region,
    slider,
    type_number,
)
from tests.rig.gl import flat, isf, write
from tests.rig.live import playing
from tests.rig.wait import until

MARKUP = "<img src=x onerror=document.title='run'>"
EVERY_KIND = isf(
    "gl_FragColor = tint;",
    {"NAME": "width", "TYPE": "float", "MIN": 0, "MAX": 10, "DEFAULT": 2},
    {"NAME": "tint", "TYPE": "color", "DEFAULT": [1, 0, 0, 1]},
    {"NAME": "centre", "TYPE": "point2D", "MIN": [0, 0], "MAX": [4, 2], "DEFAULT": [0, 0]},
    {"NAME": "shape", "TYPE": "long", "VALUES": [3, 5], "LABELS": ["round", MARKUP], "DEFAULT": 3},
    {"NAME": "filled", "TYPE": "bool", "DEFAULT": False},
    {"NAME": "flash", "TYPE": "event", "LABEL": MARKUP},
    DESCRIPTION=MARKUP,
)
SHOW = """
[[layer]]
scene = "kinds"
scenes = ["kinds", "blue"]
side = "a"
fade = 0
effects = [{ name = "invert", mix = 0 }, { name = "vignette", mix = 0 }]
[[layer]]
scene = "blue"
side = "b"
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("show")
    write(folder, {"kinds.fs": EVERY_KIND, "blue.fs": flat(0.0, 0.0, 1.0), "gig.toml": SHOW})
    return folder


@pytest.fixture(scope="module")
def running(folder, tmp_path_factory):
    home = {"VITRAIL_HOME": str(tmp_path_factory.mktemp("home"))}
    with playing(
        folder / "gig.toml", "--headless", "--size", "64x36", "--fps", 10, env=home
    ) as show:
        yield show


@pytest.fixture
def show(running):
    running.send("/show/open", "gig")
    running.send("/preview", "")
    running.send("/layer/select", 1)
    running.send("/master/blackout", 0)
    running.wait_for("/show/unsaved", False)
    return running


@pytest.fixture
def page(browser, show):
    with console(browser, show) as page:
        yield page


def monitor_shows(page, name, color):
    def matches():
        shot = region(page, name).locator("canvas").screenshot()
        picture = Image.open(io.BytesIO(shot)).convert("RGB")
        middle = picture.getpixel((picture.width // 2, picture.height * 3 // 4))
        return np.abs(np.subtract(middle, color)).max() < 8

    until(matches, f"{color} on the {name}")


def near(show, address, value, within):
    until(lambda: show.get(address) == pytest.approx(value, abs=within), f"{address} near {value}")


def test_the_monitors_show_the_output_and_what_is_not_on_it(page, show):
    monitor_shows(page, "Output", (255, 0, 0))
    monitor_shows(page, "Preview", (0, 0, 255))
    caption = region(page, "Preview").get_by_role("heading")
    page.get_by_label("Search the library").fill("solid")
    tile = region(page, "Library").get_by_role("button", name="solid", exact=True)
    # The click and the look are one step of the page, so no picture can come between them.
    chosen = "async (tile) => (await tile.click(), document.querySelector('.preview h2').innerText)"
    assert tile.evaluate(chosen) == "Preview: side B"
    expect(caption).to_have_text("Preview: solid")
    monitor_shows(page, "Preview", (255, 255, 255))
    monitor_shows(page, "Output", (255, 0, 0))
    assert show.get("/show/unsaved") is False
    press(page, "Cut to B")
    monitor_shows(page, "Output", (0, 0, 255))
    output = region(page, "Output").locator("canvas")
    drag(page, along(output, 0.5), along(output, 0.75, 0.25))
    near(show, "/pointer", [0.75, 0.75], 0.02)


def test_each_kind_of_parameter_has_its_widget(page, show):
    width, address = slider(page, "Width"), "/layer/1/param/width"
    page.mouse.click(*along(width, 0.7))
    near(show, address, 7, 0.1)
    page.keyboard.down("Shift")
    drag(page, along(width, 0.1), along(width, 0.6))
    page.keyboard.up("Shift")
    near(show, address, 7.5, 0.1)
    type_number(page, "Width", "3,25")
    show.wait_for(address, 3.25)
    page.keyboard.press("Tab")
    width.press("PageUp")
    show.wait_for(address, 4.25)
    choose(page, "Width: more", "Reset")
    show.wait_for(address, 2)
    assert show.get("/layer/1/opacity") == 1

    page.get_by_label("Tint", exact=True).fill("#3366ff")
    show.wait_for("/layer/1/param/tint", "#3366FFFF")
    page.mouse.click(*along(page.get_by_role("application", name="Centre"), 0.75, 0.25))
    near(show, "/layer/1/param/centre", [3, 1.5], 0.05)
    press(page, "Filled")
    show.wait_for("/layer/1/param/filled", True)
    page.get_by_label("Shape", exact=True).select_option(MARKUP)
    show.wait_for("/layer/1/param/shape", MARKUP)
    expect(page.get_by_role("button", name="onerror").first).to_be_visible()
    assert page.locator("img[src=x]").count() == 0


def test_a_modulator_is_added_from_its_widget_and_shown_moving(page, show):
    choose(page, "Width: more", "An LFO")
    show.wait_for("/mod/lfo-width/to/1/address", "/layer/1/param/width")
    press(page.get_by_role("group", name="Panel"), "Layer")
    marker, seen = slider(page, "Width").locator(".modulation"), set()
    expect(marker).to_be_visible()
    until(lambda: seen.add(marker.get_attribute("style")) or len(seen) > 3, "the marker to move")
    expect(slider(page, "Width")).to_have_attribute("aria-valuenow", "2.00")
    choose(page, "Width: more", "Stop following lfo-width")
    expect(marker).to_be_hidden()


def test_pads_chains_dragging_and_undo(page, show):
    strip = page.get_by_role("group", name="Layer 1", exact=True)
    press(strip, "blue")
    show.wait_for("/layer/1/scene", "blue")
    strip.get_by_role("button", name="vignette").drag_to(strip.get_by_role("button", name="invert"))
    expect(strip.locator(".chip")).to_have_text(["vignette", "invert", "Effect"])
    press(page, "Undo")
    expect(strip.locator(".chip")).to_have_text(["invert", "vignette", "Effect"])
    page.get_by_label("Search the library").fill("solid")
    region(page, "Library").get_by_role("button", name="solid", exact=True).drag_to(strip)
    show.wait_for("/layer/1/scene", "solid")


def test_keys_play_the_show_except_while_typing(page, show):
    page.get_by_label("Search the library").press_sequentially("blue")
    page.keyboard.press("Enter")
    page.keyboard.press("c")
    show.wait_for("/master/crossfader", 1)
    assert show.get("/master/blackout") is False
    page.get_by_label("Layer 1 blend").press("b")
    show.wait_for("/master/blackout", True)
    assert show.get("/layer/1/blend") == "normal"
    page.mouse.click(*along(slider(page, "Layer 1 opacity"), 0.5))
    page.keyboard.press("ArrowLeft")
    until(lambda: show.get("/master/crossfader") < 1, "the arrow to reach the mapping")
    page.get_by_role("button", name="Layer 1 lock").press("Enter")
    show.wait_for("/layer/1/lock", True)
    press(page, "Store cue")
    press(page, "Blackout")
    show.wait_for("/master/blackout", False)


def test_it_fits_a_laptop_and_every_control_has_a_name(page):
    for panel in ("Layer", "Master", "Mods", "Cues", "Set-up", "Health"):
        press(page.get_by_role("group", name="Panel"), panel)
        nodes = page.context.new_cdp_session(page).send("Accessibility.getFullAXTree")["nodes"]
        roles = {"button", "slider", "textbox", "combobox", "searchbox", "ColorWell"}
        controls = [each for each in nodes if each.get("role", {}).get("value") in roles]
        assert len(controls) > 50 and all(each["name"]["value"] for each in controls)
    # The second is what a browser's own bars leave of that screen.
    for height in (768, 625):
        page.set_viewport_size({"width": 1366, "height": height})
        for name in ("Blackout", "Freeze", "Cut to B", "Store cue", "Layer 1 mute"):
            expect(page.get_by_role("button", name=name)).to_be_in_viewport(ratio=1)
        assert page.evaluate("[document.body.scrollWidth, document.body.scrollHeight]") == [
            1366,
            height,
        ]


def test_a_phone_plays_by_touch_in_step_with_the_laptop(browser, page, show):
    with console(browser, show, PHONE) as phone:
        touch = phone.context.new_cdp_session(phone)

        def swipe(*points):
            for place, (x, y) in enumerate(points):
                kind = "touchMove" if place else "touchStart"
                touch.send(
                    "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]}
                )
            touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

        x, y = along(slider(phone, "Layer 2 opacity"), 0.2)
        swipe((x, y), (x, y - 20), (x, y - 60))
        fader = slider(phone, "Crossfader")
        swipe(*(along(fader, x) for x in (0.3, 0.5, 0.8)))
        near(show, "/master/crossfader", 0.5, 0.02)
        assert show.get("/layer/2/opacity") == 1, "scrolling over a fader moved it"
        subprocess.run(
            ["oscsend", "localhost", str(show.osc_port), "/master/crossfader", "f", "0.25"]
        )
        for each in (page, phone):
            expect(slider(each, "Crossfader")).to_have_attribute("aria-valuenow", "0.25")
        for name in ("Library", "Edit", "Play"):
            phone.get_by_role("navigation").get_by_role("button", name=name).tap()
            expect(phone.get_by_role("button", name="Blackout")).to_be_in_viewport(ratio=1)
            assert phone.evaluate("document.body.scrollWidth") == 390
        phone.get_by_role("button", name="Blackout").tap()
        expect(page.get_by_role("button", name="Blackout")).to_have_attribute(
            "aria-pressed", "true"
        )


def test_dropped_files_are_imported_and_a_fault_shows_its_line(page, show, folder):
    def drop(name, text):
        script = """([name, text]) => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([text], name));
            document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
        }"""
        page.evaluate(script, [name, text])

    drop("Зелёный свет.fs", flat(0.0, 1.0, 0.0))
    press(region(page, "Library"), "Зелёный свет")
    press(page, "Play on Layer 1")
    monitor_shows(page, "Output", (0, 255, 0))
    drop("Зелёный свет.fs", isf("\n\ngl_FragColor = missing;"))
    press(page, "Replace")
    page.get_by_role("button", name="1 fault").click()
    expect(page.locator(".fault")).to_contain_text("Зелёный свет.fs:5")
    show.send("/layer/1/opacity", 0.5)
    expect(page.get_by_text("/layer/1/opacity 0.5")).to_be_visible()
    (folder / "imported" / "Зелёный свет.fs").unlink()


def test_a_desk_that_falls_silent_is_shown_as_cut_off(page, show):
    desk = show.pid("desk")
    os.kill(desk, signal.SIGSTOP)
    try:
        expect(page.get_by_role("alert")).to_contain_text("Cut off")
    finally:
        if show.pid("desk") == desk:
            os.kill(desk, signal.SIGCONT)
    expect(page.get_by_role("alert")).to_be_hidden()
    press(page, "Cut to B")
    show.wait_for("/master/crossfader", 1)


def test_what_a_step_needs_next_is_in_sight(page, show):
    show.send("/mod/add", "lfo sway /layer/1/opacity")
    show.send("/mod/add", "audio kick /layer/2/opacity")
    press(page, "Mods")
    expect(page.get_by_text("It hears nothing yet")).to_have_count(2)
    expect(page.get_by_text("It hears nothing yet").filter(visible=True)).to_have_count(1)
    press(page, "Set-up")
    page.get_by_role("button", name="Top left corner").evaluate(
        "corner => corner.scrollIntoView({ block: 'center' })"
    )
    expect(page.get_by_role("button", name="Test card", exact=True)).to_be_in_viewport()
