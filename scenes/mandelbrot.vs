// Floats run out near a zoom of 10,000. But the first iterations of a small view only stretch it,
// so they are done here, once, on a cubic; each pixel takes over when its neighbours are far enough
// away for floats. Any depth then costs the same.
#include "color.glsl"
#include "frame.glsl"

out vec2 p, c;
flat out vec2 z0, z1, z2, z3;
flat out vec2 c_slope;
flat out float skipped, budget, inland, pixel, glow;
flat out vec3 deep, middle, bright;

// Misiurewicz points: the centres of spirals that go on for ever, in their Julia sets too. After
// the third number of steps, the orbit lands on a fixed point, and so is known exactly from there.
const vec3 SPIRALS[8] = vec3[8](
    vec3(-0.784997672, 0.146590122, 20.0), vec3(-0.651334860, 0.492714297, 9.0),
    vec3(-0.357895030, 0.677743199, 10.0), vec3(-0.239934774, 0.724300137, 12.0),
    vec3(0.250533399, 0.622892425, 10.0), vec3(0.412773034, 0.147187402, 8.0),
    vec3(0.407099646, 0.308621561, 10.0), vec3(-0.039879441, 0.682587213, 18.0));

vec2 times(vec2 a, vec2 b) { return mat2(a.x, a.y, -a.y, a.x) * b; }

// The root of z * z + at = z that the spirals land on.
vec2 fixed_point(vec2 at) {
    vec2 under = vec2(0.25, 0.0) - at;
    return vec2(0.5, 0.0) - sqrt(length(under)) * heading(0.5 * turns_of(under));
}

void main() {
    isf_vertShaderInit();
    p = gl_Position.xy * frame_corner();
    pixel = frame_pixel();
    glow = 0.016 * (1.0 + 0.5 * pulse(react));
    deep = palette_stop(palette, 0);
    middle = palette_stop(palette, 1);
    bright = palette_stop(palette, 2);

    // The tour starts on the way in, and changes spirals while it is furthest out.
    float trip = tour + 0.33;
    float part = fract(trip);
    vec3 spiral = SPIRALS[int(trip) & 7];
    vec2 neighbour = SPIRALS[(int(trip) + (part < 0.5 ? 7 : 1)) & 7].xy;
    vec2 julia_offset = (neighbour - spiral.xy) * 0.5 * (1.0 - smoothstep(0.0, 0.05, min(part, 1.0 - part)));
    // From close up, a spiral looks the same in both sets.
    float decades = depth * (1.0 - 0.8 * julia) * (0.5 - 0.5 * cos(TAU * part));
    float shrink = pow(10.0, -decades);
    budget = iterations + min(140.0 * decades, 140.0);
    vec2 whole = vec2(-0.6 * (1.0 - julia), 0.0);
    vec2 offset = (whole - spiral.xy) * shrink * shrink;
    vec2 view = 1.25 * shrink / (max(POINTER_ZOOM, 0.5) * (1.0 + 0.05 * pulse(react))) * heading(spin_turns);
    offset += times(view, to_frame(POINTER));

    // The orbit starts at the pixel. Its constant is the pixel too, or for a Julia set the spiral.
    // All are kept as differences from the spiral's own orbit, `centre`, to save their precision.
    vec2 c_offset = mix(offset, julia_offset, julia);
    c_slope = (1.0 - julia) * view;
    // From how fast an orbit settles to how far inside it lies. Julia sets have no such measure.
    inland = max(0.3 - julia, 0.0) / length(view);
    c = spiral.xy + c_offset + times(c_slope, p);
    vec2 centre = spiral.xy, landing = fixed_point(spiral.xy);
    z1 = view;
    z2 = z3 = vec2(0.0);
    float reach = length(frame_corner());
    for (skipped = 0.0; skipped < 2000.0; skipped += 1.0) {
        vec2 twice = 2.0 * (centre + offset);
        vec2 next1 = times(twice, z1) + c_slope;
        vec2 next2 = times(twice, z2) + times(z1, z1);
        vec2 next3 = times(twice, z3) + 2.0 * times(z1, z2);
        // Stop before the terms that a cubic leaves out could show, or the view could escape.
        float size = dot(abs(next1), vec2(reach));
        if (dot(abs(next2), vec2(reach * reach)) > 0.03 * size || size > 0.05) break;
        if (length(offset) > 0.5) break;
        z1 = next1;
        z2 = next2;
        z3 = next3;
        offset = times(2.0 * centre + offset, offset) + c_offset;
        centre = skipped + 1.0 < spiral.z ? times(centre, centre) + spiral.xy : landing;
    }
    z0 = centre + offset;
}
