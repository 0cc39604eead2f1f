/*{
  "ISFVSN": "2",
  "DESCRIPTION": "Fans of laser beams sweep through drifting haze.",
  "CATEGORIES": ["Light"],
  "INPUTS": [
    {"NAME": "speed", "TYPE": "float", "DEFAULT": 0.12, "MIN": -1.0, "MAX": 1.0,
     "PHASE": "sweep", "PERIOD": 8.0,
     "DESCRIPTION": "Sweeps a second."},
    {"NAME": "spread", "TYPE": "float", "DEFAULT": 0.55, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "How wide each fan opens."},
    {"NAME": "beams", "TYPE": "float", "DEFAULT": 9.0, "MIN": 1.0, "MAX": 16.0,
     "DESCRIPTION": "Beams in a fan; rounded to a whole number."},
    {"NAME": "heads", "TYPE": "float", "DEFAULT": 4.0, "MIN": 1.0, "MAX": 6.0,
     "DESCRIPTION": "Projectors; rounded to a whole number."},
    {"NAME": "palette", "TYPE": "float", "DEFAULT": 0.0, "MIN": 0.0, "MAX": 7.0,
     "DESCRIPTION": "Neon, ember, ocean, aurora, sunset, glass, candy, silver; fractions blend."},
    {"NAME": "haze", "TYPE": "float", "DEFAULT": 0.55, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "How much smoke the beams light up."},
    {"NAME": "thickness", "TYPE": "float", "DEFAULT": 0.3, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "The width of a beam."},
    {"NAME": "angle", "TYPE": "float", "DEFAULT": 0.0, "MIN": -0.5, "MAX": 0.5,
     "DESCRIPTION": "Turns the rig; 0.5 hangs it from the ceiling."},
    {"NAME": "react", "TYPE": "float", "DEFAULT": 0.5, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "The fans kick open with the music, and the beat passes from head to head."}
  ],
  "PASSES": [
    {"TARGET": "smoke", "WIDTH": "96*$WIDTH/$HEIGHT", "HEIGHT": 96},
    {"TARGET": "rig", "FLOAT": true, "WIDTH": 6, "HEIGHT": 2},
    {}
  ]
}*/
#include "color.glsl"
#include "frame.glsl"
#include "noise.glsl"

// What is the same for every pixel of a head. Row 0 holds its aim, the tangent between its beams
// and its place; row 1 holds its colour.
vec4 head_at(ivec2 place, float count, float fan) {
    float side = (2.0 * float(place.x) + 1.0) / count - 1.0, t = TAU * sweep;
    float aim = 0.25 + side * (0.02 + 0.08 * sin(t + 2.0 * abs(side))) + 0.04 * sin(0.375 * t);
    float opening = spread * (0.65 + 0.35 * sin(0.75 * t + 3.0 * abs(side) + 1.0))
        * (2.6 + 0.7 * pulse(react));
    float turn = float(mod(floor(BEAT), 2.0) == mod(float(place.x), 2.0));
    float stop = 1.0 + floor(0.375 * sweep) + smoothstep(0.85, 1.0, fract(0.375 * sweep));
    vec3 color = palette_loop(palette, (float(min(place.x, int(count) - 1 - place.x)) + stop)
        / 3.0);
    // A laser's colour is pure, even between two of the palette's; blues get more power.
    color = to_linear(color / max(color.r, max(color.g, color.b)));
    color *= (1.0 + react * turn * swell(BEAT_PHASE)) / (0.45 + 0.7 * luma(color));
    return place.y == 0 ? vec4(heading(aim), max(opening / fan, 1e-4), side) : vec4(color, 1.0);
}

void main() {
    vec2 p = to_frame(isf_FragNormCoord);
    float count = floor(heads + 0.5), fan = floor(beams + 0.5);
    if (PASSINDEX == 0) {
        vec2 wind = heading(sweep / 8.0);
        float cloud = noise(1.3 * p + 3.0 * wind) + 0.5 * noise(3.1 * p - 5.0 * wind.yx)
            + 0.25 * noise(7.0 * p + 8.0 * wind);
        gl_FragColor = vec4(vec3(0.5 + 0.5 * cloud), 1.0);
        return;
    }
    if (PASSINDEX == 1) {
        gl_FragColor = head_at(ivec2(gl_FragCoord.xy), count, fan);
        return;
    }
    float cloud = texture(smoke, isf_FragNormCoord).r;
    cloud = mix(1.0, 3.6 * cloud * cloud, haze);
    p = rotation(-angle) * p;
    vec2 stage = mix(frame_corner(), frame_corner().yx, abs(heading(angle).y));
    float width = 0.002 + 0.007 * thickness, seen = max(width, 0.7 * frame_pixel());

    vec3 light = vec3(0.0);
    float outermost = 0.5 * (fan - 1.0);
    int i = 0;
    do {
        vec4 head = texelFetch(rig, ivec2(i, 0), 0);
        vec2 from_head = p - stage * vec2(0.95 * head.w, -0.92);
        float ahead = max(dot(from_head, head.xy), 1e-4);
        float aside = from_head.x * head.y - from_head.y * head.x;
        // Beams are evenly spaced in tangent, so the nearest one is found by rounding.
        float slot = aside / (ahead * head.z);
        float tangent = head.z * (floor(clamp(slot, -outermost, outermost) + outermost + 0.5)
            - outermost);
        float gap = aside - tangent * ahead, square = dot(from_head, from_head);
        float core = width * seen / (seen * seen + gap * gap + max(-dot(from_head, head.xy), 0.0));
        float past_fan = max(abs(slot) - outermost, 0.0) * head.z;
        float sheet = 0.35 * haze / (1.0 + 40.0 * past_fan * past_fan);
        float power = (2.4 * core + sheet) * cloud * inversesqrt(0.4 + square)
            + 0.003 / (0.0005 + square);
        light += (texelFetch(rig, ivec2(i, 1), 0).rgb + 0.1 * core) * power;
    } while (++i < int(count));
    gl_FragColor = alpha_from_light(soft_clip(light));
}
