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
    vec2 home = floor(p), seeds[9];
    Cell cell = Cell(home, vec2(9.0), 9.0, vec2(0.0));
    for (int i = 0; i < 9; i++) {
        vec2 id = home + vec2(i % 3 - 1, i / 3 - 1);
        vec4 chance = hash4(id) - 0.5;
        seeds[i] = id + 0.5 - p + 0.75 * (chance.xy * orbit.x + chance.zw * orbit.y);
        bool nearer = dot(seeds[i], seeds[i]) < dot(cell.to_seed, cell.to_seed);
        cell.id = nearer ? id : cell.id;
        cell.to_seed = nearer ? seeds[i] : cell.to_seed;
    }
    for (int i = 0; i < 9; i++) {
        vec2 apart = seeds[i] - cell.to_seed;
        float square = dot(apart, apart);
        vec2 outward = apart * inversesqrt(max(square, 1e-8));
        float edge = dot(0.5 * (seeds[i] + cell.to_seed), outward);
        bool nearer = square > 1e-8 && edge < cell.edge;
        cell.edge = nearer ? edge : cell.edge;
        cell.outward = nearer ? outward : cell.outward;
    }
    return cell;
}

#endif
