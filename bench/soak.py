"""Plays hard for a long time, and checks that nothing grows.

python -m bench.soak [MINUTES [CHANGES]]
"""

import os
import random
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import rtmidi

from tests.rig.gl import isf, write
from tests.rig.jack import jack_server
from tests.rig.live import playing
from tests.rig.screen import laptop, plug_in, unplug
from tests.rig.wait import until

KNOB = {"NAME": "level", "TYPE": "float", "DEFAULT": 0.5}
TRAIL = [{"TARGET": "last", "PERSISTENT": True}]
SHOW = '[[layer]]\nscene = "s0"\nfade = 0.3\nopacity = 0.7\n' * 3
EFFECTS = ("invert", "frosted-glass", "trails")
# How much each figure may rise in the last quarter of the run.
SLACK = {"MiB": 8, "threads": 3, "handles": 6, "programs": 24, "textures": 24}


def scene(number, version=0):
    color = f"vec4(level, {number % 97 / 97:.3f}, {version % 89 / 89:.3f}, 1)"
    if number % 3:
        return isf(f"gl_FragColor = {color};", KNOB)
    return isf(f"gl_FragColor = mix(IMG_THIS_PIXEL(last), {color}, .1);", KNOB, PASSES=TRAIL)


def controller():
    """JACK can refuse a client while another one is leaving."""
    try:
        return rtmidi.MidiOut(rtmidi.API_UNIX_JACK, "nanoKONTROL2")
    except rtmidi.SystemError:
        return None


def sample(show):
    figures = {(name, "GL"): show.get(f"/status/{name}") for name in ("programs", "textures")}
    for name in ("desk", "stage", "curtain", "probe"):
        process = Path(f"/proc/{show.pid(name)}")
        figures["MiB", name] = (
            int((process / "statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 2**20
        )
        figures["threads", name] = len(list((process / "task").iterdir()))
        figures["handles", name] = len(list((process / "fd").iterdir()))
    return figures


def soak(folder, seconds, changes, scenes):
    """Returns each figure's median in each quarter of the run. Needs a JACK server."""
    choose = random.Random(1)
    write(folder, {f"s{n}.fs": scene(n) for n in range(scenes)} | {"show.toml": SHOW})
    options = ("--size", "96x54", "--fps", "20")
    with (
        laptop(folder) as display,
        playing(folder / "show.toml", *options, env=display.env) as show,
    ):
        knobs, samples, start = None, [], time.monotonic()
        for change in range(changes):
            layer = f"/layer/{choose.randint(1, 3)}"
            show.send(f"{layer}/scene", f"s{choose.randrange(8 if change % 4 else scenes)}")
            if change % 10 == 0:
                write(folder, {f"s{change % 8}.fs": scene(change % 8, change)})
            if change % 14 == 0:
                show.send("/master/fx/add", choose.choice(EFFECTS))
            elif change % 14 == 7:
                show.send("/master/fx/1/remove")
            if change % 50 == 25:
                write(folder, {"show.toml": SHOW.replace("0.7", f"{choose.uniform(0.5, 0.9):.2f}")})
            if change % 40 == 0:
                plug_in(display, "640x480")
                knobs = until(controller, "JACK to take a client")
                knobs.open_virtual_port("out")
            elif change % 40 == 20:
                unplug(display)
                knobs.delete()
            elif change % 40 < 20:
                knobs.send_message([0xB0, 16, change % 128])
            if change % 10 == 9:
                samples.append(sample(show))
            time.sleep(max(start + seconds * (change + 1) / changes - time.monotonic(), 0))
        assert "restarts" not in show.log
        assert show.log.count("Loaded") > changes / 20
        assert show.quit() == 0
    quarters = np.array_split(samples, 4)
    return {key: [np.median([x[key] for x in part]) for part in quarters] for key in samples[0]}


def growing(figures):
    return {key: x for key, x in figures.items() if x[3] - max(x[:3]) > SLACK[key[0]]}


def main(minutes=30, changes=10_000):
    with tempfile.TemporaryDirectory() as name, jack_server(f"soak-{os.getpid()}"):
        os.environ |= {
            "VITRAIL_HOME": f"{name}/.home",
            "JACK_DEFAULT_SERVER": f"soak-{os.getpid()}",
        }
        # More scenes than the stage keeps, so that it must let some go.
        figures = soak(Path(name), float(minutes) * 60, int(changes), scenes=320)
    for (kind, owner), quarters in sorted(figures.items()):
        print(f"{kind:9}{owner:8}", *(f"{each:8.1f}" for each in quarters))
    sys.exit(f"growing: {list(growing(figures))}" if growing(figures) else 0)


if __name__ == "__main__":
    main(*sys.argv[1:])
