/*{
  "ISFVSN": "2",
  "DESCRIPTION": "A field of polished spheres on a swell, lit and shaded by depth. The pointer orbits.",
  "CATEGORIES": ["Generator", "3D"],
  "INPUTS": [
    {"NAME": "wave", "TYPE": "float", "DEFAULT": 0.8, "MIN": 0, "MAX": 1.5, "DESCRIPTION": "The height of the swell"},
    {"NAME": "radius", "TYPE": "float", "DEFAULT": 0.47, "MIN": 0.25, "MAX": 0.5, "DESCRIPTION": "At 0.5 they touch"},
    {"NAME": "speed", "TYPE": "float", "DEFAULT": 0.2, "MIN": -1.5, "MAX": 1.5, "PHASE": "rolled", "PERIOD": 4, "DESCRIPTION": "Waves a second"},
    {"NAME": "zoom", "TYPE": "float", "DEFAULT": 1.2, "MIN": 0.6, "MAX": 3, "DESCRIPTION": "How close the eye is"},
    {"NAME": "tilt", "TYPE": "float", "DEFAULT": 48, "MIN": 20, "MAX": 90, "DESCRIPTION": "Degrees that the eye looks down"},
    {"NAME": "orbit", "TYPE": "float", "DEFAULT": 0.008, "MIN": -0.15, "MAX": 0.15, "PHASE": "orbit_turns", "DESCRIPTION": "Turns a second"},
    {"NAME": "palette", "TYPE": "float", "DEFAULT": 2, "MIN": 0, "MAX": 7, "DESCRIPTION": "Neon, ember, ocean, aurora, sunset, glass, candy, silver"},
    {"NAME": "gloss", "TYPE": "float", "DEFAULT": 0.85, "MIN": 0, "MAX": 1, "DESCRIPTION": "From depth shading alone to polished"},
    {"NAME": "rows", "TYPE": "long", "DEFAULT": 48, "MIN": 1, "MAX": 64, "DESCRIPTION": "Spheres along a side of the field"},
    {"NAME": "react", "TYPE": "float", "DEFAULT": 0.5, "MIN": 0, "MAX": 1, "DESCRIPTION": "The beat lifts the swell and lights its crests"}
  ]
}*/
#include "color.glsl"
#include "light.glsl"

in vec3 sight;
// The field lies on x and z, with one sphere over each unit square.
flat in vec3 eye, low_corner, high_corner;
flat in mat3 to_view;
flat in vec3 deep, middle, bright;
flat in float detail, per_radius, lift, beat, fog, horizon;

// Like a sine of this many turns, and much cheaper.
float sway(float turns) {
    float x = 2.0 * fract(turns) - 1.0;
    return 4.0 * x * (1.0 - abs(x));
}

void main() {
    vec3 ray = normalize(sight);
    vec3 per_unit = 1.0 / (ray + 1e-12);
    vec3 to_low = (low_corner - eye) * per_unit, to_high = (high_corner - eye) * per_unit;
    vec3 enter = min(to_low, to_high), leave = max(to_low, to_high);
    float t = max(max(enter.x, enter.z), max(enter.y, 0.0));
    float end = min(min(leave.x, leave.z), min(leave.y, horizon));
    vec2 cell = floor(eye.xz + (t + 1e-3) * ray.xz) + 0.5;
    vec2 onward = sign(per_unit.xz);
    vec2 next = (cell + 0.5 * onward - eye.xz) * per_unit.xz;

    // Most rays need one sphere; those on an outline also need what lies behind it.
    vec4 color = vec4(0.0);
    do {
        // A centre, from the eye, and its place on the swell. One behind the eye stands for none.
        vec4 found = vec4(-ray, 0.0);
        bool hit;
        do {
            vec2 place = cell - 0.5 * float(rows);
            float crest = 0.65 * sway(0.13 * length(place) - rolled)
                + 0.35 * sway(dot(place, vec2(0.07, 0.045)) + 0.75 * rolled);
            vec3 centre = vec3(cell.x, lift * crest, cell.y) - eye;
            vec3 miss = cross(centre, ray);
            hit = t < end && dot(miss, miss) < radius * radius;
            if (hit) found = vec4(centre, crest);
            vec2 crossed = next.x < next.y ? vec2(1.0, 0.0) : vec2(0.0, 1.0);
            t = min(next.x, next.y);
            cell += crossed * onward;
            next += crossed * abs(per_unit.xz);
        } while (!hit && t < end);

        float along = dot(found.xyz, ray);
        vec3 from = along * ray - found.xyz;  // from the centre to the ray's nearest point
        float room = radius * radius - dot(from, from);
        float half_chord = sqrt(max(room, 0.0));
        float facing = half_chord * per_radius;
        vec3 normal = from * per_radius - facing * ray;
        float pixels = detail / along;  // across a radius
        float cover = clamp(0.5 * room * per_radius * per_radius * pixels, 0.0, 1.0);

        float height = 0.5 + 0.5 * found.w;
        vec3 ink = middle + found.w * (found.w < 0.0 ? middle - deep : bright - middle);
        vec3 mirrored = to_view * (ray + 2.0 * facing * normal);
        // Neighbours shade the underside, and the troughs.
        float open = (0.62 + 0.38 * normal.y) * (0.85 + height * (0.25 + 0.4 * beat * height));
        float key = 0.95 + 0.3 * dot(mirrored, KEY_LAMP);
        float shine = lamps(mirrored, min(0.4 * pixels * facing, 30.0));
        // The nearer a part of a sphere is, the brighter, and far ones sink into the dark.
        float near = clamp(1.6 - (along - half_chord) * fog, 0.0, 1.0);
        vec3 paint = ink * (0.3 + 0.7 * facing) * mix(1.0, open * key, gloss)
            + gloss * open * (0.7 * shine + fresnel(facing) * middle);
        color += (1.0 - color.a) * cover * vec4(min(paint, 1.0) * near * near, min(3.0 * near, 1.0));
    } while (color.a < 0.98 && t < end);
    gl_FragColor = unpremultiply(color);
}
