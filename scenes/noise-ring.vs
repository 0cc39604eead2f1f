#include "frame.glsl"

out vec2 place;
flat out vec2 gradient;
flat out float bend, reach;

void main() {
    isf_vertShaderInit();
    gradient = heading(spin_turns);
    bend = 0.45 * wobble + 0.1 * bands(react).y;
    reach = 1.15 + 1.3 * bend + 0.5 * glow;
    place = gl_Position.xy * reach;

    // The pass is a square card in space, just large enough for the ring.
    vec3 corner = vec3(place, 0.0);
    corner.xz = rotation(0.4 * (0.5 - POINTER.x)) * corner.xz;
    corner.yz = rotation(0.4 * (0.5 - POINTER.y)) * corner.yz;
    float scale = radius * POINTER_ZOOM * (1.0 + 0.12 * pulse(react));
    gl_Position = vec4(corner.xy * scale / frame_corner(), 0.0, 1.0 - corner.z / 4.5);
}
