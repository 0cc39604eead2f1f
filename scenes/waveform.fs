/*{
  "ISFVSN": "2",
  "DESCRIPTION": "The sound's wave as four beams: its bass, its mids, its treble and all of it. In silence they sway.",
  "CATEGORIES": ["Generator", "Audio"],
  "INPUTS": [
    {"NAME": "height", "TYPE": "float", "DEFAULT": 0.9, "MIN": 0.15, "MAX": 1.4, "DESCRIPTION": "How far the beams swing"},
    {"NAME": "glow", "TYPE": "float", "DEFAULT": 0.5, "MIN": 0, "MAX": 1, "DESCRIPTION": "From thin lines to neon"},
    {"NAME": "fill", "TYPE": "float", "DEFAULT": 0.5, "MIN": 0, "MAX": 1, "DESCRIPTION": "Veils between the beams and their axis"},
    {"NAME": "palette", "TYPE": "float", "DEFAULT": 3, "MIN": 0, "MAX": 7, "DESCRIPTION": "Neon, ember, ocean, aurora, sunset, glass, candy, silver"},
    {"NAME": "spread", "TYPE": "float", "DEFAULT": 0, "MIN": 0, "MAX": 1, "DESCRIPTION": "Moves the beams apart"},
    {"NAME": "hold", "TYPE": "float", "DEFAULT": 0.03, "MIN": 0, "MAX": 0.2, "DESCRIPTION": "Seconds over which the wave is calmed"},
    {"NAME": "drift", "TYPE": "float", "DEFAULT": 0.3, "MIN": -2, "MAX": 2, "PHASE": "drifted", "PERIOD": 256, "DESCRIPTION": "How fast the idle wave and the ring move"},
    {"NAME": "shape", "TYPE": "long", "DEFAULT": 0, "VALUES": [0, 1], "LABELS": ["line", "ring"], "DESCRIPTION": "The beams' axis"},
    {"NAME": "sound", "TYPE": "audio", "MAX": 256},
    {"NAME": "react", "TYPE": "float", "DEFAULT": 0.5, "MIN": 0, "MAX": 1, "DESCRIPTION": "The beat widens the swing and the glow"}
  ],
  "PASSES": [
    {"TARGET": "trigger", "FLOAT": true, "WIDTH": 1, "HEIGHT": 1},
    {"TARGET": "beams", "PERSISTENT": true, "HALF": true, "WIDTH": 512, "HEIGHT": 1},
    {"TARGET": "slopes", "HALF": true, "WIDTH": 512, "HEIGHT": 1},
    {}
  ]
}*/
#include "color.glsl"
#include "frame.glsl"
#include "noise.glsl"

const float SHOWN = 0.6;  // of the wave; the rest is room to look for a trigger

float wave_at(float x) { return 2.0 * IMG_NORM_PIXEL(sound, vec2(x, 0.5)).r - 1.0; }

// Like an oscilloscope's trigger: start where the wave best rises through zero, so that a steady
// note stands still. Also finds the peak, which sets the gain.
vec4 find_start() {
    float best = -1e3, start = 0.0, peak = 0.0;
    for (float x = 0.0; x < 1.0 - SHOWN; x += 1.0 / 256.0) {
        float rise = 0.0;
        for (float i = 1.0; i < 8.0; i += 1.0) {
            float span = i * i / 512.0;
            rise += wave_at(x + 0.5 * SHOWN + span) - wave_at(x + 0.5 * SHOWN - span);
        }
        if (rise > best) { best = rise; start = x; }
        peak = max(peak, abs(wave_at(x / (1.0 - SHOWN))));
    }
    return vec4(start, peak, 0.0, 1.0);
}

// The four beams at x, which runs 0..1: bass, mid, treble and the whole wave.
vec4 trace(float x) {
    vec2 found = IMG_PIXEL(trigger, vec2(0.5)).xy;
    vec4 sum = vec4(0.0), weights = vec4(0.0);
    for (float i = -24.0; i <= 24.0; i += 1.0) {
        vec4 weight = exp(-i * i / vec4(200.0, 40.0, 8.0, 1.0));
        sum += weight * wave_at(found.x + SHOWN * x + i / 256.0);
        weights += weight;
    }
    vec4 wave = sum / (weights * max(found.y, 0.01));
    vec4 heard = vec4(-wave.x, 2.5 * (wave.y - wave.x), 3.0 * (wave.w - wave.y), wave.w);
    heard *= 1.5 * sqrt(AUDIO_LEVEL) * inversesqrt(1.0 + heard * heard);
    vec4 idle = sin(TAU * (x * vec4(1.5, 2.0, 2.5, 3.5) + fract(drifted * vec4(0.5, -0.75, 1.0, -1.25))));
    idle *= vec4(0.9, 0.8, 0.65, 0.5) * (0.8 + 0.6 * noise(vec2(2.0 * x, drifted)));
    // The ends meet the axis, which also closes the ring.
    vec4 now = (heard + idle * max(1.0 - 6.0 * AUDIO_LEVEL, 0.0)) * smoothstep(0.0, 0.25, min(x, 1.0 - x));
    return FRAMEINDEX == 0 ? now : mix(now, IMG_THIS_PIXEL(beams), exp(-TIMEDELTA / (hold + 1e-4)));
}

vec4 beams_at(float x) { return IMG_NORM_PIXEL(beams, vec2(x, 0.5)); }

vec4 draw() {
    float beat = pulse(react);
    vec2 p = to_frame(isf_FragNormCoord);
    float x = isf_FragNormCoord.x, y = p.y, run = 2.0 * frame_corner().x;
    float unit = frame_corner().y;
    if (shape == 1) {
        x = fract(2.0 * turns_of(p) + drifted / 8.0);
        y = length(p) - 0.62;
        run = PI * length(p) + 1e-3;
        unit = 0.42;
    }
    float swing = unit * height * (1.0 + 0.25 * beat) * (1.0 - 0.6 * spread);
    vec4 across = y - unit * spread * vec4(-0.66, -0.22, 0.22, 0.66);
    vec4 beam = swing * beams_at(x);
    vec4 slope = IMG_NORM_PIXEL(slopes, vec2(x, 0.5)) * swing / run;
    // Dividing by the slope keeps a beam as wide where it is steep; far off, that would streak.
    vec4 gap = abs(across - beam);
    float width = 0.003 + 0.004 * glow + 0.5 * frame_pixel();
    vec4 near = gap * inversesqrt(1.0 + slope * slope / (1.0 + 200.0 * gap * gap)) / width;
    vec4 core = 1.0 / (1.0 + near * near);
    vec4 share = clamp(across * beam / (beam * beam + 1e-5), 0.0, 1.0);
    vec4 veil = fill * share * (0.3 + 1.1 * share * share) * clamp((abs(beam) - abs(across)) / width, 0.0, 1.0);
    vec4 lit = 1.5 * core + veil + glow * (0.45 + 0.4 * beat) / (1.0 + gap * (14.0 + 30.0 * gap));

    vec3 deep = palette_stop(palette, 0), middle = palette_stop(palette, 1), bright = palette_stop(palette, 2);
    vec3 light = (1.3 * lit.x + 0.6 * lit.z) * deep + (lit.y + 0.4 * lit.z) * middle + lit.w * bright;
    return alpha_from_light(soft_clip(light + 0.3 * dot(core, core)));
}

void main() {
    float x = isf_FragNormCoord.x;
    if (PASSINDEX == 0) gl_FragColor = find_start();
    else if (PASSINDEX == 1) gl_FragColor = trace(x);
    else if (PASSINDEX == 2) gl_FragColor = 256.0 * (beams_at(x + 1.0 / 512.0) - beams_at(x - 1.0 / 512.0));
    else gl_FragColor = draw();
}
