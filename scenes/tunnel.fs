/*{
  "ISFVSN": "2",
  "DESCRIPTION": "A flight down a winding tunnel of lit panels.",
  "CATEGORIES": ["Geometry", "3D"],
  "OPAQUE": true,
  "INPUTS": [
    {"NAME": "speed", "TYPE": "float", "DEFAULT": 0.8, "MIN": -4.0, "MAX": 4.0,
     "PHASE": "travel", "PERIOD": 64.0,
     "DESCRIPTION": "Tunnel widths a second."},
    {"NAME": "twist", "TYPE": "float", "DEFAULT": 0.15, "MIN": -1.0, "MAX": 1.0,
     "DESCRIPTION": "Winds the panels into a spiral."},
    {"NAME": "sides", "TYPE": "float", "DEFAULT": 6.0, "MIN": 3.0, "MAX": 12.0,
     "DESCRIPTION": "Walls; rounded to a whole number."},
    {"NAME": "roundness", "TYPE": "float", "DEFAULT": 0.0, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "From flat walls to a tube."},
    {"NAME": "panels", "TYPE": "float", "DEFAULT": 0.45, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "The share of panels that are lit."},
    {"NAME": "palette", "TYPE": "float", "DEFAULT": 0.0, "MIN": 0.0, "MAX": 7.0,
     "DESCRIPTION": "Neon, ember, ocean, aurora, sunset, glass, candy, silver; fractions blend."},
    {"NAME": "bend", "TYPE": "float", "DEFAULT": 0.5, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "How much the tunnel winds."},
    {"NAME": "spin", "TYPE": "float", "DEFAULT": 0.015, "MIN": -0.5, "MAX": 0.5,
     "PHASE": "spin_turns", "PERIOD": 1.0,
     "DESCRIPTION": "Turns a second."},
    {"NAME": "react", "TYPE": "float", "DEFAULT": 0.5, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "A ring of light runs down the tunnel on each beat, and the bass lights the ribs."}
  ]
}*/
#include "color.glsl"
#include "frame.glsl"
#include "hash.glsl"

void main() {
    vec2 p = to_frame(isf_FragNormCoord);
    // The far end wanders, and the near walls stay put.
    vec2 wander = 0.55 * bend * vec2(sin(TAU * travel / 16.0),
        0.7 * cos(TAU * travel * 3.0 / 64.0));
    vec2 from_end = p - wander;
    p -= wander * inversesqrt(1.0 + 3.0 * dot(from_end, from_end));

    float walls = floor(sides + 0.5), away = max(length(p), 1e-4);
    float around = (turns_of(p) - spin_turns + 0.08 * twist / (away + 0.12)) * walls;
    float off_middle = TAU * (fract(around) - 0.5) / walls;
    float depth = 1.6 / (away * mix(cos(off_middle), 1.0, roundness));

    // Four panels to a wall, and two to a unit of depth.
    vec2 grid = vec2(4.0 * around, 2.0 * (depth + 2.0 * travel));
    vec2 pixel = frame_pixel() * vec2(4.0 * walls
        * (1.0 / (TAU * away) + 0.08 * abs(twist) / (away * away + 0.03)),
                                      1.4 * depth * depth);
    vec3 chance = hash3(mod(floor(grid), vec2(4.0 * walls, 256.0)));
    float sharp = 1.0 - smoothstep(0.3, 1.0, max(pixel.x, pixel.y));
    float face = aa_stripes(grid.x - 0.06, 0.88, pixel.x)
        * aa_stripes(grid.y - 0.06, 0.88, pixel.y);
    float lit = smoothstep(0.0, 0.15, 1.15 * panels - chance.x);
    lit *= (0.65 + 0.35 * sin(TAU * (chance.y + travel / 4.0))) * (1.25 - 0.85 * fract(grid.y));
    vec3 hue = palette_loop(palette, grid.y / 16.0 + 0.3 * sharp * (chance.z - 0.5));
    lit = mix(0.6 * panels, lit, sharp);
    vec3 light = face * (2.2 * lit * hue + 0.22 * palette_stop(palette, 0));

    float from_rib = abs(fract(grid.y / 4.0 + 0.5) - 0.5);
    float rib = aa_stripes(grid.y / 4.0 + 0.008, 0.016, pixel.y / 4.0);
    vec3 rib_color = palette_stop(palette, 2);
    light += ((rib_color + 0.4) * 1.6 * rib + rib_color * 0.5 / (1.0 + 900.0 * from_rib * from_rib))
           * (1.0 + bands(react).x);
    float from_ring = depth - 1.2 - 10.0 * BEAT_PHASE * BEAT_PHASE;
    light *= 1.0 + 2.0 * react * sqrt(swell(BEAT_PHASE)) / (1.0 + 6.0 * from_ring * from_ring);

    float clear_air = 1.0 / (1.0 + 0.012 * depth * depth);
    vec3 far_glow = mix(palette_stop(palette, 1), vec3(1.0), 0.01 / (0.01 + away * away));
    far_glow *= (0.02 + 0.02 * pulse(react)) / (0.008 + away * away);
    gl_FragColor = vec4(soft_clip(light * clear_air + far_glow * (1.0 - clear_air)), 1.0);
}
