/*{
  "ISFVSN": "2",
  "DESCRIPTION": "The camera dives into the picture and comes out in the next.",
  "CATEGORIES": ["Move"],
  "OPAQUE": true,
  "INPUTS": [
    {"NAME": "startImage", "TYPE": "image"},
    {"NAME": "endImage", "TYPE": "image"},
    {"NAME": "progress", "TYPE": "float", "DEFAULT": 0.0, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "From the first picture to the second."},
    {"NAME": "depth", "TYPE": "float", "DEFAULT": 2.0, "MIN": 0.5, "MAX": 4.0,
     "DESCRIPTION": "Doublings of size on the way in."},
    {"NAME": "twist", "TYPE": "float", "DEFAULT": 0.06, "MIN": -0.5, "MAX": 0.5,
     "DESCRIPTION": "Turns on the way in."}
  ]
}*/
#include "frame.glsl"
#include "picture.glsl"

// The picture at `travel` from its own place: above 0 it has come closer, below 0 it is still far.
vec4 seen(sampler2D picture, vec2 p, float travel) {
    vec2 q = rotation(-twist * travel) * p * exp2(-depth * travel);
    return picture_at(picture, mirrored(from_frame(q)));
}

void main() {
    vec2 p = to_frame(isf_FragNormCoord);
    float travel = smoothstep(0.0, 1.0, progress);
    float away = length(p) / length(frame_corner());
    float share = smoothstep(0.15 + 0.35 * away, 0.5 + 0.35 * away, progress);
    gl_FragColor = unpremultiply(mix(seen(startImage, p, travel), seen(endImage, p, travel - 1.0),
        share));
}
