/*{
  "ISFVSN": "2",
  "DESCRIPTION": "The picture cracks into panes, which shrink away from the centre outwards.",
  "CATEGORIES": ["Wipe"],
  "OPAQUE": true,
  "INPUTS": [
    {"NAME": "startImage", "TYPE": "image"},
    {"NAME": "endImage", "TYPE": "image"},
    {"NAME": "progress", "TYPE": "float", "DEFAULT": 0.0, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "From the first picture to the second."},
    {"NAME": "scale", "TYPE": "float", "DEFAULT": 3.0, "MIN": 1.0, "MAX": 10.0,
     "DESCRIPTION": "Panes across half the shorter side."}
  ]
}*/
#include "cells.glsl"
#include "frame.glsl"
#include "picture.glsl"
#include "reveal.glsl"

void main() {
    vec2 p = to_frame(isf_FragNormCoord);
    Cell cell = cell_at(scale * p, vec2(0.9, 0.7));
    float away = length(p + cell.to_seed / scale) / length(frame_corner());
    float gone = revealed(0.75 * away + 0.25 * hash1(cell.id), progress, 0.8);
    float pixel = scale * frame_pixel();
    float inside = cell.edge - 0.6 * gone * gone;
    float share = max(aa_fill(inside, pixel) * min(8.0 * gone, 1.0), smoothstep(0.85, 1.0, gone));
    vec4 mixed = mix(premultiply(IMG_THIS_PIXEL(startImage)), premultiply(IMG_THIS_PIXEL(endImage)),
        share);
    float glint = aa_line(inside, 0.012, pixel) * 3.0 * gone * (1.0 - gone);
    gl_FragColor = unpremultiply(add_light(mixed, vec3(glint * mixed.a)));
}
