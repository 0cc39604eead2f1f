#include "frame.glsl"

// Where this pixel's trail was a frame ago.
out vec2 came_from;

void main() {
    isf_vertShaderInit();
    float seconds = abs(TIMEDELTA);
    vec2 pivot = to_frame(center), drift = 2.0 * frame_corner().y * vec2(drift_x, drift_y);
    vec2 p = to_frame(isf_FragNormCoord) - pivot - drift * seconds;
    came_from = from_frame(pivot + rotation(-turn * seconds) * p * exp2(-zoom * seconds));
}
