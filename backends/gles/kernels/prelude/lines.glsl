// For the passes of LineReducer. `parts` invocations share the `loads` of a line, or of a bundle of four
// neighbouring lines, and each stores one partial result for it. If `along`, the lanes of a load are in one line.

struct Share {
    // In dst and in centre. The count is 0 for an idle invocation.
    Span lines;
    int offset;
    int part;
};

// The coordinates of a vector of `lanes` neighbours, counted in row-major order.
ivec4 place(int position, ivec4 sizes, int lanes) {
    return unravel(position, ivec4(sizes.xyz, quotient(sizes.w + lanes - 1, lanes))) * ivec4(1, 1, 1, lanes);
}

int offset_of(ivec4 at, ivec4 strides) {
    ivec4 steps = at * strides;
    return steps.x + steps.y + steps.z + steps.w;
}

// Neighbouring invocations read neighbouring memory.
Share own_share() {
    int item = GROUP_INDEX * GROUP_SIZE + ITEM_INDEX;
    int part = along != 0 ? item % parts : item / bundles;
    ivec4 at = along != 0 ? place(item / parts, kept_sizes, 1) : place(item % bundles, kept_sizes, 4);
    int line = ((at.x * kept_sizes.y + at.y) * kept_sizes.z + at.z) * kept_sizes.w + at.w;
    int count = item >= bundles * parts ? 0 : along != 0 ? 1 : kept_sizes.w - at.w;
    return Share(Span(ivec4(0, 0, part, line), count), offset_of(at, kept_steps), part);
}

// What the load number `n` of a share reads of src.
Span span_of_load(Share share, int n) {
    ivec4 at = place(n, line_sizes, along != 0 ? 4 : 1);
    return Span(ivec4(0, 0, share.offset + offset_of(at, line_steps), 0),
                along != 0 ? line_sizes.w - at.w : share.lines.count);
}
