/*{
  "ISFVSN": "2",
  "DESCRIPTION": "Darkens the edges, so that the picture has no visible frame on the wall.",
  "CATEGORIES": ["Stylize"],
  "OPAQUE": true,
  "INPUTS": [
    {"NAME": "inputImage", "TYPE": "image"},
    {"NAME": "size", "TYPE": "float", "DEFAULT": 0.95, "MIN": 0.1, "MAX": 1.6,
     "DESCRIPTION": "Where it is half dark; 1 is the middle of each edge."},
    {"NAME": "softness", "TYPE": "float", "DEFAULT": 0.55, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "How gradually it falls off."},
    {"NAME": "roundness", "TYPE": "float", "DEFAULT": 0.0, "MIN": -1.0, "MAX": 1.0,
     "DESCRIPTION": "-1 is a rounded rectangle, 0 an oval that fits the frame, 1 a circle."},
    {"NAME": "color", "TYPE": "color", "DEFAULT": [0.0, 0.0, 0.0, 1.0],
     "DESCRIPTION": "The colour of the edges; its alpha is their strength."}
  ]
}*/
#include "frame.glsl"

void main() {
    vec4 source = IMG_THIS_PIXEL(inputImage);
    vec2 p = (2.0 * isf_FragNormCoord - 1.0) * mix(vec2(1.0), frame_corner(), max(roundness, 0.0));
    vec2 square = p * p;
    float away = sqrt(mix(square.x + square.y, length(square), max(-roundness, 0.0)));
    float half_edge = max(softness * size, frame_pixel());
    float shade = smoothstep(-half_edge, half_edge, away - size) * color.a;
    gl_FragColor = vec4(mix(source.rgb, color.rgb, shade), source.a);
}
