/*{
  "ISFVSN": "2",
  "DESCRIPTION": "Makes the dark parts of a layer clear, so that the layers below show through.",
  "CATEGORIES": ["Masking"],
  "INPUTS": [
    {"NAME": "inputImage", "TYPE": "image"},
    {"NAME": "threshold", "TYPE": "float", "DEFAULT": 0.3, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "The brightness at which it is half clear."},
    {"NAME": "softness", "TYPE": "float", "DEFAULT": 0.15, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "The range of brightness over which it fades."},
    {"NAME": "invert", "TYPE": "bool", "DEFAULT": false,
     "DESCRIPTION": "Clear the bright parts instead."}
  ]
}*/
#include "color.glsl"

void main() {
    vec4 source = IMG_THIS_PIXEL(inputImage);
    float half_edge = 0.5 * softness + 0.002;
    // Stretched a little, so that the ends of the knob keep everything and nothing.
    float middle = threshold + half_edge
        * (smoothstep(0.9, 1.0, threshold) - 1.0 + smoothstep(0.0, 0.1, threshold));
    float kept = smoothstep(middle - half_edge, middle + half_edge, luma(source.rgb));
    gl_FragColor = vec4(source.rgb, source.a * (invert ? 1.0 - kept : kept));
}
