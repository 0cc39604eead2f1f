/*{
  "ISFVSN": "2",
  "DESCRIPTION": "A wall of hexagonal lamps, with waves of light rolling across it.",
  "CATEGORIES": ["Cells", "Rhythm"],
  "INPUTS": [
    {"NAME": "speed", "TYPE": "float", "DEFAULT": 0.3, "MIN": -2.0, "MAX": 2.0,
     "PHASE": "cycle", "PERIOD": 16.0,
     "DESCRIPTION": "Waves a second."},
    {"NAME": "scale", "TYPE": "float", "DEFAULT": 6.0, "MIN": 2.0, "MAX": 20.0,
     "DESCRIPTION": "Lamps across half the shorter side."},
    {"NAME": "arms", "TYPE": "float", "DEFAULT": 3.0, "MIN": 0.0, "MAX": 6.0,
     "DESCRIPTION": "Arms of the spiral; 0 gives rings. Rounded to a whole number."},
    {"NAME": "waves", "TYPE": "float", "DEFAULT": 0.9, "MIN": 0.2, "MAX": 3.0,
     "DESCRIPTION": "Waves from the pointer to the edge."},
    {"NAME": "palette", "TYPE": "float", "DEFAULT": 1.0, "MIN": 0.0, "MAX": 7.0,
     "DESCRIPTION": "Neon, ember, ocean, aurora, sunset, glass, candy, silver; fractions blend."},
    {"NAME": "scatter", "TYPE": "float", "DEFAULT": 0.15, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "From clean waves to sparkle."},
    {"NAME": "hollow", "TYPE": "float", "DEFAULT": 0.1, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "From solid lamps to outlines."},
    {"NAME": "react", "TYPE": "float", "DEFAULT": 0.5, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "The lamps swell with the music, and a few spark on each beat."}
  ]
}*/
#include "color.glsl"
#include "frame.glsl"
#include "hash.glsl"

const vec2 PITCH = vec2(1.0, 1.7320508);

void main() {
    vec2 p = scale * to_frame(isf_FragNormCoord);
    // Two rectangular grids, one shifted by half, make the hexagonal one.
    vec2 a = floor(p / PITCH + 0.5), b = floor(p / PITCH) + 0.5;
    vec2 from_a = p - a * PITCH, from_b = p - b * PITCH;
    vec2 lamp = dot(from_a, from_a) < dot(from_b, from_b) ? a : b;
    vec2 q = p - lamp * PITCH;
    float away = max(abs(q.x), dot(abs(q), 0.5 * PITCH));

    vec2 place = lamp * PITCH / scale - to_frame(POINTER);
    float far = length(place);
    float phase = fract(waves * far + floor(arms + 0.5) * turns_of(place) - cycle
        + scatter * hash1(2.0 * lamp));
    float level = phase * phase * min(8.0 * (1.0 - phase), 1.0) * 1.3;
    float chosen = float(hash1(vec3(2.0 * lamp, floor(BEAT))) < 0.06 + 0.1 * bands(react).z);
    level = min(level + 1.5 * react * chosen * swell(BEAT_PHASE), 1.1);

    float pixel = scale * frame_pixel();
    float radius = min(0.2 + 0.3 * sqrt(level) + 0.04 * pulse(react), 0.465);
    float rim = aa_line(away - radius + 0.025, 0.025, pixel);
    float face = aa_fill(away - radius, pixel) * (1.0 - hollow) * (0.75 + 0.5 * q.y + away);
    vec3 color = palette_ramp(palette, 0.22 + 0.78 * level);
    gl_FragColor = alpha_from_light(color * (max(face, (1.2 + 1.5 * hollow) * rim)
        + 0.3 * level * (1.0 - smoothstep(0.2, 0.5, away))));
}
