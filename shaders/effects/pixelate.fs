/*{
  "ISFVSN": "2",
  "DESCRIPTION": "Large square pixels, or the round lamps of an LED wall.",
  "CATEGORIES": ["Stylize"],
  "OPAQUE": true,
  "INPUTS": [
    {"NAME": "inputImage", "TYPE": "image"},
    {"NAME": "size", "TYPE": "float", "DEFAULT": 30.0, "MIN": 6.0, "MAX": 200.0,
     "DESCRIPTION": "The width of a tile, in pixels of a 1080-line picture."},
    {"NAME": "gap", "TYPE": "float", "DEFAULT": 0.0, "MIN": 0.0, "MAX": 0.6,
     "DESCRIPTION": "The dark share between tiles."},
    {"NAME": "roundness", "TYPE": "float", "DEFAULT": 0.0, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "From squares to discs."},
    {"NAME": "shrink", "TYPE": "float", "DEFAULT": 0.0, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "How much dim tiles shrink."}
  ],
  "PASSES": [
    {"TARGET": "tiles",
     "WIDTH": "$WIDTH*min(0.5,180/$HEIGHT)+4", "HEIGHT": "min($HEIGHT/2,180)+4"},
    {}
  ]
}*/
#include "frame.glsl"
#include "picture.glsl"
#include "sdf.glsl"

void main() {
    vec2 frame = IMG_SIZE(inputImage);
    vec2 tile = max(from_1080(vec2(size), frame), 2.0 / frame);
    if (PASSINDEX == 0) {
        // One pixel for each tile, about the middle of the buffer. A mean of 16 does not sparkle.
        vec2 corner = floor(gl_FragCoord.xy) - floor(0.5 * RENDERSIZE);
        vec4 sum = vec4(0.0);
        for (int i = 0; i < 16; i++) {
            sum += picture_pixel(inputImage,
                0.5 + (corner + (vec2(i & 3, i >> 2) + 0.5) / 4.0) * tile);
        }
        gl_FragColor = sum / 16.0;
        return;
    }
    vec2 grid = (isf_FragNormCoord - 0.5) / tile;
    vec4 color = texelFetch(tiles, ivec2(floor(grid)) + textureSize(tiles, 0) / 2, 0);
    float peak = max(color.r, max(color.g, color.b));
    float half_width = 0.5 * (1.0 - gap) * mix(1.0, sqrt(peak), shrink);
    float corner = roundness * half_width;
    float outside = sd_box(fract(grid) - 0.5, vec2(half_width - corner)) - corner;
    // Tiles that touch have no seam between them.
    float seam = min(20.0 * (gap + roundness + shrink), 1.0);
    color.rgb *= mix(1.0, aa_fill(outside, 1.0 / (tile.y * RENDERSIZE.y)), seam);
    gl_FragColor = unpremultiply(color);
}
