// A plug-in for qemu-aarch64 that counts the instructions of each call that a worker makes into a backend.
//
//     qemu-aarch64 -plugin instruction_counter.so,library=TEXT,report=FILE assay-worker
//
// It counts the files whose names begin with TEXT, and what those call in the system's libraries, on the
// first thread. So an adapter's own work is left out. Each call adds a line to FILE: the address called, and
// the count.
#include <cinttypes>
#include <cstdio>
#include <deque>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <vector>

// The part of QEMU's interface that is used here. Debian has no package with its header.
extern "C" {
struct qemu_plugin_tb;
struct qemu_plugin_insn;
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*translated)(uint64_t, qemu_plugin_tb*));
void qemu_plugin_register_vcpu_tb_exec_cb(qemu_plugin_tb* block, void (*executed)(unsigned, void*), int flags,
                                          void* context);
size_t qemu_plugin_tb_n_insns(const qemu_plugin_tb* block);
qemu_plugin_insn* qemu_plugin_tb_get_insn(const qemu_plugin_tb* block, size_t index);
void* qemu_plugin_insn_haddr(const qemu_plugin_insn* instruction);
}

namespace {

enum class Owner { worker, library, adapter, system };

struct Mapping {
    uintptr_t begin;
    uintptr_t end;
    std::filesystem::path file;
};

/// Instructions that always run together.
struct Block {
    uintptr_t address;
    size_t instructions;
    Owner owner;
};

std::vector<Mapping> mapped_files() {
    std::vector<Mapping> mappings;
    std::ifstream maps("/proc/self/maps");
    for (std::string line; std::getline(maps, line);) {
        if (const size_t slash = line.find('/'); slash != std::string::npos) {
            mappings.push_back({std::stoull(line, nullptr, 16),
                                std::stoull(line.substr(line.find('-') + 1), nullptr, 16),
                                line.substr(slash)});
        }
    }
    return mappings;
}

class Counter {
public:
    Counter(std::string library, std::FILE* report) : library_(std::move(library)), report_(report) {}

    Block* add_block(uintptr_t address, size_t instructions) {
        if (find(address) == nullptr) {
            mappings_ = mapped_files();
        }
        return &blocks_.emplace_back(Block{address, instructions, owner_of(find(address))});
    }

    void execute(const Block& block) {
        if (block.owner != Owner::system) {
            if (caller_ == Owner::worker) {
                entry_ = previous_ == Owner::worker ? block.address : 0;
            } else if (block.owner == Owner::worker) {
                end_call();
            }
            caller_ = block.owner;
        }
        previous_ = block.owner;
        count_ += caller_ == Owner::library ? block.instructions : 0;
    }

private:
    const Mapping* find(uintptr_t address) const {
        for (const Mapping& mapping : mappings_) {
            if (mapping.begin <= address && address < mapping.end) {
                return &mapping;
            }
        }
        return nullptr;
    }

    Owner owner_of(const Mapping* mapping) const {
        if (mapping == nullptr) {
            return Owner::system;
        }
        const std::string name = mapping->file.filename();
        if (name.starts_with(library_)) {
            return Owner::library;
        }
        if (name == "assay-worker") {
            return Owner::worker;
        }
        return mapping->file.parent_path().filename() == "plugins" ? Owner::adapter : Owner::system;
    }

    void end_call() {
        if (entry_ != 0) {
            std::fprintf(report_, "%" PRIxPTR " %zu\n", entry_, count_);
            std::fflush(report_);
        }
        count_ = 0;
    }

    std::string library_;
    std::FILE* report_;
    std::vector<Mapping> mappings_;
    /// QEMU keeps pointers to these.
    std::deque<Block> blocks_;
    /// The last owner to have run, apart from the system.
    Owner caller_ = Owner::worker;
    Owner previous_ = Owner::worker;
    /// 0 if the system made the call, as it does for a library's constructors.
    uintptr_t entry_ = 0;
    size_t count_ = 0;
};

// Never destroyed, since other threads may still run while the process ends.
Counter* counter = nullptr;

void on_execution(unsigned thread, void* block) {
    if (thread == 0) {
        counter->execute(*static_cast<const Block*>(block));
    }
}

// QEMU translates one block at a time, whatever the number of threads.
void on_translation(uint64_t /*id*/, qemu_plugin_tb* block) {
    const auto address =
        reinterpret_cast<uintptr_t>(qemu_plugin_insn_haddr(qemu_plugin_tb_get_insn(block, 0)));
    constexpr int reads_no_registers = 0;
    qemu_plugin_register_vcpu_tb_exec_cb(block, on_execution, reads_no_registers,
                                         counter->add_block(address, qemu_plugin_tb_n_insns(block)));
}

std::string option(std::string_view prefix, int count, char** options) {
    for (int i = 0; i < count; ++i) {
        if (const std::string_view text = options[i]; text.starts_with(prefix)) {
            return std::string(text.substr(prefix.size()));
        }
    }
    return {};
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

/// That of QEMU 7 and 8.
int qemu_plugin_version = 1;

int qemu_plugin_install(uint64_t id, const void* /*info*/, int count, char** options) {
    const std::string library = option("library=", count, options);
    std::FILE* report =
        library.empty() ? nullptr : std::fopen(option("report=", count, options).c_str(), "ae");
    if (report == nullptr) {
        std::fputs("instruction_counter needs library=TEXT and report=FILE, which must be writable\n",
                   stderr);
        return 1;
    }
    counter = new Counter(library, report);
    qemu_plugin_register_vcpu_tb_trans_cb(id, on_translation);
    return 0;
}
}
#pragma GCC visibility pop
