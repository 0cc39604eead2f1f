// Reading a picture between its pixels. Pictures hold straight alpha, so the GPU's own filter
// would let clear pixels bleed into their neighbours. These return premultiplied colour.
#ifndef VITRAIL_PICTURE
#define VITRAIL_PICTURE
#include "color.glsl"

// A place folded back into 0..1, as if the picture stood between mirrors.
vec2 mirrored(vec2 uv) { return 1.0 - abs(1.0 - 2.0 * fract(0.5 * uv)); }

// The pixel that holds `uv`. Past an edge, the pixel on the edge.
vec4 picture_pixel(sampler2D picture, vec2 uv) {
    vec2 size = vec2(textureSize(picture, 0));
    return premultiply(texelFetch(picture, ivec2(clamp(uv * size, vec2(0.0), size - 1.0)), 0));
}

// The four pixels around `uv`, blended.
vec4 picture_at(sampler2D picture, vec2 uv) {
    vec2 size = vec2(textureSize(picture, 0));
    vec2 place = clamp(uv * size - 0.5, vec2(0.0), size - 1.0);
    ivec2 low = ivec2(place), high = min(low + 1, ivec2(size) - 1);
    vec2 share = place - vec2(low);
    return mix(mix(premultiply(texelFetch(picture, low, 0)),
                   premultiply(texelFetch(picture, ivec2(high.x, low.y), 0)), share.x),
               mix(premultiply(texelFetch(picture, ivec2(low.x, high.y), 0)),
                   premultiply(texelFetch(picture, high, 0)), share.x), share.y);
}

// For a buffer of half the size, whose pixels are `pixel` across: the parts above a brightness, or
// all at -1. The four pixels are judged before they are blended, or moving lines would flicker.
vec4 picture_halved(sampler2D picture, vec2 uv, vec2 pixel, float threshold) {
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 4; i++) {
        vec4 color = picture_pixel(picture, uv + (vec2(i & 1, i >> 1) - 0.5) * 0.5 * pixel);
        float peak = max(color.r, max(color.g, color.b));
        sum += color * smoothstep(-0.25, 0.35, peak - threshold);
    }
    return 0.25 * sum;
}

// How much of a pixel at `uv` lies inside the picture, when a pixel is `pixel` of it across.
float picture_cover(vec2 uv, vec2 pixel) {
    vec2 inside = clamp(0.5 + (0.5 - abs(uv - 0.5)) / pixel, 0.0, 1.0);
    return inside.x * inside.y;
}

// A length in pixels of a 1080-line picture, as a share of the width and the height of a frame.
vec2 from_1080(vec2 pixels, vec2 frame) { return pixels / 1080.0 * vec2(frame.y / frame.x, 1.0); }

// Light laid on a premultiplied colour as by a second projector. It shows on clear pixels too.
vec4 add_light(vec4 color, vec3 light) {
    light = clamp(light, 0.0, 1.0);
    return color + (1.0 - color) * vec4(light, max(light.r, max(light.g, light.b)));
}

#endif
