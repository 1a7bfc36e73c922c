#pragma once

#include "engine/model/descriptions.h"

namespace breakeven::catalogue {

// The built-in scalar types.

inline const Precision f32({.id = "f32",
                            .description = "Single precision: about 7 digits.",
                            .bytes = 4,
                            .rounding_unit = 0x1p-23,
                            .ceiling = "f32",
                            .aliases = {"single", "float", "fp32", "float32"}});

inline const Precision f64(
    {.id = "f64",
     .description = "Double precision: about 16 digits. Most consumer cards are far slower at it.",
     .bytes = 8,
     .rounding_unit = 0x1p-52,
     .ceiling = "f64",
     .aliases = {"double", "fp64", "float64"}});

inline const Precision tf32(
    {.id = "tf32",
     .description = "The GPU's tensor cores on f32 data: fast, with about 3 digits. It is compared with the CPU's f32.",
     .bytes = 4,
     .rounding_unit = 0x1p-10,
     .ceiling = "tf32",
     .stored_as = f32});

inline const Precision f16({.id = "f16",
                            .description = "Half precision: about 3 digits, up to 65,504. Products are summed in f32.",
                            .bytes = 2,
                            .rounding_unit = 0x1p-10,
                            .ceiling = "f16",
                            .aliases = {"half", "fp16", "float16", "f2"},
                            .accumulated_in = f32});

inline const Precision bf16(
    {.id = "bf16",
     .description = "Bfloat16: about 2 digits, with the range of f32. Products are summed in f32.",
     .bytes = 2,
     .rounding_unit = 0x1p-7,
     .ceiling = "f16",
     .aliases = {"bfloat16"},
     .accumulated_in = f32});

inline const Precision c64({.id = "c64",
                            .description = "Complex numbers of two f32.",
                            .bytes = 8,
                            .rounding_unit = 0x1p-23,
                            .complex = true,
                            .ceiling = "f32",
                            .aliases = {"complex64", "cfloat", "csingle", "cuComplex", "cuFloatComplex"}});

inline const Precision c128({.id = "c128",
                             .description = "Complex numbers of two f64.",
                             .bytes = 16,
                             .rounding_unit = 0x1p-52,
                             .complex = true,
                             .ceiling = "f64",
                             .aliases = {"complex128", "cdouble", "cuDoubleComplex"}});

/// The types that data is stored in. A routine that has one form for each lists them in this order.
inline const std::array stored_types{f32, f64, c64, c128, f16, bf16};

} // namespace breakeven::catalogue
