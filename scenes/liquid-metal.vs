#include "color.glsl"
#include "quad.glsl"

out vec2 lens;
flat out float push, bound, bend, pixel;
flat out vec2 lights;
flat out vec3 sky_light, ground_light;

void main() {
    isf_vertShaderInit();
    push = amplitude + (0.12 + 0.12 * amplitude) * pulse(react);
    // Octaves hardly ever peak together, so the surface stays inside this ball.
    bound = 1.52 + 0.52 * push;
    bend = 0.3 + 11.0 * push * frequency * frequency * exp2(0.3 * (octaves - 1.0));

    float scale = zoom * POINTER_ZOOM * (1.0 + 0.03 * pulse(react));
    vec2 reach = vec2(scale * bound * inversesqrt(16.0 - bound * bound));
    lens = shrink_to(-reach, reach) / scale;
    pixel = frame_pixel() / scale;

    lights = heading(orbit_turns + 0.5 * (POINTER.x - 0.5));
    sky_light = mix(vec3(0.3), to_linear(sky.rgb), tint * (2.0 - tint));
    ground_light = mix(vec3(0.3), to_linear(ground.rgb), tint * (2.0 - tint));
}
