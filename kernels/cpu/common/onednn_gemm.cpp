// PyTorch does not export oneDNN, but its stable C interface (torch/csrc/inductor/aoti_torch/c/shim.h) reaches it.
#include "kernels/cpu/common/onednn_gemm.h"

#include <cpuid.h>

#include <array>
#include <memory>

namespace breakeven::cpu {
namespace {

/// PyTorch's entry points. Each gives 0 on success.
struct Torch {
    int (*tensor_from_blob)(void* data, Index dimensions, const Index* sizes, const Index* strides, Index offset,
                            int type, int device_type, int device_index, void** tensor);
    int (*delete_tensor)(void* tensor);
    int (*multiply)(void* product, void* a, void* b);
    int (*cpu)();
};

void check_torch(int status) {
    if (status != 0) {
        throw std::runtime_error("PyTorch's matrix product failed");
    }
}

/// The transpose of an operand that is `rows` by `cols` once its own transpose is applied. PyTorch prefers rows where
/// we store columns, so it is given Cᵀ = Bᵀ·Aᵀ.
auto transposed_tensor(const Torch& torch, int type, std::byte* data, Index rows, Index cols, bool flipped) {
    const std::array sizes{cols, rows};
    const std::array<Index, 2> strides{flipped ? 1 : rows, flipped ? cols : 1};
    void* tensor = nullptr;
    check_torch(torch.tensor_from_blob(data, 2, sizes.data(), strides.data(), 0, type, torch.cpu(), 0, &tensor));
    return std::unique_ptr<void, int (*)(void*)>(tensor, torch.delete_tensor);
}

ImplementationRow::Prepare product_in(const Torch& torch, int type) {
    return [=](const Problem& problem, int /*threads*/) {
        return each_member(problem, "PyTorch's mm", [=](const Buffers& buffers) {
            const auto& [a, b, c] = std::tie(buffers.address[0], buffers.address[1], buffers.address[2]);
            check_torch(torch.multiply(
                transposed_tensor(torch, type, c, problem.rows, problem.cols, false).get(),
                transposed_tensor(torch, type, b, problem.inner, problem.cols, transposes_b(problem.transpose)).get(),
                transposed_tensor(torch, type, a, problem.rows, problem.inner, transposes_a(problem.transpose)).get()));
        });
    };
}

bool has_avx512_fp16() {
    std::array<unsigned, 4> registers{};
    auto& [eax, ebx, ecx, edx] = registers;
    return __get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) != 0 && (edx & bit_AVX512FP16) != 0;
}

} // namespace

std::vector<ImplementationRow> onednn_gemm_rows(const BlasLibrary& library) {
    Torch torch{};
    int (*bf16)() = nullptr;
    int (*f16)() = nullptr;
    const auto find = [&]<class Function>(Function*& function, const std::string& name) {
        function = library.find_in_c<Function>("aoti_torch_" + name);
        return function != nullptr;
    };
    // Without these instructions PyTorch uses loops of its own, which are far slower than converting to f32. And with
    // an OpenMP of its own it would not follow our thread count.
    if (!(__builtin_cpu_supports("avx512bf16") != 0 && find(torch.tensor_from_blob, "create_tensor_from_blob") &&
          find(torch.delete_tensor, "delete_tensor_object") && find(torch.multiply, "mm_out") &&
          find(torch.cpu, "device_type_cpu") && find(bf16, "dtype_bfloat16") && find(f16, "dtype_float16")) ||
        library.has_own_threads()) {
        return {};
    }
    return {{.operation = "gemm",
             .name = "onednn",
             .threads = Threads::many,
             .routines = {.f16 = has_avx512_fp16() ? product_in(torch, f16()) : nullptr,
                          .bf16 = product_in(torch, bf16())}}};
}

} // namespace breakeven::cpu
