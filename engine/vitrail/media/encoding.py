"""Writes pictures and sound as H.264 and AAC, in an MP4 or QuickTime file."""

from fractions import Fraction
from typing import BinaryIO

import av
import numpy as np
from av.video.reformatter import VideoReformatter
from numpy.typing import NDArray

from vitrail.show.sound import RATE, Samples

_AAC_RUN_IN = 1024
_BT709, _LIMITED_RANGE = 1, 1
# Written in pieces that each play without the rest. A clean end turns it into an ordinary file.
_CRASH_PROOF = {
    "movflags": "hybrid_fragmented",
    "frag_duration": "500000",
    "flush_packets": "1",
}
_LIVE = {"preset": "ultrafast", "tune": "zerolatency", "crf": "20"}
_OFFLINE = {"preset": "fast", "crf": "17"}


class Movie:
    """Raises OSError when the disk refuses. A `live` one is quick, and plays if it is cut off."""

    def __init__(
        self,
        file: BinaryIO,
        kind: str,
        size: tuple[int, int],
        fps: float,
        has_sound: bool,
        live: bool = False,
    ) -> None:
        rate = Fraction(fps).limit_denominator(1001)
        self._container = av.open(file, "w", kind, container_options=_CRASH_PROOF if live else {})
        video = self._container.add_stream("libx264", rate, dict(_LIVE if live else _OFFLINE))
        assert isinstance(video, av.VideoStream)
        codec = video.codec_context
        codec.width, codec.height = size
        # 4:2:0, which every player takes, has no odd sizes.
        codec.pix_fmt = "yuv444p" if size[0] % 2 or size[1] % 2 else "yuv420p"
        codec.colorspace = codec.color_primaries = codec.color_trc = _BT709
        codec.color_range, codec.gop_size = _LIMITED_RANGE, max(round(2 * fps), 1)
        self._video, self._tick = video, 1 / rate
        self._reformatter = VideoReformatter()
        self._audio = self._container.add_stream("aac", RATE) if has_sound else None
        if self._audio:
            self._audio.codec_context.bit_rate = 256_000
        # Written so far. A file that is cut off cannot tell a player to skip the encoder's run-in,
        # so that takes the place of the first sound.
        self.samples = _AAC_RUN_IN if live else 0

    def add_picture(self, pixels: NDArray[np.uint8], number: int) -> None:
        """RGBA of any size, top row first. Where numbers are left out, the picture before stays."""
        video, codec = self._video, self._video.codec_context
        frame = self._reformatter.reformat(
            av.VideoFrame.from_numpy_buffer(pixels, "rgba"),
            *(codec.width, codec.height, codec.pix_fmt),
            dst_colorspace="ITU709",
            dst_color_range="MPEG",
        )
        frame.pts, frame.time_base = number, self._tick
        self._container.mux(video.encode(frame))

    def add_sound(self, samples: Samples) -> None:
        if self._audio and len(samples):
            packed = np.clip(np.nan_to_num(samples), -1, 1, dtype=np.float32).reshape(1, -1)
            frame = av.AudioFrame.from_ndarray(packed, "flt", "stereo")
            frame.sample_rate, frame.pts, frame.time_base = RATE, self.samples, Fraction(1, RATE)
            self.samples += len(samples)
            self._container.mux(self._audio.encode(frame))

    def close(self) -> None:
        with self._container:
            self._container.mux(self._video.encode(None))
            if self._audio:
                self._container.mux(self._audio.encode(None))
