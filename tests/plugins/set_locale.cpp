// Preloaded, it does what some drivers do when they are loaded: it gives the whole process the user's locale.
#include <cstdio>
#include <locale>

namespace {

[[gnu::constructor]] void take_users_locale() {
    std::locale::global(std::locale(""));
    static_cast<void>(std::fprintf(stderr, "a half is %.1f\n", 0.5));
}

}  // namespace
