/*{
  "ISFVSN": "2",
  "DESCRIPTION": "Outlines in the picture's own colours, like neon tubes.",
  "CATEGORIES": ["Stylize"],
  "OPAQUE": true,
  "INPUTS": [
    {"NAME": "inputImage", "TYPE": "image"},
    {"NAME": "gain", "TYPE": "float", "DEFAULT": 3.0, "MIN": 0.0, "MAX": 12.0,
     "DESCRIPTION": "How bright the lines are."},
    {"NAME": "width", "TYPE": "float", "DEFAULT": 3.0, "MIN": 1.0, "MAX": 16.0,
     "DESCRIPTION": "In pixels of a 1080-line picture."},
    {"NAME": "threshold", "TYPE": "float", "DEFAULT": 0.04, "MIN": 0.0, "MAX": 0.3,
     "DESCRIPTION": "Weaker edges than this are left out."},
    {"NAME": "picture", "TYPE": "float", "DEFAULT": 0.0, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "How much of the picture stays behind the lines."},
    {"NAME": "own_color", "TYPE": "float", "DEFAULT": 1.0, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "At 0, lines take `color`."},
    {"NAME": "color", "TYPE": "color", "DEFAULT": [1.0, 1.0, 1.0, 1.0],
     "DESCRIPTION": "The colour of plain lines."}
  ]
}*/
#include "picture.glsl"

void main() {
    vec4 source = premultiply(IMG_THIS_PIXEL(inputImage));
    vec2 uv = isf_FragNormCoord;
    // The corners of a square a whole number of pixels wide, compared across its diagonals.
    float span = max(floor(width * RENDERSIZE.y / 1080.0 + 0.5), 1.0);
    vec2 low = uv - floor(0.5 * span) / RENDERSIZE, high = low + span / RENDERSIZE;
    vec3 a = picture_pixel(inputImage, low).rgb, b = picture_pixel(inputImage, high).rgb;
    vec3 c = picture_pixel(inputImage, vec2(low.x, high.y)).rgb;
    vec3 d = picture_pixel(inputImage, vec2(high.x, low.y)).rgb;
    vec3 change = sqrt((a - b) * (a - b) + (c - d) * (c - d));
    float strength = gain * max(max(change.r, max(change.g, change.b)) - threshold, 0.0);
    vec3 near = max(max(a, b), max(c, d));
    vec3 hue = near / max(max(near.r, max(near.g, near.b)), 1e-3);
    vec3 light = mix(color.rgb * color.a, hue, own_color) * min(strength, 1.0);
    gl_FragColor = unpremultiply(add_light(vec4(source.rgb * picture, source.a), light));
}
