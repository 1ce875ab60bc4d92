#include "assay/framework/device/worker/plugin_scripts.hpp"

#include <algorithm>

#include "assay/framework/device/worker/plugin_library.hpp"

namespace assay {
namespace {

constexpr size_t largest_buffer = size_t{1} << 30;

bool is_sound(const Script& script) {
    const auto is_sound_buffer = [](const Script::Buffer& buffer) {
        return buffer.bytes > 0 && buffer.bytes <= largest_buffer &&
               (buffer.contents.empty() || buffer.contents.size() == buffer.bytes);
    };
    const auto is_sound_argument = [&](const Script::Argument& argument) {
        return argument.kind > ASSAY_BUFFER_PART || argument.value < script.buffers.size();
    };
    return std::all_of(script.buffers.begin(), script.buffers.end(), is_sound_buffer) &&
           std::all_of(script.launches.begin(), script.launches.end(), [&](const Script::Launch& launch) {
               return std::all_of(launch.arguments.begin(), launch.arguments.end(), is_sound_argument);
           });
}

}  // namespace

Answer ask_properties(const assay_scripts& table, void* device, std::vector<Property>& properties) {
    if (table.properties == nullptr) {
        return no_scripts();
    }
    const assay_property_sink sink = [](void* context, const char* name, const char* value) {
        static_cast<std::vector<Property>*>(context)->push_back({name, value});
    };
    return ask(table.properties, device, sink, &properties);
}

Answer run_script(const assay_scripts& table, void* device, const Script& script,
                  std::vector<Bytes>& results) {
    if (table.run == nullptr) {
        return no_scripts();
    }
    if (!is_sound(script)) {
        return {ASSAY_INVALID, "a buffer of the script is empty, too large, half filled or missing"};
    }
    results.resize(script.buffers.size());
    std::vector<assay_script_buffer> buffers;
    for (const Script::Buffer& buffer : script.buffers) {
        Bytes& result = results[buffers.size()];
        result.resize(buffer.is_read ? buffer.bytes : 0);
        buffers.push_back({buffer.bytes, buffer.contents.empty() ? nullptr : buffer.contents.data(),
                           buffer.is_read ? result.data() : nullptr});
    }
    std::vector<std::vector<assay_script_argument>> arguments;
    std::vector<assay_script_launch> launches;
    for (const Script::Launch& launch : script.launches) {
        std::vector<assay_script_argument>& own = arguments.emplace_back();
        for (const Script::Argument& argument : launch.arguments) {
            own.push_back({argument.kind, argument.value, argument.offset, argument.bytes});
        }
        const auto& global = launch.global_size;
        const auto& local = launch.local_size;
        launches.push_back({launch.source.c_str(),
                            launch.options.c_str(),
                            launch.kernel.c_str(),
                            {global[0], global[1], global[2]},
                            {local[0], local[1], local[2]},
                            own.data(),
                            own.size()});
    }
    return ask(table.run, device, buffers.data(), buffers.size(), launches.data(), launches.size());
}

}  // namespace assay
