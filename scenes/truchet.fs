/*{
  "ISFVSN": "2",
  "DESCRIPTION": "A maze of looping tubes, with pulses of light running through them.",
  "CATEGORIES": ["Pattern"],
  "INPUTS": [
    {"NAME": "speed", "TYPE": "float", "DEFAULT": 0.35, "MIN": -3.0, "MAX": 3.0,
     "PHASE": "flow", "PERIOD": 6.0,
     "DESCRIPTION": "Pulses a second."},
    {"NAME": "scale", "TYPE": "float", "DEFAULT": 2.5, "MIN": 1.0, "MAX": 8.0,
     "DESCRIPTION": "Tiles across half the shorter side."},
    {"NAME": "thickness", "TYPE": "float", "DEFAULT": 0.7, "MIN": 0.25, "MAX": 1.0,
     "DESCRIPTION": "The width of the tubes."},
    {"NAME": "strands", "TYPE": "float", "DEFAULT": 3.0, "MIN": 1.0, "MAX": 5.0,
     "DESCRIPTION": "Tubes side by side; rounded to a whole number."},
    {"NAME": "palette", "TYPE": "float", "DEFAULT": 0.0, "MIN": 0.0, "MAX": 7.0,
     "DESCRIPTION": "Neon, ember, ocean, aurora, sunset, glass, candy, silver; fractions blend."},
    {"NAME": "order", "TYPE": "float", "DEFAULT": 0.0, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "From a random maze to rows of rings."},
    {"NAME": "scroll", "TYPE": "float", "DEFAULT": 0.12, "MIN": -2.0, "MAX": 2.0,
     "PHASE": "shift", "PERIOD": 256.0,
     "DESCRIPTION": "Tiles a second."},
    {"NAME": "spin", "TYPE": "float", "DEFAULT": 0.004, "MIN": -0.25, "MAX": 0.25,
     "PHASE": "spin_turns", "PERIOD": 1.0,
     "DESCRIPTION": "Turns a second."},
    {"NAME": "react", "TYPE": "float", "DEFAULT": 0.5, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "The tubes swell and glow with the music."}
  ]
}*/
#include "color.glsl"
#include "frame.glsl"
#include "hash.glsl"

void main() {
    vec2 p = to_frame(isf_FragNormCoord);
    vec2 grid = rotation(0.125 - spin_turns) * p * scale + vec2(shift, 0.0);
    vec2 tile = mod(floor(grid), 256.0), q = fract(grid) - 0.5;
    float checker = 1.0 - 2.0 * mod(tile.x + tile.y, 2.0);
    float flip = hash1(tile) < 0.5 + 0.5 * order * checker ? -1.0 : 1.0;

    // Each tile holds two quarter circles, about opposite corners.
    q.x *= flip;
    q = 0.5 - (q.x + q.y > 0.0 ? q : -q);
    // Both of these carry on unbroken from tile to tile.
    float across = (length(q) - 0.5) * checker * flip;
    float along = 4.0 * turns_of(q) * checker;

    float count = floor(strands + 0.5), pitch = 0.4 / count;
    float strand = clamp(floor(across / pitch + 0.5 * count), 0.0, count - 1.0);
    float gap = across - (strand + 0.5 - 0.5 * count) * pitch;
    float half_width = 0.42 * pitch * thickness * (1.0 + 0.25 * pulse(react));
    float chase = fract(along + 0.37 * strand + flow * (mod(strand, 2.0) - 0.5) * 2.0);
    chase = mix(chase, 1.0 - chase, mod(strand, 2.0));
    float spark = chase * chase * chase * min(14.0 * (1.0 - chase), 1.0);

    vec3 color = palette_loop(palette, 0.16 * (p.x + p.y) + 0.13 * strand + flow / 6.0);
    float tube = aa_line(gap, half_width, scale * frame_pixel());
    float round_tube = max(1.0 - gap * gap / (half_width * half_width), 0.0);
    vec3 light = tube * (color * (0.35 + 0.5 * round_tube + 3.0 * spark) + spark * round_tube);
    float halo = 1.0 - smoothstep(0.0, 0.2, abs(across));
    light += color * halo * (0.12 + 0.25 * pulse(react));
    gl_FragColor = alpha_from_light(soft_clip(light));
}
