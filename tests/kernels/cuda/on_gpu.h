#pragma once

#include <gtest/gtest.h>

#include <optional>

#include "kernels/cuda/card.h"
#include "kernels/cuda/context.h"

namespace breakeven {

/// A fixture that uses the card in the test's own process, and skips without one.
template <class Base>
class WithGpu : public Base {
protected:
    void SetUp() override {
        if (const std::string reason = cuda::why_no_gpu(0); !reason.empty()) {
            GTEST_SKIP() << reason;
        }
        gpu_.emplace(0, /*for_user_code=*/false);
    }

    std::optional<cuda::Context> gpu_;
};

} // namespace breakeven
