"""A whole evening's preparation, with only the page, a controller and the projector's pixels."""

import numpy as np
from playwright.sync_api import expect

from tests.rig.browser import choose, console, pick, press, region, slider, type_number
from tests.rig.gl import flat, isf, write
from tests.rig.live import playing
from tests.rig.midi import Device, cc, sweep
from tests.rig.screen import xvfb
from tests.rig.wait import until

LEFT, RIGHT = (0, 0, 130, 180), (190, 0, 320, 180)
SHADERS = {
    "red.fs": flat(0.8, 0.0, 0.0),
    "green.fs": flat(0.0, 0.4, 0.0),
    "half-blue.fs": isf("gl_FragColor = vec4(0.0, 0.0, step(0.5, isf_FragNormCoord.x), 1.0);"),
}


def frosted_columns(display):
    """How wide the band is in which blue and no blue are scattered together."""
    blue = display.grab()[..., 2] > 128
    return np.sum(blue.any(axis=0) & ~blue.all(axis=0))


def test_build_learn_cue_save_and_find_it_all_again(browser, jack, tmp_path):
    write(tmp_path, SHADERS)
    arguments = ("--library", tmp_path, "--fps", 20)
    knobs = Device("Homemade Knobs")
    with (
        xvfb() as display,
        playing("solid", *arguments, env=display.env) as show,
        console(browser, show) as page,
    ):
        choose(page, "Show menu", "New")
        display.wait_for((0, 0, 0))

        pick(page, "red")
        show.wait_for("/preview", "red")
        assert display.shows((0, 0, 0))
        press(page, "Play on Layer 1")
        display.wait_for((204, 0, 0))
        for number, name in ((2, "green"), (3, "half-blue")):
            pick(page, name)
            press(page, "New layer")
            page.get_by_label(f"Layer {number} blend").select_option("screen")
        display.wait_for((204, 102, 0), LEFT)
        display.wait_for((204, 102, 255), RIGHT)
        assert frosted_columns(display) == 0

        pick(page, "frosted-glass")
        press(page, "Add to Layer 3")
        type_number(region(page, "frosted-glass"), "Radius", 120)
        # 120 lines of 1080 are 20 pixels here, each way.
        until(lambda: 34 <= frosted_columns(display) <= 42, "the frost")

        until(lambda: "Homemade" in show.get("/status/controllers"), "the controller")
        slider(page, "Layer 2 opacity").click(button="right")
        page.get_by_role("menuitem", name="Learn a control").click()
        expect(page.get_by_text("Learn: move a knob")).to_be_visible()
        knobs.send(cc(21, 127))
        expect(page.get_by_text("Learn: move a knob")).to_be_hidden()
        for message in sweep(21, 127, 64):
            knobs.send(message)
        display.wait_for((204, 51, 0), LEFT)
        expect(slider(page, "Layer 2 opacity")).to_have_attribute("aria-valuenow", "0.50")

        press(page, "Store cue")
        page.keyboard.type("Big drop\n")
        page.keyboard.press("Tab")
        slider(page, "Layer 2 opacity").press("Home")
        press(page, "Layer 1 mute")
        display.wait_for((0, 0, 0), LEFT)
        waiting_knob = slider(page, "Layer 2 opacity").locator(".knob")
        expect(waiting_knob).to_have_attribute("style", "--at: 0.504;")
        press(region(page, "Cues"), "1 Big drop")
        display.wait_for((204, 51, 0), LEFT)

        press(page, "Layer 3 mute")
        expect(page.get_by_label("Unsaved changes")).to_be_visible()
        press(page, "Save")
        page.keyboard.type("Friday\n")
        expect(page.get_by_label("Unsaved changes")).to_be_hidden()
        assert show.quit() == 0
        expect(page.get_by_role("alert")).to_contain_text("Cut off")

        again = ("--http-port", show.http_port)
        with playing("solid", *arguments, *again, env=display.env) as show:
            expect(page.get_by_role("alert")).to_be_hidden()
            choose(page, "Show menu", "Open…")
            page.get_by_label("Shows").select_option("Friday")
            press(page, "Open")
            display.wait_for((204, 51, 0))
            press(region(page, "Cues"), "1 Big drop")
            until(lambda: 34 <= frosted_columns(display) <= 42, "the frost")
            until(lambda: "Homemade" in show.get("/status/controllers"), "the controller")
            for message in sweep(21, 60, 127):
                knobs.send(message)
            display.wait_for((204, 102, 0), LEFT)
            assert show.quit() == 0
    knobs.unplug()
