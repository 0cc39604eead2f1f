/*{
  "DESCRIPTION": "Moves colours to or from grey.",
  "INPUTS": [
    {"NAME": "inputImage", "TYPE": "image"},
    {"NAME": "amount", "TYPE": "float", "DEFAULT": 1.3, "MIN": 0.0, "MAX": 3.0}
  ]
}*/
void main() {
    vec4 c = IMG_THIS_PIXEL(inputImage);
    float grey = dot(c.rgb, vec3(0.2126, 0.7152, 0.0722));
    gl_FragColor = vec4(mix(vec3(grey), c.rgb, amount), c.a);
}
