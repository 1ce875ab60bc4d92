// For convolutions. Along each axis, `sizes` counts the inputs, outputs and taps, and `steps` holds the step,
// the tap step, the origin and the divisor of a Sweep.

// Negative where no input lies.
int source_of(int position, int tap, ivec4 sizes, ivec4 steps) {
    int scaled = position * steps.x + tap * steps.y + steps.z;
    // GLSL does not say how a negative quotient is rounded.
    int found = max(scaled, 0) / steps.w;
    return found * steps.w == scaled && found < sizes.x ? found : -1;
}

// Channels of the input [image, row, column, channel] that meet an output pixel and a tap. None in the
// padding.
Span source_span(int pixel, int tap, int channel, int count) {
    int line = pixel / across_sizes.y;
    int y = source_of(line % down_sizes.y, tap / across_sizes.z, down_sizes, down_steps);
    int x = source_of(pixel % across_sizes.y, tap % across_sizes.z, across_sizes, across_steps);
    return Span(ivec4(line / down_sizes.y, y, x, channel), y >= 0 && x >= 0 ? count : 0);
}
