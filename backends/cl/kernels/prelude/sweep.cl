// For convolutions. Along each axis, `sizes` counts the inputs, outputs and taps, and `steps` holds the step,
// the tap step, the origin and the divisor of a Sweep.

#define SOURCE_SPAN(pixel, tap, channel, count) \
    source_span(pixel, tap, channel, count, down_sizes, down_steps, across_sizes, across_steps)

// Negative where no input lies.
INLINE int source_of(int position, int tap, int4 sizes, int4 steps) {
    const int scaled = position * steps.x + tap * steps.y + steps.z;
    const int found = scaled / steps.w;
    return found * steps.w == scaled && found < sizes.x ? found : -1;
}

// Channels of the input [image, row, column, channel] that meet an output pixel and a tap. None in the
// padding.
INLINE Span source_span(int pixel, int tap, int channel, int count, int4 down_sizes, int4 down_steps,
                        int4 across_sizes, int4 across_steps) {
    const int line = pixel / across_sizes.y;
    const int y = source_of(line % down_sizes.y, tap / across_sizes.z, down_sizes, down_steps);
    const int x = source_of(pixel % across_sizes.y, tap % across_sizes.z, across_sizes, across_steps);
    return make_span((int4)(line / down_sizes.y, y, x, channel), y >= 0 && x >= 0 ? count : 0);
}
