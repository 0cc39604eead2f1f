/*{
  "ISFVSN": "2",
  "DESCRIPTION": "Flashes on the beat. At fast tempos it skips beats, to stay under its limit.",
  "CATEGORIES": ["Rhythm"],
  "OPAQUE": true,
  "INPUTS": [
    {"NAME": "inputImage", "TYPE": "image"},
    {"NAME": "strength", "TYPE": "float", "DEFAULT": 0.9, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "How strong a flash is."},
    {"NAME": "duration", "TYPE": "float", "DEFAULT": 0.12, "MIN": 0.02, "MAX": 0.4,
     "DESCRIPTION": "The seconds that a flash takes to die away."},
    {"NAME": "limit", "TYPE": "float", "DEFAULT": 2.55, "MIN": 0.5, "MAX": 15.0,
     "DESCRIPTION": "The most flashes a second. More than 3 can cause seizures."},
    {"NAME": "every", "TYPE": "long", "DEFAULT": 2,
     "VALUES": [0, 1, 2, 3, 4], "LABELS": ["bar", "two-beats", "beat", "half-beat", "quarter-beat"],
     "DESCRIPTION": "How often it flashes."},
    {"NAME": "style", "TYPE": "long", "DEFAULT": 0,
     "VALUES": [0, 1, 2, 3], "LABELS": ["flash", "invert", "blackout", "gate"],
     "DESCRIPTION": "Flash to `color`, to a negative or to black, or show the picture only in the flash."},
    {"NAME": "color", "TYPE": "color", "DEFAULT": [1.0, 1.0, 1.0, 1.0],
     "DESCRIPTION": "The colour of the flash."}
  ]
}*/
void main() {
    vec4 source = IMG_THIS_PIXEL(inputImage);
    float beats_a_second = max(BPM, 1.0) / 60.0;
    // Always a power of two, so that flashes stay on the grid and survive the beat count's wrap.
    float beats = exp2(max(2.0 - float(every), ceil(log2(beats_a_second / limit))));
    float gap = beats / beats_a_second;
    float age = fract(BEAT / beats) * gap / min(duration, 0.6 * gap);
    float flash = 1.0 - smoothstep(0.3, 1.0, age);
    vec3 flashed = style == 0 ? color.rgb : style == 1 ? 1.0 - source.rgb : vec3(0.0);
    float share = strength * (style == 3 ? 1.0 - flash : style == 0 ? flash * color.a : flash);
    gl_FragColor = vec4(mix(source.rgb, flashed, share), source.a);
}
