// The plane cut into cells, each the ground nearest to one wandering seed (a Voronoi diagram).
#ifndef VITRAIL_CELLS
#define VITRAIL_CELLS
#include "hash.glsl"

struct Cell {
    vec2 id;       // whole numbers, for hashing
    vec2 to_seed;  // from the place asked about
    float edge;    // the distance to the nearest wall
    vec2 outward;  // the unit vector towards that wall
};

// The cell at `p`; cells are about one unit across. The seeds go once round their orbits as `orbit`
// goes round the unit circle. A shorter `orbit` gives a more regular grid.
Cell cell_at(vec2 p, vec2 orbit) {
    vec2 home = floor(p), seeds[9], id = home, to_seed = vec2(0.0);
    float squares[9], least = 99.0;
    for (int i = 0; i < 9; i++) {
        vec2 offset = vec2(i % 3 - 1, i / 3 - 1);
        vec4 chance = 0.75 * hash4(home + offset) - 0.375;
        seeds[i] = home - p + offset + 0.5 + chance.xy * orbit.x + chance.zw * orbit.y;
        squares[i] = dot(seeds[i], seeds[i]);
        bool nearer = squares[i] < least;
        id = nearer ? home + offset : id;
        to_seed = nearer ? seeds[i] : to_seed;
        least = min(least, squares[i]);
    }
    // A wall lies `excess / (2 * length(apart))` away. Comparing squares saves eight roots.
    vec2 across = vec2(1.0, 0.0);
    float best_excess = 99.0, best_span = 1.0;
    for (int i = 0; i < 9; i++) {
        vec2 apart = seeds[i] - to_seed;
        float excess = squares[i] - least, span = dot(apart, apart);
        bool nearer = span > 1e-6 && excess * excess * best_span < best_excess * best_excess * span;
        across = nearer ? apart : across;
        best_excess = nearer ? excess : best_excess;
        best_span = nearer ? span : best_span;
    }
    float per_length = inversesqrt(best_span);
    return Cell(id, to_seed, 0.5 * best_excess * per_length, across * per_length);
}

#endif
