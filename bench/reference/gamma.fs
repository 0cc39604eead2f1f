/*{
  "DESCRIPTION": "Bends the tone curve.",
  "INPUTS": [
    {"NAME": "inputImage", "TYPE": "image"},
    {"NAME": "power", "TYPE": "float", "DEFAULT": 1.4, "MIN": 0.2, "MAX": 4.0}
  ]
}*/
void main() {
    vec4 c = IMG_THIS_PIXEL(inputImage);
    gl_FragColor = vec4(pow(c.rgb, vec3(power)), c.a);
}
