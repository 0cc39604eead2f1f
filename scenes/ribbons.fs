/*{
  "ISFVSN": "2",
  "DESCRIPTION": "Sheaves of fine threads twist across the frame like silk in a slow wind.",
  "CATEGORIES": ["Lines"],
  "INPUTS": [
    {"NAME": "speed", "TYPE": "float", "DEFAULT": 0.1, "MIN": -1.0, "MAX": 1.0,
     "PHASE": "cycle", "PERIOD": 16.0,
     "DESCRIPTION": "Waves a second."},
    {"NAME": "swing", "TYPE": "float", "DEFAULT": 0.55, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "How far the ribbons wander."},
    {"NAME": "width", "TYPE": "float", "DEFAULT": 0.5, "MIN": 0.05, "MAX": 1.0,
     "DESCRIPTION": "How far each one opens."},
    {"NAME": "waves", "TYPE": "float", "DEFAULT": 1.0, "MIN": 0.3, "MAX": 3.0,
     "DESCRIPTION": "More waves, and shorter."},
    {"NAME": "threads", "TYPE": "float", "DEFAULT": 18.0, "MIN": 3.0, "MAX": 48.0,
     "DESCRIPTION": "Threads in a ribbon."},
    {"NAME": "palette", "TYPE": "float", "DEFAULT": 0.0, "MIN": 0.0, "MAX": 7.0,
     "DESCRIPTION": "Neon, ember, ocean, aurora, sunset, glass, candy, silver; fractions blend."},
    {"NAME": "angle", "TYPE": "float", "DEFAULT": 0.02, "MIN": -0.5, "MAX": 0.5,
     "DESCRIPTION": "In turns."},
    {"NAME": "react", "TYPE": "float", "DEFAULT": 0.5, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "Each ribbon opens with its own band, and all of them on the beat."}
  ]
}*/
#include "color.glsl"
#include "frame.glsl"

// Close to sin(TAU * turns), at a third of the cost on a software renderer.
vec3 wave(vec3 turns) {
    vec3 f = 0.5 - fract(turns), arch = f * (8.0 - 16.0 * abs(f));
    return arch * (0.775 + 0.225 * abs(arch));
}

// The light of the threads that pass at `s` across each ribbon, where a pixel is `pixel` of it.
vec3 sheaf(vec3 s, vec3 pixel) {
    vec3 inside = clamp(0.5 + (1.0 - abs(s)) / pixel, 0.0, 1.0);
    // A thread widens and dims to stay a pixel wide, until all merge into an even sheet.
    vec3 blur = min(0.12 + 0.45 * threads * pixel, 1.0);
    vec3 gap = abs(fract(0.5 * threads * s + 0.5) - 0.5);
    vec3 thread = (max(blur - gap, 0.0) + max(blur - 1.0 + gap, 0.0)) / (blur * blur);
    return inside * (0.15 + 0.2 * thread);
}

// Each component of a vec3 here is one of the three ribbons.
void main() {
    const vec3 N = vec3(0.0, 1.0, 2.0);
    float tall = frame_corner().y;
    vec2 p = rotation(-angle) * to_frame(isf_FragNormCoord);
    float x = waves * p.x;
    vec3 middle = swing * (0.6 * wave((0.21 + 0.05 * N) * x - cycle + 0.33 * N)
                         + 0.3 * wave(0.37 * x + 0.625 * cycle + 0.64 * N)) + 0.2 * (N - 1.0);
    // A flat band seen as it twists: its width passes through 0, where the light gathers.
    vec3 open = width * (1.0 + 0.3 * pulse(react) + 0.4 * bands(react))
              * wave((0.24 - 0.04 * N) * x + (0.5 + 0.125 * N) * cycle + 0.3 * N + 0.1);
    vec3 curl = 0.3 * width * wave(0.27 * x - 0.75 * cycle + 0.16 * N + 0.25) + 1e-7;

    // The thread at s in -1..1 lies at middle + open * s + curl * s * s. Two may cross a pixel.
    vec3 y = p.y / tall - middle, square = open * open + 4.0 * curl * y;
    vec3 root = sqrt(max(square, 1e-8));
    vec3 sum = 0.5 * (open + mix(root, -root, lessThan(open, vec3(0.0))));
    vec3 front = clamp(y / sum, -2.0, 2.0), back = clamp(-sum / curl, -2.0, 2.0);
    vec3 steep = fwidth(y) + 0.3 * frame_pixel() * waves, pixel = min(steep / root, 1.0);
    vec3 power = clamp(square / (6.0 * abs(curl) * steep + 1e-8), 0.0, 1.0) * 0.7 / (root + 0.06);

    // Across its width, each ribbon shades from one of the palette's colours to the next.
    vec3 near = power * sheaf(front, pixel), far = power * sheaf(back, pixel);
    vec3 next = near * clamp(0.4 + 0.5 * front, 0.0, 1.0) + far * clamp(0.4 + 0.5 * back, 0.0, 1.0);
    vec3 shares = near + far - next + next.zxy + 0.08 / (1.0 + 8.0 * y * y);
    mat3 colors = mat3(palette_stop(palette, 0), palette_stop(palette, 1),
        palette_stop(palette, 2));
    gl_FragColor = alpha_from_light(soft_clip((colors + 0.03) * shares));
}
