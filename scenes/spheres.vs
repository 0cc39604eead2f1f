#include "color.glsl"
#include "quad.glsl"

out vec3 sight;
flat out vec3 eye, low_corner, high_corner;
flat out mat3 to_view;
flat out vec3 deep, middle, bright;
flat out float detail, per_radius, lift, beat, fog, horizon;

const float FOCAL = 3.0;

void main() {
    isf_vertShaderInit();
    deep = palette_stop(palette, 0);
    middle = palette_stop(palette, 1);
    bright = palette_stop(palette, 2);
    beat = 1.5 * pulse(react);
    detail = radius * FOCAL / frame_pixel();
    per_radius = 1.0 / radius;
    float side = float(rows);
    // A small field is seen from nearer by, and has a lower swell.
    float scale = min((side + 1.0) / 12.0, 1.0);
    lift = scale * wave * (1.0 + 0.25 * beat);
    low_corner = vec3(0.0, -lift - radius, 0.0);
    high_corner = vec3(side, lift + radius, side);

    vec2 down = heading(clamp(tilt + 60.0 * (0.5 - POINTER.y), 15.0, 90.0) / 360.0);
    vec2 around = heading(orbit_turns + 0.07 + 0.5 * (POINTER.x - 0.5));
    vec3 back = vec3(around.y * down.x, down.y, around.x * down.x);
    vec3 right = vec3(around.x, 0.0, -around.y);
    mat3 to_world = mat3(right, cross(back, right), back);
    to_view = transpose(to_world);
    // The eye stays above the highest crest that a beat can raise.
    float away = max(13.0 * scale / (zoom * POINTER_ZOOM), (1.4 * scale * wave + 0.7) / down.y);
    eye = vec3(0.5 * side, 0.0, 0.5 * side) + away * back;
    horizon = 2.4 * away + 4.0;
    fog = 1.6 / horizon;

    float bound = length(vec2(0.7072 * (side - 1.0), lift)) + radius;
    float reach = FOCAL * bound * inversesqrt(max(away * away - bound * bound, 1e-6));
    sight = to_world * vec3(shrink_to(vec2(-reach), vec2(reach)), -FOCAL);
}
