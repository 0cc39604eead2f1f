/*{
  "ISFVSN": "2",
  "DESCRIPTION": "City lights far out of focus, drifting past in layers.",
  "CATEGORIES": ["Light"],
  "INPUTS": [
    {"NAME": "speed", "TYPE": "float", "DEFAULT": 0.25, "MIN": -2.0, "MAX": 2.0,
     "PHASE": "drift", "PERIOD": 1024.0,
     "DESCRIPTION": "How fast they rise."},
    {"NAME": "size", "TYPE": "float", "DEFAULT": 1.0, "MIN": 0.4, "MAX": 2.5,
     "DESCRIPTION": "How large they are."},
    {"NAME": "density", "TYPE": "float", "DEFAULT": 0.6, "MIN": 0.1, "MAX": 1.0,
     "DESCRIPTION": "How many there are."},
    {"NAME": "softness", "TYPE": "float", "DEFAULT": 0.2, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "From crisp discs to a glow."},
    {"NAME": "palette", "TYPE": "float", "DEFAULT": 4.0, "MIN": 0.0, "MAX": 7.0,
     "DESCRIPTION": "Neon, ember, ocean, aurora, sunset, glass, candy, silver; fractions blend."},
    {"NAME": "blades", "TYPE": "float", "DEFAULT": 0.0, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "From round to six-sided, like a lens stopped down."},
    {"NAME": "angle", "TYPE": "float", "DEFAULT": 0.04, "MIN": -0.5, "MAX": 0.5,
     "DESCRIPTION": "The direction of drift, in turns from upwards."},
    {"NAME": "react", "TYPE": "float", "DEFAULT": 0.5, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "Large lights follow the bass and small ones the highs, and some swell on each beat."}
  ],
  "PASSES": [
    {"TARGET": "lights",
     "WIDTH": "$WIDTH*max(0.5,min(1,360/$HEIGHT))", "HEIGHT": "max($HEIGHT/2,min($HEIGHT,360))"},
    {}
  ]
}*/
#include "color.glsl"
#include "frame.glsl"
#include "hash.glsl"

const int LAYERS = 6;

vec3 all_lights() {
    vec2 p = rotation(-angle) * to_frame(isf_FragNormCoord) / size;
    vec3 levels = bands(react), sum = vec3(0.0);
    for (int i = 0; i < LAYERS; i++) {
        float n = float(i), cells = 1.1 + 0.22 * n + 0.11 * n * n;
        // Columns slide at their own speeds, so that no grid shows.
        vec2 grid = p * cells + vec2(0.37, 0.61) * n;
        float pace = 1.0 + floor(3.0 * fract(0.618 * floor(grid.x) + 0.3 * n));
        grid.y += 0.41 * floor(grid.x) - 0.25 * drift * pace;
        vec4 chance = hash4(vec3(grid.x, mod(floor(grid.y), 256.0), n));

        float radius = 0.24 + 0.16 * chance.z;
        vec2 q = abs(fract(grid) - 0.5 - (chance.xy - 0.5) * (0.96 - 2.0 * radius));
        float away = mix(length(q), 1.13 * max(q.x, 0.5 * q.x + 0.866 * q.y), blades) / radius;
        float edge = 0.03 + 0.9 * softness * (1.0 - 0.15 * n)
            + cells * frame_pixel() / (size * radius);
        float disc = smoothstep(0.0, edge, 1.0 - away) * (0.7 + 0.4 * away * away);

        float twinkle = abs(2.0 * fract(0.125 * drift * pace + 9.0 * chance.x) - 1.0);
        float chosen = float(fract(17.0 * chance.y + 0.25 * floor(BEAT)) < 0.25);
        float power = (0.3 + 0.12 * n) * (0.2 + 1.8 * twinkle * twinkle)
            * smoothstep(0.0, 0.1, 1.1 * density - chance.w);
        power *= 1.0 + 0.6 * levels[i / 2] + 1.5 * react * chosen * swell(BEAT_PHASE);
        // Shares of the palette's three colours, which are looked up once, below.
        sum += disc * power * max(1.0 - abs(2.0 * fract(13.0 * chance.z + chance.x)
            - vec3(0.0, 1.0, 2.0)), 0.0);
    }
    sum.x += 0.12;
    vec3 light = sum.x * palette_stop(palette, 0) + sum.y * palette_stop(palette, 1)
        + 1.5 * sum.z * to_linear(palette_stop(palette, 2));
    return soft_clip(1.9 * light);
}

// Nothing here is in focus, so a quarter of the pixels hold it.
void main() {
    if (PASSINDEX == 0) gl_FragColor = vec4(all_lights(), 1.0);
    else gl_FragColor = alpha_from_light(texture(lights, isf_FragNormCoord).rgb);
}
