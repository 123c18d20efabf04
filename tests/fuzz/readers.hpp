#pragma once

#include <map>
#include <string>
#include <string_view>

namespace seedreel {

/// Each takes any bytes. It may throw InputError; anything else that goes wrong is a bug.
using Reader = void (*)(std::string_view);

/// By the name of its folder in corpus/.
const std::map<std::string, Reader>& fuzzed_readers();

} // namespace seedreel
