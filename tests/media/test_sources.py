"""Pictures, text and cameras, and any of them as an input or a mask."""

import errno
import os
import shutil
import subprocess
from contextlib import closing, contextmanager
from types import SimpleNamespace

import av
import numpy as np
import pytest
from PIL import Image, ImageCms, ImageOps

from tests.media.footage import (
    Live,
    centres,
    encode,
    number_in,
    numbered,
    offline,
    patches,
    show_file,
)
from tests.rig.gl import flat, isf, write
from tests.rig.wait import until
from vitrail.media import camera, text
from vitrail.problem import Problem


def save(path, pixels, **options):
    Image.fromarray(np.array(pixels, np.uint8)).save(path, **options)
    return path


def box(picture):
    """Left, top, right and bottom of what is lit."""
    return Image.fromarray(picture.max(axis=2) > 127).getbbox()


@pytest.mark.parametrize(
    ("suffix", "orientation"), [("jpg", 6), ("png", 8), ("tif", 5), ("webp", 3)]
)
def test_a_photo_is_upright(gpu, tmp_path, suffix, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    path = save(tmp_path / f"a.{suffix}", patches()[..., :3], exif=exif)
    with Image.open(path) as image:
        upright = ImageOps.exif_transpose(image)
    drawn = offline(gpu, path, size=upright.size)
    assert np.abs(drawn.picture(0).astype(int) - np.asarray(upright)).max() <= 1
    assert drawn.board.library.load(str(path)).media.source.size == upright.size


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ([], (0, 10, 40, 30)),
        (["fit=fill"], (0, 0, 40, 40)),
        (["fit=stretch", "scale=0.5"], (10, 10, 30, 30)),
        (["fit=fill", "scale=0.25", "position=0.25,0.75"], (0, 5, 20, 15)),
        (["scale=0"], None),
    ],
)
def test_fitting(gpu, tmp_path, settings, expected):
    path = save(tmp_path / "a.png", np.full((9, 18, 3), 255))
    sets = (f"/layer/1/param/{each}" for each in settings)
    assert box(offline(gpu, path, *sets, size=(40, 40)).picture(0)) == expected


def test_a_logo_has_its_alpha_and_no_fringe_or_shimmer(gpu, tmp_path):
    logo = np.full((400, 400, 4), (255, 0, 0, 0))
    logo[:, ::2] = (0, 255, 0, 255)
    picture = offline(gpu, save(tmp_path / "a.png", logo), size=(37, 37)).picture(0)
    assert np.abs(picture - np.array([0, 128, 0])).max() <= 2


def test_a_colour_profile_is_followed(gpu, tmp_path):
    profile = bytearray(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
    red, blue = profile.index(b"rXYZ"), profile.index(b"bXYZ")
    profile[red], profile[blue] = b"br"
    path = save(tmp_path / "a.png", np.full((48, 64, 3), (255, 0, 0)), icc_profile=bytes(profile))
    assert np.abs(offline(gpu, path).picture(0) - np.array([0, 0, 255])).max() <= 2


def test_a_picture_that_is_cut_short_is_named(gpu, tmp_path):
    path = save(tmp_path / "cut.png", np.random.default_rng(1).integers(0, 255, (64, 64, 3)))
    path.write_bytes(path.read_bytes()[:5000])
    with pytest.raises(Problem, match=r"cut\.png"):
        offline(gpu, path).draw(0)


def test_a_clip_that_fills_the_canvas_spares_the_layers_below(gpu, tmp_path):
    encode(tmp_path / "top.mp4", patches()[None])
    write(tmp_path, {"under.fs": flat(1, 0, 1)})
    drawn = offline(gpu, show_file(tmp_path, '[[layer]]\nscene="under"\n[[layer]]\nscene="top"'))

    def names():
        nodes = (node for draw in drawn.renderer.plan.draws for node in draw.planned.nodes)
        return {node.unit.name for node in nodes if node.unit}

    drawn.draw(0)
    assert names() == {"top"}
    drawn.board.set("/layer/2/param/scale", 0.9)
    assert tuple(drawn.picture(0)[0, 0]) == (255, 0, 255)


def test_a_preview_does_not_capture_its_shaders_name(gpu, tmp_path):
    write(tmp_path, {"mine.glsl": flat(0, 1, 0)})
    for name in ("mine.gif", "gradient.png"):
        save(tmp_path / name, np.full((48, 64, 3), (255, 0, 0)))
    for name, is_picture in (("mine", False), ("gradient", False), ("gradient.png", True)):
        picture = offline(gpu, show_file(tmp_path, f'[[layer]]\nscene = "{name}"')).picture(0)
        assert (picture == (255, 0, 0)).all() == is_picture
    assert [unit.name for unit in offline(gpu, tmp_path).board.show.layers[0].scenes] == ["mine"]


@pytest.mark.parametrize("feed", ["count", "/layer/1"])
def test_a_clip_or_its_layer_feeds_an_input(gpu, tmp_path, feed):
    encode(tmp_path / "count.mp4", numbered(20))
    save(tmp_path / "still.png", numbered(100)[99])
    write(
        tmp_path, {"negative.fs": isf("gl_FragColor = vec4(1. - IMG_THIS_PIXEL(a).rgb, 1);", "a")}
    )
    text = (
        f'[[layer]]\nscene="count"\nmute=true\n[[layer]]\nscene="negative"\ninputs={{a="{feed}"}}'
    )
    drawn = offline(gpu, show_file(tmp_path, text))
    assert [255 - number_in(drawn.picture(n / 30)) for n in (0, 7, 21)] == [0, 7, 1]
    drawn.board.set("/layer/2/input/a", "still")
    assert 255 - number_in(drawn.picture(1)) == 99
    with pytest.raises(Problem, match="in the library"):
        drawn.board.set("/layer/2/input/a", str(tmp_path / "still.png"))


def test_a_picture_text_or_a_layer_masks_a_layer(gpu, tmp_path):
    shape = patches(alpha=True)
    shape[..., :3] = 255
    save(tmp_path / "shape.png", shape)
    write(tmp_path, {"red.fs": flat(1, 0, 0)})
    text = '[[layer]]\nscene="text"\nmute=true\n[[layer]]\nscene="red"\nmask="shape"'
    drawn = offline(gpu, show_file(tmp_path, text))
    assert np.abs(drawn.picture(0)[..., 0] - shape[..., 3].astype(int)).max() <= 1
    drawn.board.set("/layer/2/mask_invert", True)
    assert np.abs(drawn.picture(0)[..., 0] - (255 - shape[..., 3].astype(int))).max() <= 1
    drawn.board.set("/layer/2/mask_invert", False)
    letters = offline(gpu, "text").picture(0)[..., 0].astype(int)
    assert letters.max() > 200
    for mask in ("/layer/1", "text"):
        drawn.board.set("/layer/2/mask", mask)
        assert np.abs(drawn.picture(0)[..., 0] - letters).max() <= 1


def test_text_follows_a_flood_of_changes_without_waiting(gpu):
    live = Live(gpu, "text")
    for count in range(60):
        live.board.set("/layer/1/param/text", f"DJ {count}")
        live.picture(1 / 60)
    last = offline(gpu, "text", "/layer/1/param/text=DJ 59").picture(0)
    until(lambda: np.abs(live.picture(1 / 60) - last.astype(int)).max() <= 1)
    live.renderer.release()


def test_text_changes_keeps_its_size_and_shrinks_to_fit(gpu):
    drawn = offline(gpu, "text", "/layer/1/param/color=#00ff00", size=(320, 200))

    def set_as(words):
        drawn.board.set("/layer/1/param/text", words)
        return drawn.picture(0)

    one, two = box(set_as("H")), box(set_as("HH"))
    assert one[1::2] == two[1::2]
    assert 32 <= one[3] - one[1] <= 40  # capitals are about 0.72 of a 50 pixel em
    assert set_as("H")[..., ::2].max() == 0
    assert box(set_as("H\\nH"))[3] > one[3] + 20
    long = box(set_as("H" * 40))
    assert 0 < long[0] < 12 and 308 < long[2] < 320
    assert set_as("").max() == 0
    assert set_as("W\0\ufffd" * 600).shape == (200, 320, 3)
    assert np.array_equal(set_as("é"), set_as("e\u0301"))


def test_text_in_other_scripts_and_in_a_font_of_ones_own(gpu, tmp_path, caplog):
    def ink(words, own=None, name=""):
        return text.typeset(words, own, name, "center").planes[0]

    # Letters that a font lacks would all be drawn as the same box.
    assert len({ink(letter).tobytes() for letter in "ЖЯΩΨאשعك"}) == 8
    # Hebrew runs from the right: the tall letter comes first, so it ends up there.
    assert np.nonzero(ink("לםםם")[:60])[1].min() > ink("לםםם").shape[1] * 0.7
    assert not caplog.text
    serif = shutil.copy(text._installed()["dejavuserif"], tmp_path / "Mine.ttf")
    own = offline(gpu, serif).picture(0)
    assert np.array_equal(own, offline(gpu, "text", "/layer/1/param/font=DejaVu Serif").picture(0))
    assert not np.array_equal(own, offline(gpu, "text").picture(0))
    assert np.array_equal(ink("a", name=str(serif)), ink("a"))
    assert "no installed font" in caplog.text


@contextmanager
def plugged_in(pipe, devices, color):
    """A pipe that ffmpeg fills in real time stands in for the device's node."""
    os.mkfifo(pipe)
    source = ["-re", "-f", "lavfi", "-i", f"color={color}:s=64x48", "-pix_fmt", "yuv422p"]
    with subprocess.Popen(
        ["ffmpeg", "-v", "quiet", "-y", *source, "-f", "yuv4mpegpipe", pipe]
    ) as feed:
        devices.append(camera.Device("USB Capture HDMI", str(pipe), "yuv4mpegpipe"))
        try:
            yield
        finally:
            devices.clear()
            feed.kill()
            pipe.unlink()


@pytest.mark.filterwarnings("ignore:The demuxer did not use")
def test_a_camera_is_waited_for_shared_and_reconnects(gpu, tmp_path, monkeypatch, caplog):
    devices = []
    monkeypatch.setattr(camera, "devices", lambda: list(devices))
    monkeypatch.setattr(camera, "RETRY_S", 0.02)
    text = """
        [[layer]]
        scene = "camera"
        params = { scale = 0.5, position = [0.25, 0.5] }
        [[layer]]
        scene = "camera"
        params = { scale = 0.5, position = [0.75, 0.5], device = "hdmi" }
    """
    live = Live(gpu, show_file(tmp_path, text))

    def shows(color):
        return np.abs(centres(live.picture(0.01), 2, 1) - color).max() <= 4

    until(lambda: shows((0, 0, 0)) and "no camera" in caplog.text)
    for name, color in (("red", (255, 0, 0)), ("blue", (0, 0, 255))):
        caplog.clear()
        with plugged_in(tmp_path / "node", devices, name):
            until(lambda: shows(color), name)  # noqa: B023
        until(lambda: "has stopped" in caplog.text)
        assert shows(color)
    live.renderer.release()


def test_a_camera_that_another_layer_reopens_is_followed(monkeypatch, caplog):
    def frames(capturing, device):
        yield capturing._size
        if capturing._size == "second":
            capturing._closed.wait()

    monkeypatch.setattr(camera.Capturing, "_frames", frames)
    monkeypatch.setattr(camera, "devices", lambda: [camera.Device("Webcam", "0:none")])
    monkeypatch.setattr(camera, "RETRY_S", 0.5)
    with closing(camera.Capturing("", "first")) as first:
        until(lambda: "has stopped" in caplog.text)
        with closing(camera.Capturing("", "second")):
            until(lambda: first.frame == "second", "the new picture", timeout=10)


def test_a_camera_that_falls_silent_is_opened_again(monkeypatch, caplog):
    """An unplugged one on macOS only ever says that it has nothing yet."""
    opened = []

    def decode(video):
        raise av.BlockingIOError(errno.EAGAIN, "not yet")

    silent = SimpleNamespace(flags=0, decode=decode, close=lambda: None)
    monkeypatch.setattr(camera.Capturing, "_open", lambda _, x: opened.append(x) or silent)
    monkeypatch.setattr(camera, "devices", lambda: [camera.Device("Webcam", "0:none")])
    monkeypatch.setattr(camera, "RETRY_S", 0.02)
    monkeypatch.setattr(camera, "_SILENT_S", 0.05)
    with closing(camera.Capturing("", "640x480")):
        until(lambda: len(opened) > 1, "another try")
    assert "Webcam has stopped" in caplog.text


def test_the_systems_that_hold_the_gil_list_their_cameras_in_another_process(monkeypatch):
    monkeypatch.setattr(camera, "_SYSTEM", "dshow")
    monkeypatch.delattr(av, "enumerate_input_devices")
    with pytest.raises(Problem, match="no such input format: 'dshow'"):
        camera.devices()


def test_a_render_opens_no_camera_and_can_mirror_the_stand_in(gpu, monkeypatch):
    monkeypatch.delattr(camera.Capturing, "__init__")
    plain, mirrored = (
        offline(gpu, "camera", f"/layer/1/param/mirror={each}").picture(0) for each in (0, 1)
    )
    assert np.abs(plain[:, ::-1] - mirrored.astype(int)).mean() < 0.5 < plain.std()


def test_a_cameras_name_is_never_a_path(tmp_path, monkeypatch):
    for number, index, name in ((0, 0, "Built-in"), (1, 1, "Built-in"), (10, 0, "Cam Link 4K")):
        write(tmp_path, {f"video{number}/index": f"{index}\n", f"video{number}/name": f"{name}\n"})
    monkeypatch.setattr(camera, "_LINUX_DEVICES", tmp_path)
    listed = camera.devices()
    chosen = [camera.choose(each, listed).address for each in ("", "2", "cam link")]
    assert chosen == ["/dev/video0", "/dev/video10", "/dev/video10"]
    with pytest.raises(Problem, match="no camera"):
        camera.choose(str(tmp_path / "clip.mp4"), listed)
