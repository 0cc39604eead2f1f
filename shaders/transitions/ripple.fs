/*{
  "ISFVSN": "2",
  "DESCRIPTION": "A drop falls at the pointer, and its rings carry the next picture outwards.",
  "CATEGORIES": ["Distortion"],
  "OPAQUE": true,
  "INPUTS": [
    {"NAME": "startImage", "TYPE": "image"},
    {"NAME": "endImage", "TYPE": "image"},
    {"NAME": "progress", "TYPE": "float", "DEFAULT": 0.0, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "From the first picture to the second."},
    {"NAME": "height", "TYPE": "float", "DEFAULT": 0.07, "MIN": 0.0, "MAX": 0.2,
     "DESCRIPTION": "How far the rings bend the pictures."},
    {"NAME": "rings", "TYPE": "float", "DEFAULT": 4.0, "MIN": 1.0, "MAX": 10.0,
     "DESCRIPTION": "How many there are."}
  ]
}*/
#include "frame.glsl"
#include "picture.glsl"
#include "reveal.glsl"

void main() {
    vec2 middle = to_frame(POINTER), p = to_frame(isf_FragNormCoord) - middle;
    float away = length(p);
    float stage = revealed(away / length(frame_corner() + abs(middle)), progress, 0.9);
    float wave = 4.0 * stage * (1.0 - stage) * sin(TAU * rings * stage);
    vec2 uv = mirrored(from_frame(middle + p * (1.0 + height * wave / (away + 0.1))));
    vec4 mixed = mix(picture_at(startImage, uv), picture_at(endImage, uv),
        smoothstep(0.3, 0.7, stage));
    gl_FragColor = unpremultiply(vec4(min(mixed.rgb * (1.0 + 0.2 * wave), mixed.a), mixed.a));
}
