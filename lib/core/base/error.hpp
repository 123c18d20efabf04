#pragma once

#include <stdexcept>
#include <string>
#include <vector>

namespace seedreel {

/// An error or a warning for the user. `where` is its location: "file:line:column", a file, a flag, or empty.
struct Diagnostic {
    std::string where;
    std::string message;
    /// The dotted name of the key that it is about, if that is known.
    std::string key = {}; // NOLINT(readability-redundant-member-init): may be left out of literals
};

using Diagnostics = std::vector<Diagnostic>;

/// The exception for wrong arguments or a wrong input file. It holds at least one diagnostic.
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

/// The exception for a failure that is not the input's fault, such as missing OpenGL, a missing encoder, a
/// full disk or a lack of permission.
class MachineError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Calls `read` and returns its result. If it throws an InputError, each diagnostic that has no location gets
/// `where`, and the error is thrown on.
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

/// Calls `read`, and returns whether it succeeded. The diagnostics of an InputError are added to `errors`, so
/// that all of a file's mistakes can be reported at once. Those with no location get `where`.
template <class Read> bool attempt(Diagnostics& errors, const std::string& where, Read&& read) {
    try {
        located(where, std::forward<Read>(read));
        return true;
    } catch (const InputError& error) {
        errors.insert(errors.end(), error.diagnostics().begin(), error.diagnostics().end());
        return false;
    }
}

/// Throws one InputError with all of `errors`, sorted by file and line. Does nothing if there are none.
void throw_if_any(Diagnostics errors);

} // namespace seedreel
