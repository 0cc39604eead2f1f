/*{
  "ISFVSN": "2",
  "DESCRIPTION": "Red and blue pulled apart, along a line or outwards as by a cheap lens.",
  "CATEGORIES": ["Glitch", "Color"],
  "OPAQUE": true,
  "INPUTS": [
    {"NAME": "inputImage", "TYPE": "image"},
    {"NAME": "amount", "TYPE": "float", "DEFAULT": 14.0, "MIN": 0.0, "MAX": 120.0,
     "DESCRIPTION": "How far each moves, in pixels of a 1080-line picture."},
    {"NAME": "angle", "TYPE": "float", "DEFAULT": 0.0, "MIN": -0.5, "MAX": 0.5,
     "DESCRIPTION": "The direction, in turns."},
    {"NAME": "radial", "TYPE": "float", "DEFAULT": 0.0, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "At 1 they move out from the centre, which stays sharp."},
    {"NAME": "spin", "TYPE": "float", "DEFAULT": 0.0, "MIN": -2.0, "MAX": 2.0,
     "PHASE": "spin_turns", "PERIOD": 1.0,
     "DESCRIPTION": "Turns the direction, in turns a second."},
    {"NAME": "react", "TYPE": "float", "DEFAULT": 0.0, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "How much the music kicks them further apart."}
  ]
}*/
#include "frame.glsl"
#include "picture.glsl"

void main() {
    vec2 uv = isf_FragNormCoord;
    vec2 way = mix(heading(angle + spin_turns), to_frame(uv), radial);
    vec2 shift = from_1080(way * (amount + 60.0 * pulse(react)), RENDERSIZE);
    vec4 red = picture_at(inputImage, uv - shift), blue = picture_at(inputImage, uv + shift);
    vec4 green = premultiply(IMG_THIS_PIXEL(inputImage));
    gl_FragColor = unpremultiply(vec4(red.r, green.g, blue.b, max(green.a, max(red.a, blue.a))));
}
