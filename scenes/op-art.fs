/*{
  "ISFVSN": "2",
  "DESCRIPTION": "Hard stripes that swell and fold like cloth, after the op artists of the sixties.",
  "CATEGORIES": ["Pattern"],
  "INPUTS": [
    {"NAME": "lines", "TYPE": "float", "DEFAULT": 13.0, "MIN": 2.0, "MAX": 30.0,
     "DESCRIPTION": "Stripes across half the shorter side."},
    {"NAME": "wave", "TYPE": "float", "DEFAULT": 0.5, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "How deeply the stripes fold."},
    {"NAME": "speed", "TYPE": "float", "DEFAULT": 0.08, "MIN": -0.6, "MAX": 0.6,
     "PHASE": "cycle", "PERIOD": 4.0,
     "DESCRIPTION": "Folds a second."},
    {"NAME": "bulge", "TYPE": "float", "DEFAULT": 0.8, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "A ball that presses through the stripes, at the pointer."},
    {"NAME": "rings", "TYPE": "float", "DEFAULT": 0.0, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "From straight stripes to circles."},
    {"NAME": "weight", "TYPE": "float", "DEFAULT": 0.5, "MIN": 0.1, "MAX": 0.9,
     "DESCRIPTION": "The share of each stripe that is ink."},
    {"NAME": "angle", "TYPE": "float", "DEFAULT": 0.04, "MIN": -0.5, "MAX": 0.5,
     "DESCRIPTION": "In turns."},
    {"NAME": "ink", "TYPE": "color", "DEFAULT": [1.0, 1.0, 1.0, 1.0],
     "DESCRIPTION": "The colour of the stripes."},
    {"NAME": "paper", "TYPE": "color", "DEFAULT": [0.0, 0.0, 0.0, 0.0],
     "DESCRIPTION": "The colour between them."},
    {"NAME": "react", "TYPE": "float", "DEFAULT": 0.5, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "The ball swells with the music."}
  ]
}*/
#include "color.glsl"
#include "frame.glsl"

void main() {
    vec2 p = to_frame(isf_FragNormCoord), from_ball = p - to_frame(POINTER);
    float radius = 0.85 + 0.07 * pulse(react);
    float dome = max(1.0 - dot(from_ball, from_ball) / (radius * radius), 0.0);
    dome *= sqrt(dome);
    p = rotation(-angle) * (p - 0.85 * bulge * dome * from_ball);

    float t = TAU * cycle;
    float fold = 5.5 * p.x + 1.6 * sin(1.7 * p.y + 0.5 * t) + 1.5 * p.y - t;
    float swing = sin(1.9 * p.x - 2.3 * p.y + 0.75 * t);
    float stripe = lines * (mix(p.y, length(p), rings) + wave * (0.22 * sin(fold) + 0.12 * swing));
    // Stripes thin on one flank of each fold, which reads as light and shade.
    float duty = weight + 0.85 * sqrt(wave) * min(weight, 1.0 - weight) * cos(fold);
    float pixel = 1.3 * length(vec2(dFdx(stripe), dFdy(stripe)));
    float inked = aa_stripes(stripe + 0.5 * duty, duty, pixel);
    gl_FragColor = unpremultiply(mix(premultiply(paper), premultiply(ink), inked));
}
