/*{
  "ISFVSN": "2",
  "DESCRIPTION": "A broken digital signal: torn rows, misplaced blocks and slipped colour.",
  "CATEGORIES": ["Glitch"],
  "OPAQUE": true,
  "INPUTS": [
    {"NAME": "inputImage", "TYPE": "image"},
    {"NAME": "amount", "TYPE": "float", "DEFAULT": 0.45, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "How much of the picture breaks."},
    {"NAME": "rate", "TYPE": "float", "DEFAULT": 6.0, "MIN": 0.0, "MAX": 30.0,
     "PHASE": "tick", "PERIOD": 1024.0,
     "DESCRIPTION": "New damage this many times a second."},
    {"NAME": "tear", "TYPE": "float", "DEFAULT": 0.4, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "How far rows slip."},
    {"NAME": "blocks", "TYPE": "float", "DEFAULT": 0.5, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "How many blocks land in the wrong place."},
    {"NAME": "size", "TYPE": "float", "DEFAULT": 48.0, "MIN": 8.0, "MAX": 200.0,
     "DESCRIPTION": "The height of a row, in pixels of a 1080-line picture."},
    {"NAME": "split", "TYPE": "float", "DEFAULT": 0.5, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "How far the colours slip where it is broken."},
    {"NAME": "react", "TYPE": "float", "DEFAULT": 0.0, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "How much the music adds to the damage."}
  ]
}*/
#include "frame.glsl"
#include "hash.glsl"
#include "picture.glsl"

void main() {
    vec2 uv = isf_FragNormCoord;
    vec2 grid = uv / from_1080(vec2(4.0, 1.0) * size, RENDERSIZE);
    float damage = min(amount * (0.6 + 0.8 * hash1(tick)) + pulse(react), 1.0);

    // Rows come in several heights, and the thin ones slip further.
    float split_in = exp2(floor(4.0 * hash1(vec2(grid.y / 2.0, tick))) - 1.0);
    vec3 row = hash3(vec3(grid.y * split_in, split_in, tick));
    float torn = float(row.x < 0.6 * damage);
    uv.x += torn * tear * (row.y - 0.5) * (0.15 + 0.1 * split_in);

    vec4 block = hash4(vec3(grid.x * (0.5 + row.z), grid.y, tick + 2048.0));
    float moved = float(block.x < 0.3 * damage * blocks);
    uv += moved * (block.yz - 0.5) * 0.25;

    vec2 slip = from_1080(vec2(40.0 * split * max(torn, moved) * (0.3 + row.z), 0.0), RENDERSIZE);
    vec4 red = picture_pixel(inputImage, fract(uv - slip));
    vec4 green = picture_pixel(inputImage, fract(uv));
    vec4 blue = picture_pixel(inputImage, fract(uv + slip));
    vec3 color = vec3(red.r, green.g, blue.b);
    color = moved * block.w > 0.6 ? color.gbr : color;
    gl_FragColor = unpremultiply(vec4(color, max(green.a, max(red.a, blue.a))));
}
