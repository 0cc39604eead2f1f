/*{
  "ISFVSN": "2",
  "DESCRIPTION": "A circle opens from the pointer.",
  "CATEGORIES": ["Wipe"],
  "OPAQUE": true,
  "INPUTS": [
    {"NAME": "startImage", "TYPE": "image"},
    {"NAME": "endImage", "TYPE": "image"},
    {"NAME": "progress", "TYPE": "float", "DEFAULT": 0.0, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "From the first picture to the second."},
    {"NAME": "softness", "TYPE": "float", "DEFAULT": 0.08, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "The share of the sweep that the edge takes."}
  ]
}*/
#include "frame.glsl"
#include "reveal.glsl"

void main() {
    vec2 middle = to_frame(POINTER);
    float order = distance(to_frame(isf_FragNormCoord), middle)
        / length(frame_corner() + abs(middle));
    float share = revealed(order, progress, max(softness, frame_pixel()));
    gl_FragColor = cross_fade(IMG_THIS_PIXEL(startImage), IMG_THIS_PIXEL(endImage), share);
}
