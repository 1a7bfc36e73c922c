#include "engine/platform/host_memory.h"

#include <sys/mman.h>

#include <new>

namespace breakeven::platform {

void HostMemory::Unmap::operator()(std::byte* address) const {
    munmap(address, bytes);
}

std::byte* HostMemory::reserve(std::int64_t bytes) {
    if (bytes > capacity_bytes()) {
        memory_.reset();
        constexpr std::int64_t huge_page_bytes = 2 << 20;
        bytes = round_up(bytes, huge_page_bytes);
        void* address = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (address == MAP_FAILED) {
            throw std::bad_alloc();
        }
        // As NumPy asks for its arrays.
        madvise(address, bytes, MADV_HUGEPAGE);
        memory_ = {static_cast<std::byte*>(address), Unmap{bytes}};
    }
    return data();
}

} // namespace breakeven::platform
