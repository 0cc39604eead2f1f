/*{
  "ISFVSN": "2",
  "DESCRIPTION": "Dives into eight spirals of the Mandelbrot set in turn, or into their Julia sets.",
  "CATEGORIES": ["Generator", "Fractal"],
  "OPAQUE": true,
  "INPUTS": [
    {"NAME": "depth", "TYPE": "float", "DEFAULT": 4, "MIN": 0, "MAX": 12, "DESCRIPTION": "Powers of ten that a dive magnifies"},
    {"NAME": "julia", "TYPE": "float", "DEFAULT": 0, "MIN": 0, "MAX": 1, "DESCRIPTION": "Morphs to the spiral's Julia set, and draws back to show it"},
    {"NAME": "dive", "TYPE": "float", "DEFAULT": 0.012, "MIN": -0.1, "MAX": 0.1, "PHASE": "tour", "PERIOD": 8, "DESCRIPTION": "Dives a second, in and out again"},
    {"NAME": "palette", "TYPE": "float", "DEFAULT": 4, "MIN": 0, "MAX": 7, "DESCRIPTION": "Neon, ember, ocean, aurora, sunset, glass, candy, silver"},
    {"NAME": "cycle", "TYPE": "float", "DEFAULT": 0.06, "MIN": -1, "MAX": 1, "PHASE": "cycle_turns", "DESCRIPTION": "How fast the colours flow"},
    {"NAME": "stripes", "TYPE": "float", "DEFAULT": 1, "MIN": 0.3, "MAX": 5, "DESCRIPTION": "How close the colours lie"},
    {"NAME": "relief", "TYPE": "float", "DEFAULT": 0.6, "MIN": 0, "MAX": 1, "DESCRIPTION": "From flat colour to lit enamel"},
    {"NAME": "spin", "TYPE": "float", "DEFAULT": 0.008, "MIN": -0.2, "MAX": 0.2, "PHASE": "spin_turns", "DESCRIPTION": "Turns a second"},
    {"NAME": "iterations", "TYPE": "float", "DEFAULT": 120, "MIN": 60, "MAX": 1000, "DESCRIPTION": "More opens up the dark cores, and costs more. A dive adds up to 140"},
    {"NAME": "react", "TYPE": "float", "DEFAULT": 0.5, "MIN": 0, "MAX": 1, "DESCRIPTION": "The beat nudges the zoom and widens the glow"}
  ]
}*/
#include "color.glsl"

in vec2 p, c;
// After `skipped` iterations, z is a cubic in p with these coefficients, which mandelbrot.vs finds.
flat in vec2 z0, z1, z2, z3;
flat in vec2 c_slope;
flat in float skipped, budget, inland, pixel, glow;
flat in vec3 deep, middle, bright;

const float ESCAPED = 190.0;  // of |z| squared

vec2 times(vec2 a, vec2 b) { return vec2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }

// One step of z, and of its derivative by p.
void iterate(inout vec2 z, inout vec2 slope) {
    slope = times(z + z, slope) + c_slope;
    z = vec2(z.x * z.x - z.y * z.y, (z.x + z.x) * z.y) + c;
}

// In the Mandelbrot set's heart and largest bulb, an orbit settles by a known factor at each step.
// Returns 1 minus its square, which is 0 or less everywhere else.
float settling() {
    vec2 w = vec2(1.0, 0.0) - 4.0 * c;
    float size = length(w);
    vec2 in_bulb = 4.0 * c + vec2(4.0, 0.0);
    return max(sqrt(2.0 * max(size + w.x, 0.0)) - size, 0.5 - 0.5 * dot(in_bulb, in_bulb));
}

void main() {
    vec2 cubic = times(z3, p);
    vec2 z = z0 + times(z1 + times(z2 + cubic, p), p);
    vec2 slope = z1 + times(2.0 * z2 + 3.0 * cubic, p);
    float count = 0.0, square;
    float settled = max(settling(), 1e-6);
    float limit = julia > 0.0 ? budget : min(budget, 14.0 / settled);
    // Four steps to a test: from |z| < 14 they cannot overflow, and the smooth count is the same.
    do {
        iterate(z, slope);
        iterate(z, slope);
        iterate(z, slope);
        iterate(z, slope);
        count += 4.0;
        square = dot(z, z);
    } while (square < ESCAPED && count < limit);

    float log_size = log2(max(square, ESCAPED));
    count += skipped + 2.0 - log2(log_size);
    // The set is about this far away, in this direction.
    vec2 away = times(z * (1.0 / square), vec2(slope.x, -slope.y));
    float steep = clamp(dot(away, away), 1e-20, 1e20);
    bool inside = square < ESCAPED;
    float dist = inside ? settled * inland : 0.35 * log_size * inversesqrt(steep);
    float lit = dot(away, vec2(-0.6, 0.8)) * inversesqrt(steep);

    float near = glow / (dist + glow);
    float shade = stripes * 0.25 * sqrt(max(count, 0.0) + 2.0) - cycle_turns;
    vec3 ink = color_loop(shade, deep, middle, bright);
    // Far from the set, terraces of the deep colour step down, one for each doubling of distance.
    float terrace = fract(log2(dist + 1e-9) * 0.75 * stripes + 2.0 * cycle_turns);
    terrace = min(1.0 - terrace, terrace * (1.0 + dist / (pixel * stripes)));
    // The glow dies through the middle colour, since a dimmed bright one would turn to mud.
    vec3 color = mix(deep * (0.2 + 0.6 * relief * terrace * terrace), middle, min(1.5 * near, 1.0) * min(4.0 * near, 1.0));
    color = mix(color, 1.1 * ink, smoothstep(0.35, 0.8, near));
    float sheen = max(lit, 0.0);
    sheen *= sheen;
    color = color * (1.0 + 0.4 * relief * lit) + relief * sheen * sheen * 0.5 * near;
    // Detail finer than a pixel fades to a line of lead instead of sparkling.
    color = mix(0.4 * ink, color, min(1.5 * dist / pixel, 1.0));
    // Inside, the slope grows towards the shore, which lights the set from its edge.
    float shore = length(slope);
    shore /= shore + 0.8;
    float lit_inside = 0.06 + shore * shore + 0.4 * relief * terrace * terrace * min(8.0 * dist, 1.0);
    gl_FragColor = vec4(inside ? deep * lit_inside : color, 1.0);
}
