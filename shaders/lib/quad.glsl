// For a .vs file: shade only the part of the frame that the scene can reach. The rest stays clear.
#ifndef VITRAIL_QUAD
#define VITRAIL_QUAD
#include "frame.glsl"

// Call after isf_vertShaderInit(). Shrinks the pass to a box, in frame units, and returns this
// corner of it: hand that to the fragment stage, since isf_FragNormCoord shrinks with the box.
vec2 shrink_to(vec2 low, vec2 high) {
    vec2 corner = mix(low, high, 0.5 + 0.5 * gl_Position.xy);
    corner = clamp(corner, -frame_corner(), frame_corner());
    gl_Position.xy = corner / frame_corner();
    return corner;
}

#endif
