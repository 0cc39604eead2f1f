// Steps down and up a stack of buffers, each half the size of the last: a blur of any width at one
// cost. The buffers hold premultiplied colour.
#ifndef VITRAIL_PYRAMID
#define VITRAIL_PYRAMID

// The mean of four filtered reads, `reach` away along each diagonal.
vec4 pyramid_taps(sampler2D level, vec2 uv, vec2 reach) {
    vec2 across = vec2(reach.x, -reach.y);
    return 0.25 * (texture(level, uv - reach) + texture(level, uv + reach)
                 + texture(level, uv - across) + texture(level, uv + across));
}

// Into a buffer of half the size. The weights are 1 3 3 1, so that moving detail does not shimmer.
vec4 pyramid_down(sampler2D finer, vec2 uv) {
    return pyramid_taps(finer, uv, 0.75 / vec2(textureSize(finer, 0)));
}

// Into a larger buffer, through a quadratic B-spline, which leaves no trace of the coarse pixels.
vec4 pyramid_up(sampler2D coarser, vec2 uv) {
    vec2 size = vec2(textureSize(coarser, 0));
    vec2 cell = floor(uv * size), f = uv * size - cell;
    // Two reads an axis, each between the middle pixel and one neighbour, and each of half weight.
    vec2 low = (cell + 0.5 - (1.0 - f) * (1.0 - f)) / size, high = (cell + 0.5 + f * f) / size;
    return 0.25 * (texture(coarser, low) + texture(coarser, high)
                 + texture(coarser, vec2(low.x, high.y)) + texture(coarser, vec2(high.x, low.y)));
}

#endif
