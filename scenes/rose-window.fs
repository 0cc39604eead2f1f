/*{
  "ISFVSN": "2",
  "DESCRIPTION": "A cathedral's rose window that keeps unfolding from its centre.",
  "CATEGORIES": ["Pattern"],
  "INPUTS": [
    {"NAME": "speed", "TYPE": "float", "DEFAULT": 0.12, "MIN": -1.5, "MAX": 1.5,
     "PHASE": "growth", "PERIOD": 64.0,
     "DESCRIPTION": "Rings of petals a second."},
    {"NAME": "petals", "TYPE": "float", "DEFAULT": 12.0, "MIN": 5.0, "MAX": 24.0,
     "DESCRIPTION": "Petals in a ring; rounded to a whole number."},
    {"NAME": "overlap", "TYPE": "float", "DEFAULT": 0.55, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "How far the circles of the tracery cut into each other."},
    {"NAME": "palette", "TYPE": "float", "DEFAULT": 5.0, "MIN": 0.0, "MAX": 7.0,
     "DESCRIPTION": "Neon, ember, ocean, aurora, sunset, glass, candy, silver; fractions blend."},
    {"NAME": "size", "TYPE": "float", "DEFAULT": 4.0, "MIN": 0.3, "MAX": 4.0,
     "DESCRIPTION": "The radius of the window; 1 spans the shorter side."},
    {"NAME": "lead", "TYPE": "float", "DEFAULT": 0.4, "MIN": 0.15, "MAX": 1.0,
     "DESCRIPTION": "The thickness of the tracery."},
    {"NAME": "spin", "TYPE": "float", "DEFAULT": 0.005, "MIN": -0.25, "MAX": 0.25,
     "PHASE": "spin_turns", "PERIOD": 1.0,
     "DESCRIPTION": "Turns a second."},
    {"NAME": "react", "TYPE": "float", "DEFAULT": 0.5, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "Light runs outwards on each beat, and the centre glows with the bass."}
  ]
}*/
// Circles on a diagonal lattice, wrapped round the centre by a logarithm, which keeps them round.
// A pane is the ground that one set of circles shares.
#include "color.glsl"
#include "frame.glsl"
#include "hash.glsl"

void main() {
    vec2 p = to_frame(isf_FragNormCoord);
    float count = floor(petals + 0.5), away = max(length(p), 1e-4);
    vec2 lattice = count * vec2(turns_of(p) - spin_turns - 0.25, log(away) / TAU)
        - vec2(0.0, growth);
    float pixel = count * frame_pixel() / (TAU * away);

    float edge = 9.0, pane = 0.0;
    for (int i = -1; i < 3; i++) {
        float row = floor(2.0 * lattice.y) + float(i);
        vec3 chance = hash3(mod(row, 128.0));
        float radius = 0.36 + overlap * (0.2 + 0.33 * chance.x);
        float x = abs(fract(lattice.x + 0.5 * row) - 0.5), y = lattice.y - 0.5 * row;
        vec2 to_middle = sqrt(vec2(x, 1.0 - x) * vec2(x, 1.0 - x) + y * y);
        // This row's two nearest circles, and the small boss inside the nearer one.
        vec3 outside = vec3(to_middle - radius, to_middle.x - 0.06 - 0.1 * chance.z);
        edge = min(edge, min(abs(outside.x), min(abs(outside.y), abs(outside.z))));
        pane += dot(step(outside, vec3(0.0)), vec3(chance.yy, 0.31 + chance.z));
    }

    float tone = fract(pane);
    vec3 glass = palette_loop(palette, 0.8 * tone * sqrt(tone) - 0.08);
    glass *= 0.5 + 0.5 * glass;
    float half_lead = 0.035 * lead;
    float from_beat = away - 2.0 * BEAT_PHASE;
    float behind = 1.4 + 1.6 / (1.0 + 3.0 * away * away)
                 + 2.0 * react * sqrt(swell(BEAT_PHASE)) / (1.0 + 30.0 * from_beat * from_beat);
    float thinness = (0.6 + 0.6 * fract(7.0 * pane))
        * (0.5 + 0.7 * smoothstep(0.0, 0.14, edge - half_lead));
    vec3 light = (glass + 0.012 * behind) * behind * thinness
        * (1.0 - aa_line(edge, half_lead, pixel));
    // Where the petals get too small to draw, the sun comes through.
    float sun = max(smoothstep(0.1, 0.4, pixel),
        1.0 - smoothstep(0.0, 0.16 + 0.1 * bands(react).x, away));
    light = mix(light, 2.5 * palette_stop(palette, 2) + 1.0, sun * sun);
    light *= smoothstep(0.0, frame_pixel(), size * (1.0 - 0.03 * lead) - away);
    gl_FragColor = vec4(soft_clip(light), aa_fill(away - size, frame_pixel()));
}
