"""Cameras and capture cards. Each is read by one thread, which waits for it to come back."""

import logging
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from vitrail import pipes
from vitrail.media.sources import Frame
from vitrail.problem import Problem, suggest

if TYPE_CHECKING:
    from av.container import InputContainer

log = logging.getLogger(__name__)

RETRY_S = 1.0 if sys.platform == "linux" else 3.0  # elsewhere each look starts a process
_SILENT_S = 3.0  # a device that sends nothing for this long is opened again
_SYSTEM = {"darwin": "avfoundation", "win32": "dshow"}.get(sys.platform, "v4l2")
_LINUX_DEVICES = Path("/sys/class/video4linux")


class Device(NamedTuple):
    name: str
    address: str  # what FFmpeg opens
    system: str = _SYSTEM


def devices() -> list[Device]:
    if _SYSTEM == "v4l2":
        # Read from sysfs, so that listing wakes no camera. Each has a second node, for metadata.
        nodes = sorted(_LINUX_DEVICES.glob("video*"), key=lambda x: (len(x.name), x.name))
        first = (node for node in nodes if (node / "index").read_text().strip() == "0")
        return [Device((x / "name").read_text().strip(), f"/dev/{x.name}") for x in first]
    # In a process of its own, since PyAV holds the GIL for as long as the system takes.
    if (found := pipes.ask(__name__, _SYSTEM)) is None:
        raise Problem("the system does not list its cameras.")
    return [Device(*each) for each in found]


def _enumerated(system: str) -> list[tuple[str, str]]:
    import av

    try:
        return [
            (x.description, f"video={x.name}" if system == "dshow" else f"{x.name}:none")
            for x in av.enumerate_input_devices(system)
            if "video" in x.media_types and not x.description.startswith("Capture screen")
        ]
    except av.FFmpegError as error:
        raise Problem(f"the system does not list its cameras: {error.strerror}.") from None


def names() -> list[str]:
    try:
        return [f"{place}  {device.name}" for place, device in enumerate(devices(), 1)]
    except OSError as error:
        raise Problem(f"the system does not list its cameras: {error.strerror}.") from None


def choose(wanted: str, listed: list[Device]) -> Device:
    """By a part of its name, or its number from 1. Nothing else is ever opened."""
    folded = wanted.strip().casefold()
    for place, device in enumerate(listed, 1):
        if folded in (str(place), device.name.casefold()):
            return device
    if found := next((x for x in listed if folded in x.name.casefold()), None):
        return found
    names = [each.name for each in listed]
    mend = suggest(wanted, names) or f" Cameras: {', '.join(names) or 'none'}."
    raise Problem(f'there is no camera "{wanted[:80]}".{mend}' if folded else "there is no camera.")


class Capturing:
    """`frame` is the newest picture. It stays when the device goes."""

    _by_device: dict[Device, "Capturing"] = {}  # noqa: RUF012 (a device opens only once)

    def __init__(self, wanted: str, size: str) -> None:
        self._wanted, self._size = wanted, size
        self._frame: Frame | None = None
        self._reader = self
        self._closed = threading.Event()
        threading.Thread(target=self._run, name="camera", daemon=True).start()

    @property
    def frame(self) -> Frame | None:
        return self._reader._frame or self._frame

    def close(self) -> None:
        self._closed.set()

    def _run(self) -> None:
        import av

        said = ""
        while not self._closed.is_set():
            trouble, device = "", None
            try:
                device = choose(self._wanted, devices())
                self._frame = self.frame
                self._reader = self._by_device.setdefault(device, self)
                for self._frame in self._frames(device) if self._reader is self else ():  # noqa: B020
                    if said:
                        log.info("The camera %s is back.", device.name)
                        said = ""
                    if self._closed.is_set():
                        return
                trouble = f"{device.name} has stopped." if self._reader is self else ""
            except Problem as problem:
                trouble = str(problem)
            except (OSError, av.FFmpegError) as error:
                trouble = f"cannot read {device.name if device else 'it'}: {error.strerror}."
            finally:
                if device and self._by_device.get(device) is self:
                    del self._by_device[device]
            if trouble and trouble != said:
                log.warning("Camera: %s Waiting for it.", said := trouble)
            # While the one that it follows reads the device, there is nothing to look for.
            while not self._closed.wait(RETRY_S) and self._follows(device):
                pass

    def _follows(self, device: Device | None) -> bool:
        return device is not None and self._by_device.get(device) is self._reader

    def _frames(self, device: Device) -> Iterator[Frame]:
        import av
        from av.video.reformatter import VideoReformatter

        from vitrail.media.decoding import packed

        reformatter = VideoReformatter()
        with closing(self._open(device)) as container:
            # Neither avfoundation nor dshow heeds a timeout, and the first never reports a loss.
            container.flags |= av.container.Flags.non_block.value
            heard_at = time.monotonic()
            while not self._closed.is_set() and time.monotonic() < heard_at + _SILENT_S:
                try:
                    for frame in container.decode(video=0):
                        heard_at = time.monotonic()
                        yield Frame((packed(reformatter.reformat(frame, format="rgba")),))
                    return
                except (av.BlockingIOError, av.InvalidDataError):  # nothing yet, or a torn frame
                    time.sleep(0.002)

    def _open(self, device: Device) -> "InputContainer":
        import av

        def attempt(options: dict[str, str]) -> "InputContainer":
            return av.open(
                device.address, format=device.system, container_options=options, timeout=_SILENT_S
            )

        # USB 2 carries a large picture at full rate only as MJPEG. macOS refuses FFmpeg's 29.97.
        rate = {"framerate": "30"}
        sized = {"video_size": self._size, **rate}
        mjpeg = [{"input_format": "mjpeg", **sized}] * (device.system == "v4l2")
        for options in (*mjpeg, sized, rate):
            try:
                return attempt(options)
            except av.FFmpegError:
                continue
        return attempt({})


if __name__ == "__main__":
    pipes.answer(lambda: _enumerated(sys.argv[1]))
