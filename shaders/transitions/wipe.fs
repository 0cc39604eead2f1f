/*{
  "ISFVSN": "2",
  "DESCRIPTION": "A soft edge sweeps across the frame.",
  "CATEGORIES": ["Wipe"],
  "OPAQUE": true,
  "INPUTS": [
    {"NAME": "startImage", "TYPE": "image"},
    {"NAME": "endImage", "TYPE": "image"},
    {"NAME": "progress", "TYPE": "float", "DEFAULT": 0.0, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "From the first picture to the second."},
    {"NAME": "angle", "TYPE": "float", "DEFAULT": 0.0, "MIN": -0.5, "MAX": 0.5,
     "DESCRIPTION": "The direction of travel, in turns from rightwards."},
    {"NAME": "softness", "TYPE": "float", "DEFAULT": 0.15, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "The share of the sweep that the edge takes."}
  ]
}*/
#include "frame.glsl"
#include "reveal.glsl"

void main() {
    vec2 way = heading(angle);
    float order = 0.5 + 0.5 * dot(to_frame(isf_FragNormCoord), way) / dot(frame_corner(), abs(way));
    float share = revealed(order, progress, max(softness, frame_pixel()));
    gl_FragColor = cross_fade(IMG_THIS_PIXEL(startImage), IMG_THIS_PIXEL(endImage), share);
}
