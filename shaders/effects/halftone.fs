/*{
  "ISFVSN": "2",
  "DESCRIPTION": "Red, green and blue dots on three turned screens, as in a comic printed with light.",
  "CATEGORIES": ["Stylize"],
  "OPAQUE": true,
  "INPUTS": [
    {"NAME": "inputImage", "TYPE": "image"},
    {"NAME": "size", "TYPE": "float", "DEFAULT": 16.0, "MIN": 5.0, "MAX": 80.0,
     "DESCRIPTION": "The distance between dots, in pixels of a 1080-line picture."},
    {"NAME": "angle", "TYPE": "float", "DEFAULT": 0.125, "MIN": 0.0, "MAX": 0.25,
     "DESCRIPTION": "Turns the screens, in turns."},
    {"NAME": "spread", "TYPE": "float", "DEFAULT": 1.0, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "How far the three screens are turned apart; at 0 they share their dots."},
    {"NAME": "lines", "TYPE": "float", "DEFAULT": 0.0, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "From dots to engraved lines."},
    {"NAME": "gain", "TYPE": "float", "DEFAULT": 1.1, "MIN": 0.5, "MAX": 3.0,
     "DESCRIPTION": "Brightens the picture first."}
  ]
}*/
#include "frame.glsl"

// How much of this pixel one screen lights, for a level in 0..1.
float screen(float level, float turns) {
    float cells = 1080.0 / size;
    vec2 p = rotation(turns) * (isf_FragNormCoord - 0.5) * RENDERSIZE / RENDERSIZE.y * cells;
    vec2 within = (fract(p) - 0.5) * vec2(1.0 - lines, 1.0);
    float radius = mix(0.56 * sqrt(level) + 0.17 * level * level * level, 0.52 * level, lines);
    float pixel = cells / RENDERSIZE.y;
    // Dots too small for the output give way to the plain level, instead of beating against it.
    return mix(aa_line(length(within), radius, pixel), level, smoothstep(0.3, 0.6, pixel));
}

void main() {
    vec4 source = IMG_THIS_PIXEL(inputImage);
    vec3 level = min(source.rgb * gain, 1.0);
    gl_FragColor = vec4(screen(level.r, angle - spread / 12.0), screen(level.g, angle),
                        screen(level.b, angle + spread / 12.0), source.a);
}
