/*{
  "ISFVSN": "2",
  "DESCRIPTION": "The sound's spectrum as bars with falling peaks. In silence a slow wave plays on them.",
  "CATEGORIES": ["Generator", "Audio"],
  "INPUTS": [
    {"NAME": "height", "TYPE": "float", "DEFAULT": 1, "MIN": 0.3, "MAX": 1.6, "DESCRIPTION": "How far the bars reach"},
    {"NAME": "bars", "TYPE": "float", "DEFAULT": 40, "MIN": 8, "MAX": 128, "DESCRIPTION": "How many, from bass to treble"},
    {"NAME": "palette", "TYPE": "float", "DEFAULT": 0, "MIN": 0, "MAX": 7, "DESCRIPTION": "Neon, ember, ocean, aurora, sunset, glass, candy, silver"},
    {"NAME": "width", "TYPE": "float", "DEFAULT": 0.62, "MIN": 0.15, "MAX": 1, "DESCRIPTION": "From needles to a solid wall"},
    {"NAME": "glow", "TYPE": "float", "DEFAULT": 0.5, "MIN": 0, "MAX": 1, "DESCRIPTION": "Light that spills past the bars"},
    {"NAME": "fall", "TYPE": "float", "DEFAULT": 1.2, "MIN": 0.3, "MAX": 6, "DESCRIPTION": "Heights that a bar falls in a second"},
    {"NAME": "segments", "TYPE": "float", "DEFAULT": 0, "MIN": 0, "MAX": 1, "DESCRIPTION": "From smooth bars to stacks of lamps"},
    {"NAME": "drift", "TYPE": "float", "DEFAULT": 0.25, "MIN": -2, "MAX": 2, "PHASE": "drifted", "PERIOD": 256, "DESCRIPTION": "How fast the idle wave and the ring move"},
    {"NAME": "shape", "TYPE": "long", "DEFAULT": 0, "VALUES": [0, 1, 2], "LABELS": ["skyline", "mirror", "ring"], "DESCRIPTION": "What the bars stand on"},
    {"NAME": "sound", "TYPE": "audioFFT", "MAX": 512},
    {"NAME": "react", "TYPE": "float", "DEFAULT": 0.5, "MIN": 0, "MAX": 1, "DESCRIPTION": "The beat lifts the bars and their glow"}
  ],
  "PASSES": [{"TARGET": "levels", "PERSISTENT": true, "FLOAT": true, "WIDTH": 128, "HEIGHT": 1}, {}]
}*/
#include "color.glsl"
#include "frame.glsl"
#include "noise.glsl"

// A bar's level, its peak, and how fast the peak is falling.
vec4 measure(float bar, float count) {
    // Equal steps in pitch, except in the bass, where there are too few bins for that.
    vec2 ends = 6.0 * pow(vec2(60.0), (bar + vec2(0.0, 1.0)) / count) - 5.0;
    float loudest = 0.0;
    for (float bin = ends.x; bin < min(ends.y, 512.0); bin += 1.0) {
        loudest = max(loudest, IMG_NORM_PIXEL(sound, vec2((bin + 0.5) / 512.0, 0.5)).r);
    }
    float x = bar / count;
    float idle = 0.42 + 0.42 * noise(vec2(3.5 * x + drifted, drifted))
        + 0.16 * noise(vec2(17.0 * x, 3.0 * drifted));
    float level = max(1.25 * sqrt(loudest / (1.0 + 0.5 * loudest)), idle * max(1.0 - 6.0 * AUDIO_LEVEL, 0.0));

    vec4 before = IMG_THIS_PIXEL(levels);
    level = max(level, before.x - fall * TIMEDELTA);
    float peak = max(level, before.y - before.z * TIMEDELTA);
    return vec4(level, peak, peak > level ? before.z + 0.5 * fall * TIMEDELTA : 0.0, 1.0);
}

void main() {
    float count = floor(bars + 0.5);
    if (PASSINDEX == 0) {
        gl_FragColor = measure(floor(gl_FragCoord.x), count);
        return;
    }
    // x runs from bass to treble and y up a bar, both 0..1; `pixel` is in the same units.
    float beat = pulse(react);
    vec2 uv = isf_FragNormCoord, p = to_frame(uv);
    float x = uv.x, y = shape == 0 ? (uv.y - 0.27) / 0.72 : (uv.y - 0.5) / 0.5;
    vec2 pixel = 1.0 / (RENDERSIZE * vec2(1.0, shape == 0 ? 0.72 : 0.5));
    if (shape == 2) {
        float r = length(p);
        x = abs(2.0 * fract(turns_of(p) + 0.75 + drifted / 16.0) - 1.0);
        y = (r - 0.42 - 0.05 * beat) / 0.75;
        pixel = frame_pixel() / vec2(PI * r + 1e-3, 0.75);
    }
    // Below the line is a reflection: short and fading, unless the shape is the mirror.
    bool reflected = y < 0.0 && shape != 1;
    float strength = reflected ? 0.4 * max(1.0 + 3.0 * y, 0.0) : 1.0;
    float scale = (reflected ? 1.8 : 1.0) / (height * (1.0 + 0.12 * beat));
    y = abs(y) * scale;
    pixel.y *= scale;

    float bar = min(floor(x * count), count - 1.0);
    vec2 top = texelFetch(levels, ivec2(bar, 0), 0).xy * 0.9 + 0.015;
    float column = aa_stripes(x * count - 0.5 + 0.5 * width, width, pixel.x * count);
    float body = aa_fill(y - top.x, pixel.y) * mix(1.0, aa_stripes(y * 24.0, 0.68, pixel.y * 24.0), segments);
    float cap = aa_line(y - top.y - 0.025, 0.006, pixel.y);
    float rise = min(y / top.x, 1.0);
    vec3 ink = palette_loop(palette, 0.3 * x + 0.6 * y + 0.02);
    vec3 light = column * (body * (ink * (0.55 + 0.6 * rise) + 0.3 * rise * rise * rise) + cap * (ink + 0.5));

    // The glow follows the bars' outline with their steps smoothed away.
    float place = clamp(x * count - 0.5, 0.0, count - 1.0);
    float outline = mix(texelFetch(levels, ivec2(place, 0), 0).x,
                        texelFetch(levels, ivec2(ceil(place), 0), 0).x, smoothstep(0.0, 1.0, fract(place)));
    float spill = y / (0.25 + 0.6 * outline);
    light += ink * glow * (0.6 + 0.4 * beat) * (0.3 + outline) / (1.0 + spill * spill * spill);
    gl_FragColor = alpha_from_light(light * strength);
}
