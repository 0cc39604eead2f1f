/*{
  "ISFVSN": "2",
  "DESCRIPTION": "Holes with glowing rims burn through the picture, like film stuck in a projector.",
  "CATEGORIES": ["Wipe"],
  "OPAQUE": true,
  "INPUTS": [
    {"NAME": "startImage", "TYPE": "image"},
    {"NAME": "endImage", "TYPE": "image"},
    {"NAME": "progress", "TYPE": "float", "DEFAULT": 0.0, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "From the first picture to the second."},
    {"NAME": "scale", "TYPE": "float", "DEFAULT": 1.3, "MIN": 0.3, "MAX": 6.0,
     "DESCRIPTION": "Holes across half the shorter side."},
    {"NAME": "color", "TYPE": "color", "DEFAULT": [1.0, 0.35, 0.05, 1.0],
     "DESCRIPTION": "The colour of the rims."}
  ]
}*/
#include "frame.glsl"
#include "noise.glsl"
#include "picture.glsl"
#include "reveal.glsl"

void main() {
    vec2 p = scale * to_frame(isf_FragNormCoord) + 7.3;
    float order = 0.5 + 0.85 * noise(p) + 0.3 * noise(3.1 * p) + 0.09 * noise(9.7 * p);
    // 0 before the fire comes and 1 once it has passed.
    float stage = revealed(order, progress, 0.35);
    vec4 from = IMG_THIS_PIXEL(startImage);
    from.rgb *= 1.0 - smoothstep(0.0, 0.5, stage);
    vec4 mixed = mix(premultiply(from), premultiply(IMG_THIS_PIXEL(endImage)),
        smoothstep(0.55, 0.7, stage));
    float heat = smoothstep(0.25, 0.55, stage) * (1.0 - smoothstep(0.55, 0.9, stage));
    vec3 fire = heat * (1.5 * color.rgb + 0.5 * heat * heat * heat) * color.a;
    gl_FragColor = unpremultiply(add_light(mixed, fire));
}
