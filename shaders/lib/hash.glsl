// Random numbers from integer arithmetic, so every GPU gives the same ones.
// The digit in a name is how many numbers come back. Floats are rounded down first: pass a cell,
// a pixel or an index, or any place inside one.
#ifndef VITRAIL_HASH
#define VITRAIL_HASH

// 32 well-mixed bits from any 32.
uint hash_bits(uint n) {
    n = (n ^ (n >> 16) ^ 0x5bd3a761u) * 0x9e3779b1u;
    n = (n ^ (n >> 15)) * 0x6c8e9cf5u;
    return n ^ (n >> 16);
}
uint hash_bits(float cell) { return hash_bits(uint(int(floor(cell)))); }
uint hash_bits(vec2 cell) {
    uvec2 n = uvec2(ivec2(floor(cell)));
    return hash_bits(n.x * 0xc13fa9a9u + n.y * 0x91e10da5u);
}
uint hash_bits(vec3 cell) {
    uvec3 n = uvec3(ivec3(floor(cell)));
    return hash_bits(n.x * 0xd1b54a33u + n.y * 0xabc98389u + n.z * 0x8cb92ba7u);
}

// Mixed bits cut into one, two, three or four numbers in 0..1, of 24, 16, 10 or 8 bits each.
float bits_to1(uint n) { return float(int(n >> 8)) / 16777216.0; }
vec2 bits_to2(uint n) { return vec2(ivec2(uvec2(n >> 16, n & 65535u))) / 65536.0; }
vec3 bits_to3(uint n) { return vec3(ivec3(uvec3(n >> 20, n >> 10, n) & 1023u)) / 1024.0; }
vec4 bits_to4(uint n) { return vec4(ivec4(uvec4(n >> 24, n >> 16, n >> 8, n) & 255u)) / 256.0; }

// One number in 0..1 for each cell.
float hash1(float cell) { return bits_to1(hash_bits(cell)); }
float hash1(vec2 cell) { return bits_to1(hash_bits(cell)); }
float hash1(vec3 cell) { return bits_to1(hash_bits(cell)); }

// Two unrelated numbers in 0..1 for each cell.
vec2 hash2(float cell) { return bits_to2(hash_bits(cell)); }
vec2 hash2(vec2 cell) { return bits_to2(hash_bits(cell)); }
vec2 hash2(vec3 cell) { return bits_to2(hash_bits(cell)); }

// Three unrelated numbers in 0..1 for each cell.
vec3 hash3(float cell) { return bits_to3(hash_bits(cell)); }
vec3 hash3(vec2 cell) { return bits_to3(hash_bits(cell)); }
vec3 hash3(vec3 cell) { return bits_to3(hash_bits(cell)); }

// Four unrelated numbers in 0..1 for each cell.
vec4 hash4(float cell) { return bits_to4(hash_bits(cell)); }
vec4 hash4(vec2 cell) { return bits_to4(hash_bits(cell)); }
vec4 hash4(vec3 cell) { return bits_to4(hash_bits(cell)); }

#endif
