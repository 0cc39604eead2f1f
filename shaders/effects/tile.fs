/*{
  "ISFVSN": "2",
  "DESCRIPTION": "A wall of copies of the picture, which can scroll.",
  "CATEGORIES": ["Geometry"],
  "OPAQUE": true,
  "INPUTS": [
    {"NAME": "inputImage", "TYPE": "image"},
    {"NAME": "count", "TYPE": "float", "DEFAULT": 3.0, "MIN": 1.0, "MAX": 8.0,
     "DESCRIPTION": "Copies across the frame."},
    {"NAME": "scroll_x", "TYPE": "float", "DEFAULT": 0.1, "MIN": -2.0, "MAX": 2.0,
     "PHASE": "shift_x", "PERIOD": 2.0,
     "DESCRIPTION": "Copies a second, to the right."},
    {"NAME": "scroll_y", "TYPE": "float", "DEFAULT": 0.0, "MIN": -2.0, "MAX": 2.0,
     "PHASE": "shift_y", "PERIOD": 2.0,
     "DESCRIPTION": "Copies a second, upwards."},
    {"NAME": "angle", "TYPE": "float", "DEFAULT": 0.0, "MIN": -0.5, "MAX": 0.5,
     "DESCRIPTION": "Turns the wall, in turns."},
    {"NAME": "stagger", "TYPE": "float", "DEFAULT": 0.0, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "Shifts every other row, like bricks."},
    {"NAME": "flip", "TYPE": "bool", "DEFAULT": true,
     "DESCRIPTION": "Mirror neighbours, so that they meet without a seam."}
  ],
  "PASSES": [
    {"TARGET": "small", "WIDTH": "$WIDTH/2", "HEIGHT": "$HEIGHT/2"},
    {}
  ]
}*/
#include "frame.glsl"
#include "picture.glsl"

void main() {
    if (PASSINDEX == 0) {
        // Shrunken copies read this, or fine detail would sparkle in them.
        gl_FragColor = picture_at(inputImage, isf_FragNormCoord);
        return;
    }
    vec2 uv = from_frame(rotation(-angle) * to_frame(isf_FragNormCoord) * count)
        - vec2(shift_x, shift_y);
    uv.x += stagger * mod(floor(uv.y), 2.0);
    uv = flip ? mirrored(uv) : fract(uv);
    vec4 color = mix(picture_pixel(inputImage, uv), texture(small, uv), min(count - 1.0, 1.0));
    gl_FragColor = unpremultiply(color);
}
