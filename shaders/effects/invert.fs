/*{
  "ISFVSN": "2",
  "DESCRIPTION": "A negative of the picture.",
  "CATEGORIES": ["Color"],
  "OPAQUE": true,
  "INPUTS": [
    {"NAME": "inputImage", "TYPE": "image"},
    {"NAME": "keep_hue", "TYPE": "float", "DEFAULT": 0.0, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "At 1, light and dark swap but colours keep their hue."},
    {"NAME": "solarize", "TYPE": "float", "DEFAULT": 0.0, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "At 1, only the bright half is inverted, so black stays black."}
  ]
}*/
void main() {
    vec4 source = IMG_THIS_PIXEL(inputImage);
    vec3 color = source.rgb;
    float extremes = max(color.r, max(color.g, color.b)) + min(color.r, min(color.g, color.b));
    vec3 negative = mix(1.0 - color, color + 1.0 - extremes, keep_hue);
    gl_FragColor = vec4(mix(negative, 2.0 * min(color, negative), solarize), source.a);
}
