/*{
  "ISFVSN": "2",
  "DESCRIPTION": "A flight through layers of flared stars and thin cloud. The pointer steers.",
  "CATEGORIES": ["Generator", "Space"],
  "INPUTS": [
    {"NAME": "speed", "TYPE": "float", "DEFAULT": 0.07, "MIN": -0.8, "MAX": 0.8, "PHASE": "travel", "PERIOD": 64, "DESCRIPTION": "Depths of the whole field a second"},
    {"NAME": "size", "TYPE": "float", "DEFAULT": 1.15, "MIN": 0.6, "MAX": 2.2, "DESCRIPTION": "How large the stars burn"},
    {"NAME": "flare", "TYPE": "float", "DEFAULT": 0.7, "MIN": 0, "MAX": 2, "DESCRIPTION": "The rays of the brighter stars"},
    {"NAME": "density", "TYPE": "float", "DEFAULT": 3, "MIN": 1.5, "MAX": 8, "DESCRIPTION": "Cells across the nearest layer"},
    {"NAME": "nebula", "TYPE": "float", "DEFAULT": 0.5, "MIN": 0, "MAX": 1, "DESCRIPTION": "Cloud between the stars"},
    {"NAME": "roll", "TYPE": "float", "DEFAULT": 0.008, "MIN": -0.2, "MAX": 0.2, "PHASE": "roll_turns", "DESCRIPTION": "Turns a second"},
    {"NAME": "palette", "TYPE": "float", "DEFAULT": 0, "MIN": 0, "MAX": 7, "DESCRIPTION": "Neon, ember, ocean, aurora, sunset, glass, candy, silver"},
    {"NAME": "layers", "TYPE": "long", "DEFAULT": 4, "MIN": 1, "MAX": 8, "DESCRIPTION": "Grids of stars, each fading in far away and out as it passes"},
    {"NAME": "react", "TYPE": "float", "DEFAULT": 0.5, "MIN": 0, "MAX": 1, "DESCRIPTION": "Stars take turns to flare on the beat, and bass lights the cloud"}
  ]
}*/
#include "color.glsl"
#include "noise.glsl"

in vec2 place;
flat in vec3 deep, middle, bright;
flat in float beat, pixel, spacing, cloudiness;

// A star strays this far from its cell's centre, and its light ends at REACH. The two add up to
// one cell, so the four nearest cells hold every star that can be seen, and none is ever cut.
const float STRAY = 0.36;
const float REACH = 1.0 - STRAY;

// One grid, with its four nearest stars side by side in vectors. `p` and `blur` are in cells.
// Returns the light of the middle colour and of the bright one, and the cloud.
vec3 grid(vec2 p, float blur, int seed) {
    vec2 f = fract(p);
    uvec4 bits = noise_corners(ivec3(ivec2(floor(p)), seed), uvec4(0u, 1u, 0x400u, 0x401u));
    vec4 x = f.x - vec4(0.0, 1.0, 0.0, 1.0) + STRAY * noise_signed(bits);
    vec4 y = f.y - vec4(0.0, 0.0, 1.0, 1.0) + STRAY * noise_signed(bits << 7);
    vec4 rank = abs(noise_signed(bits << 13));
    vec4 kind = noise_signed(bits << 19);
    vec4 twinkle = abs(fract(4.0 * kind + BEAT * 0.25) - 0.5);
    vec4 power = size * (0.26 + rank * rank * rank * (0.7 + twinkle * beat));

    vec4 square = x * x + y * y;
    vec4 window = max(1.0 - square * (1.0 / (REACH * REACH)), 0.0);
    vec4 core = inversesqrt(square + 0.3 * blur * blur);
    // Rays lie where x * y is near 0, and diagonal ones where x * x - y * y is. Times `core`, that
    // is the distance from a ray, which gets fainter instead of thinner than a pixel.
    float sharpness = 1.0 / (blur + 0.005);
    vec4 thin = core * sharpness;
    vec4 rays = max(1.0 - thin * abs(x * y), 0.0)
        + window * max(0.3 - 0.15 * thin * abs(x * x - y * y), 0.0);
    core *= 0.035 * power;
    vec4 star = window * window * (core * (0.6 + core) + power * power * rays * (0.022 * flare * sharpness));

    vec2 s = f * f * (3.0 - 2.0 * f);
    vec2 cloud = mix(kind.xy, kind.zw, s.y);
    vec4 warm = clamp(0.5 + kind, 0.0, 1.0);
    return vec3(dot(star, warm), dot(star, 1.0 - warm), mix(cloud.x, cloud.y, s.x));
}

void main() {
    vec3 sum = vec3(0.0);
    int layer = 0;
    do {
        // Each layer comes from far to near, and returns with other stars.
        float trip = travel + (float(layer) + 0.7) * spacing;
        float far = 1.0 - fract(trip);
        float cells = 0.35 + far * (1.2 + 3.0 * far);
        float shown = min(min(7.0 * far, 3.0 - 3.0 * far), 1.0);
        sum += shown * grid(place * cells + 0.37 * float(layer), pixel * cells, int(trip) * 4 + layer * 37);
        layer++;
    } while (layer < layers);

    float cloud = max(0.45 + sum.z * (0.2 + 0.4 * spacing), 0.0);
    cloud *= cloud * cloudiness;
    vec3 light = sum.x * middle + sum.y * bright + cloud * (deep + cloud * mix(middle, bright, clamp(0.5 + 0.27 * place.x, 0.0, 1.0)));
    gl_FragColor = alpha_from_light(light * (1.0 - 0.2 * min(light, 2.5)));
}
