/*{
  "ISFVSN": "2",
  "DESCRIPTION": "A ring of glowing threads whose radius follows noise. The pointer orbits and zooms.",
  "CATEGORIES": ["Generator", "Light"],
  "INPUTS": [
    {"NAME": "wobble", "TYPE": "float", "DEFAULT": 0.5, "MIN": 0, "MAX": 1, "DESCRIPTION": "How far the noise bends the ring"},
    {"NAME": "radius", "TYPE": "float", "DEFAULT": 0.76, "MIN": 0.2, "MAX": 1.5, "DESCRIPTION": "1 touches the nearer edges of the frame"},
    {"NAME": "glow", "TYPE": "float", "DEFAULT": 0.5, "MIN": 0, "MAX": 1, "DESCRIPTION": "From bare threads to a lit haze"},
    {"NAME": "flow", "TYPE": "float", "DEFAULT": 0.25, "MIN": 0, "MAX": 2, "PHASE": "drift", "PERIOD": 256, "DESCRIPTION": "How fast the shape changes"},
    {"NAME": "frequency", "TYPE": "float", "DEFAULT": 0.55, "MIN": 0.2, "MAX": 2.5, "DESCRIPTION": "From a few bulges to many ripples"},
    {"NAME": "threads", "TYPE": "float", "DEFAULT": 9, "MIN": 1, "MAX": 16, "DESCRIPTION": "How many lines weave round the ring"},
    {"NAME": "spin", "TYPE": "float", "DEFAULT": 0.2, "MIN": -1, "MAX": 1, "PHASE": "spin_turns", "DESCRIPTION": "Turns of the gradient a second"},
    {"NAME": "first", "TYPE": "color", "DEFAULT": [0.75, 0.22, 1, 1], "DESCRIPTION": "One side of the gradient"},
    {"NAME": "second", "TYPE": "color", "DEFAULT": [0.2, 0.8, 1, 1], "DESCRIPTION": "Its other side"},
    {"NAME": "deep", "TYPE": "color", "DEFAULT": [0.07, 0.08, 0.7, 1], "DESCRIPTION": "The haze"},
    {"NAME": "react", "TYPE": "float", "DEFAULT": 0.5, "MIN": 0, "MAX": 1, "DESCRIPTION": "The beat swells the ring, and the mids spread its threads"}
  ]
}*/
#include "color.glsl"
#include "noise.glsl"

in vec2 place;  // on the ring's plane, in radii
flat in vec2 gradient;
flat in float bend, reach;

void main() {
    float from_centre = length(place);
    vec2 outward = place / max(from_centre, 1e-6);
    // The noise's slope is as smooth as the noise, so one call gives two unrelated waves, and
    // each thread takes its own blend of them.
    vec4 folds = noise_slope(vec3(place * frequency, drift));
    vec2 wave = bend * vec2(folds.w, 0.42 * folds.z);
    float outside = from_centre - 1.0 - wave.x;
    float pixel = length(fwidth(place));
    float width = 0.003 + 0.006 * glow + 0.5 * pixel;
    float side = dot(outward, gradient);

    vec2 lines = vec2(0.0);  // of the first colour, and of the second
    float left = threads, strength = (0.007 + 0.008 * glow) * width;
    do {
        float away = from_centre - 1.0 - wave.x;
        float line = min(left, 1.0) * strength / (away * away + width * width);
        lines += line * vec2(0.5 + 0.5 * side, 0.5 - 0.5 * side);
        wave = mat2(0.9, 0.42, -0.42, 0.9) * wave;
        side = -0.1 + 0.85 * side;
        strength *= 0.9;
        left -= 1.0;
    } while (left > 0.0);

    // The light falls slowly towards the centre and quickly outwards, like a bubble's.
    float near = 1.0 / (1.0 + (outside < 0.0 ? -7.0 : 9.0) * outside);
    float fade = clamp((reach - from_centre) / (0.45 * reach), 0.0, 1.0);
    vec3 body = mix(second.rgb, first.rgb, 0.5 + 0.5 * dot(outward, gradient));
    vec3 light = glow * fade * fade * near * 2.2 * mix(deep.rgb, body, near);
    light += (lines.x * (first.rgb + 0.06) + lines.y * (second.rgb + 0.06)) * min(4.0 * fade, 1.0);
    gl_FragColor = alpha_from_light(soft_clip(light));
}
