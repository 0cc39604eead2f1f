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

void main() {
    vec2 p = rotation(-angle) * to_frame(isf_FragNormCoord);
    float x = waves * p.x, t = TAU * cycle, tall = frame_corner().y;
    vec3 light = vec3(0.0);
    for (int i = 0; i < 3; i++) {
        float n = float(i);
        float middle = tall * (swing * (0.6 * sin((1.3 + 0.3 * n) * x - t + 2.1 * n) + 0.3 * sin(2.3 * x + 0.625 * t + 4.0 * n)) + 0.2 * (n - 1.0));
        // A flat band seen as it twists: its width passes through 0, where the light gathers.
        float open = tall * width * (1.0 + 0.3 * pulse(react) + 0.4 * bands(react)[i]) * sin((1.5 - 0.25 * n) * x + (0.5 + 0.125 * n) * t + 1.9 * n + 0.6);
        float curl = 0.3 * tall * width * cos(1.7 * x - 0.75 * t + n);
        // The thread at s in -1..1 lies at middle + open * s + curl * s * s. Two may cross a pixel.
        float y = p.y - middle, square = open * open + 4.0 * curl * y;
        float root = sqrt(max(square, 1e-8));
        float sum = 0.5 * (open + (open < 0.0 ? -root : root));
        vec2 s = clamp(vec2(y / sum, -sum / (curl + (curl < 0.0 ? -1e-6 : 1e-6))), -2.0, 2.0);
        float steep = length(vec2(dFdx(y), dFdy(y))) + 0.5 * frame_pixel() * waves;
        float pixel = steep / root;
        float fold = smoothstep(0.0, 6.0 * abs(curl) * steep + 1e-8, square);
        for (int j = 0; j < 2; j++) {
            float inside = aa_line(s[j], 1.0, min(pixel, 1.0));
            float thread = aa_stripes(0.5 * threads * s[j] + 0.1, 0.2, 0.5 * threads * pixel);
            vec3 color = mix(palette_stop(palette, i), palette_stop(palette, (i + 1) % 3), clamp(0.4 + 0.5 * s[j], 0.0, 1.0));
            light += (color + 0.04) * fold * inside * (0.15 + thread) * 0.6 / (root + 0.06);
        }
        light += palette_stop(palette, i) * 0.08 / (1.0 + 8.0 * y * y);
    }
    gl_FragColor = alpha_from_light(soft_clip(light));
}
