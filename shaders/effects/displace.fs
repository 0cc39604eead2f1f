/*{
  "ISFVSN": "2",
  "DESCRIPTION": "The picture seen through moving water, or pushed about by its own brightness.",
  "CATEGORIES": ["Distortion"],
  "OPAQUE": true,
  "INPUTS": [
    {"NAME": "inputImage", "TYPE": "image"},
    {"NAME": "amount", "TYPE": "float", "DEFAULT": 55.0, "MIN": 0.0, "MAX": 250.0,
     "DESCRIPTION": "How far it is pushed, in pixels of a 1080-line picture."},
    {"NAME": "scale", "TYPE": "float", "DEFAULT": 2.0, "MIN": 0.3, "MAX": 12.0,
     "DESCRIPTION": "Waves across half the shorter side."},
    {"NAME": "speed", "TYPE": "float", "DEFAULT": 0.4, "MIN": -3.0, "MAX": 3.0,
     "PHASE": "drift", "PERIOD": 256.0,
     "DESCRIPTION": "How fast the waves change."},
    {"NAME": "swirl", "TYPE": "float", "DEFAULT": 0.0, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "From lenses that bulge to eddies that stir."},
    {"NAME": "by_brightness", "TYPE": "float", "DEFAULT": 0.0, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "At 1, bright pixels are pushed one way and dark ones the other."}
  ],
  "PASSES": [
    {"TARGET": "waves", "HALF": true,
     "WIDTH": "min($WIDTH/2,192*$WIDTH/$HEIGHT)", "HEIGHT": "min($HEIGHT/2,192)"},
    {}
  ]
}*/
#include "frame.glsl"
#include "noise.glsl"
#include "picture.glsl"

void main() {
    vec2 uv = isf_FragNormCoord;
    if (PASSINDEX == 0) {
        // The waves are smooth, so a small buffer holds them.
        vec2 slope = 0.4 * noise_slope(vec3(0.5 * scale * to_frame(uv), drift)).xy;
        gl_FragColor = vec4(rotation(0.25 * swirl) * slope, 0.0, 1.0);
        return;
    }
    float own = 4.0 * luma(premultiply(IMG_THIS_PIXEL(inputImage)).rgb) - 2.0;
    vec2 push = amount * texture(waves, uv).xy * mix(1.0, own, by_brightness);
    gl_FragColor = unpremultiply(picture_at(inputImage,
        mirrored(uv + from_1080(push, RENDERSIZE))));
}
