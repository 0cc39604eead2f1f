/*{
  "ISFVSN": "2",
  "DESCRIPTION": "A ball of mercury, kneaded by noise, that mirrors a studio.",
  "CATEGORIES": ["Generator", "3D"],
  "INPUTS": [
    {"NAME": "amplitude", "TYPE": "float", "DEFAULT": 0.6, "MIN": 0, "MAX": 2, "DESCRIPTION": "How far the noise pushes the surface"},
    {"NAME": "frequency", "TYPE": "float", "DEFAULT": 0.7, "MIN": 0.2, "MAX": 2.5, "DESCRIPTION": "From a few swells to many folds"},
    {"NAME": "flow", "TYPE": "float", "DEFAULT": 0.12, "MIN": 0, "MAX": 3, "PHASE": "drift", "PERIOD": 256, "DESCRIPTION": "How fast the noise streams through"},
    {"NAME": "zoom", "TYPE": "float", "DEFAULT": 3.8, "MIN": 0.6, "MAX": 7, "DESCRIPTION": "From a drop to a wall of metal"},
    {"NAME": "octaves", "TYPE": "float", "DEFAULT": 1, "MIN": 1, "MAX": 5, "DESCRIPTION": "From mercury to crumpled foil"},
    {"NAME": "tint", "TYPE": "float", "DEFAULT": 0.6, "MIN": 0, "MAX": 1, "DESCRIPTION": "From white light to coloured light"},
    {"NAME": "polish", "TYPE": "float", "DEFAULT": 0.8, "MIN": 0, "MAX": 1, "DESCRIPTION": "From satin to mirror"},
    {"NAME": "orbit", "TYPE": "float", "DEFAULT": 0.02, "MIN": -0.3, "MAX": 0.3, "PHASE": "orbit_turns", "DESCRIPTION": "Turns of the lights a second"},
    {"NAME": "sky", "TYPE": "color", "DEFAULT": [0.15, 0.55, 1, 1], "DESCRIPTION": "The light from above"},
    {"NAME": "ground", "TYPE": "color", "DEFAULT": [0.85, 0.2, 0.75, 1], "DESCRIPTION": "The light from below"},
    {"NAME": "metal", "TYPE": "color", "DEFAULT": [0.96, 0.97, 1, 1], "DESCRIPTION": "The metal's own colour"},
    {"NAME": "react", "TYPE": "float", "DEFAULT": 0.5, "MIN": 0, "MAX": 1, "DESCRIPTION": "The beat swells the folds, and treble brightens the glints"}
  ]
}*/
#include "color.glsl"
#include "light.glsl"
#include "noise.glsl"
#include "sdf.glsl"

in vec2 lens;  // where the ray crosses the plane one unit before the eye
flat in float push, bound, bend, pixel;
flat in vec2 lights;
flat in vec3 sky_light, ground_light;

const float PEAK = 0.5;
const vec3 EYE = vec3(0.0, 0.0, 4.0);

// The gradient and value of the field whose zero is the surface.
vec4 field(vec3 p) {
    float from_centre = length(p);
    vec4 folds = fbm_slope(p * frequency + drift, octaves);
    // The rare tall peak is rounded off, so that the surface stays inside `bound`.
    float squeeze = inversesqrt(1.0 + folds.w * folds.w / (PEAK * PEAK));
    folds *= 1.25 * push * squeeze * vec4(vec3(squeeze * squeeze), 1.0);
    return vec4(p / from_centre + folds.xyz * frequency, from_centre - 1.5 + folds.w);
}

void main() {
    vec3 ray = normalize(vec3(lens, -1.0));
    vec2 span = ray_sphere(EYE, ray, bound);
    float t = span.x;
    vec2 between = vec2(t, 1e3);  // the last place found outside, and the last inside
    float gap = 1e3;  // the narrowest miss so far, in pixels
    vec4 here;
    bool hit;
    int steps = 0;
    do {
        here = field(EYE + t * ray);
        float slope = dot(here.xyz, ray);
        float pixels = here.w * inversesqrt(dot(here.xyz, here.xyz)) / (pixel * t);
        hit = abs(here.w) < -pixel * slope || between.y - between.x < pixel;
        bool outside = here.w > 0.0;
        between = outside ? vec2(t, between.y) : vec2(between.x, t);
        // Only a ray that is leaving again has missed.
        if (outside && slope > -0.05) gap = min(gap, pixels);
        // The slope is known and it turns by about `bend` at most, so the field stays above a
        // parabola: go to its root. That nears a surface like Newton's method, and slips past
        // outlines where plain sphere tracing crawls.
        float root = (slope + sqrt(max(slope * slope + 2.0 * bend * here.w, 0.0))) / bend;
        float next = t + (outside ? max(root, 0.3 * here.w) : here.w / max(-slope, 1e-3));
        if (next <= between.x || next >= between.y) next = 0.5 * (between.x + between.y);
        if (!hit) t = next;
    } while (!hit && t < span.y && ++steps < 48);
    float solid = t < span.y ? 1.0 : 0.0;

    vec3 normal = normalize(here.xyz);
    float facing = -dot(normal, ray);
    vec3 mirrored = ray + 2.0 * facing * normal;
    float blur = min(0.8 * length(fwidth(mirrored)), 0.3) + 0.004 + 0.17 * (1.0 - polish) * (1.0 - polish);
    float glint = max(dot(mirrored, vec3(0.42, 0.5, 0.757)) * 120.0 - 119.0, 0.0);
    mirrored.xz = mat2(lights.x, lights.y, -lights.y, lights.x) * mirrored.xz;
    vec3 light = studio(mirrored, blur, sky_light, ground_light);
    light += glint * (6.0 + 14.0 * react * AUDIO_HIGH) * 0.02 / (blur + 0.01);
    // Hollows see less of the room.
    light *= to_linear(metal.rgb) * clamp(length(EYE + t * ray) - 0.45, 0.35, 1.1);

    // Every outline ends in the same rim light, so a near miss needs no shading of its own.
    vec3 rim = to_linear(metal.rgb) * (0.9 + sky_light);
    float edge = fresnel(facing);
    vec3 color = from_linear(soft_clip(mix(light, rim, edge * edge)));
    float grazed = clamp(1.0 - gap, 0.0, 1.0);
    color = mix(color, from_linear(soft_clip(rim)), max(grazed, 1.0 - solid));
    gl_FragColor = vec4(color, max(solid, grazed));
}
