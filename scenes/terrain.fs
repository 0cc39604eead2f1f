/*{
  "ISFVSN": "2",
  "DESCRIPTION": "A flight along a valley of glowing wire, towards a striped sun.",
  "CATEGORIES": ["Landscape", "3D"],
  "OPAQUE": true,
  "INPUTS": [
    {"NAME": "speed", "TYPE": "float", "DEFAULT": 0.6, "MIN": -5.0, "MAX": 5.0,
     "PHASE": "travel", "PERIOD": 512.0,
     "DESCRIPTION": "How fast the ground passes."},
    {"NAME": "height", "TYPE": "float", "DEFAULT": 0.55, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "How tall the mountains are."},
    {"NAME": "valley", "TYPE": "float", "DEFAULT": 0.45, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "How wide the flat ground is."},
    {"NAME": "roughness", "TYPE": "float", "DEFAULT": 0.5, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "From dunes to crags."},
    {"NAME": "palette", "TYPE": "float", "DEFAULT": 0.0, "MIN": 0.0, "MAX": 7.0,
     "DESCRIPTION": "Neon, ember, ocean, aurora, sunset, glass, candy, silver; fractions blend."},
    {"NAME": "sun", "TYPE": "float", "DEFAULT": 0.5, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "The size of the sun."},
    {"NAME": "mesh", "TYPE": "float", "DEFAULT": 0.7, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "The brightness of the lines that run into the distance."},
    {"NAME": "react", "TYPE": "float", "DEFAULT": 0.5, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "The bass lifts the mountains, and each beat runs along the ground."}
  ],
  "PASSES": [
    {"TARGET": "dusk", "FLOAT": true, "WIDTH": 1},
    {"TARGET": "ridges", "FLOAT": true, "HEIGHT": 32},
    {"TARGET": "skylines", "FLOAT": true, "HEIGHT": 32},
    {}
  ]
}*/
// The ground is 32 ridges across the view. Two thin passes work out, for each column, where each
// ridge is and which is the highest so far. A pixel then finds its ridge by bisection.
#include "color.glsl"
#include "frame.glsl"
#include "noise.glsl"

flat in vec3 deep, middle, bright;

const int RIDGES = 32;
const float SPACING = 0.25, HORIZON = 0.05, EYE = 0.75;

float depth_of(float ridge) { return SPACING * (ridge + 1.3 - fract(travel / SPACING)); }

// Where a ridge is on the screen, above the horizon, at `x` on the screen.
float ridge_at(float x, float ridge) {
    float depth = depth_of(ridge);
    vec2 ground = vec2(x * depth, depth + travel);
    float land = 0.55 + 0.8 * noise(0.5 * ground + 9.4)
        + roughness * (0.25 - 0.9 * abs(noise(1.5 * ground)));
    float side = smoothstep(0.0, 2.2, abs(ground.x) - 1.6 * valley + 0.3);
    float rise = smoothstep(0.0, 2.0, SPACING * float(RIDGES) - depth);
    return (max(land, 0.0) * side * rise * height * (4.2 + 0.8 * bands(react).x) - EYE) / depth;
}

// The highest ridge up to this one: its height, its slope's secant, its number, and the height of
// the ridge just before it.
vec4 skyline(ivec2 place) {
    vec4 top = vec4(-99.0, 1.0, 0.0, -99.0);
    float before = -9.0;
    for (int ridge = 0; ridge <= place.y; ridge++) {
        vec2 here = texelFetch(ridges, ivec2(place.x, ridge), 0).xy;
        if (here.x > top.x) top = vec4(here, float(ridge), before);
        before = here.x;
    }
    return top;
}

vec3 sky(vec2 p, float pixel) {
    vec3 color = texelFetch(dusk, ivec2(0, gl_FragCoord.y), 0).rgb;
    float radius = 0.8 * sun * min(1.4 * RENDERSIZE.x / RENDERSIZE.y, 1.0);
    vec2 from_sun = p - vec2(0.0, 0.6 * radius);
    float rim = length(from_sun) - radius, tall = from_sun.y / max(radius, 1e-3);
    float bars = aa_stripes(6.0 * tall + travel / 2.0, clamp(0.85 + 0.55 * tall, 0.3, 1.0),
        6.0 * pixel / max(radius, 0.05));
    color += middle * sun * 0.9 / (1.0 + 7.0 * max(rim, 0.0));
    vec3 disc = mix(1.6 * middle, vec3(3.0, 2.0, 0.6) + bright * 0.3, smoothstep(-0.8, 0.9, tall));
    return mix(color, disc, aa_fill(rim, pixel) * bars);
}

// How much of a ridge's line shows `gap` above or below it.
float wire(vec4 ridge, float gap, float pixel) {
    float depth = depth_of(ridge.z), from_beat = depth - 8.0 * BEAT_PHASE;
    float line = aa_line(gap / ridge.y, 0.0015 + 0.004 / depth, pixel)
        + 0.25 / (1.0 + 50.0 * depth * abs(gap));
    return line * (1.0 + 3.0 * react * sqrt(swell(BEAT_PHASE))
        / (1.0 + 3.0 * from_beat * from_beat))
         * smoothstep(0.0, 3.0, SPACING * float(RIDGES) - depth);
}

void main() {
    ivec2 place = ivec2(gl_FragCoord.xy);
    // Units are half the frame's height, so that the horizon sits alike in any frame.
    vec2 p = (2.0 * isf_FragNormCoord - 1.0) * vec2(RENDERSIZE.x / RENDERSIZE.y, 1.0);
    if (PASSINDEX == 0) {
        float up = max(p.y - HORIZON + 0.1, 0.0);
        gl_FragColor = vec4(deep * (0.08 + 0.5 / (1.0 + 6.0 * up * up))
                          + middle * 0.6 / (1.0 + 40.0 * up * up), 1.0);
        return;
    }
    if (PASSINDEX == 1) {
        float x = (2.0 * isf_FragNormCoord.x - 1.0) * RENDERSIZE.x / IMG_SIZE(dusk).y;
        float y = ridge_at(x, float(place.y));
        gl_FragColor = vec4(y, length(vec2(1.0, (ridge_at(x + 0.004, float(place.y)) - y) / 0.004)),
            0.0, 1.0);
        return;
    }
    if (PASSINDEX == 2) {
        gl_FragColor = skyline(place);
        return;
    }
    float pixel = 2.0 / RENDERSIZE.y;
    p.y -= HORIZON;
    int found = 0;
    vec4 below = vec4(-99.0, 1.0, 0.0, 0.0),
        above = texelFetch(skylines, ivec2(place.x, RIDGES - 1), 0);
    for (int stride = RIDGES / 2; stride > 0; stride /= 2) {
        vec4 ridge = texelFetch(skylines, ivec2(place.x, found + stride - 1), 0);
        bool passed = ridge.x < p.y;
        found += passed ? stride : 0;
        below = passed ? ridge : below;
        above = passed ? above : ridge;
    }
    bool ground = above.x >= p.y;
    below = ground ? below : above;

    float far = depth_of(above.z), near = max(far - SPACING, 0.01);
    float share = clamp((p.y - above.w) / max(above.x - above.w, 1e-5), 0.0, 1.0);
    float depth = 1.0 / mix(1.0 / near, 1.0 / far, share);
    float across = p.x * depth / SPACING;
    float blur = clamp(length(vec2(dFdx(across), dFdy(across))), pixel * depth / SPACING, 1.0);
    float duty = 0.025 + 0.01 * depth;
    float fog = smoothstep(1.0, SPACING * float(RIDGES), depth);
    float lines = wire(above, above.x - p.y, pixel)
        + mesh * aa_stripes(across + 0.5 * duty, duty, blur) * (1.0 - fog);

    vec3 ink = 1.5 * mix(middle, bright, smoothstep(0.0, 0.9, p.y * depth + EYE));
    vec3 land = deep * (0.1 + 0.3 * fog) + middle * fog * (0.2 + sun / (1.0 + 8.0 * dot(p, p)))
        + ink * lines;
    vec3 light = (ground ? land : sky(p, pixel)) + ink * wire(below, p.y - below.x, pixel);
    gl_FragColor = vec4(soft_clip(1.2 * light), 1.0);
}
