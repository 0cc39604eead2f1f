/*{
  "ISFVSN": "2",
  "DESCRIPTION": "The picture as a window of coloured panes, held in lead.",
  "CATEGORIES": ["Stylize"],
  "OPAQUE": true,
  "INPUTS": [
    {"NAME": "inputImage", "TYPE": "image"},
    {"NAME": "size", "TYPE": "float", "DEFAULT": 70.0, "MIN": 16.0, "MAX": 300.0,
     "DESCRIPTION": "The width of a pane, in pixels of a 1080-line picture."},
    {"NAME": "lead", "TYPE": "float", "DEFAULT": 0.3, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "The thickness of the lead."},
    {"NAME": "detail", "TYPE": "float", "DEFAULT": 0.2, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "How much of the picture shows within a pane."},
    {"NAME": "shine", "TYPE": "float", "DEFAULT": 0.5, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "How much each pane glows in its middle."},
    {"NAME": "drift", "TYPE": "float", "DEFAULT": 0.02, "MIN": -0.5, "MAX": 0.5,
     "PHASE": "drift_turns", "PERIOD": 1.0,
     "DESCRIPTION": "How fast the panes change shape."}
  ]
}*/
#include "cells.glsl"
#include "frame.glsl"
#include "picture.glsl"

void main() {
    vec2 pane = from_1080(vec2(size), RENDERSIZE);
    Cell cell = cell_at((isf_FragNormCoord - 0.5) / pane, heading(drift_turns));
    vec4 color = picture_at(inputImage, isf_FragNormCoord + cell.to_seed * pane * (1.0 - detail));
    color.rgb *= 1.0 + shine * (min(2.6 * cell.edge, 0.9) - 0.55);
    color.rgb *= 1.0 - aa_line(cell.edge, 0.14 * lead, 1.0 / (pane.y * RENDERSIZE.y));
    gl_FragColor = min(unpremultiply(color), 1.0);
}
