/*{
  "ISFVSN": "2",
  "DESCRIPTION": "One wedge of the picture, mirrored round a circle.",
  "CATEGORIES": ["Geometry"],
  "OPAQUE": true,
  "INPUTS": [
    {"NAME": "inputImage", "TYPE": "image"},
    {"NAME": "segments", "TYPE": "float", "DEFAULT": 6.0, "MIN": 1.0, "MAX": 16.0,
     "DESCRIPTION": "Pairs of mirrored wedges; rounded to a whole number."},
    {"NAME": "zoom", "TYPE": "float", "DEFAULT": 1.0, "MIN": 0.25, "MAX": 4.0,
     "DESCRIPTION": "Magnifies the picture inside the wedge."},
    {"NAME": "churn", "TYPE": "float", "DEFAULT": 0.02, "MIN": -0.5, "MAX": 0.5,
     "PHASE": "churn_turns", "PERIOD": 1.0,
     "DESCRIPTION": "Turns the picture behind the mirrors, in turns a second."},
    {"NAME": "spin", "TYPE": "float", "DEFAULT": 0.0, "MIN": -0.5, "MAX": 0.5,
     "PHASE": "spin_turns", "PERIOD": 1.0,
     "DESCRIPTION": "Turns the whole pattern, in turns a second."},
    {"NAME": "offset", "TYPE": "float", "DEFAULT": 0.25, "MIN": 0.0, "MAX": 1.5,
     "DESCRIPTION": "How far from the picture's centre the wedge's tip looks."},
    {"NAME": "twist", "TYPE": "float", "DEFAULT": 0.0, "MIN": -1.0, "MAX": 1.0,
     "DESCRIPTION": "Bends the wedges into spirals."}
  ]
}*/
#include "frame.glsl"
#include "picture.glsl"

void main() {
    vec2 p = to_frame(isf_FragNormCoord);
    float count = floor(segments + 0.5), away = length(p);
    float around = turns_of(p) - 0.25 - spin_turns + 0.25 * twist * away;
    float folded = abs(fract(around * count + 0.5) - 0.5) / count;
    vec2 q = rotation(churn_turns) * (heading(folded) * away / zoom - vec2(0.0, offset));
    gl_FragColor = unpremultiply(picture_at(inputImage, mirrored(from_frame(q))));
}
