// dst = src at the positions that `picks` name along an axis. src stands at the last of them.
#include "prelude/elementwise.glsl"

// Elements of a row of src that begins `start` elements from where src stands.
uvec4 load_from(int start, int count) {
    return src_load_bits(ivec4(1, 0, 0, src_strides.w), Span(ivec4(start, 0, 0, 0), count));
}

void main() {
    Span span = own_span();
    ivec4 named = picks_load_integers(span);
    ivec4 position = clamp(named + ((named >> 31) & axis_size), 0, axis_size - 1);
    ivec4 steps = span.at * src_strides;
    ivec4 start = steps.x + steps.y + steps.z + steps.w + (position - (axis_size - 1)) * axis_stride;
    uvec4 value;
    if (picks_strides.w == 0) {
        value = load_from(start.x, span.count);
    } else {
        // A row of picks is no row of src, whose stride is then 0.
        int count = min(span.count, 1);
        value = uvec4(load_from(start.x, count).x, load_from(start.y, count).x, load_from(start.z, count).x,
                      load_from(start.w, count).x);
    }
    dst_store_wrapped(span, value);
}
