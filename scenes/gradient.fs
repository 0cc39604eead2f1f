/*{
  "ISFVSN": "2",
  "DESCRIPTION": "A slowly turning wash through three colours: straight, round or like a fan.",
  "CATEGORIES": ["Utility"],
  "INPUTS": [
    {"NAME": "angle", "TYPE": "float", "DEFAULT": 0.15, "MIN": -0.5, "MAX": 0.5,
     "DESCRIPTION": "Its direction, in turns."},
    {"NAME": "spread", "TYPE": "float", "DEFAULT": 1.0, "MIN": 0.1, "MAX": 4.0,
     "DESCRIPTION": "How far the colours are stretched; below 1 they repeat."},
    {"NAME": "scroll", "TYPE": "float", "DEFAULT": 0.0, "MIN": -1.0, "MAX": 1.0,
     "PHASE": "scroll_cycles", "PERIOD": 1.0,
     "DESCRIPTION": "Moves the colours along, in cycles a second."},
    {"NAME": "spin", "TYPE": "float", "DEFAULT": 0.01, "MIN": -0.5, "MAX": 0.5,
     "PHASE": "spin_turns", "PERIOD": 1.0,
     "DESCRIPTION": "Turns a second."},
    {"NAME": "bend", "TYPE": "float", "DEFAULT": 0.3, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "Curves the bands into waves."},
    {"NAME": "shape", "TYPE": "long", "DEFAULT": 0,
     "VALUES": [0, 1, 2], "LABELS": ["linear", "radial", "fan"],
     "DESCRIPTION": "How the colours are laid out."},
    {"NAME": "color_a", "TYPE": "color", "DEFAULT": [0.1, 0.02, 0.5, 1.0],
     "DESCRIPTION": "The first colour."},
    {"NAME": "color_b", "TYPE": "color", "DEFAULT": [0.95, 0.1, 0.45, 1.0],
     "DESCRIPTION": "The middle colour."},
    {"NAME": "color_c", "TYPE": "color", "DEFAULT": [1.0, 0.75, 0.25, 1.0],
     "DESCRIPTION": "The last colour."},
    {"NAME": "react", "TYPE": "float", "DEFAULT": 0.0, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "How much the music pushes the colours along."}
  ]
}*/
#include "color.glsl"
#include "frame.glsl"

void main() {
    vec2 p = rotation(-angle - spin_turns) * to_frame(isf_FragNormCoord) / length(frame_corner());
    p.x += 0.2 * bend * sin(3.5 * p.y + TAU * spin_turns) * (shape == 0 ? 1.0 : length(p));
    float along = shape == 0 ? 0.5 + 0.55 * p.x : shape == 1 ? length(p) : 2.0 * abs(turns_of(p));
    along = 0.5 + (along - 0.5) / spread + 0.05 * pulse(react) - 2.0 * scroll_cycles;
    // There and back again, easing at each end, so that repeats leave no crease.
    float t = 1.0 - cos(PI * along);
    vec4 color = mix(premultiply(color_a), premultiply(color_b), min(t, 1.0));
    gl_FragColor = unpremultiply(mix(color, premultiply(color_c), max(t - 1.0, 0.0)));
}
