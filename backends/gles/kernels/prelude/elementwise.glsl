// For kernels that launch_elementwise runs: each invocation has four neighbours of one row of `shape`.

Span own_span() {
    ivec4 at = unravel(GROUP_INDEX * GROUP_SIZE + ITEM_INDEX, ivec4(shape.xyz, (shape.w + 3) / 4));
    at.w *= 4;
    return Span(at, at.x < shape.x ? shape.w - at.w : 0);
}
