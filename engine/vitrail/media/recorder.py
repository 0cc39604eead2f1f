"""A live recording: a new file, with the sound kept in step with the picture."""

import contextlib
import shutil
from collections.abc import Iterator
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import BinaryIO

import av
import numpy as np
from numpy.typing import NDArray

from vitrail.media.encoding import Movie
from vitrail.media.outlet import Heard, Recording
from vitrail.media.sound_file import Converter
from vitrail.problem import Problem
from vitrail.show.sound import RATE, Samples

# Left on the disk, so that the show can still be saved.
RESERVE_BYTES = 200 * 2**20
# Sound that has not come this long after its picture is taken to be silence.
_SOUND_LATE_S = 1.0
# A larger error is a gap or a jump. A smaller one is a sound card's clock drifting, and is taken
# out by stretching the sound a little.
_JUMP_S, _TOLERATED_S, _MAX_STRETCH = 0.03, 0.002, 0.002


class Recorder:
    """Raises Problem when the disk is full or fails. What was written until then plays."""

    def __init__(self, orders: Recording) -> None:
        self._orders, self.name = orders, str(orders.folder)
        self._converter = Converter()
        self._error_s, self._has_heard = 0.0, False
        self._last = -1
        with self._writing():
            orders.folder.mkdir(parents=True, exist_ok=True)
            self._check_room()
            self._file = _new_file(orders.folder)
            self.name = self._file.name
            self._movie = Movie(self._file, "mp4", orders.size, orders.fps, True, live=True)

    def show(self, pixels: NDArray[np.uint8], number: int) -> None:
        with self._writing():
            self._check_room()
            self._movie.add_picture(pixels, number)
            self._last = number
            self._silence_until(number / self._orders.fps - _SOUND_LATE_S)

    def hear(self, heard: Heard) -> None:
        samples = heard.samples
        if heard.rate != RATE:
            samples = self._converter.samples(samples, heard.rate)
        error_s = heard.at_s - self._movie.samples / RATE
        with self._writing():
            if abs(error_s) > _JUMP_S or not self._has_heard:
                self._has_heard = True
                self._silence_until(heard.at_s)
                samples, self._error_s = samples[max(round(-error_s * RATE), 0) :], 0.0
            else:
                self._error_s += (error_s - self._error_s) / 16
                if abs(self._error_s) > _TOLERATED_S and len(samples) > 1:
                    samples = _stretched(samples, 1 if self._error_s > 0 else -1)
            self._movie.add_sound(samples)

    def close(self) -> None:
        with self._writing(), self._file:
            self._silence_until((self._last + 1) / self._orders.fps)
            self._movie.close()
        if self._last < 0:
            Path(self.name).unlink()

    def _silence_until(self, seconds: float) -> None:
        while (missing := round(seconds * RATE) - self._movie.samples) > 0:
            self._movie.add_sound(np.zeros((min(missing, RATE), 2), np.float32))

    def _check_room(self) -> None:
        if shutil.disk_usage(self._orders.folder).free < RESERVE_BYTES:
            raise Problem(f"the disk has less than {RESERVE_BYTES >> 20} MiB left.", self.name)

    @contextlib.contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except (OSError, av.FFmpegError) as error:
            raise Problem(f"cannot write it: {error.strerror}.", self.name) from None


def _new_file(folder: Path) -> BinaryIO:
    stamp = datetime.now().strftime("%Y-%m-%d %H.%M.%S")
    for attempt in count(1):
        with contextlib.suppress(FileExistsError):
            name = f"{stamp}.mp4" if attempt == 1 else f"{stamp} ({attempt}).mp4"
            return (folder / name).open("xb", buffering=0)
    raise AssertionError


def _stretched(samples: Samples, sign: int) -> Samples:
    length = len(samples)
    places = np.linspace(0, length - 1, length + sign * max(round(length * _MAX_STRETCH), 1))
    channels = [np.interp(places, np.arange(length), each) for each in samples.T]
    return np.stack(channels, axis=1, dtype=np.float32)
