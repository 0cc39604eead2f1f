/*{
  "ISFVSN": "2",
  "DESCRIPTION": "The next picture arrives highlights first, while the old one's highlights are the last to go.",
  "CATEGORIES": ["Dissolve"],
  "OPAQUE": true,
  "INPUTS": [
    {"NAME": "startImage", "TYPE": "image"},
    {"NAME": "endImage", "TYPE": "image"},
    {"NAME": "progress", "TYPE": "float", "DEFAULT": 0.0, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "From the first picture to the second."},
    {"NAME": "softness", "TYPE": "float", "DEFAULT": 0.3, "MIN": 0.01, "MAX": 1.0,
     "DESCRIPTION": "The range of brightness that is changing at one time."}
  ]
}*/
#include "reveal.glsl"

void main() {
    vec4 from = IMG_THIS_PIXEL(startImage), to = IMG_THIS_PIXEL(endImage);
    float order = 0.5 + 0.5 * (luma(from.rgb) * from.a - luma(to.rgb) * to.a);
    gl_FragColor = cross_fade(from, to, revealed(order, progress, softness));
}
