#pragma once

#include <filesystem>
#include <string>

namespace breakeven::platform {

/// A library loaded at run time. It outlives this object, since its threads may.
class SharedLibrary {
public:
    /// The program itself, with all that it links.
    SharedLibrary();
    /// A bare name that is no file here is looked for as the loader does, and ~/ is the home folder. Throws
    /// std::runtime_error with the loader's reason.
    explicit SharedLibrary(const std::string& path);

    /// From the library or one that it needs. Null if they lack it.
    template <class Function = void>
    [[nodiscard]] Function* find(const std::string& symbol) const {
        return reinterpret_cast<Function*>(address_of(symbol));
    }

    /// For a library that reads its settings once and has started nothing. Nothing found in it may be used again.
    void unload() const;

    /// The file that holds a function, with links followed.
    static std::filesystem::path file_of(const void* function);

private:
    [[nodiscard]] void* address_of(const std::string& symbol) const;

    void* handle_;
};

} // namespace breakeven::platform
