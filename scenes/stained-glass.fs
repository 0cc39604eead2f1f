/*{
  "ISFVSN": "2",
  "DESCRIPTION": "Panes of rippled, coloured glass that slowly change shape, with the sun moving behind them.",
  "CATEGORIES": ["Cells"],
  "OPAQUE": true,
  "INPUTS": [
    {"NAME": "scale", "TYPE": "float", "DEFAULT": 3.0, "MIN": 1.0, "MAX": 10.0,
     "DESCRIPTION": "Panes across half the shorter side."},
    {"NAME": "speed", "TYPE": "float", "DEFAULT": 0.04, "MIN": -0.5, "MAX": 0.5,
     "PHASE": "cycle", "PERIOD": 16.0,
     "DESCRIPTION": "How fast the panes shift and the sun moves."},
    {"NAME": "palette", "TYPE": "float", "DEFAULT": 5.0, "MIN": 0.0, "MAX": 7.0,
     "DESCRIPTION": "Neon, ember, ocean, aurora, sunset, glass, candy, silver; fractions blend."},
    {"NAME": "lead", "TYPE": "float", "DEFAULT": 0.35, "MIN": 0.1, "MAX": 1.0,
     "DESCRIPTION": "The thickness of the lead."},
    {"NAME": "sun", "TYPE": "float", "DEFAULT": 0.6, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "The brightness of the light behind."},
    {"NAME": "disorder", "TYPE": "float", "DEFAULT": 0.9, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "From square panes to broken ones."},
    {"NAME": "ripple", "TYPE": "float", "DEFAULT": 0.5, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "How uneven the glass is."},
    {"NAME": "react", "TYPE": "float", "DEFAULT": 0.5, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "A few panes light on each beat, and others follow the bass, mid and high."}
  ]
}*/
#include "cells.glsl"
#include "color.glsl"
#include "frame.glsl"
#include "noise.glsl"

flat in vec2 orbit, sun_place;
flat in vec3 deep, middle, bright;

void main() {
    vec2 p = to_frame(isf_FragNormCoord);
    Cell cell = cell_at(scale * p, orbit);
    vec4 chance = hash4(cell.id + 71.0);
    float pixel = scale * frame_pixel();

    // Each pane is cut from its own sheet, with the streaks running its own way.
    vec2 grain = normalize(chance.zw - 0.499);
    vec2 within = vec2(dot(cell.to_seed, grain), dot(cell.to_seed, vec2(-grain.y, grain.x)));
    vec3 wave = ripple * noise_slope(within * vec2(2.0, 6.0) + 50.0 * chance.xy);

    vec2 from_sun = p + 0.5 * cell.to_seed / scale + 0.16 * wave.xy - sun_place;
    float behind = 0.6 + sun * (0.3 + 3.0 / (1.0 + 5.0 * dot(from_sun, from_sun)));

    vec3 levels = bands(react);
    float chosen = float(hash1(vec3(cell.id, BEAT)) < 0.15);
    behind *= 1.0 + 2.0 * react * chosen * swell(BEAT_PHASE)
            + (chance.z < 0.15 ? levels.x : chance.z < 0.3 ? levels.y : chance.z < 0.45 ? levels.z
                : 0.0);

    vec3 glass = color_loop(chance.x * chance.x * 0.8 - 0.08, deep, middle, bright);
    float half_lead = 0.11 * lead;
    float thinness = (0.55 + 0.6 * chance.y + 0.5 * wave.z)
        * (0.45 + 0.55 * smoothstep(0.0, 0.25, cell.edge - half_lead));
    vec3 light = (glass + 0.012 * behind * behind) * behind * thinness;

    float round_lead = cell.edge / max(half_lead, 1e-4);
    float sheen = max(dot(cell.outward, vec2(0.6, -0.8)), 0.0) * round_lead * (1.0 - round_lead);
    vec3 metal = vec3(0.02) + max(sheen, 0.0) * vec3(0.5, 0.5, 0.56);
    gl_FragColor = vec4(mix(soft_clip(1.5 * light), metal, aa_line(cell.edge, half_lead, pixel)),
        1.0);
}
