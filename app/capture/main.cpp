#include "intercept/hooks.h"

#include <CL/cl_layer.h>

#include <algorithm>
#include <cstring>
#include <utility>

// The functions that an ICD loader looks for in a layer.
extern "C" {

[[gnu::visibility("default")]] cl_int clGetLayerInfo(cl_layer_info which, std::size_t size,
                                                     void* value, std::size_t* written) {
    constexpr cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (which != CL_LAYER_API_VERSION || (value != nullptr && size < sizeof version))
        return CL_INVALID_VALUE;
    if (value != nullptr)
        std::memcpy(value, &version, sizeof version);
    if (written != nullptr)
        *written = sizeof version;
    return CL_SUCCESS;
}

[[gnu::visibility("default")]] cl_int clInitLayer(cl_uint count, const cl_icd_dispatch* below,
                                                  cl_uint* ownCount, const cl_icd_dispatch** own) {
    using namespace kiln::intercept;
    constexpr cl_uint known = sizeof(cl_icd_dispatch) / sizeof(void*);
    // A second loader in the process would get the first one's drivers.
    static bool taken = false;
    if (std::exchange(taken, true))
        return CL_INVALID_OPERATION;
    std::memcpy(&next, below, std::min(count, known) * sizeof(void*));
    static const cl_icd_dispatch table = hookedTable();
    *own = &table;
    *ownCount = known;
    return CL_SUCCESS;
}

// Newer loaders, such as that in PyOpenCL's wheels, take only layers that have these two.
[[gnu::visibility("default")]] cl_int
clInitLayerWithProperties(cl_uint count, const cl_icd_dispatch* below, cl_uint* ownCount,
                          const cl_icd_dispatch** own, const cl_properties* /*properties*/) {
    return clInitLayer(count, below, ownCount, own);
}

[[gnu::visibility("default")]] cl_int clDeinitLayer() {
    return CL_SUCCESS;
}
}
