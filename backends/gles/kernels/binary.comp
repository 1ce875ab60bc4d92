// dst = operation(a, b)
#include "prelude/elementwise.glsl"
#include "prelude/math.glsl"

// GLSL's pow is undefined unless the base is positive.
vec4 power(vec4 x, vec4 y) {
    const vec4 zero = vec4(0.0);
    bvec4 is_zero = equal(x, zero);
    vec4 size = mix(pow(mix(abs(x), vec4(1.0), is_zero), y), vec4(equal(y, zero)), is_zero);
    // Every float from 2^24 on is even.
    bvec4 is_odd = bvec4(ivec4(min(abs(y), 16777216.0)) & 1);
    return mix(size, mix(size, -size, is_odd), below(x, 0.0));
}

vec4 apply(vec4 x, vec4 y) {
    switch (operation) {
        case SUB: return x - y;
        case DIV: return x / y;
        case MIN: return min(x, y);
        case MAX: return max(x, y);
        case POW: return power(x, y);
        case SQUARED_DIFFERENCE: return (x - y) * (x - y);
    }
    return mix(x, x * y, below(x, 0.0));
}

void main() {
    Span span = own_span();
    dst_store(span, apply(a_load(span), b_load(span)));
}
