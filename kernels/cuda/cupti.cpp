#include "kernels/cuda/cupti.h"

#include <cuda_runtime.h>
#include <cupti.h>
#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <mutex>
#include <stdexcept>
#include <utility>

#include "kernels/collector/find_cupti.h"

namespace breakeven::cuda {
namespace {

using measure::Activity;

/// Loaded by name, so that the runner starts without it.
void* cupti_library() {
    static void* const library = [] {
        int driver_version = 0;
        cudaDriverGetVersion(&driver_version);
        return collector::find_cupti(driver_version);
    }();
    if (library == nullptr) {
        throw std::runtime_error("CUPTI is not installed (`breakeven-cli machine` gives the command)");
    }
    return library;
}

template <class Function>
Function* cupti_function(const char* name) {
    return reinterpret_cast<Function*>(dlsym(cupti_library(), name));
}

#define BREAKEVEN_CUPTI(function) cupti_function<decltype(function)>(#function)

void require(CUptiResult status) {
    if (status == CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED) {
        throw std::runtime_error("another tool is using CUPTI");
    }
    if (status != CUPTI_SUCCESS) {
        const char* name = "an unknown error";
        BREAKEVEN_CUPTI(cuptiGetResultString)(status, &name);
        throw std::runtime_error(fmt::format("CUPTI refused, with {}", name));
    }
}

constexpr std::array recorded_kinds{CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, CUPTI_ACTIVITY_KIND_MEMCPY,
                                    CUPTI_ACTIVITY_KIND_MEMSET, CUPTI_ACTIVITY_KIND_SYNCHRONIZATION};
constexpr std::size_t buffer_bytes = 1 << 20;

/// CUPTI's callbacks have no argument of ours, and may come on a thread of its own.
struct FilledBuffers {
    std::mutex mutex;
    std::vector<std::pair<std::unique_ptr<std::uint8_t[]>, std::size_t>> buffers;
} filled;

void lend_buffer(std::uint8_t** buffer, std::size_t* bytes, std::size_t* most_records) {
    *buffer = new (std::nothrow) std::uint8_t[buffer_bytes];
    *bytes = *buffer == nullptr ? 0 : buffer_bytes;
    *most_records = 0;
}

void keep_buffer(CUcontext /*context*/, std::uint32_t /*stream*/, std::uint8_t* buffer, std::size_t /*bytes*/,
                 std::size_t used_bytes) {
    const std::scoped_lock lock(filled.mutex);
    filled.buffers.emplace_back(buffer, used_bytes);
}

/// Later versions of each record only add members at its end.
std::optional<Activity> activity_of(const CUpti_Activity* record, std::uint64_t origin) {
    if (record->kind == CUPTI_ACTIVITY_KIND_SYNCHRONIZATION) {
        const auto* wait = reinterpret_cast<const CUpti_ActivitySynchronization2*>(record);
        const bool of_host = wait->type == CUPTI_ACTIVITY_SYNCHRONIZATION_TYPE_STREAM_SYNCHRONIZE ||
                             wait->type == CUPTI_ACTIVITY_SYNCHRONIZATION_TYPE_CONTEXT_SYNCHRONIZE;
        return of_host ? std::optional(Activity{.kind = Activity::Kind::wait, .order = wait->correlationId})
                       : std::nullopt;
    }
    const auto common = [&](const auto* typed, Activity::Kind kind) {
        const auto seconds = [&](std::uint64_t stamp) {
            return static_cast<double>(static_cast<std::int64_t>(stamp - origin)) / 1e9;
        };
        if (typed->start == 0 || typed->end < typed->start) {
            throw std::runtime_error("CUPTI gave a record without its times");
        }
        return Activity{kind, seconds(typed->start), seconds(typed->end), typed->correlationId, typed->streamId};
    };
    if (record->kind == CUPTI_ACTIVITY_KIND_MEMSET) {
        return common(reinterpret_cast<const CUpti_ActivityMemset4*>(record), Activity::Kind::other);
    }
    if (record->kind == CUPTI_ACTIVITY_KIND_MEMCPY) {
        const auto* copy = reinterpret_cast<const CUpti_ActivityMemcpy5*>(record);
        const bool down = copy->copyKind == CUPTI_ACTIVITY_MEMCPY_KIND_DTOH;
        Activity activity = common(copy, copy->copyKind == CUPTI_ACTIVITY_MEMCPY_KIND_HTOD
                                             ? Activity::Kind::upload
                                             : (down ? Activity::Kind::download : Activity::Kind::other));
        activity.bytes = static_cast<double>(copy->bytes);
        return activity;
    }
    const auto* kernel = reinterpret_cast<const CUpti_ActivityKernel9*>(record);
    Activity activity = common(kernel, Activity::Kind::kernel);
    activity.name = kernel->name == nullptr ? "" : kernel->name;
    activity.grid = {kernel->gridX, kernel->gridY, kernel->gridZ};
    activity.block = {kernel->blockX, kernel->blockY, kernel->blockZ};
    activity.registers = kernel->registersPerThread;
    activity.shared_bytes = kernel->staticSharedMemory + kernel->dynamicSharedMemory;
    return activity;
}

void stop_recording() {
    cudaDeviceSynchronize();
    for (const CUpti_ActivityKind kind : recorded_kinds) {
        BREAKEVEN_CUPTI(cuptiActivityDisable)(kind);
    }
    BREAKEVEN_CUPTI(cuptiActivityFlushAll)(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
    const std::scoped_lock lock(filled.mutex);
    filled.buffers.clear();
}

} // namespace

CuptiAttachment::CuptiAttachment() {
    // Subscribing is how a second client is told of the first, whom detaching would cut off.
    CUpti_SubscriberHandle subscriber = nullptr;
    require(BREAKEVEN_CUPTI(cuptiSubscribe)(
        &subscriber, [](void*, CUpti_CallbackDomain, CUpti_CallbackId, const void*) {}, nullptr));
    subscriber_ = subscriber;
}

CuptiAttachment::~CuptiAttachment() {
    cudaDeviceSynchronize();
    BREAKEVEN_CUPTI(cuptiUnsubscribe)(static_cast<CUpti_SubscriberHandle>(subscriber_));
    BREAKEVEN_CUPTI(cuptiFinalize)();
}

ActivityRecorder::ActivityRecorder(const CuptiAttachment& /*attachment*/, bool with_waits) {
    try {
        require(BREAKEVEN_CUPTI(cuptiActivityRegisterCallbacks)(lend_buffer, keep_buffer));
        for (const CUpti_ActivityKind kind : recorded_kinds) {
            if (with_waits || kind != CUPTI_ACTIVITY_KIND_SYNCHRONIZATION) {
                require(BREAKEVEN_CUPTI(cuptiActivityEnable)(kind));
            }
        }
        require(BREAKEVEN_CUPTI(cuptiGetTimestamp)(&origin_nanoseconds_));
    } catch (...) {
        stop_recording();
        throw;
    }
}

ActivityRecorder::~ActivityRecorder() {
    stop_recording();
}

double ActivityRecorder::now_seconds() const {
    static auto* const timestamp = BREAKEVEN_CUPTI(cuptiGetTimestamp); // Looking it up would show in a short call.
    std::uint64_t now = 0;
    timestamp(&now);
    return static_cast<double>(now - origin_nanoseconds_) / 1e9;
}

std::vector<Activity> ActivityRecorder::take() const {
    require(BREAKEVEN_CUPTI(cuptiActivityFlushAll)(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED));
    std::size_t dropped = 0;
    require(BREAKEVEN_CUPTI(cuptiActivityGetNumDroppedRecords)(nullptr, 0, &dropped));
    auto* const next_record = BREAKEVEN_CUPTI(cuptiActivityGetNextRecord);
    const std::scoped_lock lock(filled.mutex);
    std::vector<Activity> activities;
    for (const auto& [buffer, used_bytes] : std::exchange(filled.buffers, {})) {
        for (CUpti_Activity* record = nullptr; next_record(buffer.get(), used_bytes, &record) == CUPTI_SUCCESS;) {
            if (const auto activity = std::ranges::count(recorded_kinds, record->kind) > 0
                                          ? activity_of(record, origin_nanoseconds_)
                                          : std::nullopt) {
                activities.push_back(*activity);
            }
        }
    }
    if (dropped > 0) {
        throw std::runtime_error("CUPTI dropped some records");
    }
    return activities;
}

} // namespace breakeven::cuda
