/*{
  "ISFVSN": "2",
  "DESCRIPTION": "Scales, turns and moves the picture. Around it is nothing, or more copies of it.",
  "CATEGORIES": ["Geometry"],
  "INPUTS": [
    {"NAME": "inputImage", "TYPE": "image"},
    {"NAME": "scale", "TYPE": "float", "DEFAULT": 0.8, "MIN": 0.1, "MAX": 6.0,
     "DESCRIPTION": "1 is unchanged."},
    {"NAME": "angle", "TYPE": "float", "DEFAULT": 0.0, "MIN": -0.5, "MAX": 0.5,
     "DESCRIPTION": "In turns, anticlockwise."},
    {"NAME": "x", "TYPE": "float", "DEFAULT": 0.0, "MIN": -1.0, "MAX": 1.0,
     "DESCRIPTION": "To the right, in frame widths."},
    {"NAME": "y", "TYPE": "float", "DEFAULT": 0.0, "MIN": -1.0, "MAX": 1.0,
     "DESCRIPTION": "Upwards, in frame heights."},
    {"NAME": "spin", "TYPE": "float", "DEFAULT": 0.0, "MIN": -1.0, "MAX": 1.0,
     "PHASE": "spin_turns", "PERIOD": 1.0,
     "DESCRIPTION": "Turns a second."},
    {"NAME": "stretch", "TYPE": "float", "DEFAULT": 0.0, "MIN": -2.0, "MAX": 2.0,
     "DESCRIPTION": "Doublings of the width alone."},
    {"NAME": "outside", "TYPE": "long", "DEFAULT": 0,
     "VALUES": [0, 1, 2], "LABELS": ["clear", "mirror", "repeat"],
     "DESCRIPTION": "What lies beyond the picture's edges."},
    {"NAME": "react", "TYPE": "float", "DEFAULT": 0.0, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "How much the music punches it larger."}
  ]
}*/
#include "frame.glsl"
#include "picture.glsl"

void main() {
    vec2 size = scale * (1.0 + 0.3 * pulse(react)) * vec2(exp2(stretch), 1.0);
    vec2 p = rotation(-angle - spin_turns) * to_frame(isf_FragNormCoord - vec2(x, y));
    vec2 uv = from_frame(p / size);
    float cover = outside == 0 ? picture_cover(uv, 1.0 / (RENDERSIZE * size)) : 1.0;
    uv = outside == 0 ? uv : outside == 1 ? mirrored(uv) : fract(uv);
    gl_FragColor = unpremultiply(picture_at(inputImage, uv) * cover);
}
