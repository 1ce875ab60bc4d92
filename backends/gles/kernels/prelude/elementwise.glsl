// For kernels that launch_elementwise runs: each invocation has four neighbours of one row of `shape`.

Span span_of_item(int item) {
    ivec4 at = unravel(item, ivec4(shape.xyz, (shape.w + 3) / 4));
    at.w *= 4;
    return Span(at, at.x < shape.x ? shape.w - at.w : 0);
}

Span own_span() {
    return span_of_item(GROUP_INDEX * GROUP_SIZE + ITEM_INDEX);
}
