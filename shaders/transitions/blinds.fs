/*{
  "ISFVSN": "2",
  "DESCRIPTION": "Slanted slats open one after another.",
  "CATEGORIES": ["Wipe"],
  "OPAQUE": true,
  "INPUTS": [
    {"NAME": "startImage", "TYPE": "image"},
    {"NAME": "endImage", "TYPE": "image"},
    {"NAME": "progress", "TYPE": "float", "DEFAULT": 0.0, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "From the first picture to the second."},
    {"NAME": "count", "TYPE": "float", "DEFAULT": 12.0, "MIN": 2.0, "MAX": 40.0,
     "DESCRIPTION": "Slats across the frame."},
    {"NAME": "angle", "TYPE": "float", "DEFAULT": -0.07, "MIN": -0.5, "MAX": 0.5,
     "DESCRIPTION": "The direction of travel, in turns from rightwards."}
  ]
}*/
#include "frame.glsl"
#include "reveal.glsl"

void main() {
    vec2 way = heading(angle);
    float span = 2.0 * dot(frame_corner(), abs(way));
    float along = count * (0.5 + dot(to_frame(isf_FragNormCoord), way) / span);
    float open = revealed(floor(along) / count, progress, 1.0);
    float share = aa_stripes(along, open, count * frame_pixel() / span);
    gl_FragColor = cross_fade(IMG_THIS_PIXEL(startImage), IMG_THIS_PIXEL(endImage), share);
}
