/*{
  "ISFVSN": "2",
  "DESCRIPTION": "The picture breaks into ever larger tiles, which turn over one by one.",
  "CATEGORIES": ["Dissolve"],
  "OPAQUE": true,
  "INPUTS": [
    {"NAME": "startImage", "TYPE": "image"},
    {"NAME": "endImage", "TYPE": "image"},
    {"NAME": "progress", "TYPE": "float", "DEFAULT": 0.0, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "From the first picture to the second."},
    {"NAME": "size", "TYPE": "float", "DEFAULT": 120.0, "MIN": 16.0, "MAX": 300.0,
     "DESCRIPTION": "The largest tile, in pixels of a 1080-line picture."}
  ]
}*/
#include "hash.glsl"
#include "picture.glsl"
#include "reveal.glsl"

void main() {
    vec2 uv = isf_FragNormCoord, largest = from_1080(vec2(size), RENDERSIZE);
    // Tiles only ever double, so that their edges stand still.
    float halvings = floor(7.0 * max(abs(2.0 * progress - 1.0) - 0.15, 0.0));
    vec2 tile = largest * exp2(-halvings);
    float share = revealed(hash1((uv - 0.5) / largest), clamp(2.0 * progress - 0.5, 0.0, 1.0), 0.4);
    uv = halvings < 5.0 ? 0.5 + (floor((uv - 0.5) / tile) + 0.51) * tile : uv;
    gl_FragColor = unpremultiply(mix(picture_pixel(startImage, uv), picture_pixel(endImage, uv),
        share));
}
