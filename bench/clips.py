"""Two 1080p H.264 clips, each through an effect, mixed: against GStreamer GL, and while recording.

    python -m bench.clips [CLIP CLIP] [--frames 90] [--only peer|recording]

Without clips, ffmpeg makes two of 10 Mbit/s. Given ones must be 1920x1080 H.264 MP4 at 30 fps.
"""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

from bench.peers import _VERTEX
from bench.timing import verdict
from vitrail.render.capture import Capture
from vitrail.render.gpu import headless
from vitrail.render.offline import Offline
from vitrail.show.output import RECORD
from vitrail.show.sound import RATE
from vitrail.target import open_target

SIZE, FPS = (1920, 1080), 30
# The same text runs in both. `c` is the clip's colour, and `uv` its place.
EFFECTS = (
    "c.rgb = mix(vec3(dot(c.rgb, vec3(.2126, .7152, .0722))), c.rgb, .6) * 1.2 - .1;",
    "c.rgb = (1. - c.rgb) * (1. - smoothstep(.3, .8, length(uv - .5)));",
)
SHOW = """
[[layer]]
scene = {0}
effects = ["first"]
[[layer]]
scene = {1}
effects = ["second"]
opacity = 0.5
[master]
flash_guard = false
"""
COMPARED_FRAME = 4


def make_clips(folder):
    for name in ("testsrc2", "smptehdbars"):
        source = f"{name}=1920x1080:r={FPS}:d=6,scroll=h=0.004,noise=alls=4:allf=t"
        options = "-c:v libx264 -preset veryfast -b:v 10M -g 60 -pix_fmt yuv420p"
        options += " -colorspace smpte170m"  # GStreamer 1.22's GL converter knows no other
        path = folder / f"{name}.mp4"
        command = ["ffmpeg", "-v", "error", "-f", "lavfi", "-i", source, *options.split(), path]
        subprocess.run(command, check=True)
        yield path


def write_show(folder, clips):
    header = json.dumps({"OPAQUE": True, "INPUTS": [{"NAME": "inputImage", "TYPE": "image"}]})
    for name, effect in zip(("first", "second"), EFFECTS, strict=True):
        start = "vec4 c = IMG_THIS_PIXEL(inputImage); vec2 uv = isf_FragNormCoord;"
        main = f"void main() {{ {start} {effect} gl_FragColor = c; }}"
        (folder / f"{name}.fs").write_text(f"/*{header}*/\n{main}")
    (folder / "show.toml").write_text(SHOW.format(*(json.dumps(str(each)) for each in clips)))
    return str(folder / "show.toml")


def gstreamer(clips, frames, sink):
    """Seconds for the whole run. As in Vitrail, FFmpeg decodes and the GPU converts."""
    words = []
    for place, (clip, effect) in enumerate(zip(clips, EFFECTS, strict=True)):
        fragment = (
            "varying vec2 v_texcoord; uniform sampler2D tex; void main() { vec2 uv = v_texcoord; "
            f"vec4 c = texture2D(tex, uv); {effect} gl_FragColor = c; }}"
        )
        words += ["filesrc", f"location={clip}"]
        words += ["!", "qtdemux", "!", "avdec_h264", "!", "queue"]
        words += ["max-size-bytes=0", "max-size-buffers=4", "!", "glupload", "!", "glcolorconvert"]
        words += ["!", "glshader", f"vertex={_VERTEX}", f"fragment={fragment}"]
        words += ["!", f"mixer.sink_{place}"]
    words += ["glvideomixerelement", "name=mixer", "background=black", "sink_1::alpha=0.5", "!"]
    words += [f"video/x-raw(memory:GLMemory),width=1920,height=1080,framerate={FPS}/1", "!"]
    words += ["identity", f"eos-after={frames + 1}", "!", *sink.split()]
    gl = {"GST_GL_PLATFORM": "egl", "GST_GL_WINDOW": "egl-device", "GST_GL_API": "opengl3"}
    start = time.perf_counter()
    subprocess.run(["gst-launch-1.0", "-q", *words], check=True, env=os.environ | gl, timeout=600)
    return time.perf_counter() - start


def vitrail(gpu, show, frames):
    """Seconds for the whole run, and its last picture."""
    start = time.perf_counter()
    offline = Offline(gpu, open_target(show), SIZE)
    for frame in range(frames):
        offline.draw(frame / FPS)
        gpu.ctx.finish()
    seconds, picture = time.perf_counter() - start, offline.renderer.read()
    offline.release()
    return seconds, picture


def against_peer(gpu, show, clips, folder, frames):
    """Each figure is a long run less a short one, which leaves start-up out."""
    download = "gldownload ! video/x-raw,format=RGBA ! filesink location="
    gstreamer(clips, COMPARED_FRAME + 1, f"{download}{folder}/peer.rgba")
    theirs = np.fromfile(folder / "peer.rgba", np.uint8).reshape(-1, *SIZE[::-1], 4)
    ours = vitrail(gpu, show, COMPARED_FRAME + 1)[1]
    error = np.abs(theirs[COMPARED_FRAME, ..., :3].astype(int) - ours).mean()
    print(f"The pictures differ by {error:.2f} of 255 on average.")
    # Reading back a few pixels makes it finish each frame.
    tiny = (
        f"glcolorscale ! video/x-raw(memory:GLMemory),width=16,height=9 ! {download}{folder}/tiny"
    )
    peer, own = (
        (-run(5) + run(frames + 5)) / frames * 1000
        for run in (lambda n: gstreamer(clips, n, tiny), lambda n: vitrail(gpu, show, n)[0])
    )
    assert (folder / "tiny").stat().st_size == (frames + 5) * 16 * 9 * 4
    print(f"GStreamer GL {peer:.1f} ms a frame, Vitrail {own:.1f} ms: {peer / own:.2f}x")
    print(f"At least 1x: {verdict(peer >= own)}. The aim of 2x: {verdict(peer >= 2 * own)}.")


def recording(gpu, target, size, frames):
    """Paced as a show is, in stretches with and without the recorder, taken in turn."""
    offline, status = Offline(gpu, open_target(target), size), {}
    capture, noise = Capture(gpu, status.__setitem__), np.random.default_rng(1)
    times, inside, dropped, frame = {False: [], True: []}, [], 0, 0
    for is_on in (False, True, False, True):
        values, began = {RECORD: is_on}, time.perf_counter()
        while is_on and not (capture.feeds and capture.feeds[RECORD].outlet.name):
            capture.frame(offline.renderer.canvas, time.perf_counter(), values)
            time.sleep(0.01)
        for _ in range(frames // 2):
            frame += 1
            samples = noise.uniform(-0.5, 0.5, (RATE // FPS, 2)).astype(np.float32)
            time.sleep(max(began + 1 / FPS - time.perf_counter(), 0))
            began = time.perf_counter()
            offline.draw(frame / FPS)
            working = time.thread_time()
            capture.hear(samples, RATE, began)
            capture.frame(offline.renderer.canvas, began, values)
            inside += [(time.thread_time() - working) * 1000] * is_on
            gpu.ctx.finish()
            times[is_on].append((time.perf_counter() - began) * 1000)
        dropped += status["/status/record/dropped"] if is_on else 0
        capture.close()
    offline.release()
    off, on = (statistics.median(times[each]) for each in (False, True))
    print(
        f"{Path(target).name} at {size[0]}x{size[1]}: {off:.1f} ms a frame, {on:.1f} ms recording "
        f"({on / off - 1:+.1%}; at most 10%: {verdict(on <= 1.1 * off)}). The recorder's calls "
        f"take {statistics.median(inside):.2f} ms; {dropped} of {len(inside)} frames were dropped."
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", nargs="*", type=Path)
    parser.add_argument("--frames", type=int, default=90)
    parser.add_argument("--only", choices=("peer", "recording"))
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        os.environ["VITRAIL_HOME"], folder, gpu = name, Path(name), headless()
        clips = [each.resolve() for each in given.clips] or list(make_clips(folder))
        show = write_show(folder, clips)
        print(gpu.name)
        if given.only != "recording":
            against_peer(gpu, show, clips, folder, given.frames)
        if given.only != "peer":
            recording(gpu, show, SIZE, given.frames)
            recording(gpu, str(clips[0]), (1280, 720), given.frames)


if __name__ == "__main__":
    main()
