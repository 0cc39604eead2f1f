"""How a shader takes its place in a layer: its key and its controls."""

from vitrail.glsl.shader import Shader
from vitrail.show import fields
from vitrail.show.control import Control, Section
from vitrail.show.library import stem
from vitrail.show.model import Feed, Layer, Show, Unit, slug, unused


def new_unit(prefix: str, name: str, path: str, beside: list[Unit], wanted_id: str = "") -> Unit:
    """A unit under `prefix`, with an id that none of those `beside` it has."""
    free_id = unused(slug(wanted_id or stem(path)), {unit.id for unit in beside})
    return Unit(f"{prefix}/{free_id}", name, path)


def listed(layer: Layer, name: str, path: str) -> Unit:
    """The layer's scene for a file, added to its list if it is not there yet."""
    unit = next((unit for unit in layer.scenes if unit.path == path), None)
    if unit is None:
        unit = new_unit(f"{layer.key}/scene", name, path, layer.scenes)
        layer.scenes.append(unit)
    return unit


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
