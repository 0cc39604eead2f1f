"""Offers the picture as an NDI source. The runtime is proprietary, so it is an optional extra."""

from fractions import Fraction

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from vitrail.media.outlet import Heard, Ndi
from vitrail.problem import Problem, missing_extra

_MAX_NAME = 60


class NdiSender:
    def __init__(self, orders: Ndi) -> None:
        try:
            from cyndilib import FourCC, Sender, VideoSendFrame
        except ImportError:
            raise missing_extra("NDI", "ndi") from None
        self._size = orders.size
        name = "".join(filter(str.isprintable, orders.name)).strip()
        self.name = name[:_MAX_NAME] or "Vitrail"
        frame = VideoSendFrame()
        frame.set_resolution(*orders.size)
        frame.set_frame_rate(Fraction(orders.fps))
        frame.set_fourcc(FourCC.RGBX)
        self._sender = Sender(self.name, clock_video=False, clock_audio=False)
        self._sender.set_video_frame(frame)
        try:
            self._sender.open()
        except MemoryError:  # how it reports any refusal
            raise Problem(f'"{self.name}" cannot be offered. Is the name in use?') from None

    def show(self, pixels: NDArray[np.uint8], number: int) -> None:
        if self._sender.get_num_connections(0):
            if pixels.shape[1::-1] != self._size:
                picture = Image.frombuffer("RGBX", pixels.shape[1::-1], pixels)
                pixels = np.array(picture.resize(self._size, Image.Resampling.BILINEAR))
            self._sender.write_video(pixels.reshape(-1))

    def hear(self, heard: Heard) -> None:
        """The receiving rig has its own feed of the music."""

    def close(self) -> None:
        self._sender.close()
