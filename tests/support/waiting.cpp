#include "tests/support/waiting.h"

#include <thread>

#include "tests/support/temporary_folder.h"

namespace breakeven::test {

void wait_until(const std::function<bool()>& done) {
    while (!done()) {
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
}

void wait_until_ended(const std::set<int>& process_ids) {
    for (const int id : process_ids) {
        wait_until([&] {
            const std::string status = contents_of("/proc/" + std::to_string(id) + "/status");
            return status.empty() || status.find("State:\tZ") != std::string::npos;
        });
    }
}

} // namespace breakeven::test
