"""Stand-ins for the three.js chunks that full-screen shaders name with `#include <chunk>`."""

_COMMON = """\
#define PI 3.141592653589793
#define PI2 6.283185307179586
#define PI_HALF 1.5707963267948966
#define RECIPROCAL_PI 0.3183098861837907
#define RECIPROCAL_PI2 0.15915494309189535
#define EPSILON 1e-6
#define saturate(x) clamp(x, 0., 1.)"""

# Vitrail works on encoded colours throughout, so the chunks that convert them do nothing.
CHUNKS = {"common": _COMMON} | dict.fromkeys(
    (
        *("tonemapping_fragment", "colorspace_fragment", "encodings_fragment"),
        *("dithering_pars_fragment", "dithering_fragment"),
    ),
    "",
)

# What three.js gives a shader without being asked.
LIBRARY = """
const mat4 viewMatrix = mat4(1);
const vec3 cameraPosition = vec3(0, 0, 1);
float pow2(float x) { return x * x; }
vec3 pow2(vec3 x) { return x * x; }
float pow3(float x) { return x * x * x; }
float pow4(float x) { return pow2(x * x); }
float max3(vec3 v) { return max(v.x, max(v.y, v.z)); }
float average(vec3 v) { return (v.x + v.y + v.z) / 3.; }
float luminance(vec3 c) { return dot(c, vec3(.2126, .7152, .0722)); }
float rand(vec2 p) {
    return fract(sin(mod(dot(p, vec2(12.9898, 78.233)), 3.14159265)) * 43758.5453);
}
"""
