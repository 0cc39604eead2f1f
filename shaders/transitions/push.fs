/*{
  "ISFVSN": "2",
  "DESCRIPTION": "The next picture pushes this one out of the frame.",
  "CATEGORIES": ["Move"],
  "OPAQUE": true,
  "INPUTS": [
    {"NAME": "startImage", "TYPE": "image"},
    {"NAME": "endImage", "TYPE": "image"},
    {"NAME": "progress", "TYPE": "float", "DEFAULT": 0.0, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "From the first picture to the second."},
    {"NAME": "towards", "TYPE": "long", "DEFAULT": 0,
     "VALUES": [0, 1, 2, 3], "LABELS": ["left", "right", "up", "down"],
     "DESCRIPTION": "The way that both move."}
  ]
}*/
#include "picture.glsl"

void main() {
    vec2 way = towards < 2 ? vec2(2 * towards - 1, 0.0) : vec2(0.0, 5 - 2 * towards);
    // Whole pixels keep both pictures sharp.
    vec2 moved = floor(way * smoothstep(0.0, 1.0, progress) * RENDERSIZE + 0.5) / RENDERSIZE;
    vec2 uv = isf_FragNormCoord - moved;
    vec4 from = picture_pixel(startImage, uv), to = picture_pixel(endImage, uv + way);
    gl_FragColor = unpremultiply(floor(uv) == vec2(0.0) ? from : to);
}
