#include "opencl/intercept/hooks.h"

#include <CL/cl_layer.h>

#include <algorithm>
#include <cstring>
#include <utility>

// The functions that an ICD loader looks for in a layer.
extern "C" {

[[gnu::visibility("default")]] cl_int clGetLayerInfo(cl_layer_info param_name,
                                                     std::size_t param_value_size,
                                                     void* param_value,
                                                     std::size_t* param_value_size_ret) {
    constexpr cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (param_name != CL_LAYER_API_VERSION ||
        (param_value != nullptr && param_value_size < sizeof version))
        return CL_INVALID_VALUE;
    if (param_value != nullptr)
        std::memcpy(param_value, &version, sizeof version);
    if (param_value_size_ret != nullptr)
        *param_value_size_ret = sizeof version;
    return CL_SUCCESS;
}

[[gnu::visibility("default")]] cl_int clInitLayer(cl_uint num_entries,
                                                  const cl_icd_dispatch* target_dispatch,
                                                  cl_uint* num_entries_ret,
                                                  const cl_icd_dispatch** layer_dispatch_ret) {
    using namespace kiln::intercept;
    constexpr cl_uint known = sizeof(cl_icd_dispatch) / sizeof(void*);
    // A second loader in the process would get the first one's drivers.
    static bool taken = false;
    if (std::exchange(taken, true))
        return CL_INVALID_OPERATION;
    std::memcpy(&next, target_dispatch, std::min(num_entries, known) * sizeof(void*));
    static const cl_icd_dispatch table = hookedTable();
    *layer_dispatch_ret = &table;
    *num_entries_ret = known;
    return CL_SUCCESS;
}

// Newer loaders, such as that in PyOpenCL's wheels, take only layers that have these two.
[[gnu::visibility("default")]] cl_int
clInitLayerWithProperties(cl_uint num_entries, const cl_icd_dispatch* target_dispatch,
                          cl_uint* num_entries_ret, const cl_icd_dispatch** layer_dispatch_ret,
                          const cl_properties* /*properties*/) {
    return clInitLayer(num_entries, target_dispatch, num_entries_ret, layer_dispatch_ret);
}

[[gnu::visibility("default")]] cl_int clDeinitLayer() {
    return CL_SUCCESS;
}
}
