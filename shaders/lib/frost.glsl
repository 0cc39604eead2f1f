// Frosted glass: every grain of the frame shows a pixel from somewhere near it.
#ifndef VITRAIL_FROST
#define VITRAIL_FROST
#include "hash.glsl"
#include "picture.glsl"

// Where the pixel at `uv` of a frame looks: up to `radius` each way on each axis, evenly, and
// independently in x and y. `radius` and `grain` are in pixels of a 1080-line picture; a grain is
// never less than one pixel. Each whole `seed` gives another pane.
vec2 frosted(vec2 uv, vec2 frame, float radius, float grain, float seed) {
    vec2 cell = uv * frame / max(grain * frame.y / 1080.0, 1.0);
    vec2 chance = bits_to2(hash_bits(hash_bits(vec3(cell, seed))));
    return mirrored(uv + from_1080(radius * (2.0 * chance - 1.0), frame));
}

#endif
