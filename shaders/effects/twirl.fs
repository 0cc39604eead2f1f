/*{
  "ISFVSN": "2",
  "DESCRIPTION": "A whirlpool at the pointer, which can also bulge, pinch and ripple.",
  "CATEGORIES": ["Distortion"],
  "OPAQUE": true,
  "INPUTS": [
    {"NAME": "inputImage", "TYPE": "image"},
    {"NAME": "twist", "TYPE": "float", "DEFAULT": 0.5, "MIN": -2.0, "MAX": 2.0,
     "DESCRIPTION": "Turns at the centre."},
    {"NAME": "radius", "TYPE": "float", "DEFAULT": 1.1, "MIN": 0.1, "MAX": 3.0,
     "DESCRIPTION": "1 spans the shorter side."},
    {"NAME": "bulge", "TYPE": "float", "DEFAULT": 0.0, "MIN": -1.0, "MAX": 1.0,
     "DESCRIPTION": "Above 0 magnifies the centre; below 0 pinches it."},
    {"NAME": "ripple", "TYPE": "float", "DEFAULT": 0.0, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "The height of rings that run outwards."},
    {"NAME": "ripple_rate", "TYPE": "float", "DEFAULT": 0.7, "MIN": -4.0, "MAX": 4.0,
     "PHASE": "ripple_cycles", "PERIOD": 1.0,
     "DESCRIPTION": "Rings a second."}
  ]
}*/
#include "frame.glsl"
#include "picture.glsl"

void main() {
    vec2 middle = to_frame(POINTER), p = to_frame(isf_FragNormCoord) - middle;
    float away = length(p) / radius;
    float inside = 1.0 - smoothstep(0.0, 1.0, away);
    float rings = 0.15 * ripple * sin(TAU * (6.0 * away - ripple_cycles));
    p = rotation(-twist * inside * inside) * p * (1.0 + inside * (rings - 0.75 * bulge));
    gl_FragColor = unpremultiply(picture_at(inputImage, mirrored(from_frame(middle + p))));
}
