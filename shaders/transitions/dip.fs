/*{
  "ISFVSN": "2",
  "DESCRIPTION": "Down to a colour, black at first, and up into the next picture.",
  "CATEGORIES": ["Dissolve"],
  "OPAQUE": true,
  "INPUTS": [
    {"NAME": "startImage", "TYPE": "image"},
    {"NAME": "endImage", "TYPE": "image"},
    {"NAME": "progress", "TYPE": "float", "DEFAULT": 0.0, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "From the first picture to the second."},
    {"NAME": "color", "TYPE": "color", "DEFAULT": [0.0, 0.0, 0.0, 1.0],
     "DESCRIPTION": "The colour in the middle."}
  ]
}*/
#include "reveal.glsl"

void main() {
    vec4 from = IMG_THIS_PIXEL(startImage), to = IMG_THIS_PIXEL(endImage);
    // The colour covers only what the pictures cover, so that layers below are left alone.
    vec4 middle = cross_fade(from, to, 0.5);
    middle.rgb = mix(middle.rgb, color.rgb, color.a);
    float depth = smoothstep(0.0, 1.0, 1.0 - abs(2.0 * progress - 1.0));
    gl_FragColor = cross_fade(progress < 0.5 ? from : to, middle, depth);
}
