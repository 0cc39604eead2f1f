/*{
  "ISFVSN": "2",
  "DESCRIPTION": "Video feedback: what was bright stays behind, and zooms, turns and changes hue as it fades.",
  "CATEGORIES": ["Feedback"],
  "OPAQUE": true,
  "INPUTS": [
    {"NAME": "inputImage", "TYPE": "image"},
    {"NAME": "fade", "TYPE": "float", "DEFAULT": 3.0, "MIN": 0.05, "MAX": 8.0,
     "DESCRIPTION": "Seconds until a trail has gone."},
    {"NAME": "zoom", "TYPE": "float", "DEFAULT": 0.8, "MIN": -2.0, "MAX": 2.0,
     "DESCRIPTION": "Doublings of size a second; below 0, trails fall inwards."},
    {"NAME": "turn", "TYPE": "float", "DEFAULT": 0.03, "MIN": -0.5, "MAX": 0.5,
     "DESCRIPTION": "Turns a second."},
    {"NAME": "hue_drift", "TYPE": "float", "DEFAULT": 0.35, "MIN": -1.0, "MAX": 1.0,
     "DESCRIPTION": "Turns of the colour wheel a second."},
    {"NAME": "drift_x", "TYPE": "float", "DEFAULT": 0.0, "MIN": -1.0, "MAX": 1.0,
     "DESCRIPTION": "Frame heights a second, to the right."},
    {"NAME": "drift_y", "TYPE": "float", "DEFAULT": 0.0, "MIN": -1.0, "MAX": 1.0,
     "DESCRIPTION": "Frame heights a second, upwards."},
    {"NAME": "center", "TYPE": "point2D", "DEFAULT": [0.5, 0.5],
     "MIN": [0.0, 0.0], "MAX": [1.0, 1.0],
     "DESCRIPTION": "What trails zoom and turn about."},
    {"NAME": "clear", "TYPE": "bool", "DEFAULT": false,
     "DESCRIPTION": "Wipes the trails while it is on."}
  ],
  "PASSES": [
    {"TARGET": "past", "PERSISTENT": true, "HALF": true}
  ]
}*/
#include "picture.glsl"

in vec2 came_from;

float peak_of(vec3 color) { return max(color.r, max(color.g, color.b)); }

void main() {
    float seconds = abs(TIMEDELTA);
    vec4 old = picture_at(past, came_from) * picture_cover(came_from, 1.0 / RENDERSIZE);

    // Turning the hue must not change the peak, or some hues would outlive others.
    vec3 turned = max(turn_hue(old.rgb, hue_drift * seconds), 0.0);
    old.rgb = turned * peak_of(old.rgb) / max(peak_of(turned), 1e-6);

    // An exponential fall towards a level below 0, so that white reaches black in `fade` seconds.
    const float FALL = 3.0, BELOW = 1.0 / (exp(FALL) - 1.0);
    float kept = clear ? 0.0 : exp(-FALL * seconds / fade);
    vec2 level = vec2(peak_of(old.rgb), old.a);
    vec2 faded = max((level + BELOW) * kept - BELOW, 0.0);
    old = vec4(old.rgb * faded.x / max(level.x, 1e-6), faded.y);

    // Trails show only where they outshine the live picture, which so keeps its own colours.
    vec4 live = premultiply(IMG_THIS_PIXEL(inputImage));
    float room = max(faded.x - peak_of(live.rgb), 0.0) / max(faded.x, 1e-6);
    vec3 color = live.rgb + old.rgb * room;
    gl_FragColor = unpremultiply(vec4(color, max(live.a, old.a)));
}
