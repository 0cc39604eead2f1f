"""Plays a clip with NDI on, and saves the UYVY that a receiver gets. Only for a private network."""

import sys

import numpy as np
from cyndilib import Receiver, RecvColorFormat, VideoFrameSync
from cyndilib.finder import Finder

from tests.rig.live import playing
from tests.rig.wait import until


def main(clip, into):
    with playing(clip, "--headless", "--size", "320x240", "--fps", 10) as show, Finder() as finder:
        assert show.get("/output/ndi") is False
        show.send("/output/ndi_name", "Left deck")
        show.send("/output/ndi", 1)
        name = until(lambda: [x for x in finder.get_source_names() if "(Left deck)" in x])[0]
        receiver, frame = Receiver(color_format=RecvColorFormat.UYVY_RGBA), VideoFrameSync()
        receiver.frame_sync.set_video_frame(frame)
        receiver.set_source(finder.get_source(name))
        until(lambda: receiver.frame_sync.capture_video() or frame.xres, "a picture")
        np.array(frame.get_array()).tofile(into)


if __name__ == "__main__":
    main(*sys.argv[1:])
