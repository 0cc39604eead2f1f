#include "color.glsl"
#include "frame.glsl"
#include "hash.glsl"

flat out vec3 drops[10];
flat out vec3 deep, middle, bright;

void main() {
    isf_vertShaderInit();
    deep = palette_stop(palette, 0);
    middle = palette_stop(palette, 1);
    bright = palette_stop(palette, 2);
    vec4 music = vec4(pulse(react), bands(react));
    // An overlap needs larger drops than a union does, to fill as much of the frame.
    float grown = 0.3 * smoothstep(0.0, 0.15, -k) - 0.15 * min(k, 0.0);
    for (int i = 0; i < 10; i++) {
        vec4 trait = hash4(float(i));
        // Whole numbers of turns in a period, so that the phase wraps unseen.
        vec2 turns = fract(swim / 256.0 * floor(12.0 + 26.0 * trait.xy));
        vec2 path = sin(TAU * (turns + float(i) * vec2(0.382, 0.27)));
        float radius = size * (0.65 + 0.7 * trait.z) * (1.0 + 0.22 * (music.x + music[i & 3])) + grown;
        // A drop leaves by shrinking until it no longer pulls at the others.
        float here = clamp(count - float(i), 0.0, 1.0);
        radius = here > 0.0 ? mix(-1.0, radius, sqrt(here)) : -1e3;
        // Each keeps to its own stretch of the longer side, so that they never all crowd together.
        vec2 home = step(frame_corner().yx + vec2(0.0, 1e-3), frame_corner()) * (float(i * 7 % 10) / 4.5 - 1.0);
        vec2 centre = 0.5 * to_frame(POINTER) + spread * (0.9 * path + home * 1.1 * (frame_corner() - 0.4));
        drops[i] = vec3(centre, radius);
    }
}
