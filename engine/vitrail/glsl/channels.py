"""What the channels of a pasted Shadertoy shader are given, since pasting loses their wiring."""

import re
from collections.abc import Collection
from dataclasses import replace

from vitrail.glsl.conversions import scope_of
from vitrail.glsl.expressions import Operation, Scope, operations, size
from vitrail.glsl.host import Host
from vitrail.glsl.shader import Sampler
from vitrail.glsl.sources import PARTS
from vitrail.glsl.syntax import Function, Item
from vitrail.glsl.tokens import SourceError

CHANNELS = tuple(f"iChannel{index}" for index in range(4))
BUFFERS = PARTS[1:5]
SOUNDS = ("music", "musicstream", "mic", "sound", "audio")
# By the word for each in `#iChannel0 "word"`.
_GENERATED = {
    "noise": Sampler("", "image", "noise", filter="mipmap", repeat=True),
    "texture": Sampler("", "picture", "texture", filter="mipmap", repeat=True),
    "sky": Sampler("", "picture", "sky", type="samplerCube", filter="mipmap"),
    "volume": Sampler("", "picture", "noise", type="sampler3D", repeat=True),
    "keyboard": Sampler("", "picture", "keyboard", filter="nearest"),
    "input": Sampler("", "input"),
    **dict.fromkeys(SOUNDS, Sampler("", "sound")),
}
_LOOKUPS = ("texture", "textureLod", "textureGrad", "texelFetch")
_ONE_ROW = re.compile(r"i?vec2\(.+,[\d.]+\)")


def wire(
    host: Host, items: list[Item], lines: list[list[str]], tab: str, tabs: Collection[str]
) -> dict[str, Sampler]:
    """From the `#iChannel` lines, and for the other channels that the code uses, from a guess."""
    used = {token for item in items for token in item.tokens()}
    chosen = {line[0]: line[-1].strip('"') for line in lines if len(line) == 2}
    for line in lines:
        if line[0] not in CHANNELS or not line[-1].startswith('"'):
            cause = 'write this as #iChannel0 "picture.png", with a channel from 0 to 3.'
            raise SourceError(cause, line[0])
    reads = _reads(host, items) if used.intersection(CHANNELS) - chosen.keys() else {}
    for name, buffer in zip(CHANNELS, BUFFERS, strict=True):
        if name in used and name not in chosen:
            if tab == "Image" and len(used.intersection(CHANNELS)) == 1:
                buffer = max(set(tabs).intersection(BUFFERS), default="")
            chosen[name] = _guess(reads[name], buffer if buffer in tabs else "")
            place = name if len(tabs) == 1 else f"{name} of {tab}"
            mend = f'A line such as #{name} "picture.png" chooses.'
            host.notices.append(f'{place} is not set, so it is given "{chosen[name]}". {mend}')
    wired = {name: _sampler(host, name, value, tab, tabs) for name, value in chosen.items()}
    for name, *option, quoted in lines:
        word = quoted.strip('"').lower()
        if "WrapMode" in option and name in wired:
            wired[name] = replace(wired[name], repeat=word != "clamp")
        elif "MinFilter" in option and name in wired:
            wired[name] = filtered(wired[name], word)
    return wired


def filtered(sampler: Sampler, word: str) -> Sampler:
    if "mipmap" in word:
        return replace(sampler, filter="mipmap")
    return replace(sampler, filter="nearest" if word == "nearest" else "linear")


def _sampler(host: Host, name: str, value: str, tab: str, tabs: Collection[str]) -> Sampler:
    value = value.removeprefix("file://")
    buffers = {each.lower().replace(" ", ""): each for each in tabs} | {"self": tab}
    if buffer := buffers.get(re.sub(r"[ _]|\.(glsl|frag|fs)$", "", value.lower())):
        return Sampler(name, "buffer", buffer)
    if sampler := _GENERATED.get(value.lower()):
        return replace(sampler, name=name, ref=name if sampler.source == "image" else sampler.ref)
    files = host.sources.pictures([value], host.notices)
    return replace(_GENERATED["texture"], name=name, files=files)


def _guess(reads: set[str], buffer: str) -> str:
    for word in ("volume", "sky", "keyboard"):
        if word in reads:
            return word
    return buffer or ("sound" if reads == {"sound"} else "noise")


def _reads(host: Host, items: list[Item]) -> dict[str, set[str]]:
    """For each channel, what each way of reading it suggests."""
    found: dict[str, set[str]] = {name: set() for name in CHANNELS}
    scope = scope_of(host.types())
    for item in items:
        scope.add(item)
        if isinstance(item, Function) and found.keys() & item.body:
            for call in operations(item, scope):
                for position, node in enumerate(call.operands):
                    if node.end == node.start + 1 and (name := item.body[node.start]) in found:
                        found[name].add(_suggested(call, position, item.body, scope))
    return found


def _suggested(call: Operation, position: int, body: list[str], scope: Scope) -> str:
    if call.name not in _LOOKUPS or len(call.operands) < 2:
        own = scope.functions.get(call.name, ())
        types = {p.type for each in own for p in each.parameters[position : position + 1]}
        return "volume" if types == {"sampler3D"} else "sky" if types == {"samplerCube"} else ""
    at = call.operands[1]
    if size(at.type) == 3:
        return "volume" if call.name == "texelFetch" else "sky"
    text = "".join(body[at.start : at.end])
    if not _ONE_ROW.fullmatch(text):
        return ""
    # Keys are asked for by a name or by a fixed code; a spectrum is seldom fetched like that.
    fixed = re.fullmatch(r"ivec2\(\d\d+,[012]\)", text)
    return "keyboard" if fixed or "key" in text.lower() else "sound"
