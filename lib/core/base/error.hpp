#pragma once

#include <stdexcept>
#include <string>
#include <vector>

namespace seedreel {

/// One thing to tell the user. `where` is "file:line:column", a file, a flag, or empty.
struct Diagnostic {
    std::string where;
    std::string message;
};

using Diagnostics = std::vector<Diagnostic>;

/// The arguments or an input file are wrong. Holds one diagnostic at least.
class InputError : public std::runtime_error {
public:
    explicit InputError(const std::string& message) : InputError({}, message) {}
    InputError(const std::string& where, const std::string& message)
        : std::runtime_error(message), diagnostics_{{where, message}} {}
    explicit InputError(Diagnostics diagnostics)
        : std::runtime_error(diagnostics.at(0).message), diagnostics_(std::move(diagnostics)) {}

    [[nodiscard]] const Diagnostics& diagnostics() const { return diagnostics_; }

private:
    Diagnostics diagnostics_;
};

/// The machine failed: no GL, no encoder, no space, no permission.
class MachineError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Runs `read`, and gives `where` to each of its input errors that has no place yet.
template <class Read> auto located(const std::string& where, Read&& read) {
    try {
        return std::forward<Read>(read)();
    } catch (const InputError& error) {
        Diagnostics placed = error.diagnostics();
        for (Diagnostic& diagnostic : placed) {
            if (diagnostic.where.empty()) {
                diagnostic.where = where;
            }
        }
        throw InputError(std::move(placed));
    }
}

/// Runs `read` and adds its input errors to `errors`, so that a whole file's are reported at once.
template <class Read> bool attempt(Diagnostics& errors, const std::string& where, Read&& read) {
    try {
        located(where, std::forward<Read>(read));
        return true;
    } catch (const InputError& error) {
        errors.insert(errors.end(), error.diagnostics().begin(), error.diagnostics().end());
        return false;
    }
}

/// Throws one InputError with them all, in order of file and line.
void throw_if_any(Diagnostics errors);

} // namespace seedreel
