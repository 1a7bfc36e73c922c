#pragma once

#include <vector>

#include "engine/analysis/curves.h"

// What one more size would add to a series.
namespace breakeven::analysis {

struct WantedSize {
    Index size = 1;
    /// From 0 to 1. It is 1 where the answer is unknown over a doubling of the size or more.
    double worth = 0;
    /// The mode that needs it. Those that copy less are wanted too, since the advice quotes them.
    Transfer transfer = Transfer::pageable;
};

/// The size near the middle of a gap with the most factors of two. Libraries favour such sizes, as people do, so mixing
/// in others would make the curves jagged; and separate runs come to measure the same ones.
/// For a Fourier transform it has small factors, or is 0.
Index round_size_within(SizeRange gap, bool must_be_smooth = false);

/// A size within each gap that holds a crossing, may hide one, or is too wide to draw a curve over.
/// None of them has a result of any status in its mode, so measuring them again and again comes to an end.
std::vector<WantedSize> sizes_wanted_in_gaps(const Curves& curves);

/// What is known of the sizes above the largest that was tried, from the most settled to the least.
enum class Beyond {
    /// In each mode the GPU is steadily ahead, or its ceilings rule it out.
    settled,
    /// One device is ahead but not for good, or the largest size lacks a time.
    open,
    /// In some mode the two are near each other.
    level,
};

Beyond beyond_largest_size(const Curves& curves);

} // namespace breakeven::analysis
