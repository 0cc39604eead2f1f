/*{
  "DESCRIPTION": "Colours the picture by its brightness.",
  "INPUTS": [
    {"NAME": "inputImage", "TYPE": "image"},
    {"NAME": "hue", "TYPE": "float", "DEFAULT": 0.0, "MIN": 0.0, "MAX": 1.0}
  ]
}*/
void main() {
    vec4 c = IMG_THIS_PIXEL(inputImage);
    float grey = dot(c.rgb, vec3(0.2126, 0.7152, 0.0722));
    vec3 ink = 0.6 + 0.4 * cos(6.28318 * (hue + vec3(0.0, 0.33, 0.67)));
    gl_FragColor = vec4(grey * ink, c.a);
}
