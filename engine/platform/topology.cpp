#include "engine/platform/topology.h"

#include <hwloc.h>

#include <algorithm>
#include <memory>
#include <set>
#include <string_view>

namespace breakeven::platform {
namespace {

using Bitmap = std::unique_ptr<hwloc_bitmap_s, decltype(&hwloc_bitmap_free)>;

Bitmap make_bitmap() {
    return {hwloc_bitmap_alloc(), hwloc_bitmap_free};
}

/// Adds the kind's hardware threads to `processors`, and returns what its maker calls it, if anything.
std::string_view read_core_kind(hwloc_topology_t machine, unsigned kind, hwloc_bitmap_t processors) {
    unsigned count = 0;
    hwloc_info_s* infos = nullptr;
    hwloc_cpukinds_get_info(machine, kind, processors, nullptr, &count, &infos, 0);
    const auto* type =
        std::find_if(infos, infos + count, [](hwloc_info_s info) { return std::string_view(info.name) == "CoreType"; });
    return type == infos + count ? "" : type->value;
}

/// hwloc lists the kinds slowest first, and also tells apart cores of one type whose top frequencies differ.
Bitmap fast_processors(hwloc_topology_t machine) {
    Bitmap fast = make_bitmap();
    const Bitmap of_kind = make_bitmap();
    const int kinds = hwloc_cpukinds_get_nr(machine, 0);
    for (int kind = 1; kind < kinds; ++kind) {
        const std::string_view fastest_type = read_core_kind(machine, kinds - 1, of_kind.get());
        if (read_core_kind(machine, kind, of_kind.get()) == fastest_type) {
            hwloc_bitmap_or(fast.get(), fast.get(), of_kind.get());
        }
    }
    return fast;
}

/// Null if the object is under no cache.
hwloc_obj_t last_cache_above(hwloc_obj_t object) {
    hwloc_obj_t last = nullptr;
    for (; object != nullptr; object = object->parent) {
        last = hwloc_obj_type_is_dcache(object->type) != 0 ? object : last;
    }
    return last;
}

std::int64_t bytes_of_cache(hwloc_obj_t cache) {
    return cache == nullptr ? 0 : static_cast<std::int64_t>(cache->attr->cache.size);
}

} // namespace

Topology read_topology(const std::vector<int>& processors) {
    hwloc_topology_t machine = nullptr;
    hwloc_topology_init(&machine);
    const std::unique_ptr<hwloc_topology, decltype(&hwloc_topology_destroy)> owner(machine, hwloc_topology_destroy);
    if (machine == nullptr || hwloc_topology_load(machine) != 0) {
        return {};
    }
    const Bitmap allowed = make_bitmap();
    if (processors.empty()) {
        hwloc_get_cpubind(machine, allowed.get(), HWLOC_CPUBIND_THREAD);
    }
    for (const int processor : processors) {
        hwloc_bitmap_set(allowed.get(), processor);
    }

    Topology topology;
    std::set<hwloc_obj_t> caches;
    hwloc_obj_t last_core = nullptr;
    for (hwloc_obj_t thread = nullptr; (thread = hwloc_get_next_obj_inside_cpuset_by_type(
                                            machine, allowed.get(), HWLOC_OBJ_PU, thread)) != nullptr;) {
        hwloc_obj_t core = hwloc_get_ancestor_obj_by_type(machine, HWLOC_OBJ_CORE, thread);
        if (topology.cores.empty()) {
            topology.core_cache_bytes =
                bytes_of_cache(hwloc_get_ancestor_obj_by_type(machine, HWLOC_OBJ_L2CACHE, thread));
        }
        if (core == nullptr || core != last_core) {
            topology.cores.emplace_back();
        }
        last_core = core;
        topology.cores.back().push_back(static_cast<int>(thread->os_index));
        if (hwloc_obj_t cache = last_cache_above(thread); caches.insert(cache).second) {
            topology.last_cache_bytes += bytes_of_cache(cache);
        }
    }

    const Bitmap fast = fast_processors(machine);
    const auto slow = std::stable_partition(
        topology.cores.begin(), topology.cores.end(),
        [&](const std::vector<int>& core) { return hwloc_bitmap_isset(fast.get(), core.front()) != 0; });
    topology.fast_cores = slow == topology.cores.end() ? 0 : static_cast<int>(slow - topology.cores.begin());
    return topology;
}

} // namespace breakeven::platform
