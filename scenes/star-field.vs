#include "color.glsl"
#include "frame.glsl"

out vec2 place;
flat out vec3 deep, middle, bright;
flat out float beat, pixel, spacing, cloudiness;

void main() {
    isf_vertShaderInit();
    float cells = 0.5 * density / POINTER_ZOOM;
    place = rotation(roll_turns) * (gl_Position.xy * frame_corner() - 0.7 * to_frame(POINTER)) * cells;
    pixel = frame_pixel() * cells;
    spacing = 1.0 / float(layers);
    cloudiness = nebula * (1.0 + 0.5 * bands(react).x);
    deep = palette_stop(palette, 0);
    // A little white lets every star burn out to a white core.
    middle = palette_stop(palette, 1) + 0.2;
    bright = palette_stop(palette, 2) + 0.2;
    beat = 0.6 + 4.0 * pulse(react);
}
