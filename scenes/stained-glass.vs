#include "color.glsl"
#include "frame.glsl"

flat out vec2 orbit, sun_place;
flat out vec3 deep, middle, bright;

void main() {
    isf_vertShaderInit();
    orbit = disorder * heading(cycle);
    sun_place = 0.6 * frame_corner() * sin(TAU * cycle * vec2(0.5, 0.3125) + vec2(0.0, 0.6));
    deep = palette_stop(palette, 0);
    middle = palette_stop(palette, 1);
    bright = palette_stop(palette, 2);
}
