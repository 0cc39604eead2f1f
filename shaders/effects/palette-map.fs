/*{
  "ISFVSN": "2",
  "DESCRIPTION": "Recolours the picture by brightness, from one of the scenes' palettes.",
  "CATEGORIES": ["Color"],
  "OPAQUE": true,
  "INPUTS": [
    {"NAME": "inputImage", "TYPE": "image"},
    {"NAME": "palette", "TYPE": "float", "DEFAULT": 1.0, "MIN": 0.0, "MAX": 7.0,
     "DESCRIPTION": "Neon, ember, ocean, aurora, sunset, glass, candy, silver; fractions blend."},
    {"NAME": "gain", "TYPE": "float", "DEFAULT": 1.3, "MIN": 0.3, "MAX": 4.0,
     "DESCRIPTION": "Brightens the picture before it is mapped."},
    {"NAME": "bands", "TYPE": "float", "DEFAULT": 0.0, "MIN": 0.0, "MAX": 6.0,
     "DESCRIPTION": "Above 0, the colours repeat like contour lines."},
    {"NAME": "cycle", "TYPE": "float", "DEFAULT": 0.0, "MIN": -2.0, "MAX": 2.0,
     "PHASE": "cycle_turns", "PERIOD": 1.0,
     "DESCRIPTION": "Rolls the repeating colours, in cycles a second."}
  ]
}*/
#include "color.glsl"

void main() {
    vec4 source = IMG_THIS_PIXEL(inputImage);
    float level = min(gain * luma(source.rgb), 1.0);
    // Black stays black, so that the result still layers with screen and add.
    vec3 looped = palette_loop(palette, bands * level + cycle_turns) * min(5.0 * level, 1.0);
    float looping = min(max(bands, 20.0 * abs(cycle)), 1.0);
    gl_FragColor = vec4(mix(palette_ramp(palette, level), looped, looping), source.a);
}
