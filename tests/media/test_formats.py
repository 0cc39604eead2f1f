"""Clips against ffmpeg's own decoding of them."""

import av
import numpy as np
import pytest

from tests.media.footage import (
    H264,
    SIZE,
    centres,
    decode,
    encode,
    ffmpeg,
    number_in,
    numbered,
    offline,
    patches,
    show_file,
)
from vitrail.problem import Problem
from vitrail.target import open_target


def tagged(matrix, levels, pixel_format="yuv420p"):
    scale = f"scale=out_color_matrix={matrix.removesuffix('nc')}:out_range={levels}"
    return f"-vf {scale} -colorspace {matrix} -color_range {levels} -pix_fmt {pixel_format}"


X265 = "-c:v libx265 -x265-params log-level=none:pools=1"
FORMATS = {
    "h264-untagged.mp4": H264,
    "h264-601.mp4": tagged("smpte170m", "tv"),
    "h264-601-full.mp4": tagged("smpte170m", "pc"),
    "h264-709.mp4": tagged("bt709", "tv"),
    "h264-709-full.mkv": tagged("bt709", "pc"),
    "h264-422-10.mov": tagged("bt709", "tv", "yuv422p10le"),
    "h264-rgb.mp4": "-c:v libx264rgb",
    "hevc.mp4": f"{X265} {tagged('bt709', 'tv')}",
    "hevc-10.mp4": f"{X265} {tagged('bt709', 'tv', 'yuv420p10le')}",
    "hevc-10-full.mp4": f"{X265} {tagged('bt709', 'pc', 'yuv420p10le')}",
    "hevc-2020.mp4": f"{X265} {tagged('bt2020nc', 'tv', 'yuv420p10le')}",
    "vp9.webm": f"-c:v libvpx-vp9 {tagged('bt709', 'tv')}",
    "vp9-alpha.webm": "-c:v libvpx-vp9 -pix_fmt yuva420p",
    "prores-422.mov": f"-c:v prores_ks {tagged('bt709', 'tv', 'yuv422p10le')}",
    "prores-4444-alpha.mov": f"-c:v prores_ks {tagged('bt709', 'tv', 'yuva444p10le')}",
    "hap.mov": "-c:v hap",
    "hap-alpha.mov": "-c:v hap -format hap_alpha",
    "hap-q.mov": "-c:v hap -format hap_q",
    "animation-alpha.mov": "-c:v qtrle",
    "mjpeg.avi": "-c:v mjpeg -q:v 2",
    "grey.mkv": "-c:v ffv1 -pix_fmt gray",
    "loop-alpha.gif": "-vf split[a][b];[a]palettegen[p];[b][p]paletteuse",
    "loop-alpha.png": "-f apng",
}


def check(gpu, path, expected, size=SIZE, grid=(4, 3)):
    """Over black and over white, which tells the colour from the alpha."""
    text = f'[[layer]]\nscene = "solid"\n[[layer]]\nscene = "{path.name}"'
    drawn = offline(gpu, show_file(path.parent, text), size=size)
    colours = centres(expected, *grid)
    alpha = colours[..., 3:] / 255
    for level in (0, 1):
        drawn.board.set("/layer/1/param/color", [level] * 3)
        wanted = colours[..., :3] * alpha + 255 * level * (1 - alpha)
        assert np.abs(centres(drawn.picture(0), *grid) - wanted).max() <= 3
    drawn.release()


@pytest.mark.parametrize("name", FORMATS)
def test_a_format_matches_ffmpeg(gpu, tmp_path, name):
    source = patches(alpha="alpha" in name)
    path = encode(tmp_path / name, np.stack([source, source[::-1]]), FORMATS[name])
    expected = decode(path, before="-c:v libvpx-vp9" * ("vp9-alpha" in name))[0]
    assert (expected[..., 3].min() < 10) == ("alpha" in name)
    check(gpu, path, expected)


def test_dxv_matches_ffmpeg(gpu, tmp_path):
    # Only a recent FFmpeg encodes it, such as the one inside PyAV.
    with av.open(tmp_path / "dxv.mov", "w") as file:
        stream = file.add_stream("dxv", 30)
        codec = stream.codec_context
        codec.width, codec.height, codec.pix_fmt = *SIZE, "rgba"
        file.mux(stream.encode(av.VideoFrame.from_ndarray(np.ascontiguousarray(patches()), "rgba")))
        file.mux(stream.encode(None))
    expected = decode(tmp_path / "dxv.mov")[0]
    assert np.abs(centres(expected) - centres(patches())).max() < 12
    check(gpu, tmp_path / "dxv.mov", expected)


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_phone_clip_is_upright(gpu, tmp_path, degrees):
    plain, path = encode(tmp_path / "plain.mp4", patches()[None]), tmp_path / "turned.mp4"
    with av.open(plain) as source, av.open(path, "w") as file:
        stream = file.add_stream_from_template(source.streams.video[0])
        stream.set_display_rotation(degrees)
        for packet in source.demux():
            if packet.size:
                packet.stream = stream
                file.mux(packet)
    size, grid = (SIZE, (4, 3)) if degrees == 180 else (SIZE[::-1], (3, 4))
    expected = decode(path, size)[0]
    assert (
        np.abs(centres(expected, *grid) - centres(np.rot90(patches(), degrees // 90), *grid)).max()
        < 9
    )
    check(gpu, path, expected, size, grid)


def test_odd_sizes_and_wide_pixels(gpu, tmp_path):
    options = "-c:v libvpx-vp9 -pix_fmt yuv420p -vf setsar=2"
    path = encode(tmp_path / "odd.webm", patches((67, 49))[None], options)
    check(gpu, path, decode(path, (67, 49))[0], (134, 49))


def test_untagged_hd_can_be_read_as_709(gpu, tmp_path):
    options = f"{H264} -vf scale=out_color_matrix=bt709"
    path = encode(tmp_path / "hd.mp4", patches((800, 600))[None], options)
    check(gpu, path, decode(path, (800, 600))[0])
    picture = offline(gpu, path, "/layer/1/param/bt709=on").picture(0)
    assert np.abs(centres(picture) - centres(patches())[..., :3]).max() <= 4


@pytest.mark.parametrize("options", ["-c:v qtrle", "-c:v prores_ks -pix_fmt yuva444p10le"])
def test_what_is_transparent_leaves_no_fringe(gpu, tmp_path, options):
    frame = np.full((1, 16, 16, 4), (255, 0, 0, 0), np.uint8)
    frame[:, :, 8:] = (0, 255, 0, 255)
    picture = offline(gpu, encode(tmp_path / "a.mov", frame, options), size=(99, 99)).picture(0)
    assert picture[..., 0].max() <= 3
    assert len(np.unique(picture[50, :, 1] // 8)) > 4


def test_a_file_that_is_cut_short_is_named_and_loops_what_it_has(gpu, tmp_path):
    path = encode(tmp_path / "cut.mov", numbered(120), "-c:v mjpeg -movflags faststart")
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    drawn = offline(gpu, path)
    assert "cut short" in drawn.board.library.load(str(path)).notices[0]
    numbers = [number_in(drawn.picture(n / 30)) for n in range(70)]
    length = max(numbers) + 1
    assert 45 < length < 65
    assert numbers == [n % length for n in range(70)]


def test_unreadable_files_are_named(tmp_path):
    whole = encode(tmp_path / "whole.mp4", numbered(9)).read_bytes()
    ffmpeg("-f", "lavfi", "-i", "sine=d=0.1", tmp_path / "song.mp4")
    files = {"no-index.mp4": whole[:900], "empty.mov": b"", "words.webm": b"hello\n" * 99}
    files |= {"list.mp4": b"ffconcat version 1.0\nfile whole.mp4\n", "a.png": b"", "a.ttf": b"no"}
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    for name in (*files, "song.mp4"):
        with pytest.raises(Problem, match=name):
            open_target(str(tmp_path / name))


def test_any_file_name_plays(gpu, tmp_path):
    path = encode(tmp_path / "plain.mp4", numbered(9)).rename(tmp_path / "Ночь: 100%d 夜.MP4")
    assert number_in(offline(gpu, path).picture(0.1)) == 3
