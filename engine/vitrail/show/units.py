"""How a shader takes its place in a layer: its key and its controls."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from vitrail.glsl.shader import Shader
from vitrail.show import fields
from vitrail.show.control import Control, Section
from vitrail.show.library import fold, stem
from vitrail.show.model import MAX_SCENES, Feed, Layer, Show, Unit, slug, unused


def new_unit(prefix: str, name: str, path: str, beside: list[Unit], wanted_id: str = "") -> Unit:
    """A unit under `prefix`, with an id that none of those `beside` it has."""
    # What a show calls Image must keep its id when the show's folder is renamed.
    usual = stem(name if fold(stem(name)) == "image" else path)
    free_id = unused(slug(wanted_id or usual), {unit.id for unit in beside})
    return Unit(f"{prefix}/{free_id}", name, path)


def listed(layer: Layer, name: str, path: str) -> Unit:
    """The layer's scene for a file, added to its list if it is not there yet."""
    unit = next((unit for unit in layer.scenes if unit.path == path), None)
    return unit or all_listed(layer, [(name, path)])[0]


def all_listed(layer: Layer, files: Iterable[tuple[str, str]]) -> list[Unit]:
    """The same for many names and paths, in linear time."""
    by_path = {unit.path: unit for unit in layer.scenes}
    taken, counts = {unit.id.casefold() for unit in layer.scenes}, Counter[str]()
    units = []
    for name, path in files:
        if path not in by_path:
            free_id = wanted = slug(stem(path))
            while free_id.casefold() in taken:
                counts[wanted] += 1
                free_id = f"{wanted}-{counts[wanted] + 1}"
            taken.add(free_id.casefold())
            by_path[path] = Unit(f"{layer.key}/scene/{free_id}", name, path)
            layer.scenes.append(by_path[path])
        units.append(by_path[path])
    return units


def scene_name(unit: Unit) -> str:
    """A list's second file of one name is NAME-2."""
    return _scene_name(unit.key, unit.path)


def in_list(layer: Layer, name: str) -> Unit | None:
    wanted = fold(name)
    return next((unit for unit in layer.scenes if _folded_id(unit.key) == wanted), None)


@lru_cache(4 * MAX_SCENES)
def _scene_name(key: str, path: str) -> str:
    return stem(path) if fold(stem(path)) == _folded_id(key) else key.rpartition("/")[2]


@lru_cache(4 * MAX_SCENES)
def _folded_id(key: str) -> str:
    return fold(key.rpartition("/")[2])


def image_inputs(shader: Shader) -> list[str]:
    return [x.ref for step in shader.passes for x in step.samplers if x.source == "image"]


def speed_control(layer: Layer) -> Control:
    return Control(fields.LAYER["speed"], f"{layer.key}/speed", clock=layer.key)


def param_controls(layer: Layer, unit: Unit, shader: Shader) -> Section:
    """`param/NAME` for each parameter, and `knob/K` for the floats."""
    rates = {rate.param for rate in shader.rates}
    section: Section = {}
    for name, param in shader.params.items():
        key = f"{unit.key}/param/{name}"
        clock = key if name in rates else ""
        section[f"param/{name}"] = Control(
            unit.ranged(name, param), key, clock=clock, clock_layer=layer.key
        )
    floats = [control for control in section.values() if control.param.kind == "float"]
    return section | {f"knob/{k}": control.normalized() for k, control in enumerate(floats, 1)}


def feed_name(show: Show, feed: Feed | None) -> str:
    if isinstance(feed, Unit):
        return stem(feed.path)
    places = (f"/layer/{n}" for n, layer in enumerate(show.layers, 1) if layer.key == feed)
    return next(places, "")
