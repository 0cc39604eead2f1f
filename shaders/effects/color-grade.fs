/*{
  "ISFVSN": "2",
  "DESCRIPTION": "Hue, saturation, contrast, exposure and warmth. It starts with a little more punch than neutral.",
  "CATEGORIES": ["Color"],
  "OPAQUE": true,
  "INPUTS": [
    {"NAME": "inputImage", "TYPE": "image"},
    {"NAME": "hue", "TYPE": "float", "DEFAULT": 0.0, "MIN": -0.5, "MAX": 0.5,
     "DESCRIPTION": "Turns round the colour wheel."},
    {"NAME": "saturation", "TYPE": "float", "DEFAULT": 1.3, "MIN": 0.0, "MAX": 3.0,
     "DESCRIPTION": "0 is grey, 1 is unchanged."},
    {"NAME": "contrast", "TYPE": "float", "DEFAULT": 1.2, "MIN": 0.0, "MAX": 3.0,
     "DESCRIPTION": "About middle grey; 1 is unchanged."},
    {"NAME": "exposure", "TYPE": "float", "DEFAULT": 0.0, "MIN": -3.0, "MAX": 3.0,
     "DESCRIPTION": "In stops of light."},
    {"NAME": "warmth", "TYPE": "float", "DEFAULT": 0.0, "MIN": -1.0, "MAX": 1.0,
     "DESCRIPTION": "From blue to amber."},
    {"NAME": "gamma", "TYPE": "float", "DEFAULT": 1.0, "MIN": 0.3, "MAX": 3.0,
     "DESCRIPTION": "Above 1 lifts the middle tones."},
    {"NAME": "hue_rate", "TYPE": "float", "DEFAULT": 0.0, "MIN": -1.0, "MAX": 1.0,
     "PHASE": "hue_turns", "PERIOD": 1.0,
     "DESCRIPTION": "Keeps the hue turning, in turns a second."}
  ]
}*/
#include "color.glsl"

void main() {
    vec4 source = IMG_THIS_PIXEL(inputImage);
    vec3 gain = exp2(exposure / 2.2) * (1.0 + warmth * vec3(0.22, 0.02, -0.28));
    vec3 color = turn_hue(source.rgb, hue + hue_turns) * gain;
    color = mix(vec3(luma(color)), color, saturation);
    color = clamp(0.5 + (color - 0.5) * contrast, 0.0, 1.0);
    // Close to pow(color, 1 / gamma), and equal at middle grey, for one division.
    float bend = exp2(1.0 / gamma) - 1.0;
    gl_FragColor = vec4(color / (color + bend * (1.0 - color)), source.a);
}
