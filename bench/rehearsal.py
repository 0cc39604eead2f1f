"""A whole gig, from outside: it is prepared in the console, checked, played and recorded.

    python -m bench.rehearsal ISF_FOLDER [MINUTES [PROGRAM [SCREENSHOTS]]]

ISF_FOLDER is `ISF` in Vidvox/ISF-Files, and PROGRAM an installed `vitrail`. Music, MIDI clock, a
controller, OSC and the console are all live, and each cable is pulled once in each of three rounds.
"""

import os
import random
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import av
import numpy as np
from PIL import Image

from tests.control.audio.patterns import track, write_wav
from tests.rig.browser import along, choose, chromium, console, drag, pick, press, region, slider
from tests.rig.jack import jack_server
from tests.rig.live import playing
from tests.rig.midi import Device, cc, sweep
from tests.rig.screen import laptop, plug_in, unplug
from tests.rig.wait import until

SCENES = ("Sine Warp Gradient", "Color Schemes", "Brick Pattern", "Spiral", "Truchet Tile")
EFFECTS = ("Kaleidoscope", "RGB Halftone")
CLIP, BPM, ROUNDS = "loop 夜", 126, 3
OPTIONS = ("--audio", "PortAudio")
_PLAYER = """
import sys, wave, numpy, sounddevice
song = numpy.frombuffer(wave.open(sys.argv[1]).readframes(-1), "<i2").reshape(-1, 2)
sounddevice.play(song, 48000, device="system JACK", loop=True)
print(flush=True)
sys.stdin.read()
"""


class Cable(ExitStack):
    """`plugged` gives a context manager, which is left when the cable is pulled."""

    def __init__(self, plugged):
        super().__init__()
        self._plugged, self.end = plugged, self.enter_context(plugged())

    @contextmanager
    def pulled(self):
        self.close()
        yield
        self.end = self.enter_context(self._plugged())


@contextmanager
def device(name):
    yield (plugged := Device(name))
    plugged.unplug()


@contextmanager
def sequencer():
    def tick():
        due = time.perf_counter()
        while not stop.wait(max((due := due + 2.5 / BPM) - time.perf_counter(), 0)):
            port.send([0xF8])

    with device("Sequencer") as port:
        stop, thread = threading.Event(), threading.Thread(target=tick, daemon=True)
        thread.start()
        yield
        stop.set()
        thread.join()


@contextmanager
def music(song):
    with subprocess.Popen([sys.executable, "-c", _PLAYER, song], stdin=-1, stdout=-1) as player:
        assert player.stdout.readline()
        yield


def prepare(show, page, knobs, files):
    """As in the manual's first show. Returns the show's file."""
    choose(page, "Show menu", "New")
    with page.expect_file_chooser() as chooser:
        press(page, "Import")
    chooser.value.set_files(files)
    page.get_by_text(f"Imported {len(files)} files").wait_for()
    layers = (SCENES[0], CLIP, "logo")
    for number, name in enumerate(layers, 1):
        pick(page, name)
        press(page, "New layer" if number > 1 else "Play on Layer 1")
        show.wait_for(f"/layer/{number}/scene", name)
    page.get_by_label("Layer 2 blend").select_option("screen")
    show.send("/layer/3/param/scale", 0.3)
    for number, name in enumerate(EFFECTS, 1):
        show.send(f"/layer/{number}/fx/add", name)
    until(lambda: "nanoKONTROL2" in show.get("/status/controllers"), "the controller")
    slider(page, "Layer 3 opacity").click(button="right")
    page.get_by_role("menuitem", name="Learn a control").click()
    page.get_by_text("Learn: move a knob").wait_for()
    knobs.send(cc(100, 127))
    page.get_by_text("Learn: move a knob").wait_for(state="hidden")
    for number, name in enumerate(SCENES, 1):
        show.send("/layer/1/scene", name)
        show.wait_for("/layer/1/scene", name)
        press(page, "Store cue")
        page.keyboard.type(f"Look{number}\n")
        show.wait_for(f"/cue/{number}/name", f"Look{number}")
    press(page, "Save")
    page.keyboard.type("Friday night\n")
    path = Path(until(lambda: show.get("/show/path"), "the save"))
    choose(page, "Show menu", "Collect its files")
    show.wait_for_log("Its files are collected")
    return path


def turn(show, knobs, number, address):
    for message in (*sweep(number, 0, 127), *sweep(number, 127, 100)):
        knobs.send(message)
    until(lambda: abs(show.get(address) - 100 / 127) < 0.01, f"the knob for {address}")


def play(show, page, knobs, seconds, choice):
    ends = time.monotonic() + seconds
    while time.monotonic() < ends:
        cue = choice.randrange(len(SCENES))
        press(region(page, "Cues"), f"{cue + 1} Look{cue + 1}")
        show.wait_for("/layer/1/scene", SCENES[cue])
        time.sleep(2)
        show.send("/layer/1/scene", scene := choice.choice(SCENES))
        show.wait_for("/layer/1/scene", scene)
        turn(show, knobs, 0, "/layer/1/opacity")
        turn(show, knobs, 100, "/layer/3/opacity")
        fader = slider(page, "Layer 2 opacity")
        drag(page, along(fader, 0.9), along(fader, choice.uniform(0.3, 0.6)))
        until(lambda: 0.2 < show.get("/layer/2/opacity") < 0.8, "the console")
        until(lambda: show.get("/status/audio/level") > 0.1, "the music")
        until(lambda: abs(show.get("/tempo/bpm") - BPM) < 1, "the clock")
        time.sleep(2)


def share_of_desktop(picture):
    return (picture == 255).all(-1).mean()


def is_projected(display):
    picture = display.grab()[:600, 640:]
    return picture.shape[1] == 800 and picture.std() > 10 and share_of_desktop(picture) < 0.5


def pull_cables(show, display, controller, clock, sound):
    frames = show.get("/status/frames")
    unplug(display)
    show.wait_for("/status/output/screen", "window")
    until(lambda: 0.3 < share_of_desktop(display.grab()[:480, :640]) < 0.9, "a window")
    plug_in(display)
    until(lambda: is_projected(display), "the projector")
    with controller.pulled():
        until(lambda: "nanoKONTROL2" not in show.get("/status/controllers"), "the controller to go")
    until(lambda: "nanoKONTROL2" in show.get("/status/controllers"), "the controller")
    with clock.pulled():
        until(lambda: show.get("/tempo/following") != "midi", "the clock to go")
    show.wait_for("/tempo/following", "midi")
    with sound.pulled():
        show.wait_for("/status/audio/state", "lost")
    show.wait_for("/status/audio/state", "listening")
    assert show.get("/status/frames") > frames and is_projected(display)


def check_recording(path, seconds):
    with av.open(path) as video:
        frames = [frame.time for frame in video.decode(video=0)]
    with av.open(path) as video:
        loudest = max(np.abs(frame.to_ndarray()).max() for frame in video.decode(audio=0))
    print(f"recording: {frames[-1]:.0f} s, {len(frames)} frames, peak {loudest:.2f}")
    assert frames[-1] > seconds and loudest > 0.1


def rehearse(folder, isf, seconds, program, screenshots):
    files = [path for name in (*SCENES, *EFFECTS) for path in isf.glob(f"{name}.[fv]s")]
    files += [folder / f"{CLIP}.mp4", folder / "logo.png"]
    clip = ["-f", "lavfi", "-i", "testsrc2=640x360:30", "-t", "6", "-pix_fmt", "yuv420p", files[-2]]
    subprocess.run(["ffmpeg", "-v", "error", *clip], check=True)
    Image.radial_gradient("L").convert("RGBA").rotate(45, expand=True).save(files[-1])
    samples = track("house", 1, (16, 0, 16), bpm=BPM).samples
    song = write_wav(folder / "song.wav", np.stack([samples.ravel()] * 2, -1))
    with (
        laptop(folder) as display,
        chromium() as browser,
        Cable(lambda: device("nanoKONTROL2")) as controller,
        Cable(sequencer) as clock,
        Cable(lambda: music(song)) as sound,
    ):
        plug_in(display)
        where = {"env": display.env, "program": program, "cwd": folder}
        with playing("solid", *OPTIONS, **where) as show, console(browser, show) as page:
            path = prepare(show, page, controller.end, files)
            assert show.quit() == 0
        subprocess.run(
            [*program, "check", path, *OPTIONS], env=os.environ | display.env, check=True
        )
        with playing(path, *OPTIONS, **where) as show, console(browser, show) as page:
            press(page, "Record")
            for number in range(ROUNDS):
                play(show, page, controller.end, seconds / ROUNDS / 2, random.Random(number))
                pull_cables(show, display, controller, clock, sound)
                play(show, page, controller.end, seconds / ROUNDS / 2, random.Random(-number))
                if screenshots:
                    page.screenshot(path=f"{screenshots}/console-{number}.png")
                    Image.fromarray(display.grab()).save(f"{screenshots}/screens-{number}.png")
            for name in ("frames", "late_frames", "record/dropped"):
                print(f"{name}: {show.get(f'/status/{name}')}")
            recording = show.get("/status/record/file")
            assert not show.get("/status/errors") and "restarts" not in show.log
            assert show.quit() == 0
            print(show.log)
    check_recording(recording, seconds)


def main(isf, minutes=20, program=None, screenshots=None):
    server = f"rehearsal-{os.getpid()}"
    with tempfile.TemporaryDirectory() as name, jack_server(server):
        os.environ |= {"VITRAIL_HOME": f"{name}/.home", "JACK_DEFAULT_SERVER": server}
        command = (program,) if program else (sys.executable, "-m", "vitrail")
        rehearse(Path(name), Path(isf), float(minutes) * 60, command, screenshots)
    print("The rehearsal ran clean.")


if __name__ == "__main__":
    main(*sys.argv[1:])
