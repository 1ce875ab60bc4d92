// For the passes of LineReducer. `parts` items share the `loads` of a line, or of a bundle of four
// neighbouring lines, and each stores one partial result for it. If `along`, the lanes of a load are in one
// line.

#define OWN_SHARE \
    share_of_item(GROUP_INDEX* GROUP_SIZE + ITEM_INDEX, kept_sizes, kept_steps, along, bundles, parts)
// What the load number `n` of a share reads of src.
#define LOAD_SPAN(share, n) span_of_load(share, n, line_sizes, line_steps, along)

typedef struct {
    // In dst and in centre. The count is 0 for an idle item.
    Span lines;
    int offset;
    int part;
} Share;

// The coordinates of a vector of `lanes` neighbours, counted in row-major order.
INLINE int4 place(int position, int4 sizes, int lanes) {
    return unravel(position, (int4)(sizes.xyz, (sizes.w + lanes - 1) / lanes)) * (int4)(1, 1, 1, lanes);
}

INLINE int offset_of(int4 at, int4 strides) {
    const int4 steps = at * strides;
    return steps.x + steps.y + steps.z + steps.w;
}

// Neighbouring items read neighbouring memory.
INLINE Share share_of_item(int item, int4 sizes, int4 strides, int along, int bundles, int parts) {
    const int busy = min(item, bundles * parts - 1);
    const int divisor = along ? parts : bundles;
    const int slow = busy / divisor;
    const int fast = busy - slow * divisor;
    const int part = along ? fast : slow;
    const int4 at = place(along ? slow : fast, sizes, along ? 1 : 4);
    const int line = ((at.x * sizes.y + at.y) * sizes.z + at.z) * sizes.w + at.w;
    const int count = item != busy ? 0 : along ? 1 : sizes.w - at.w;
    const Share share = {make_span((int4)(0, 0, part, line), count), offset_of(at, strides), part};
    return share;
}

INLINE Span span_of_load(Share share, int n, int4 sizes, int4 strides, int along) {
    const int4 at = place(n, sizes, along ? 4 : 1);
    return make_span((int4)(0, 0, share.offset + offset_of(at, strides), 0),
                     along ? sizes.w - at.w : share.lines.count);
}
