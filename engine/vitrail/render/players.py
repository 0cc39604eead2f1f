"""The textures of clips, pictures, cameras and text, kept up with the show."""

import math
from collections.abc import Collection, Iterator, Mapping
from itertools import chain
from typing import Any

import moderngl
import numpy as np

from vitrail.glsl.footage import PLANES
from vitrail.glsl.shader import PLACING_NUMBERS, Sampler, Shader
from vitrail.media import placing
from vitrail.media.camera import Capturing
from vitrail.media.playback import Moment, Playback
from vitrail.media.playhead import Cut, Pace
from vitrail.media.shelf import Cued, Head, Job, Shelf, Wish, wish_for
from vitrail.media.sources import Camera, Clip, Frame, Media, Planes, Still, Text
from vitrail.render.signals import Signals
from vitrail.render.targets import BYTES, PICTURE, Format, Image, Size, tiny
from vitrail.show import tempo
from vitrail.show.model import Show
from vitrail.show.output import CANVAS

_RESTOCK_S = 0.5


class _Player:
    def __init__(self, ctx: moderngl.Context, layer_key: str, shader: Shader, media: Media) -> None:
        self.layer_key, self.shader, self.media = layer_key, shader, media
        source = media.source
        self.playback = Playback(source) if isinstance(source, Clip) else None
        self.wish: Wish | None = None
        self.frame: Frame | None = None
        self._ctx = ctx
        self.images = [self._image(plane) for plane in _blank(media)]

    def show(self, frame: Frame | None) -> None:
        if frame is None or frame is self.frame:
            return
        self.frame = frame
        for image, plane in zip(self.images, frame.planes, strict=True):
            if image.format.size == plane.shape[1::-1] and self._has_no_mipmaps:
                assert isinstance(image.texture, moderngl.Texture)
                image.texture.write(plane)
            else:
                new = self._image(plane)
                image.release()
                image.texture, image.format = new.texture, new.format

    def release(self) -> None:
        if self.playback:
            self.playback.reel.close()
        for image in self.images:
            image.release()

    @property
    def _has_no_mipmaps(self) -> bool:
        return self.shader.passes[0].samplers[0].filter != "mipmap"

    def _image(self, plane: Any) -> Image:
        dtype = BYTES if plane.dtype == np.uint8 else PICTURE
        image = Image(
            self._ctx, Format(plane.shape[1::-1], dtype, "sampler2D", plane.shape[2]), plane
        )
        if not self._has_no_mipmaps:
            image.texture.build_mipmaps()
        return image


class Players:
    """With `patient`, each frame waits for its exact pictures. Without, nothing ever waits."""

    def __init__(self, ctx: moderngl.Context, patient: bool) -> None:
        self._ctx, self._patient = ctx, patient
        # All that the show names, by path. Their media are pre-rolled.
        self.named: Mapping[str, Shader] = {}
        self.cued: Cued = []
        self.shelf = Shelf(is_live=not patient)
        self.playing: dict[str, _Player] = {}  # by unit
        self._arriving: dict[str, Wish] = {}
        self._stocked_at = -math.inf
        self._pace = Pace()
        self._signals: Signals | None = None  # of this frame
        self._size: Size = (1, 1)

    def load(self, show: Show, shaders: Mapping[str, Shader]) -> None:
        before, self.playing = self.playing, {}
        for layer in show.chains:
            for unit in layer.units():
                shader = shaders.get(unit.path)
                if shader and isinstance(shader.media, Media) and unit.key not in self.playing:
                    is_same = unit.key in before and before[unit.key].media == shader.media
                    self.playing[unit.key] = (
                        before.pop(unit.key)
                        if is_same
                        else _Player(self._ctx, layer.key, shader, shader.media)
                    )
        for player in before.values():
            player.release()

    def image(self, unit_key: str, sampler: Sampler) -> Image:
        return self.playing[unit_key].images[PLANES.index(sampler.ref)]

    def is_ready(self, show: Show, path: str, shader: Shader) -> bool:
        """Whether a shader that has just arrived could be launched without a blank frame."""
        if not isinstance(shader.media, Media) or isinstance(shader.media.source, Camera):
            return True
        if path not in self._arriving:
            key = next((unit.key for unit in show.units(listed=True) if unit.path == path), "")
            self._arriving[path] = wish_for(shader, show.values, key)
        item = self.shelf.get(self._arriving[path])
        return isinstance(item, Capturing) or item.is_settled

    def advance(self, signals: Signals, size: Size, now: float) -> None:
        """Moves every playhead, seen or not, and tells `signals` which scenes cover the canvas."""
        full: Any = signals.show.values.get(CANVAS, size)
        self._signals, self._size = signals, size
        self.shelf.canvas = max(self.shelf.canvas, (round(full[0]), round(full[1])), key=math.prod)
        skew_s = 0.0 if self._patient else self._pace.skew(now)
        for key, player in self.playing.items():
            if player.playback:
                player.playback.advance(_moment(signals, key, player, now, skew_s))
        signals.covering = tuple(k for k, x in self.playing.items() if _place(signals, k, x, size))
        if abs(now - self._stocked_at) > _RESTOCK_S:
            self._stocked_at = now
            needed = [each.wish for each in self.playing.values() if each.wish]
            self.shelf.stock([*needed, *self._arriving.values()], self._likely(signals.show))
            self._arriving.clear()

    def upload(self, show: Show, seen: Collection[str]) -> None:
        """Raises Problem if it is patient, and a file cannot be read."""
        for key, player in self.playing.items():
            if key in seen or not self._patient:
                frame = self._frame(show, key, player, key in seen)
                if key in seen:
                    player.show(frame)
                if key in seen and not player.media.shape and self._signals:
                    _place(self._signals, key, player, self._size)  # it may have a new shape

    def release(self) -> None:
        self.load(Show(), {})
        self.shelf.close()

    def _frame(self, show: Show, key: str, player: _Player, is_seen: bool) -> Frame | None:
        if player.playback and self._patient:
            return player.playback.frame(None, is_seen, wait=True)
        wish, items = wish_for(player.shader, show.values, key), self.shelf.items
        if player.playback:
            # An in point that is being dragged gets its head when the shelf is next stocked.
            player.wish, head = wish, items.get(wish)
            return player.playback.frame(head if isinstance(head, Head) else None, is_seen, False)
        last = items.get(player.wish) if player.wish else None
        # In a flood of new texts, each that is begun is finished and shown.
        if not isinstance(last, Job) or last.is_settled or self._patient:
            player.wish = wish
        item = self.shelf.get(player.wish or wish)
        if self._patient and isinstance(item, Job):
            return item.future.result()
        return item.frame or (last.frame if last else None)

    def _likely(self, show: Show) -> Iterator[Wish]:
        """What the scene lists name, and then the cues."""
        listed = ((x.path, show.values, x.key) for x in show.units(listed=True) if self.named)
        cued = ((path, dict(values), "") for path, values in self.cued)
        for path, values, key in chain(listed, cued):
            if (shader := self.named.get(path)) and shader.media:
                wish = wish_for(shader, values, key)
                if key or not isinstance(wish.source, Camera):
                    yield wish


def _moment(signals: Signals, key: str, player: _Player, now: float, skew_s: float) -> Moment:
    assert player.playback
    show, clip = signals.show, player.playback.reel.clip
    start, end, speed, beats = (
        signals.number(f"{key}/param/{name}") for name in ("in", "out", "speed", "beats")
    )
    slot = signals.slots.get(f"{player.layer_key}/speed")
    layer_speed = 1.0 if slot is None else float(signals.numbers[slot])
    return Moment(
        Cut.of(start, end, signals.chosen(f"{key}/param/mode"), clip.seconds),
        show.clocks.get(f"{key}/time"),
        signals.number(f"{key}/time"),
        speed,
        signals.number(f"{key}/phase/speed") + skew_s * speed * layer_speed,
        layer_speed,
        round(beats),
        tempo.beat_at(show, now + skew_s),
        tempo.setting(show, "bpm") / 60,
    )


def _place(signals: Signals, key: str, player: _Player, canvas: Size) -> bool:
    """Tells the shader where the picture lies, and returns whether it hides all below it."""
    media, (width, height), turn = player.media, player.images[0].format.size, player.media.turn
    if isinstance(media.source, Text):
        em_px = player.frame.em_px if player.frame else 1
        em = signals.number(f"{key}/param/size")
        extent = placing.set_in((width / em_px, height / em_px), canvas, em)
    else:
        fit, scale = signals.chosen(f"{key}/param/fit"), signals.number(f"{key}/param/scale")
        extent = placing.fitted(media.shape or width / height, canvas, fit, scale)
    is_camera = isinstance(media.source, Camera)
    if is_camera and signals.is_on(f"{key}/param/mirror"):
        turn = (-1.0, 0.0, 0.0, 1.0)
    centre, slot = signals.slots[f"{key}/param/position"], signals.slots[f"{key}/placing/0"]
    placed = placing.Placing(tuple(signals.numbers[centre : centre + 2].tolist()), extent)
    signals.numbers[slot : slot + PLACING_NUMBERS] = placed.numbers(turn, canvas)
    return media.is_solid and placed.covers(canvas) and (bool(player.frame) or not is_camera)


def _blank(media: Media) -> Planes:
    """Black or transparent, for the time before the first picture."""

    def plane(size: Size, components: int, dtype: str = "u1", value: int = 0) -> Any:
        return np.full((*tiny(Format(size)).size[::-1], components), value, dtype)

    source = media.source
    if isinstance(source, Clip) and (layout := source.layout).chroma:
        dtype, grey = "u1" if layout.bits == 8 else "u2", 2 ** (layout.bits - 1)
        luma = plane(source.size, 1 + layout.has_alpha, dtype)
        return luma, plane(layout.chroma, 2, dtype, grey * (layout.order == "yuv"))
    size = source.size if isinstance(source, Clip | Still) else (3, 3)
    return (plane(size, 1 if isinstance(source, Text) else 4),)
