// libFuzzer's way into the harnesses. It passes over arguments that begin with two dashes.
//
//     assay-fuzz                                        lists the harnesses
//     assay-fuzz --NAME [--seeds=FOLDER] ARGUMENT...    writes the seeds, and does as libFuzzer is told
#include <array>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <random>

#include "assay/tests/fuzz/harnesses/harness.hpp"

namespace {

const assay::fuzz::Harness* chosen = nullptr;

void write_seeds(const std::string& folder) {
    size_t number = 0;
    for (const std::string& seed : chosen->seeds()) {
        std::ofstream(folder + "/seed-" + std::to_string(++number), std::ios::binary) << seed;
    }
}

/// Changes of single bytes seldom spell a number at the edge of a type or of a limit.
bool put_edge_number(std::string& text, std::minstd_rand& random) {
    constexpr std::array edges{"0",
                               "1",
                               "-1",
                               "8",
                               "16384",
                               "65536",
                               "268435456",
                               "1073741824",
                               "2147483647",
                               "-2147483648",
                               "9223372036854775807",
                               "18446744073709551615",
                               "1e-45",
                               "3e38",
                               "1e308",
                               "null"};
    constexpr const char* digits = "0123456789";
    const size_t inside = text.find_first_of(digits, random() % (text.size() + 1));
    if (inside == std::string::npos) {
        return false;
    }
    const size_t start = text.find_last_not_of(digits, inside) + 1;
    text.replace(start, text.find_first_not_of(digits, inside) - start, edges[random() % edges.size()]);
    return true;
}

}  // namespace

extern "C" size_t LLVMFuzzerMutate(uint8_t* bytes, size_t size, size_t room);

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* bytes, size_t size, size_t room, unsigned seed) {
    std::minstd_rand random(seed);
    std::string text(reinterpret_cast<const char*>(bytes), size);
    return random() % 2 == 0 && put_edge_number(text, random)
               ? text.copy(reinterpret_cast<char*>(bytes), room)
               : LLVMFuzzerMutate(bytes, size, room);
}

extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
    constexpr std::string_view seeds_flag = "--seeds=";
    const std::vector<std::string> words(*arguments + 1, *arguments + *count);
    for (const auto& [name, harness] : assay::fuzz::harnesses()) {
        if (words.empty()) {
            std::cout << name << '\n';
        } else if (words[0] == "--" + name) {
            chosen = &harness;
        }
    }
    if (words.empty()) {
        std::exit(EXIT_SUCCESS);
    }
    if (chosen == nullptr) {
        std::cerr << "assay-fuzz: '" << words[0] << "' names no harness\n";
        std::exit(2);
    }
    if (words.size() > 1 && words[1].starts_with(seeds_flag)) {
        write_seeds(words[1].substr(seeds_flag.size()));
    }
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) noexcept {
    chosen->check(std::string(reinterpret_cast<const char*>(bytes), size));
    return 0;
}
