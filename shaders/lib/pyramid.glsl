// Steps down and up a stack of buffers: a blur of any width at one cost. Each buffer is half the
// size of the last, rounded up, and its pixels cover exactly two by two of them. Stretched to fit
// instead, the weights would drift across the frame, and moving detail would shimmer.
#ifndef VITRAIL_PYRAMID
#define VITRAIL_PYRAMID

// The mean of four filtered reads, `reach` pixels each way from the middle of this pixel.
vec4 pyramid_taps(sampler2D finer, vec2 reach) {
    vec4 at = (2.0 * gl_FragCoord.xyxy + vec4(-reach, reach)) / vec2(textureSize(finer, 0)).xyxy;
    return 0.25 * (texture(finer, at.xy) + texture(finer, at.zy)
                 + texture(finer, at.xw) + texture(finer, at.zw));
}

// One step down, with binomial weights four pixels wide (variance 0.75).
vec4 pyramid_down(sampler2D finer) { return pyramid_taps(finer, vec2(0.75)); }

// The same, eight pixels wide (variance 1.75): steadier, and nearly free in a small buffer.
vec4 pyramid_down_wide(sampler2D finer) {
    const vec2 REACH = vec2(0.875, 2.625);
    return (49.0 * pyramid_taps(finer, REACH.xx) + pyramid_taps(finer, REACH.yy)
          + 7.0 * (pyramid_taps(finer, REACH.xy) + pyramid_taps(finer, REACH.yx))) / 64.0;
}

// One step up, through a quadratic B-spline (variance 0.25), which hides the coarse pixels.
vec4 pyramid_up(sampler2D coarser) {
    vec2 cell = floor(0.5 * gl_FragCoord.xy), f = 0.5 * gl_FragCoord.xy - cell;
    // Two reads an axis, each between the middle pixel and one neighbour, and each of half weight.
    vec4 at = (cell.xyxy + 0.5 + vec4((f - 1.0) * (1.0 - f), f * f))
            / vec2(textureSize(coarser, 0)).xyxy;
    return 0.25 * (texture(coarser, at.xy) + texture(coarser, at.zy)
                 + texture(coarser, at.xw) + texture(coarser, at.zw));
}

#endif
