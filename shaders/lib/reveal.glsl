// For transitions in which some parts of the frame change before others.
#ifndef VITRAIL_REVEAL
#define VITRAIL_REVEAL
#include "color.glsl"

// How far one place has changed, 0..1. Places with `order` 0 go first and those with 1 last, each
// over `width` of that range. It is exactly 0 and 1 everywhere when `share` is.
float revealed(float order, float share, float width) {
    // A wide edge is slow to show, so hurry through the ends: a fader then has no dead travel.
    share += 1.3 * min(width, 1.0) * share * (1.0 - share) * (1.0 - 2.0 * share);
    float front = share * (1.0 + width) - clamp(order, 0.0, 1.0);
    return share >= 1.0 ? 1.0 : smoothstep(0.0, width, front);
}

// Two straight-alpha colours mixed, so that a clear one adds no colour of its own.
vec4 cross_fade(vec4 from, vec4 to, float share) {
    return unpremultiply(mix(premultiply(from), premultiply(to), share));
}

#endif
