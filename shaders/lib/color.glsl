// Colours are sRGB-encoded and 0..1, as on the screen, unless a name says linear.
#ifndef VITRAIL_COLOR
#define VITRAIL_COLOR

// Brightness as the eye weighs it (Rec. 709).
float luma(vec3 color) { return dot(color, vec3(0.2126, 0.7152, 0.0722)); }

// To light that can be added up, and back. A gamma of 2: close, and far cheaper than the true curve.
vec3 to_linear(vec3 color) { return color * color; }
vec3 from_linear(vec3 light) { return sqrt(max(light, 0.0)); }

// Hue (in turns), saturation and value to a colour, and back.
vec3 from_hsv(vec3 hsv) {
    vec3 away = abs(fract(hsv.x + vec3(0.5, 1.0 / 6.0, 5.0 / 6.0)) - 0.5);
    return hsv.z * (1.0 - hsv.y * clamp(6.0 * away - 1.0, 0.0, 1.0));
}
vec3 to_hsv(vec3 color) {
    float high = max(color.r, max(color.g, color.b));
    float spread = high - min(color.r, min(color.g, color.b));
    vec3 lean = (color.gbr - color.brg) / max(spread, 1e-9) + vec3(0.0, 2.0, 4.0);
    float sixths = high == color.r ? lean.r : high == color.g ? lean.g : lean.b;
    return vec3(fract(sixths / 6.0), spread / max(high, 1e-9), high);
}

// The colour turned about the grey axis; a third of a turn takes red to green.
vec3 turn_hue(vec3 color, float turns) {
    float angle = 6.28318531 * turns;
    vec3 grey = vec3((color.r + color.g + color.b) / 3.0);
    return grey + (color - grey) * cos(angle) + (color.brg - color.gbr) * 0.57735027 * sin(angle);
}

// A smooth loop through three colours, which repeats when `t` grows by 1.
vec3 color_loop(float t, vec3 a, vec3 b, vec3 c) {
    vec3 weight = smoothstep(0.0, 1.0, 1.0 - 3.0 * abs(fract(t + vec3(3.0, 1.0, 5.0) / 6.0) - 0.5));
    return a * weight.x + b * weight.y + c * weight.z;
}

// Three colours for each palette: deep, middle and bright.
const int PALETTE_COUNT = 8;
const vec3 PALETTE_COLORS[24] = vec3[24](
    vec3(0.22, 0.05, 0.75), vec3(1.00, 0.12, 0.58), vec3(0.15, 0.88, 1.00),  // 0 neon
    vec3(0.55, 0.02, 0.16), vec3(1.00, 0.33, 0.04), vec3(1.00, 0.86, 0.42),  // 1 ember
    vec3(0.02, 0.14, 0.62), vec3(0.00, 0.62, 0.90), vec3(0.72, 1.00, 0.95),  // 2 ocean
    vec3(0.32, 0.08, 0.72), vec3(0.00, 0.72, 0.66), vec3(0.62, 1.00, 0.36),  // 3 aurora
    vec3(0.30, 0.06, 0.58), vec3(1.00, 0.24, 0.36), vec3(1.00, 0.76, 0.28),  // 4 sunset
    vec3(0.04, 0.20, 0.90), vec3(0.92, 0.06, 0.20), vec3(1.00, 0.78, 0.10),  // 5 glass
    vec3(0.42, 0.36, 1.00), vec3(1.00, 0.50, 0.80), vec3(0.62, 1.00, 0.88),  // 6 candy
    vec3(0.20, 0.22, 0.28), vec3(0.58, 0.62, 0.70), vec3(1.00, 1.00, 1.00)); // 7 silver

// One of a palette's three colours. `which` runs 0..7, and a fraction blends two neighbours.
vec3 palette_stop(float which, int stop) {
    int low = int(floor(which)) & 7;
    return mix(PALETTE_COLORS[3 * low + stop], PALETTE_COLORS[3 * ((low + 1) & 7) + stop],
               fract(which));
}

// A palette as a loop, which repeats when `t` grows by 1.
vec3 palette_loop(float which, float t) {
    return color_loop(t, palette_stop(which, 0), palette_stop(which, 1), palette_stop(which, 2));
}

// A palette as a ramp: black at 0, then deep, middle and, at 1, bright.
vec3 palette_ramp(float which, float t) {
    vec3 rise = clamp(3.0 * t - vec3(0.0, 1.0, 2.0), 0.0, 1.0);
    vec3 color = mix(palette_stop(which, 0) * rise.x, palette_stop(which, 1), rise.y);
    return mix(color, palette_stop(which, 2), rise.z);
}

// Any amount of light brought into 0..1: dim light is kept, and bright light burns towards white.
vec3 soft_clip(vec3 light) { return light * inversesqrt(1.0 + light * light); }

// Light on black as a straight-alpha colour: the same over black, and clear where it is dark.
vec4 alpha_from_light(vec3 light) {
    light = clamp(light, 0.0, 1.0);
    float alpha = max(light.r, max(light.g, light.b));
    return vec4(light * (1.0 / max(alpha, 1e-6)), alpha);
}

// Between straight alpha, which shaders read and write, and the form that is right to mix.
vec4 premultiply(vec4 color) { return vec4(color.rgb * color.a, color.a); }
vec4 unpremultiply(vec4 color) { return vec4(color.rgb * (1.0 / max(color.a, 1e-6)), color.a); }

#endif
