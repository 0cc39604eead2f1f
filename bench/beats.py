"""Scores live beat tracking against aubio's, by mir_eval's F-measure.

    python -m bench.beats SONGS [--set tuning|held-out] [--only songs|patterns]

SONGS is a folder of Frets on Fire songs, such as /usr/share/games/fretsonfire/data/songs. It needs
`aubiotrack` on the path, and mir_eval and mido. Vitrail's beats are those that the picture is drawn
with, so each was known before it was heard. aubio gets the better of two window sizes on each set.
"""

import argparse
import subprocess
import tempfile
from pathlib import Path

import mido
import mir_eval
import numpy as np

from tests.control.audio import patterns
from tests.control.audio.following import drawn_beats
from vitrail.media.sound_file import read_blocks
from vitrail.show.sound import RATE

AUBIO_WINDOWS = (1024, 512)
# The tracker was tuned without these styles, without odd seeds, and without every second song.
HELD_OUT_STYLES = ("dembow", "techno", "garage", "electro")


def songs(folder, held_out):
    for notes in sorted(folder.rglob("notes.mid"))[held_out::2]:
        stems = [np.concatenate(list(read_blocks(x))) for x in sorted(notes.parent.glob("*.ogg"))]
        length = min(map(len, stems))
        samples = sum(stem[:length] for stem in stems) / len(stems)
        yield notes.parent.name, patterns.Track(samples, tempo_map(notes), (0, 0))


def tempo_map(path):
    """The time of each beat, up to the last note."""
    file = mido.MidiFile(path)
    ticks, seconds, tempo = [0], [0.0], 500_000
    for message in mido.merge_tracks(file.tracks):
        ticks.append(ticks[-1] + message.time)
        seconds.append(seconds[-1] + mido.tick2second(message.time, file.ticks_per_beat, tempo))
        tempo = message.tempo if message.type == "set_tempo" else tempo
    return np.interp(np.arange(0, ticks[-1], file.ticks_per_beat), ticks, seconds)


def generated(held_out):
    for place, style in enumerate(patterns.STYLES):
        if held_out or style not in HELD_OUT_STYLES:
            for n, breakdown in enumerate(patterns.BREAKDOWNS):
                seed = 2 * (place * 4 + n) + held_out
                yield f"{style}, {breakdown}", patterns.track(style, seed, breakdown=breakdown)


def aubio_beats(path, window):
    command = ["aubiotrack", "-i", path, "-B", str(window), "-H", str(window // 2)]
    return np.array(subprocess.check_output(command).split(), float)


def f_measure(track, found):
    """The breakdown is left out, since aubio does not try to keep time through one."""
    start, end = np.array(track.breakdown) - 0.1

    def scored(beats):
        kept = (beats < track.beats[-1] + 0.07) & ((beats < start) | (beats > end))
        return mir_eval.beat.trim_beats(beats[kept])

    return mir_eval.beat.f_measure(scored(track.beats), scored(found))


def worst_in_breakdown_s(track, found):
    """The furthest that the drawn beat strays, up to the first beat after the rest."""
    start, end = track.breakdown
    inside = found[(found > start) & (found < end + 0.1)]
    true = track.beats[(track.beats > start) & (track.beats < end + 0.1)]
    if not len(true):
        return 0.0
    # At half or double the tempo the phase can still hold, so the sparser set is compared.
    apart = np.abs(inside[:, None] - true)
    return apart.min(axis=int(len(inside) <= len(true))).max()


def score(title, tracks):
    print(f"{title:28}   BPM  Vitrail  aubio {AUBIO_WINDOWS}  breakdown")
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for name, track in tracks:
            path = patterns.write_wav(Path(folder) / "track.wav", track.samples)
            ours = drawn_beats(path, len(track.samples) / RATE)
            found = [ours, *(aubio_beats(path, window) for window in AUBIO_WINDOWS)]
            row = [f_measure(track, each) for each in found]
            rows.append([*row, worst_in_breakdown_s(track, ours) * 1000])
            bpm = 60 / np.median(np.diff(track.beats))
            print(f"{name:28} {bpm:5.1f}", *(f"{x:8.3f}" for x in row), f"{rows[-1][3]:9.0f} ms")
    means, misses = np.mean(rows, axis=0), np.array(rows)[:, 3]
    print(f"mean F-measure: Vitrail {means[0]:.3f}, aubio {means[1:3].max():.3f}")
    if misses.any():
        held = f"{(misses < 70).sum()} of {len(misses)}"
        print(f"within 70 ms through the breakdown: {held}; median {np.median(misses):.0f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("songs", type=Path)
    parser.add_argument("--set", choices=("tuning", "held-out"), default="held-out")
    parser.add_argument("--only", choices=("songs", "patterns"))
    options = parser.parse_args()
    held_out = options.set == "held-out"
    if options.only != "patterns":
        score("Songs", songs(options.songs, held_out))
    if options.only != "songs":
        score("Patterns", generated(held_out))


if __name__ == "__main__":
    main()
