import pytest

from tests.rig.gl import isf, show, write
from vitrail.render.grouping import Fusion

READ = "gl_FragColor = IMG_NORM_PIXEL(inputImage, uv).gbra;"
UV = "vec2 uv = isf_FragNormCoord;"
MOVE = "void move(inout vec2 p) { p.x += .3; }"
GET = "vec4 get(vec2 p) { return IMG_NORM_PIXEL(inputImage, p); }"
OWN = {
    "this pixel": ("", "gl_FragColor = 1. - IMG_THIS_PIXEL(inputImage) * vec4(1, 1, 1, 0);"),
    "pixels": ("", "gl_FragColor = IMG_PIXEL(inputImage, gl_FragCoord.xy).gbra;"),
    "a copy": ("", UV + READ),
    "a quotient": ("", "vec2 at = gl_FragCoord.xy, uv = at / RENDERSIZE.xy;" + READ),
    "by parts": ("", "vec2 uv = vec2(isf_FragNormCoord.x, isf_FragNormCoord[1]);" + READ),
    "a global": (UV, READ),
    "a parameter": (GET, UV + "gl_FragColor = get(uv) * get(isf_FragNormCoord);"),
    "a macro": ("#define GET IMG_THIS_PIXEL(inputImage)", "gl_FragColor = GET * GET;"),
    "the image's size": ("", "vec2 uv = gl_FragCoord.xy / IMG_SIZE(inputImage);" + READ),
    "a fetch": ("", "gl_FragColor = texelFetch(inputImage, ivec2(gl_FragCoord.xy), 0).gbra;"),
    "an unused neighbour": (GET + "vec4 unused() { return get(vec2(0)); }", UV + READ),
    "a struct": ("struct S { float k; }; float k = .5;", UV + READ + "gl_FragColor.r *= S(k).k;"),
}
OTHERS = {
    "an offset": ("", "vec2 uv = isf_FragNormCoord + .3;" + READ),
    "swapped": ("", "vec2 uv = isf_FragNormCoord.yx;" + READ),
    "one axis twice": ("", "vec2 uv = vec2(isf_FragNormCoord.x);" + READ),
    "the height alone": ("", "vec2 uv = gl_FragCoord.xy / RENDERSIZE.y;" + READ),
    "the wrong unit": ("", "gl_FragColor = IMG_PIXEL(inputImage, isf_FragNormCoord);"),
    "reassigned": ("", UV + "uv.x *= .5;" + READ),
    "reassigned in brackets": ("", UV + "if (true) (uv)[0] = .5;" + READ),
    "stepped": ("", UV + "--uv.x;" + READ),
    "reassigned later in a loop": ("", UV + "for (int i; i < 2; i++) {" + READ + "uv *= .5; }"),
    "an inout argument": (MOVE, UV + "move(uv);" + READ),
    "modf": ("", UV + "modf(uv * 2., uv);" + READ),
    "shadowed": ("", UV + "{ vec2 uv = vec2(.2);" + READ + "}"),
    "a global, shadowed elsewhere": ("vec2 uv = vec2(.2);", "{" + UV + "}" + READ),
    "a uniform, shadowed elsewhere": ("uniform vec2 uv;", "{" + UV + "}" + READ),
    "a global moved elsewhere": (UV + "void f() { uv *= .5; }", "f();" + READ),
    "one caller of two": (GET, "gl_FragColor = get(isf_FragNormCoord) * get(vec2(.7));"),
    "a passed sampler": (
        "vec4 f(sampler2D s) { return texture2D(s, vec2(.7)); }",
        "gl_FragColor = f(inputImage);",
    ),
    "its own reader": (
        "vec4 IMG_THIS_PIXEL(sampler2D s) { return texture2D(s, vec2(.7)); }",
        "gl_FragColor = IMG_THIS_PIXEL(inputImage);",
    ),
    "moved gl_FragCoord": (
        "",
        "gl_FragCoord.x += 3.; gl_FragColor = IMG_PIXEL(inputImage, gl_FragCoord.xy);",
    ),
}


@pytest.mark.parametrize("kind", [*OWN, *OTHERS])
def test_two_fused_copies_draw_what_two_passes_draw(kind, load, gpu, tmp_path):
    before, body = (OWN | OTHERS)[kind]
    shader = load(isf(body, "inputImage").replace("void main", f"{before}\nvoid main"))
    assert shader.per_pixel == (kind in OWN)
    write(tmp_path, {"ramp.fs": isf("gl_FragColor = vec4(isf_FragNormCoord, .3, 1);")})
    text = '[[layer]]\nscene = "ramp"\neffects = [{ name = "it" }, { name = "it" }]'
    fused, apart = (show(gpu, tmp_path, text, fusion=x) for x in (Fusion.WHOLE, Fusion.STEPS))
    assert abs(fused.picture(0).astype(int) - apart.picture(0)).max() <= 1
    assert (len(fused.renderer.plan.draws) == 1) == (kind in OWN)
    for each in (fused, apart):
        each.release()
