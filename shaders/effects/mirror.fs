/*{
  "ISFVSN": "2",
  "DESCRIPTION": "One side of the picture, reflected onto the other.",
  "CATEGORIES": ["Geometry"],
  "OPAQUE": true,
  "INPUTS": [
    {"NAME": "inputImage", "TYPE": "image"},
    {"NAME": "position", "TYPE": "float", "DEFAULT": 0.0, "MIN": -0.8, "MAX": 0.8,
     "DESCRIPTION": "Moves the mirror away from the centre."},
    {"NAME": "angle", "TYPE": "float", "DEFAULT": 0.0, "MIN": -0.5, "MAX": 0.5,
     "DESCRIPTION": "Turns the mirror, in turns."},
    {"NAME": "slide", "TYPE": "float", "DEFAULT": 0.0, "MIN": -1.0, "MAX": 1.0,
     "DESCRIPTION": "Slides the picture into the mirror or out of it."},
    {"NAME": "keep", "TYPE": "long", "DEFAULT": 0,
     "VALUES": [0, 1, 2, 3, 4], "LABELS": ["left", "right", "top", "bottom", "quarter"],
     "DESCRIPTION": "The part that is reflected."}
  ]
}*/
#include "frame.glsl"
#include "picture.glsl"

void main() {
    // Towards the kept part, on each axis that has a mirror.
    vec2 side = vec2(keep == 0 || keep == 4 ? -1.0 : keep == 1 ? 1.0 : 0.0,
                     keep == 2 || keep == 4 ? 1.0 : keep == 3 ? -1.0 : 0.0);
    vec2 line = position * frame_corner();
    vec2 p = rotation(-angle) * to_frame(isf_FragNormCoord);
    p = mix(p, line + side * (abs(p - line) + slide), abs(side));
    gl_FragColor = unpremultiply(picture_at(inputImage, mirrored(from_frame(rotation(angle) * p))));
}
