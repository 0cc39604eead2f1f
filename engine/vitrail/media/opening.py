"""Opens a clip's file, and finds out what it holds."""

import math
import struct
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import av
from av.container import InputContainer

from vitrail.media.sources import UPRIGHT, Clip, Layout, Turn
from vitrail.problem import Problem

MAX_SIDE_PX = 8192
# Whatever its name, a playlist is not a clip: it would make FFmpeg open other files, or URLs.
_OPTIONS = {
    "protocol_whitelist": "file",
    "format_whitelist": "mov,matroska,avi,mpeg,mpegts,mpegvideo,asf,flv,ogg,mxf,gif,apng,webp_anim",
}
# Each of their frames is painted over the one before.
_ANIMATIONS = ("gif", "apng", "webp_anim")
# FFmpeg's own decoders for these leave out the alpha.
_WITH_ALPHA = {"vp8": "libvpx", "vp9": "libvpx-vp9"}
_PACKED = {"rgba": "rgb", "rgb0": "rgb", "bgra": "bgr", "bgr0": "bgr"}
_RGB_MATRIX, _FULL_RANGE, _HDR_CURVES = 0, 2, (16, 18)
_FIRST_PACKETS = 300


class Probed(NamedTuple):
    clip: Clip
    shape: float
    turn: Turn
    matrix: int  # as H.273 numbers them
    is_full_range: bool
    chroma_is_left: bool  # of its two luma samples, not between them
    notices: tuple[str, ...]


def open_clip(path: Path) -> tuple[InputContainer, av.VideoStream]:
    # The times that FFmpeg makes up for an AVI's packets put its frames out of order.
    own = {"fflags": "-genpts"} if path.suffix.lower() == ".avi" else {}
    container = av.open(path, "r", container_options=_OPTIONS | own)
    for stream in container.streams.video:
        if not stream.disposition & stream.disposition.attached_pic:
            return container, stream
    container.close()
    raise Problem("this file has no video in it.", path)


def decoder_of(stream: av.VideoStream, name: str) -> av.VideoCodecContext:
    if name == stream.codec_context.name:
        return stream.codec_context
    decoder = av.CodecContext.create(name, "r")
    assert isinstance(decoder, av.VideoCodecContext)
    return decoder


def packets(container: InputContainer, stream: av.VideoStream) -> Iterator["av.Packet[Any]"]:
    """Up to the end, or to where the file is cut off."""
    with suppress(av.InvalidDataError, av.EOFError):
        yield from (packet for packet in container.demux(stream) if packet.size)


def pts_of(frame: av.VideoFrame) -> int | None:
    return frame.best_effort_timestamp if frame.pts is None else frame.pts


def probe(path: Path) -> Probed:
    try:
        container, stream = open_clip(path)
        with container:
            return _probe(path, container, stream)
    except OSError as error:
        raise Problem(f"cannot read it: {error.strerror}.", path) from None
    except av.FFmpegError:
        mend = "It may be cut short, or still being copied."
        raise Problem(f"this is no clip that can be played. {mend}", path) from None


def _probe(path: Path, container: InputContainer, stream: av.VideoStream) -> Probed:
    if stream.codec_context is None:
        raise Problem("its codec is unknown. Convert it to H.264, ProRes or HAP.", path)
    if max(stream.codec_context.width, stream.codec_context.height) > MAX_SIDE_PX:
        raise Problem(f"it is larger than {MAX_SIDE_PX} pixels a side.", path)
    name = stream.codec_context.name
    if any(key.lower() == "alpha_mode" and x == "1" for key, x in stream.metadata.items()):
        name = _WITH_ALPHA.get(name, name)
    frame = _first_frame(path, container, stream, decoder_of(stream, name))
    fps = float(stream.guessed_rate or stream.average_rate or 25)
    is_animation = container.format.name in _ANIMATIONS
    first_pts = pts_of(frame) or 0
    declared_s = (container.duration or 0) / av.time_base
    if stream.duration:
        declared_s = float(stream.duration * _tick(stream))
    seconds = max(_length(path, container, stream, first_pts, declared_s, is_animation), 1 / fps)
    # Matroska counts in milliseconds, which would make a loop slip against its frames.
    if abs(round(seconds * fps) / fps - seconds) < 0.002:
        seconds = round(seconds * fps) / fps
    notices = []
    if seconds < declared_s - max(0.5, 0.02 * declared_s):
        notices.append(
            f"its picture ends after {seconds:.1f} of {declared_s:.1f} s: it is cut short."
        )
    if frame.color_trc in _HDR_CURVES:
        notices.append("it is HDR, and will look pale. Export it as SDR (Rec. 709).")
    size, layout = (frame.width, frame.height), _layout(frame)
    is_intra = stream.codec_context.codec.intra_only
    average = min(float(stream.average_rate or fps), 240)
    version = path.stat().st_mtime_ns
    clip = Clip(
        path, version, size, layout, seconds, average, first_pts, name, is_intra, not is_animation
    )
    turn = _turn(frame)
    shape = size[0] / size[1] * float(stream.sample_aspect_ratio or 1)
    is_full = frame.color_range == _FULL_RANGE or frame.format.name.startswith("yuvj")
    return Probed(
        clip,
        shape if turn[0] else 1 / shape,
        turn,
        frame.colorspace,
        is_full,
        name != "mjpeg",
        tuple(notices),
    )


def _tick(stream: av.VideoStream) -> float:
    return float(stream.time_base or 1)


def _first_frame(
    path: Path, container: InputContainer, stream: av.VideoStream, decoder: av.VideoCodecContext
) -> av.VideoFrame:
    decoder.thread_type = "SLICE"
    for _, packet in zip(range(_FIRST_PACKETS), packets(container, stream), strict=False):
        with suppress(av.InvalidDataError):
            for frame in decoder.decode(packet):
                return frame
        if packet.is_keyframe and packet.pts is not None and packet.pts == stream.start_time:
            break  # the decoder would hold it back for a few more
    for frame in decoder.decode(None):
        return frame
    raise Problem("no picture can be decoded from it. It may be cut short.", path)


def _length(
    path: Path,
    container: InputContainer,
    stream: av.VideoStream,
    first_pts: int,
    declared_s: float,
    is_animation: bool,
) -> float:
    """From the last packets. A header counts the sound too, and what a cut-off file has lost."""
    tick = _tick(stream)
    if container.format.name == "avi" and declared_s:  # its packets have no times
        return declared_s

    def rest_from(seconds: float) -> Iterator["av.Packet[Any]"]:
        with suppress(av.FFmpegError):
            container.seek(first_pts + int(seconds / tick), stream=stream)
            yield from packets(container, stream)

    def end_of(rest: Iterator["av.Packet[Any]"]) -> float:
        whole = (x for x in rest if not (x.is_corrupt or x.is_discard))
        ends = (x.pts + (x.duration or 0) for x in whole if x.pts is not None)
        return (max(ends, default=first_pts) - first_pts) * tick

    if not is_animation:
        reordering_s = 0 if stream.codec_context.codec.intra_only else 1
        if seconds := end_of(rest_from(max(declared_s - reordering_s, 0))):
            return seconds
        low, high = 0.0, declared_s
        while high - low > 1:
            middle = (low + high) / 2
            low, high = (middle, high) if next(rest_from(middle), None) else (low, middle)
        if low > 1:
            return end_of(rest_from(low - 1))
    again, same = open_clip(path)
    with again:
        return end_of(packets(again, same))


def _layout(frame: av.VideoFrame) -> Layout:
    form = frame.format
    has_alpha = any(each.is_alpha for each in form.components) or form.has_palette
    if form.name in _PACKED:
        return Layout(form.name, 8, form.name.endswith("a"), None, _PACKED[form.name])
    bits = form.components[0].bits
    is_planar = form.name.startswith(("yuv", "gbr")) and len(frame.planes) > 2
    if not is_planar or form.is_big_endian or bits > 16 or "f16" in form.name:
        return Layout("rgba", 8, has_alpha)
    order = "gbr" if form.is_rgb or frame.colorspace == _RGB_MATRIX else "yuv"
    chroma = (frame.planes[1].width, frame.planes[1].height)
    return Layout(form.name, bits, has_alpha, chroma, order)


def _turn(frame: av.VideoFrame) -> Turn:
    """Quarter turns and mirrors, as phones write them."""
    if (stored := frame.side_data.get("DISPLAYMATRIX")) is None:
        return UPRIGHT
    a, b, _, c, d = struct.unpack_from("5i", bytes(stored))
    if abs(a) >= abs(b):
        return (math.copysign(1, a), 0.0, 0.0, math.copysign(1, d))
    return (0.0, math.copysign(1, c), math.copysign(1, b), 0.0)
