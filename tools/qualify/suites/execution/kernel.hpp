// One kernel for both languages, which agree on integer arithmetic and on statements.
#pragma once

#include "assay/tools/qualify/session/session.hpp"
#include "assay/tools/qualify/suites/launch_bound.hpp"

namespace assay::driver::execution {

using Size = std::array<size_t, 3>;
using Words = std::vector<uint32_t>;

inline constexpr std::array both_languages{Language::opencl_c, Language::glsl};
inline constexpr Size usual_group{64, 1, 1};

struct Variable {
    const char* type;
    std::string name;
};

/// The body may use:
/// - `item` and `items`, its flat index in its group and their number, and `id`, its global id along x;
/// - LOCAL_ID(axis), LOCAL_SIZE(axis), GROUP_ID(axis), GROUPS(axis) and GLOBAL_ID(axis), all of them uint;
/// - SYNC_LOCAL and SYNC_GLOBAL, a barrier with a fence for that memory;
/// - INT(x) and UINT(x), which keep the bits.
struct Kernel {
    /// The arguments are these, and then the numbers, which are uint.
    std::vector<Variable> buffers;
    std::vector<std::string> numbers;
    std::string body;
    /// Arrays in local or shared memory, each with its extent: "tile[64]".
    std::vector<Variable> locals;
    /// To enable, unless it is empty.
    std::string extension;
    /// Unless it is empty, the name of a last argument, which points to words in local memory. Not in GLSL.
    std::string local_argument;
};

/// Skips the case if the group is beyond the limits that the device states. `steps` are those of an average
/// item. Throws if all items together, and the start of their groups, are beyond `most_steps_of_a_launch`.
Script::Launch launch(const Session& session, const Kernel& kernel, std::vector<Script::Argument> arguments,
                      const Size& group, const Size& groups, size_t steps = 1);

/// The most `steps` that such a launch may have.
size_t steps_allowed(const Size& group, const Size& groups);

struct Limits {
    explicit Limits(const Session& session);

    size_t items;
    Size group;
    size_t local_bytes;
};

inline size_t volume(const Size& size) {
    return size[0] * size[1] * size[2];
}

/// The row's column `group`: "7x5", or "most" for as many items as the device allows along x.
Size group_of(const Session& session);

/// The row's column `axis`: "x", "y" or "z".
size_t axis_of(const Session& session);

/// For what only OpenCL C and GLSL say differently.
std::string in_language(const Session& session, const std::string& opencl, const std::string& glsl);

Words random_words(const Session& session, size_t count);

Script::Argument number(size_t value);

/// Work that no compiler can shorten: `scramble_statement` does to a uint `value` what `scrambled` does once.
inline constexpr const char* scramble_statement = "value = value * 1664525u + (value >> 27) + 1u;";
uint32_t scrambled(uint32_t value, size_t steps);

}  // namespace assay::driver::execution
