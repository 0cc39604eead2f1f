/*{
  "ISFVSN": "2",
  "DESCRIPTION": "Curtains of polar light ripple across the sky.",
  "CATEGORIES": ["Landscape", "Light"],
  "INPUTS": [
    {"NAME": "speed", "TYPE": "float", "DEFAULT": 0.3, "MIN": -2.0, "MAX": 2.0,
     "PHASE": "drift", "PERIOD": 2048.0,
     "DESCRIPTION": "How fast the curtains move."},
    {"NAME": "height", "TYPE": "float", "DEFAULT": 0.55, "MIN": 0.1, "MAX": 1.0,
     "DESCRIPTION": "How far the rays reach upwards."},
    {"NAME": "folds", "TYPE": "float", "DEFAULT": 0.55, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "How much the hems wander."},
    {"NAME": "rays", "TYPE": "float", "DEFAULT": 0.6, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "From a soft veil to distinct rays."},
    {"NAME": "palette", "TYPE": "float", "DEFAULT": 3.0, "MIN": 0.0, "MAX": 7.0,
     "DESCRIPTION": "Neon, ember, ocean, aurora, sunset, glass, candy, silver; fractions blend."},
    {"NAME": "brightness", "TYPE": "float", "DEFAULT": 1.0, "MIN": 0.4, "MAX": 3.0,
     "DESCRIPTION": "How strongly they glow."},
    {"NAME": "stars", "TYPE": "float", "DEFAULT": 0.5, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "How many stars show."},
    {"NAME": "react", "TYPE": "float", "DEFAULT": 0.5, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "Each curtain follows a band, and the rays leap on the beat."}
  ],
  "PASSES": [
    {"TARGET": "curtains", "FLOAT": true, "HEIGHT": 5},
    {"TARGET": "veils",
     "WIDTH": "$WIDTH*max(0.5,min(1,360/$HEIGHT))", "HEIGHT": "max($HEIGHT/2,min($HEIGHT,360))"},
    {}
  ]
}*/
#include "color.glsl"
#include "frame.glsl"
#include "noise.glsl"
#include "hash.glsl"

const int CURTAINS = 5;

// A curtain at `x` along it: the height of its hem, its brightness, and how fast that falls off.
vec4 curtain_at(float x, int index) {
    float n = float(index), t = drift / 8.0, near = 1.0 - 0.14 * n;
    x /= near;
    vec3 bend = noise_slope(vec2(1.1 * x + 11.3 * n + t, 2.0 * t + 5.1 * n));
    float hem = 0.2 - 0.25 * n + 0.16 * x * near * cos(2.4 * n + 0.5)
        + folds * near * (0.7 * bend.z + 0.1 * noise(vec2(4.0 * x - 4.0 * t, n + 0.5)));
    float along = x + 0.35 * bend.z;
    float streak = noise(vec2(34.0 * along, 9.0 * t + n))
        + noise(vec2(11.0 * along + 6.0 * t, 5.0 * t + 3.0 * n));
    float presence = smoothstep(-0.5, 0.5, noise(vec2(0.9 * x - 2.0 * t, 7.7 * n + t + 0.4)));
    float level = bands(react)[index % 3];
    float tall = height * near * (1.0 + 0.5 * rays * streak) * (1.0 + 0.2 * pulse(react));
    return vec4(hem, near * (0.04 + 1.2 * presence * presence) * (1.0 + 0.7 * rays * streak)
        * (1.0 + 0.4 * level), 1.0 / max(tall, 0.02), 1.0);
}

vec3 all_curtains() {
    // The rays lean towards a point high overhead.
    float y = 2.0 * isf_FragNormCoord.y - 1.0;
    float x = 0.5 + (isf_FragNormCoord.x - 0.5) * min(0.45 * RENDERSIZE.x / RENDERSIZE.y, 0.8)
        / (1.0 - 0.2 * y);
    vec3 sum = vec3(0.0);
    for (int i = 0; i < CURTAINS; i++) {
        vec4 curtain = texture(curtains, vec2(x, (float(i) + 0.5) / float(CURTAINS)));
        float above = y - curtain.x, up = max(above, 0.0) * curtain.z;
        float lit = curtain.y * smoothstep(-0.04, 0.05, above), fall = 1.0 / (1.0 + up * up);
        // The three colours lie one above the other.
        float low = exp2(-6.0 * up);
        sum += lit * vec3(0.7 * fall * fall * min(2.0 * up, 1.0), 0.9 * sqrt(low) * fall,
            1.3 * low);
        sum.y += 0.03 / (1.0 + 20.0 * above * above);
    }
    // Squared, so that colours stay rich where curtains overlap.
    vec3 light = 1.7 * sum.x * palette_stop(palette, 0)
               + 0.8 * sum.y * to_linear(palette_stop(palette, 1))
               + 1.3 * sum.z * to_linear(palette_stop(palette, 2));
    return soft_clip(brightness * light);
}

float starlight() {
    vec2 grid = 14.0 * to_frame(isf_FragNormCoord);
    vec4 star = hash4(grid);
    float radius = max(0.035, 14.0 * frame_pixel());
    float spot = max(1.0 - distance(fract(grid), 0.2 + 0.6 * star.xy) / radius, 0.0) * 0.035
        / radius;
    return spot * max(stars - star.z, 0.0) * (2.0 + 4.0 * abs(fract(drift + star.w) - 0.5));
}

// The curtains are soft, so a quarter of the pixels hold them. Only the stars need all.
void main() {
    vec2 uv = isf_FragNormCoord;
    if (PASSINDEX == 0) gl_FragColor = curtain_at(4.0 * uv.x - 2.0, int(gl_FragCoord.y));
    else if (PASSINDEX == 1) gl_FragColor = vec4(all_curtains(), 1.0);
    else gl_FragColor = alpha_from_light(texture(veils, uv).rgb + starlight());
}
