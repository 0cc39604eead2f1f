"""Decodes sound to the one form that the engine uses: 48 kHz stereo floats."""

from collections.abc import Iterator
from pathlib import Path

import av
import numpy as np

from vitrail.problem import Problem
from vitrail.show.sound import RATE, Samples


class Converter:
    """Brings a stream of any rate and layout to that form."""

    def __init__(self) -> None:
        self._form: tuple[object, ...] = ()
        self._resampler = av.AudioResampler()

    def samples(self, samples: Samples, rate: int) -> Samples:
        frame = av.AudioFrame.from_ndarray(samples.reshape(1, -1), "flt", "stereo")
        frame.sample_rate = rate
        return self.frame(frame)

    def frame(self, frame: av.AudioFrame | None) -> Samples:
        """None takes out what is left at the end."""
        if frame and (form := (frame.sample_rate, frame.layout.name, frame.format)) != self._form:
            self._form, self._resampler = form, av.AudioResampler("flt", "stereo", RATE)
        parts = [each.to_ndarray().reshape(-1, 2) for each in self._resampler.resample(frame)]
        return np.concatenate([np.empty((0, 2)), *parts], dtype=np.float32)


def read_blocks(path: Path) -> Iterator[Samples]:
    """The first sound track of a sound or video file. It skips damaged stretches."""
    converter, empty = Converter(), True
    try:
        # FFmpeg cannot take an absolute path for a URL.
        with av.open(path.resolve()) as container:
            if not container.streams.audio:
                raise Problem("this file has no sound in it.", path)
            for packet in container.demux(container.streams.audio[0]):
                try:
                    frames = packet.decode()
                except av.InvalidDataError:
                    continue
                for frame in frames:
                    empty = False
                    yield converter.frame(frame)
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise Problem(f"this sound file cannot be read: {error.strerror}.", path) from None
    except av.FFmpegError:
        pass  # a file that is cut short plays as far as it goes
    if empty:
        raise Problem("no sound can be decoded from this file. Try WAV, FLAC, MP3 or Ogg.", path)
    yield converter.frame(None)
