// Smooth noise in about -1..1, with features about one unit across.
// Every function here repeats after NOISE_PERIOD along each axis. Give a phase that PERIOD, add it
// to a coordinate (whole multiples of it are fine too), and it wraps without a seam.
// A `_slope` function returns the exact gradient first and the value last.
#ifndef VITRAIL_NOISE
#define VITRAIL_NOISE

const float NOISE_PERIOD = 256.0;

// Random bits for four lattice points, each `steps` on from `cell`. Axes sit ten bits apart in a
// word, so that one mask wraps them all.
uvec4 noise_corners(ivec3 cell, uvec4 steps) {
    uvec3 wrapped = uvec3(cell & 255);
    uvec4 n = ((wrapped.x | wrapped.y << 10 | wrapped.z << 20) + steps) & 0x0ff3fcffu;
    n = (n ^ 0x2c9277b5u) * 0x9e3779b1u;
    return (n ^ (n >> 15)) * 0x6c8e9cf5u;
}

// The leading bits of four words, as numbers in -1..1.
vec4 noise_signed(uvec4 bits) { return vec4(ivec4(bits)) / 2147483648.0; }

// Simplex noise in space: (gradient, value).
vec4 noise_slope(vec3 p) {
    // This shear makes cubes of the tetrahedral lattice, and keeps whole periods whole.
    vec3 sheared = p.yzx + p.zxy;
    vec3 cell = floor(sheared);
    vec3 f = sheared - cell;
    // The tetrahedron's corners lie along the path that takes the largest axis first.
    bool xy = f.x >= f.y, yz = f.y >= f.z, xz = f.x >= f.z;
    bvec3 first = bvec3(xy && xz, !xy && yz, !xz && !yz);
    bvec3 second = bvec3(xy || xz, !xy || yz, !xz || !yz);
    uvec4 bits = noise_corners(ivec3(cell), uvec4(
        0u, first.x ? 1u : first.y ? 0x400u : 0x100000u,
        !second.x ? 0x100400u : !second.y ? 0x100001u : 0x401u, 0x100401u));

    vec3 from = 0.5 * (f.x + f.y + f.z) - f;
    vec3 a = vec3(first), b = vec3(second);
    vec4 x = from.x + vec4(0.0, a.x - 0.5, b.x - 1.0, -0.5);
    vec4 y = from.y + vec4(0.0, a.y - 0.5, b.y - 1.0, -0.5);
    vec4 z = from.z + vec4(0.0, a.z - 0.5, b.z - 1.0, -0.5);
    vec4 gx = noise_signed(bits), gy = noise_signed(bits << 7), gz = noise_signed(bits << 14);

    vec4 reach = max(0.5 - x * x - y * y - z * z, 0.0);
    vec4 ramp = gx * x + gy * y + gz * z;
    vec4 weight = reach * reach * reach;
    vec4 fall = -6.0 * reach * reach * ramp;
    return 36.0 * vec4(dot(weight, gx) + dot(fall, x), dot(weight, gy) + dot(fall, y),
                       dot(weight, gz) + dot(fall, z), dot(weight, ramp));
}

// Gradient noise in the plane: (gradient, value). About half the cost of the one in space.
vec3 noise_slope(vec2 p) {
    vec2 cell = floor(p);
    vec2 f = p - cell;
    uvec4 bits = noise_corners(ivec3(ivec2(cell), 0), uvec4(0u, 1u, 0x400u, 0x401u));
    vec4 gx = noise_signed(bits), gy = noise_signed(bits << 10);
    vec4 ramp = gx * (f.x - vec4(0.0, 1.0, 0.0, 1.0)) + gy * (f.y - vec4(0.0, 0.0, 1.0, 1.0));
    vec2 s = f * f * f * (10.0 + f * (6.0 * f - 15.0));
    vec2 ds = 30.0 * f * f * (1.0 - f) * (1.0 - f);
    vec4 weight = vec4(1.0 - s.x, s.x, 1.0 - s.x, s.x) * vec4(1.0 - s.y, 1.0 - s.y, s.y, s.y);
    vec2 across = vec2(mix(ramp.y - ramp.x, ramp.w - ramp.z, s.y),
                       mix(ramp.z - ramp.x, ramp.w - ramp.y, s.x));
    return 1.5 * vec3(vec2(dot(weight, gx), dot(weight, gy)) + ds * across, dot(weight, ramp));
}

// The value alone, on a line, in the plane or in space.
float noise(float x) { return noise_slope(vec2(x, 0.37)).z; }
float noise(vec2 p) { return noise_slope(p).z; }
float noise(vec3 p) { return noise_slope(p).w; }

// Octaves of noise, each twice as fine and half as strong as the last; the first has weight 1/2.
// A fraction of an octave fades it in. The loops test last: software renderers run a loop's body
// once more when it tests first.
vec4 fbm_slope(vec3 p, float octaves) {
    vec4 sum = vec4(0.0);
    float weight = 0.5, left = octaves;
    do {
        sum += noise_slope(p) * vec4(0.5, 0.5, 0.5, weight) * clamp(left, 0.0, 1.0);
        p = 2.0 * p + vec3(17.3, 5.7, 11.1);
        weight *= 0.5;
    } while (--left > 0.0);
    return sum;
}
vec3 fbm_slope(vec2 p, float octaves) {
    vec3 sum = vec3(0.0);
    float weight = 0.5, left = octaves;
    do {
        sum += noise_slope(p) * vec3(0.5, 0.5, weight) * clamp(left, 0.0, 1.0);
        p = 2.0 * p + vec2(17.3, 5.7);
        weight *= 0.5;
    } while (--left > 0.0);
    return sum;
}

// The value alone.
float fbm(vec2 p, float octaves) { return fbm_slope(p, octaves).z; }
float fbm(vec3 p, float octaves) { return fbm_slope(p, octaves).w; }

#endif
