/*{
  "ISFVSN": "2",
  "DESCRIPTION": "One colour over the whole frame: a backdrop, a wash or a tint.",
  "CATEGORIES": ["Utility"],
  "INPUTS": [
    {"NAME": "color", "TYPE": "color", "DEFAULT": [1.0, 1.0, 1.0, 1.0],
     "DESCRIPTION": "The colour, with its alpha."},
    {"NAME": "brightness", "TYPE": "float", "DEFAULT": 1.0, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "Dims it towards black."},
    {"NAME": "hue", "TYPE": "float", "DEFAULT": 0.0, "MIN": -0.5, "MAX": 0.5,
     "DESCRIPTION": "Turns it round the colour wheel."},
    {"NAME": "hue_rate", "TYPE": "float", "DEFAULT": 0.0, "MIN": -0.5, "MAX": 0.5,
     "PHASE": "hue_turns", "PERIOD": 1.0,
     "DESCRIPTION": "Keeps the hue turning, in turns a second."},
    {"NAME": "react", "TYPE": "float", "DEFAULT": 0.0, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "How much it breathes with the music."}
  ]
}*/
#include "color.glsl"
#include "frame.glsl"

void main() {
    // The whole frame moves as one, so the swing stays under what counts as a flash.
    float breath = 1.0 - 0.04 * (react - pulse(react));
    vec3 turned = clamp(turn_hue(color.rgb, hue + hue_turns), 0.0, 1.0);
    gl_FragColor = vec4(turned * brightness * breath, color.a);
}
