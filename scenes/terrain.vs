#include "color.glsl"

flat out vec3 deep, middle, bright;

void main() {
    isf_vertShaderInit();
    deep = palette_stop(palette, 0);
    middle = palette_stop(palette, 1);
    bright = palette_stop(palette, 2);
}
