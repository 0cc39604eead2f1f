#include "color.glsl"
#include "frame.glsl"
#include "hash.glsl"

flat out vec4 ink;
flat out float diameter;

void main() {
    // Square cells, counted from the centre, so that `count` zooms the grid and never reshuffles it.
    vec2 corner = frame_corner();
    float pitch = sqrt(4.0 * corner.x * corner.y / count);
    int columns = int(2.0 * corner.x / pitch + 0.5);
    vec2 cell = vec2(gl_VertexID % columns - columns / 2,
                     gl_VertexID / columns - int(corner.y / pitch));
    vec2 home = (cell + 0.5 * vec2(1 - columns % 2, 1)) * pitch;
    uint bits = hash_bits(cell);
    vec2 chance = bits_to2(bits), trait = bits_to2(hash_bits(bits));

    vec2 stray = sin(TAU * fract(swarm_phase / 256.0 * vec2(23.0, 37.0)));
    vec2 focus = to_frame(POINTER) + 0.6 * wander * corner * stray;
    float away = distance(home, focus);
    float reach = away / (gather * POINTER_ZOOM);
    // The power levels off, or the outer points would all leave the frame.
    float loose = pow(reach + 1e-6, power);
    loose /= 1.0 + loose;
    // Whole numbers of turns in a period, so that the phase wraps unseen.
    float turns = fract(swarm_phase / 256.0 * floor(16.0 + 64.0 * trait.x));
    vec2 scatter = 0.75 * loose * sqrt(chance.x) * heading(chance.y + turns);

    vec2 wave = ripple * heading(1.6 * away - fract(swarm_phase));
    float ring = max(1.0 - 5.0 * abs(away - 1.8 * BEAT_PHASE + 0.2), 0.0);
    ring *= ring * (1.0 - BEAT_PHASE) * react * (1.0 + AUDIO_BASS);
    vec2 lift = (home - focus) / (away + 0.25) * (0.06 * wave.y + 0.05 * ring);
    gl_Position = vec4((home + lift + scatter) / corner, 0.0, 1.0);

    float shrink = pow(max(1.0 - 0.3 * reach, 0.6), falloff);
    float mote = trait.y * trait.y * trait.y * trait.y;
    float pixels = 0.9 * size * pitch / frame_pixel() * shrink * (1.0 + 0.4 * wave.x + 0.6 * ring + 0.25 * pulse(react))
        * mix(1.0, 0.7 + 1.6 * mote, loose);
    // Apple's GPUs stop near 64 pixels. Points finer than a pixel get fainter, not smaller.
    diameter = clamp(pixels, 1.5, 62.0) + 1.0;
    gl_PointSize = diameter;
    vec3 color = palette_loop(palette, 0.7 - 0.72 * min(reach, 1.0) + 0.4 * loose * trait.x);
    color += 0.12 + 0.5 * ring + loose * mote * (0.3 + bands(react).z);
    ink = vec4(min(color, 1.0), min(pixels * pixels + 0.004, 1.0));
}
