#include "core/base/error.hpp"

#include <algorithm>
#include <cstring>

namespace seedreel {

void throw_if_any(Diagnostics errors) {
    if (!errors.empty()) {
        std::ranges::stable_sort(errors, [](const Diagnostic& a, const Diagnostic& b) {
            return strverscmp(a.where.c_str(), b.where.c_str()) < 0;
        });
        throw InputError(std::move(errors));
    }
}

} // namespace seedreel
