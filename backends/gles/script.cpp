#include "assay/backends/gles/script.hpp"

#include "assay/backends/gles/buffer.hpp"
#include "assay/backends/gles/program.hpp"

namespace assay::backends::gles {
namespace {

/// A sweep uses a few programs again and again, and a whole run thousands.
constexpr size_t most_programs_kept = 16;

GLuint program_for(const std::string& source, std::map<std::string, Object>& programs) {
    if (!programs.contains(source)) {
        if (programs.size() >= most_programs_kept) {
            programs.clear();
        }
        programs.emplace(source, link("the shader", source));
    }
    return programs.at(source).get();
}

void set_arguments(const assay_script_launch& launch, const std::vector<Buffer>& buffers) {
    GLuint point = 0;
    GLint location = 0;
    for (const assay_script_argument& argument : std::span(launch.arguments, launch.argument_count)) {
        switch (argument.kind) {
            case ASSAY_UINT: glUniform1ui(location++, static_cast<GLuint>(argument.value)); break;
            case ASSAY_WHOLE_BUFFER:
                glBindBufferBase(GL_SHADER_STORAGE_BUFFER, point++, buffers.at(argument.value).get());
                break;
            case ASSAY_BUFFER_PART:
                glBindBufferRange(GL_SHADER_STORAGE_BUFFER, point++, buffers.at(argument.value).get(),
                                  static_cast<GLintptr>(argument.offset),
                                  static_cast<GLsizeiptr>(argument.bytes));
                break;
            case ASSAY_LOCAL_MEMORY: throw plugin::Invalid("a shader declares its shared memory itself");
        }
    }
    check("setting a shader's arguments");
}

GLuint groups_along(const assay_script_launch& launch, size_t axis) {
    if (launch.local_size[axis] == 0 || launch.global_size[axis] % launch.local_size[axis] != 0) {
        throw plugin::Invalid("a shader runs in whole groups of a given size");
    }
    return static_cast<GLuint>(launch.global_size[axis] / launch.local_size[axis]);
}

}  // namespace

gpu::Properties current_properties() {
    gpu::Properties all{{"GL_RENDERER", text(GL_RENDERER)},
                        {"GL_VENDOR", text(GL_VENDOR)},
                        {"GL_VERSION", text(GL_VERSION)},
                        {"GL_SHADING_LANGUAGE_VERSION", text(GL_SHADING_LANGUAGE_VERSION)},
                        {"GL_EXTENSIONS", text(GL_EXTENSIONS)}};
    const auto add = [&](const std::string& name, GLint64 value) {
        all.emplace_back(name, std::to_string(value));
    };
    add("GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS", limit(GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS));
    add("GL_MAX_COMPUTE_SHARED_MEMORY_SIZE", limit(GL_MAX_COMPUTE_SHARED_MEMORY_SIZE));
    add("GL_MAX_COMPUTE_SHADER_STORAGE_BLOCKS", limit(GL_MAX_COMPUTE_SHADER_STORAGE_BLOCKS));
    add("GL_MAX_COMBINED_SHADER_STORAGE_BLOCKS", limit(GL_MAX_COMBINED_SHADER_STORAGE_BLOCKS));
    add("GL_MAX_COMBINED_SHADER_OUTPUT_RESOURCES", limit(GL_MAX_COMBINED_SHADER_OUTPUT_RESOURCES));
    add("GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS", limit(GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS));
    add("GL_MAX_SHADER_STORAGE_BLOCK_SIZE", limit(GL_MAX_SHADER_STORAGE_BLOCK_SIZE));
    add("GL_SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT", limit(GL_SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT));
    for (GLuint axis = 0; axis < 3; ++axis) {
        const std::string index = "[" + std::to_string(axis) + "]";
        add("GL_MAX_COMPUTE_WORK_GROUP_SIZE" + index, limit(GL_MAX_COMPUTE_WORK_GROUP_SIZE, axis));
        add("GL_MAX_COMPUTE_WORK_GROUP_COUNT" + index, limit(GL_MAX_COMPUTE_WORK_GROUP_COUNT, axis));
    }
    return all;
}

void run_script(const gpu::Script& script, std::map<std::string, Object>& programs) {
    std::vector<Buffer> buffers;
    for (const assay_script_buffer& buffer : script.buffers) {
        try {
            buffers.emplace_back(buffer.bytes);
        } catch (const OutOfMemory& failure) {
            throw plugin::Unsupported(failure.what());
        }
        if (buffer.contents != nullptr) {
            buffers.back().write(buffer.contents);
        }
    }
    for (const assay_script_launch& launch : script.launches) {
        glUseProgram(program_for(launch.source, programs));
        set_arguments(launch, buffers);
        glDispatchCompute(groups_along(launch, 0), groups_along(launch, 1), groups_along(launch, 2));
        glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT);
        check("launching a shader");
    }
    glFinish();
    for (size_t index = 0; index < buffers.size(); ++index) {
        if (script.buffers[index].result != nullptr) {
            buffers[index].read(script.buffers[index].result);
        }
    }
}

}  // namespace assay::backends::gles
