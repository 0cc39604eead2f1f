/*{
  "ISFVSN": "2",
  "DESCRIPTION": "A grid of points that holds together at the pointer and scatters further out.",
  "CATEGORIES": ["Generator", "Particles"],
  "POINTS": "$count",
  "INPUTS": [
    {"NAME": "gather", "TYPE": "float", "DEFAULT": 1.5, "MIN": 0.5, "MAX": 3, "DESCRIPTION": "How far from the pointer the grid holds"},
    {"NAME": "power", "TYPE": "float", "DEFAULT": 5, "MIN": 1, "MAX": 10, "DESCRIPTION": "Scatter grows by this power of the distance"},
    {"NAME": "size", "TYPE": "float", "DEFAULT": 1.1, "MIN": 0.6, "MAX": 2, "DESCRIPTION": "The largest points, in grid steps"},
    {"NAME": "swarm", "TYPE": "float", "DEFAULT": 0.3, "MIN": -2, "MAX": 2, "PHASE": "swarm_phase", "PERIOD": 256, "DESCRIPTION": "How fast loose points circle"},
    {"NAME": "ripple", "TYPE": "float", "DEFAULT": 0.5, "MIN": 0, "MAX": 1, "DESCRIPTION": "Waves that run out through the grid"},
    {"NAME": "falloff", "TYPE": "float", "DEFAULT": 3, "MIN": 0, "MAX": 5, "DESCRIPTION": "Points shrink by this power of the distance"},
    {"NAME": "wander", "TYPE": "float", "DEFAULT": 0.4, "MIN": 0, "MAX": 1, "DESCRIPTION": "How far the calm strays from the pointer"},
    {"NAME": "palette", "TYPE": "float", "DEFAULT": 0, "MIN": 0, "MAX": 7, "DESCRIPTION": "Neon, ember, ocean, aurora, sunset, glass, candy, silver"},
    {"NAME": "count", "TYPE": "float", "DEFAULT": 7000, "MIN": 5000, "MAX": 1000000, "DESCRIPTION": "How many points"},
    {"NAME": "react", "TYPE": "float", "DEFAULT": 0.5, "MIN": 0, "MAX": 1, "DESCRIPTION": "Each beat swells the points and sends out a ring, and treble lights loose points"}
  ]
}*/
flat in vec4 ink;
flat in float diameter;  // of the square that is drawn, in pixels

void main() {
    float inside = diameter * (0.5 - length(gl_PointCoord - 0.5));
    gl_FragColor = vec4(ink.rgb, ink.a * clamp(inside, 0.0, 1.0));
}
