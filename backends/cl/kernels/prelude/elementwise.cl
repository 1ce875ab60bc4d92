// For kernels that launch_elementwise runs: each item has four neighbours of one row of `shape`.

#define OWN_SPAN span_of_item(GROUP_INDEX * GROUP_SIZE + ITEM_INDEX, shape)

INLINE Span span_of_item(int item, int4 shape) {
    const int4 at = unravel(item, (int4)(shape.xyz, (shape.w + 3) / 4)) * (int4)(1, 1, 1, 4);
    return make_span(at, at.x < shape.x ? shape.w - at.w : 0);
}
