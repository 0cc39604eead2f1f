import random
import re

import numpy as np
import pytest

from tests.rig.gl import isf, show, write
from vitrail.glsl.blend import BLEND_MODES
from vitrail.render.frame import Renderer
from vitrail.render.grouping import Fusion

KNOB = {"NAME": "k", "TYPE": "float", "DEFAULT": 0.5, "MIN": 0, "MAX": 1}
OWN = "vec4 c = IMG_THIS_PIXEL(inputImage); vec2 p = isf_FragNormCoord;"
SCENES = {
    f"scene{n}": isf(
        f"vec4 at = isf_FragNormCoord.xyyx * {n + 2}. + TIME + k * vec4(1, 2, 3, 4);"
        " gl_FragColor = .5 + .45 * sin(at);",
        KNOB,
        OPAQUE=n % 3 == 0,
    )
    for n in range(5)
}
EFFECTS = {
    "tint": isf(
        f"{OWN} gl_FragColor = vec4(mix(c.rgb, c.gbr, k), c.a);", "inputImage", KNOB, OPAQUE=True
    ),
    "thin": isf(f"{OWN} gl_FragColor = vec4(c.rgb, c.a * (.3 + k * p.x));", "inputImage", KNOB),
    "slide": isf(
        "gl_FragColor = IMG_NORM_PIXEL(inputImage, isf_FragNormCoord + k * .1);", "inputImage", KNOB
    ),
    "twice": isf(
        "gl_FragColor = PASSINDEX == 0"
        " ? IMG_THIS_PIXEL(inputImage) * k : IMG_THIS_PIXEL(kept) + .2;",
        "inputImage",
        KNOB,
        PASSES=[{"TARGET": "kept", "FLOAT": True}, {}],
    ),
}
WIPE = isf(
    "gl_FragColor = mix(IMG_THIS_PIXEL(startImage), IMG_THIS_PIXEL(endImage),"
    " clamp(progress * 2. - isf_FragNormCoord.x, 0., 1.));",
    "startImage",
    "endImage",
    {"NAME": "progress", "TYPE": "float"},
)
# These divide by what may be nearly zero, where no two ways of rounding agree.
SMOOTH_MODES = [
    x for x in BLEND_MODES if x not in ("hue", "saturation", "color-dodge", "color-burn")
]


@pytest.fixture
def folder(tmp_path):
    write(
        tmp_path, {f"{name}.fs": text for name, text in (SCENES | EFFECTS | {"wipe": WIPE}).items()}
    )
    return tmp_path


def generated(seed, layers):
    choose = random.Random(seed)

    def chain():
        names = choose.choices(list(EFFECTS), [4, 4, 1, 1], k=choose.randint(0, 2))
        effects = (f'{{ name = "{x}", mix = {choose.choice([1, 0.4])} }}' for x in names)
        transition = choose.choice(["dissolve", "wipe"])
        return f'effects = [{", ".join(effects)}]\ntransition = "{transition}"\n'

    text, launches = "", []
    for place in range(1, layers + 1):
        first, second = choose.sample(list(SCENES), 2)
        text += f'[[layer]]\nscene = "{first}"\nparams = {{ k = {choose.random()} }}\nfade = 2\n'
        text += f'blend = "{choose.choice(SMOOTH_MODES)}"\nopacity = {choose.uniform(0.3, 0.9)}\n'
        text += f'side = "{choose.choice(["a", "b", "both"])}"\n{chain()}'
        launches.append((f"/layer/{place}/scene", second))
    return f"{text}[master]\ncrossfader = 0.4\n{chain()}", launches


def samplers(offline):
    sources = (draw.planned.recipe.source for draw in offline.renderer.plan.draws)
    return [len(re.findall(r"uniform sampler", source.fragment)) for source in sources]


@pytest.mark.parametrize(("seed", "layers"), [(5, 2), (2, 3), (3, 5), (4, 16)])
def test_fused_output_matches_pass_per_step(gpu, folder, seed, layers):
    text, launches = generated(seed, layers)
    pictures, passes = {}, {}
    for fusion in Fusion:
        offline = show(gpu, folder, text, fusion=fusion)
        at_rest = offline.picture(0)
        for launch in launches:
            offline.board.set(*launch)
        pictures[fusion] = np.array([at_rest, offline.picture(0.7)], int)
        passes[fusion] = len(offline.renderer.plan.draws)
        assert max(samplers(offline)) <= 16
        offline.release()
    assert pictures[Fusion.STEPS].std() > 5
    assert passes[Fusion.WHOLE] < passes[Fusion.STEPS]
    for fusion in Fusion:
        assert np.abs(pictures[fusion] - pictures[Fusion.STEPS]).max() <= 2, fusion


def test_a_stack_is_split_at_sixteen_samplers(gpu, folder):
    text = '[[layer]]\nscene = "scene1"\nopacity = 0.2\n' * 40
    offline = show(gpu, folder, text, fusion=Fusion.MIXER)
    picture = offline.picture(0).astype(int)
    assert max(samplers(offline)) == 16
    assert sum(count > 0 for count in samplers(offline)) == 3
    assert np.abs(picture - show(gpu, folder, text, fusion=Fusion.STEPS).picture(0)).max() <= 2


def test_a_stack_is_split_at_the_smallest_uniform_block(gpu, folder):
    colors = [{"NAME": f"c{n}", "TYPE": "color", "DEFAULT": [0.002, 0, 0, 0]} for n in range(130)]
    total = " + ".join(each["NAME"] for each in colors)
    write(
        folder,
        {
            "many.fs": isf(
                f"gl_FragColor = IMG_THIS_PIXEL(inputImage) + ({total}) * .1;",
                "inputImage",
                *colors,
            )
        },
    )
    offline = show(gpu, folder, f'[[layer]]\nscene = "scene0"\neffects = {["many"] * 8}')
    offline.draw(0)
    blocks = [draw.block[1] for draw in offline.renderer.plan.draws]
    assert max(blocks) <= 16384 < sum(blocks)


def test_users_per_pixel_effects_and_short_scenes_share_one_pass(gpu, folder):
    text = (
        '[[layer]]\nscene = "scene1"\neffects = ["tint", "thin"]\n' * 4
        + '[master]\neffects = ["tint"]'
    )
    offline = show(gpu, folder, text)
    offline.draw(0)
    assert len(offline.renderer.plan.draws) == 1


def test_live_drawing_never_compiles_and_only_the_changed_layer_falls_back(gpu, folder):
    layer = '[[layer]]\nscene = "scene{}"\neffects = ["tint", "thin"]\nblend = "exclusion"\n'
    offline = show(gpu, folder, "".join(map(layer.format, (1, 2, 4))), fusion=Fusion.STEPS)
    board = offline.board
    offline.draw(0)
    board.set("/layer/2/blend", "lighten")
    expected = offline.picture(0).astype(int)
    board.set("/layer/2/blend", "exclusion")
    live = Renderer(gpu, (48, 27), patient=False)
    live.load(board.show, offline.renderer.shaders)
    live.draw(0)
    for fusion in (Fusion.WHOLE, Fusion.LAYERS):
        for trial in live.trials(fusion):
            gpu.programs.try_out(trial)
    live.replan()
    live.draw(0)
    assert len(live.plan.draws) == 1

    programs = len(gpu.programs)
    board.set("/layer/2/blend", "lighten")
    live.apply(board.take_changes())
    live.draw(0)
    assert len(gpu.programs) == programs
    assert np.abs(live.read() - expected).max() <= 2
    # Three scenes, two whole layers, the changed layer's three steps, and the output.
    assert len(live.plan.draws) == 3 + 2 + 3 + 1
