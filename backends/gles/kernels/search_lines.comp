// dst = the greatest key in a share of each line, or the greatest position whose key is the line's centre
#include "prelude/lines.glsl"

const ivec4 NONE = ivec4(-0x7fffffff - 1);

// Integers in the order of the elements. The two zeros get the same.
ivec4 load_keys(Span span) {
    ivec4 bits = src_load_integers(span);
#if IS_FLOAT(src_TYPE)
    return mix(bits, -(bits & int(mask_of(BITS(src_TYPE) - 1))), lessThan(bits, ivec4(0)));
#else
    return bits;
#endif
}

void main() {
    Share share = own_share();
    if (share.lines.count == 0) {
        return;
    }
    ivec4 wanted = centre_load_integers(share.lines);
    ivec4 best = NONE;
    for (int n = share.part; n < loads; n += parts) {
        Span span = span_of_load(share, n);
        ivec4 keys = load_keys(span) ^ key_flip;
        ivec4 positions = along != 0 ? 4 * n + min(LANES, span.count - 1) : ivec4(n);
        best = max(best, takes_positions != 0 ? mix(NONE, positions ^ position_flip, equal(keys, wanted)) : keys);
    }
    if (along != 0) {
        best = max(best, best.zwxy);
        best = max(best, best.yxwz);
    }
    dst_store_wrapped(share.lines, uvec4(best ^ result_flip));
}
