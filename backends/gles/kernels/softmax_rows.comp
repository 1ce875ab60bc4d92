// Softmax along the last axis of `shape`, reading each element once. A team of invocations, a power of two,
// holds a row in registers: HELD spans each.
#include "prelude/math.glsl"

shared float parts[2 * GROUP_SIZE];

// Combines a value from each invocation of a team, in a fixed order, and gives all of them the result.
float over_team(bool adds, float value) {
    int member = ITEM_INDEX & (team - 1);
    int own = ITEM_INDEX + (adds ? GROUP_SIZE : 0);
    parts[own] = value;
    memoryBarrierShared();
    barrier();
    for (int reach = team >> 1; reach > 0; reach >>= 1) {
        if (member < reach) {
            parts[own] = adds ? parts[own] + parts[own + reach] : max(parts[own], parts[own + reach]);
        }
        memoryBarrierShared();
        barrier();
    }
    return parts[own - member];
}

Span held_span(Span first, int i) {
    return Span(first.at + ivec4(0, 0, 0, 4 * team * i), first.count - 4 * team * i);
}

void main() {
    ivec4 at = unravel(GROUP_INDEX * GROUP_SIZE + ITEM_INDEX, ivec4(shape.xyz, team)) * ivec4(1, 1, 1, 4);
    Span first = Span(at, at.x < shape.x ? shape.w - at.w : 0);

    vec4 held[HELD];
    for (int i = 0; i < HELD; ++i) {
        held[i] = src_load(held_span(first, i));
    }
    // GLSL ES promises no infinity.
    vec4 most = vec4(-3.4028234664e38);
    for (int i = 0; i < HELD; ++i) {
        most = held_span(first, i).count > 0 ? max(most, held[i]) : most;
    }
    float peak = over_team(false, max(max(most.x, most.y), max(most.z, most.w)));

    vec4 sum = vec4(0.0);
    for (int i = 0; i < HELD; ++i) {
        vec4 t = beta * (held[i] - peak);
        vec4 power = decay(t);
        sum += mix(vec4(0.0), power, lessThan(LANES, ivec4(held_span(first, i).count)));
        held[i] = is_log != 0 ? t : power;
    }
    float total = over_team(true, (sum.x + sum.y) + (sum.z + sum.w));

    float log_total = log(total);
    for (int i = 0; i < HELD; ++i) {
        dst_store(held_span(first, i), is_log != 0 ? held[i] - log_total : held[i] / total);
    }
}
