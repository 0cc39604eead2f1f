"""What the benchmarks share: frames that are timed in turn, so that a busy moment hits them all."""

import statistics
import time


def frame_ms(ctx, frames, count, fps=60):
    """The median time of each of `frames`, which maps a name to a function of the show's time."""
    times = {name: [] for name in frames}
    # The first frames pay for compiling.
    for number in range(-2, count):
        for name, draw in frames.items():
            start = time.perf_counter()
            draw((number + 2) / fps)
            ctx.finish()
            if number >= 0:
                times[name].append((time.perf_counter() - start) * 1000)
    return {name: statistics.median(each) for name, each in times.items()}


def verdict(is_met):
    return "met" if is_met else "MISSED"
