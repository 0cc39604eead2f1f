"""Decodes a clip towards a time, one frame at a go."""

import logging
import math
import os
from collections.abc import Iterator
from itertools import chain
from typing import Any, NamedTuple

import av
import numpy as np
from av.video.plane import VideoPlane
from av.video.reformatter import VideoReformatter
from numpy.typing import NDArray

from vitrail.media.opening import decoder_of, open_clip, packets, pts_of
from vitrail.media.sources import Clip, Planes
from vitrail.problem import Problem

log = logging.getLogger(__name__)

# Each one holds frames of its own, and delays the first after a seek.
_MAX_THREADS = 4


class Decoded(NamedTuple):
    start_s: float
    end_s: float  # when the next one starts; the last never ends
    frame: av.VideoFrame


class Decoder:
    """Raises Problem when the file has gone, or has no picture any more."""

    def __init__(self, clip: Clip, is_urgent: bool = True) -> None:
        self._clip = clip
        self._threads = min(os.cpu_count() or 1, _MAX_THREADS) if is_urgent else 1
        self._open: tuple[Any, av.VideoStream, av.VideoCodecContext] | None = None
        self._frames: Iterator[Decoded] = iter(())
        self._next: Decoded | None = None  # its end is not known yet
        # No two key frames have been further apart, so a seek past this gains something.
        self._run_s = 3 / clip.fps if clip.is_intra else 1.0 if clip.can_seek else math.inf
        self._reformatter = VideoReformatter()
        self._is_damaged = False

    def towards(self, seconds: float) -> Decoded:
        """The next frame on the way to that time."""
        try:
            current = self._next
            if current is None or not 0 <= seconds - current.start_s <= self._run_s:
                current = self._seek(seconds)
                self._run_s = max(self._run_s, seconds - current.start_s)
            self._next = next((x for x in self._frames if x.start_s > current.start_s), None)
        except (OSError, av.FFmpegError) as error:
            self.close()
            raise Problem(f"cannot read it: {error.strerror}.", self._clip.path) from None
        return current._replace(end_s=self._next.start_s) if self._next else current

    def planes(self, frame: av.VideoFrame) -> Planes:
        """Chroma is interleaved, and so is alpha with luma, since each texture costs a fetch."""
        layout = self._clip.layout
        if (frame.width, frame.height, frame.format.name) != (
            *self._clip.size,
            layout.pixel_format,
        ):
            frame = self._reformatter.reformat(frame, *self._clip.size, layout.pixel_format)
        if layout.chroma is None:
            return (packed(frame),)
        y, u, v, *alpha = (_samples(x, "u1" if layout.bits == 8 else "u2") for x in frame.planes)
        return np.concatenate([y, *alpha], axis=2), np.concatenate([u, v], axis=2)

    def close(self) -> None:
        self._frames, self._next = iter(()), None
        if self._open:
            self._open[0].close()
            self._open = None

    def _seek(self, seconds: float) -> Decoded:
        # Some formats land after the time that was asked for, or past the end.
        back_s = 0.0
        while self._clip.can_seek and back_s <= seconds and (self._open or seconds > back_s):
            container, stream, codec = self._opened()
            pts = self._clip.first_pts + int((seconds - back_s) / float(stream.time_base or 1))
            try:
                container.seek(pts, stream=stream)
            except av.FFmpegError:
                break
            codec.flush_buffers()
            self._frames = self._decode(seconds - back_s)
            if (first := next(self._frames, None)) and first.start_s <= seconds:
                return first
            back_s = back_s * 2 or 0.5
        self.close()
        self._frames = self._decode(0.0)
        if first := next(self._frames, None):
            return first._replace(start_s=0.0)
        raise Problem("no picture can be decoded from it.", self._clip.path)

    def _opened(self) -> tuple[Any, av.VideoStream, av.VideoCodecContext]:
        if self._open is None:
            container, stream = open_clip(self._clip.path)
            codec = decoder_of(stream, self._clip.decoder)
            codec.thread_type = "SLICE" if self._clip.is_intra else "AUTO"
            codec.thread_count = self._threads
            self._open = container, stream, codec
        return self._open

    def _decode(self, start_s: float) -> Iterator[Decoded]:
        """`start_s` serves only for frames that have no time."""
        container, stream, codec = self._opened()
        tick = float(stream.time_base or 1)
        for packet in chain(packets(container, stream), [None]):
            try:
                frames = codec.decode(packet)
            except av.FFmpegError:
                if not self._is_damaged:
                    self._is_damaged = True
                    log.warning("%s: damaged near %.1f s; it plays on.", self._clip.path, start_s)
                continue
            for frame in frames:
                if (pts := pts_of(frame)) is not None:
                    start_s = (pts - self._clip.first_pts) * tick
                yield Decoded(start_s, math.inf, frame)
                start_s += 1 / self._clip.fps


def packed(frame: av.VideoFrame) -> NDArray[np.uint8]:
    return np.ascontiguousarray(_samples(frame.planes[0], "u1", 4))


def _samples(plane: VideoPlane, kind: str, components: int = 1) -> NDArray[Any]:
    rows = np.frombuffer(memoryview(plane), kind).reshape(plane.height, -1)
    return rows[:, : plane.width * components].reshape(plane.height, plane.width, components)
