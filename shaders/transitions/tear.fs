/*{
  "ISFVSN": "2",
  "DESCRIPTION": "Rows slip sideways and switch over, like a signal losing its lock.",
  "CATEGORIES": ["Glitch"],
  "OPAQUE": true,
  "INPUTS": [
    {"NAME": "startImage", "TYPE": "image"},
    {"NAME": "endImage", "TYPE": "image"},
    {"NAME": "progress", "TYPE": "float", "DEFAULT": 0.0, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "From the first picture to the second."},
    {"NAME": "rows", "TYPE": "float", "DEFAULT": 28.0, "MIN": 4.0, "MAX": 120.0,
     "DESCRIPTION": "Rows from top to bottom."},
    {"NAME": "slip", "TYPE": "float", "DEFAULT": 0.3, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "How far they slip, in frame widths."}
  ]
}*/
#include "hash.glsl"
#include "picture.glsl"
#include "reveal.glsl"

void main() {
    vec2 uv = isf_FragNormCoord;
    float split_in = exp2(floor(3.0 * hash1(0.5 * rows * uv.y)) - 1.0);
    vec2 row = hash2(vec2(rows * uv.y * split_in, split_in));
    float stage = revealed(row.x, progress, 1.0);
    float wild = 1.0 - abs(2.0 * stage - 1.0);
    float shift = slip * (2.0 * row.y - 1.0) * wild * wild;
    vec2 at = vec2(fract(uv.x + shift), uv.y), lagging = vec2(fract(uv.x + 0.85 * shift), uv.y);
    vec4 color = stage < 0.5 ? picture_pixel(startImage, at) : picture_pixel(endImage, at);
    vec4 red = stage < 0.5 ? picture_pixel(startImage, lagging) : picture_pixel(endImage, lagging);
    gl_FragColor = unpremultiply(vec4(red.r, color.gb, max(red.a, color.a)));
}
