// Softmax along the last axis of `shape`, reading each element once. A team of items, a power of two, holds a
// row in registers: HELD spans each.

// Knowing the spans gains nothing here, and takes NVIDIA's compiler from 128 registers to 185.
#undef src_SPANS
#undef dst_SPANS
#define src_SPANS ANY
#define dst_SPANS ANY

// Combines a value from each item of a team, in a fixed order, and gives all of them the result.
INLINE float over_team(local float* parts, int team, bool adds, float value) {
    const int member = ITEM_INDEX & (team - 1);
    parts[ITEM_INDEX] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int reach = team / 2; reach > 0; reach /= 2) {
        if (member < reach) {
            const float other = parts[ITEM_INDEX + reach];
            parts[ITEM_INDEX] = adds ? parts[ITEM_INDEX] + other : fmax(parts[ITEM_INDEX], other);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    return parts[ITEM_INDEX - member];
}

INLINE Span held_span(Span first, int team, int i) {
    return make_span(first.at + (int4)(0, 0, 0, 4 * team * i), first.count - 4 * team * i);
}

KERNEL void softmax_rows(ARGUMENTS) {
    local float peaks[GROUP_SIZE];
    local float totals[GROUP_SIZE];
    const int4 at =
        unravel(GROUP_INDEX * GROUP_SIZE + ITEM_INDEX, (int4)(shape.xyz, team)) * (int4)(1, 1, 1, 4);
    const Span first = make_span(at, at.x < shape.x ? shape.w - at.w : 0);

    float4 held[HELD];
#pragma unroll
    for (int i = 0; i < HELD; ++i) {
        held[i] = load(src, held_span(first, team, i));
    }
    float4 most = (float4)-INFINITY;
#pragma unroll
    for (int i = 0; i < HELD; ++i) {
        most = held_span(first, team, i).count > 0 ? fmax(most, held[i]) : most;
    }
    const float peak = over_team(peaks, team, false, fmax(fmax(most.x, most.y), fmax(most.z, most.w)));

    float4 sum = (float4)0.0f;
#pragma unroll
    for (int i = 0; i < HELD; ++i) {
        const float4 t = beta * (held[i] - peak);
        const float4 power = exp(t);
        sum += select((float4)0.0f, power, LANES < (int4)held_span(first, team, i).count);
        held[i] = is_log ? t : power;
    }
    const float total = over_team(totals, team, true, (sum.x + sum.y) + (sum.z + sum.w));

    const float log_total = log(total);
#pragma unroll
    for (int i = 0; i < HELD; ++i) {
        store(dst, held_span(first, team, i), is_log ? held[i] - log_total : held[i] / total);
    }
}
