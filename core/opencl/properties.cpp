#include "opencl/properties.h"

#include "opencl/propertyvalue.h"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_ext.h>

#include <optional>

namespace kiln {
namespace {

using namespace decode;

constexpr auto deviceTypes = std::to_array<Named>({{CL_DEVICE_TYPE_CPU, "CPU"},
                                                   {CL_DEVICE_TYPE_GPU, "GPU"},
                                                   {CL_DEVICE_TYPE_ACCELERATOR, "accelerator"},
                                                   {CL_DEVICE_TYPE_CUSTOM, "custom"},
                                                   {CL_DEVICE_TYPE_DEFAULT, "default"}});
constexpr auto partitions =
    std::to_array<Named>({{CL_DEVICE_PARTITION_EQUALLY, "equally"},
                          {CL_DEVICE_PARTITION_BY_COUNTS, "by counts"},
                          {CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, "by affinity domain"}});
constexpr auto affinityDomains =
    std::to_array<Named>({{CL_DEVICE_AFFINITY_DOMAIN_NUMA, "NUMA"},
                          {CL_DEVICE_AFFINITY_DOMAIN_L4_CACHE, "L4"},
                          {CL_DEVICE_AFFINITY_DOMAIN_L3_CACHE, "L3"},
                          {CL_DEVICE_AFFINITY_DOMAIN_L2_CACHE, "L2"},
                          {CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE, "L1"},
                          {CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE, "next partitionable"}});
constexpr auto cacheTypes =
    std::to_array<Named>({{CL_READ_ONLY_CACHE, "read-only"}, {CL_READ_WRITE_CACHE, "read-write"}});
constexpr auto localMemoryTypes =
    std::to_array<Named>({{CL_LOCAL, "local"}, {CL_GLOBAL, "global"}});
constexpr auto sharedMemory =
    std::to_array<Named>({{CL_DEVICE_SVM_COARSE_GRAIN_BUFFER, "coarse-grained buffers"},
                          {CL_DEVICE_SVM_FINE_GRAIN_BUFFER, "fine-grained buffers"},
                          {CL_DEVICE_SVM_FINE_GRAIN_SYSTEM, "fine-grained system"},
                          {CL_DEVICE_SVM_ATOMICS, "atomics"}});
constexpr auto atomics =
    std::to_array<Named>({{CL_DEVICE_ATOMIC_ORDER_RELAXED, "relaxed"},
                          {CL_DEVICE_ATOMIC_ORDER_ACQ_REL, "acquire-release"},
                          {CL_DEVICE_ATOMIC_ORDER_SEQ_CST, "sequentially consistent"},
                          {CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM, "work-item scope"},
                          {CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP, "work-group scope"},
                          {CL_DEVICE_ATOMIC_SCOPE_DEVICE, "device scope"},
                          {CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES, "all-devices scope"}});
constexpr auto floatingPoint = std::to_array<Named>(
    {{CL_FP_DENORM, "denormals"},
     {CL_FP_INF_NAN, "infinity and NaN"},
     {CL_FP_ROUND_TO_NEAREST, "round to nearest"},
     {CL_FP_ROUND_TO_ZERO, "round to zero"},
     {CL_FP_ROUND_TO_INF, "round to infinity"},
     {CL_FP_FMA, "fused multiply-add"},
     {CL_FP_SOFT_FLOAT, "in software"},
     {CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT, "correctly rounded divide and sqrt"}});
constexpr auto queues =
    std::to_array<Named>({{CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, "out of order"},
                          {CL_QUEUE_PROFILING_ENABLE, "profiling"}});
constexpr auto execution = std::to_array<Named>(
    {{CL_EXEC_KERNEL, "OpenCL kernels"}, {CL_EXEC_NATIVE_KERNEL, "native kernels"}});
constexpr auto deviceEnqueue =
    std::to_array<Named>({{CL_DEVICE_QUEUE_SUPPORTED, "supported"},
                          {CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT, "replaceable default queue"}});

struct Query {
    cl_uint code;
    const char* name;
    const char* label;
    Decoder decoder;
};

enum class Subject : std::uint8_t { Device, Platform };

struct QueryGroup {
    const char* name;
    Subject subject;
    std::vector<Query> queries;
};

#define KILN_QUERY(code, label, decoder) {code, #code, label, decoder}

std::vector<QueryGroup> queryGroups() {
    return {
        {"Identity",
         Subject::Device,
         {
             KILN_QUERY(CL_DEVICE_NAME, "Name", text),
             KILN_QUERY(CL_DEVICE_VENDOR, "Vendor", text),
             KILN_QUERY(CL_DEVICE_VENDOR_ID, "Vendor id", hex),
             KILN_QUERY(CL_DEVICE_TYPE, "Type", flags(deviceTypes)),
             KILN_QUERY(CL_DEVICE_VERSION, "OpenCL version", text),
             KILN_QUERY(CL_DEVICE_NUMERIC_VERSION, "Numeric version", version),
             KILN_QUERY(CL_DRIVER_VERSION, "Driver version", text),
             KILN_QUERY(CL_DEVICE_PROFILE, "Profile", text),
             KILN_QUERY(CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED, "Conformance suite passed",
                        text),
             KILN_QUERY(CL_DEVICE_AVAILABLE, "Available", yesNo),
         }},
        {"Work-groups",
         Subject::Device,
         {
             KILN_QUERY(CL_DEVICE_MAX_COMPUTE_UNITS, "Compute units", count),
             KILN_QUERY(CL_DEVICE_MAX_CLOCK_FREQUENCY, "Clock", unit("MHz")),
             KILN_QUERY(CL_DEVICE_MAX_WORK_GROUP_SIZE, "Largest work-group", count),
             KILN_QUERY(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, "Dimensions", count),
             KILN_QUERY(CL_DEVICE_MAX_WORK_ITEM_SIZES, "Largest local sizes", extent),
             KILN_QUERY(CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, "Preferred size multiple",
                        count),
             KILN_QUERY(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT, "Non-uniform groups", yesNo),
             KILN_QUERY(CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT, "Collective functions",
                        yesNo),
             KILN_QUERY(CL_DEVICE_MAX_NUM_SUB_GROUPS, "Sub-groups per group", count),
             KILN_QUERY(CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS, "Independent sub-groups",
                        yesNo),
             KILN_QUERY(CL_DEVICE_PARTITION_MAX_SUB_DEVICES, "Sub-devices", count),
             KILN_QUERY(CL_DEVICE_PARTITION_PROPERTIES, "Ways to partition", choices(partitions)),
             KILN_QUERY(CL_DEVICE_PARTITION_AFFINITY_DOMAIN, "Affinity domains",
                        flags(affinityDomains)),
         }},
        {"Memory",
         Subject::Device,
         {
             KILN_QUERY(CL_DEVICE_GLOBAL_MEM_SIZE, "Global memory", bytes),
             KILN_QUERY(CL_DEVICE_MAX_MEM_ALLOC_SIZE, "Largest buffer", bytes),
             KILN_QUERY(CL_DEVICE_GLOBAL_MEM_CACHE_TYPE, "Cache type", choice(cacheTypes)),
             KILN_QUERY(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, "Cache", bytes),
             KILN_QUERY(CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE, "Cache line", bytes),
             KILN_QUERY(CL_DEVICE_LOCAL_MEM_TYPE, "Local memory type", choice(localMemoryTypes)),
             KILN_QUERY(CL_DEVICE_LOCAL_MEM_SIZE, "Local memory", bytes),
             KILN_QUERY(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, "Largest constant buffer", bytes),
             KILN_QUERY(CL_DEVICE_MAX_CONSTANT_ARGS, "Constant arguments", count),
             KILN_QUERY(CL_DEVICE_MAX_PARAMETER_SIZE, "Room for arguments", bytes),
             KILN_QUERY(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, "Largest global variable", bytes),
             KILN_QUERY(CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE,
                        "Preferred total of global variables", bytes),
             KILN_QUERY(CL_DEVICE_ADDRESS_BITS, "Address width", unit("bits")),
             KILN_QUERY(CL_DEVICE_ENDIAN_LITTLE, "Little-endian", yesNo),
             KILN_QUERY(CL_DEVICE_HOST_UNIFIED_MEMORY, "Shares the host's memory", yesNo),
             KILN_QUERY(CL_DEVICE_ERROR_CORRECTION_SUPPORT, "Error correction", yesNo),
             KILN_QUERY(CL_DEVICE_MEM_BASE_ADDR_ALIGN, "Buffer alignment", unit("bits")),
             KILN_QUERY(CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE, "Alignment for any type", bytes),
             KILN_QUERY(CL_DEVICE_SVM_CAPABILITIES, "Shared virtual memory", flags(sharedMemory)),
             KILN_QUERY(CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT, "Generic address space", yesNo),
         }},
        {"Atomics",
         Subject::Device,
         {
             KILN_QUERY(CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, "Atomic operations", flags(atomics)),
             KILN_QUERY(CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, "Fences", flags(atomics)),
             KILN_QUERY(CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT, "Preferred shared alignment",
                        bytes),
             KILN_QUERY(CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT, "Preferred global alignment",
                        bytes),
             KILN_QUERY(CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT, "Preferred local alignment",
                        bytes),
         }},
        {"Arithmetic",
         Subject::Device,
         {
             KILN_QUERY(CL_DEVICE_HALF_FP_CONFIG, "Half precision", flags(floatingPoint)),
             KILN_QUERY(CL_DEVICE_SINGLE_FP_CONFIG, "Single precision", flags(floatingPoint)),
             KILN_QUERY(CL_DEVICE_DOUBLE_FP_CONFIG, "Double precision", flags(floatingPoint)),
             KILN_QUERY(CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR, "Preferred char vector width",
                        count),
             KILN_QUERY(CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT, "Preferred short vector width",
                        count),
             KILN_QUERY(CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT, "Preferred int vector width", count),
             KILN_QUERY(CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG, "Preferred long vector width",
                        count),
             KILN_QUERY(CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF, "Preferred half vector width",
                        count),
             KILN_QUERY(CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT, "Preferred float vector width",
                        count),
             KILN_QUERY(CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE, "Preferred double vector width",
                        count),
             KILN_QUERY(CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR, "Native char vector width", count),
             KILN_QUERY(CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT, "Native short vector width", count),
             KILN_QUERY(CL_DEVICE_NATIVE_VECTOR_WIDTH_INT, "Native int vector width", count),
             KILN_QUERY(CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG, "Native long vector width", count),
             KILN_QUERY(CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF, "Native half vector width", count),
             KILN_QUERY(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, "Native float vector width", count),
             KILN_QUERY(CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE, "Native double vector width", count),
         }},
        {"Language",
         Subject::Device,
         {
             KILN_QUERY(CL_DEVICE_OPENCL_C_VERSION, "OpenCL C", text),
             KILN_QUERY(CL_DEVICE_OPENCL_C_ALL_VERSIONS, "All OpenCL C versions", versioned),
             KILN_QUERY(CL_DEVICE_OPENCL_C_FEATURES, "OpenCL C features", versioned),
             KILN_QUERY(CL_DEVICE_EXTENSIONS, "Extensions", words),
             KILN_QUERY(CL_DEVICE_EXTENSIONS_WITH_VERSION, "Extension versions", versioned),
             KILN_QUERY(CL_DEVICE_COMPILER_AVAILABLE, "Compiler", yesNo),
             KILN_QUERY(CL_DEVICE_LINKER_AVAILABLE, "Linker", yesNo),
             KILN_QUERY(CL_DEVICE_IL_VERSION, "Intermediate languages", words),
             KILN_QUERY(CL_DEVICE_ILS_WITH_VERSION, "Intermediate language versions", versioned),
             KILN_QUERY(CL_DEVICE_BUILT_IN_KERNELS, "Built-in kernels", words),
             KILN_QUERY(CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION, "Built-in kernel versions",
                        versioned),
             KILN_QUERY(CL_DEVICE_PRINTF_BUFFER_SIZE, "printf buffer", bytes),
         }},
        {"Queues",
         Subject::Device,
         {
             KILN_QUERY(CL_DEVICE_QUEUE_ON_HOST_PROPERTIES, "Host queues", flags(queues)),
             KILN_QUERY(CL_DEVICE_PROFILING_TIMER_RESOLUTION, "Timer resolution", unit("ns")),
             KILN_QUERY(CL_DEVICE_EXECUTION_CAPABILITIES, "Runs", flags(execution)),
             KILN_QUERY(CL_DEVICE_PREFERRED_INTEROP_USER_SYNC, "Prefers user synchronisation",
                        yesNo),
             KILN_QUERY(CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, "Enqueue from kernels",
                        flags(deviceEnqueue)),
             KILN_QUERY(CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES, "Device queues", flags(queues)),
             KILN_QUERY(CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE, "Preferred device queue", bytes),
             KILN_QUERY(CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE, "Largest device queue", bytes),
             KILN_QUERY(CL_DEVICE_MAX_ON_DEVICE_QUEUES, "Number of device queues", count),
             KILN_QUERY(CL_DEVICE_MAX_ON_DEVICE_EVENTS, "Number of device events", count),
         }},
        {"Images",
         Subject::Device,
         {
             KILN_QUERY(CL_DEVICE_IMAGE_SUPPORT, "Images", yesNo),
             KILN_QUERY(CL_DEVICE_MAX_SAMPLERS, "Samplers", count),
             KILN_QUERY(CL_DEVICE_MAX_READ_IMAGE_ARGS, "Read-only image arguments", count),
             KILN_QUERY(CL_DEVICE_MAX_WRITE_IMAGE_ARGS, "Write-only image arguments", count),
             KILN_QUERY(CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS, "Read-write image arguments", count),
             KILN_QUERY(CL_DEVICE_IMAGE2D_MAX_WIDTH, "Largest 2-D width", unit("pixels")),
             KILN_QUERY(CL_DEVICE_IMAGE2D_MAX_HEIGHT, "Largest 2-D height", unit("pixels")),
             KILN_QUERY(CL_DEVICE_IMAGE3D_MAX_WIDTH, "Largest 3-D width", unit("pixels")),
             KILN_QUERY(CL_DEVICE_IMAGE3D_MAX_HEIGHT, "Largest 3-D height", unit("pixels")),
             KILN_QUERY(CL_DEVICE_IMAGE3D_MAX_DEPTH, "Largest 3-D depth", unit("pixels")),
             KILN_QUERY(CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, "Largest image from a buffer",
                        unit("pixels")),
             KILN_QUERY(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, "Largest image array", unit("images")),
             KILN_QUERY(CL_DEVICE_IMAGE_PITCH_ALIGNMENT, "Row alignment", unit("pixels")),
             KILN_QUERY(CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT, "Base alignment", unit("pixels")),
         }},
        {"Pipes",
         Subject::Device,
         {
             KILN_QUERY(CL_DEVICE_PIPE_SUPPORT, "Pipes", yesNo),
             KILN_QUERY(CL_DEVICE_MAX_PIPE_ARGS, "Pipe arguments", count),
             KILN_QUERY(CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS, "Active reservations", count),
             KILN_QUERY(CL_DEVICE_PIPE_MAX_PACKET_SIZE, "Largest packet", bytes),
         }},
        {"Platform",
         Subject::Platform,
         {
             KILN_QUERY(CL_PLATFORM_NAME, "Platform", text),
             KILN_QUERY(CL_PLATFORM_VENDOR, "Platform vendor", text),
             KILN_QUERY(CL_PLATFORM_VERSION, "Platform version", text),
             KILN_QUERY(CL_PLATFORM_NUMERIC_VERSION, "Numeric platform version", version),
             KILN_QUERY(CL_PLATFORM_PROFILE, "Platform profile", text),
             KILN_QUERY(CL_PLATFORM_EXTENSIONS, "Platform extensions", words),
             KILN_QUERY(CL_PLATFORM_EXTENSIONS_WITH_VERSION, "Platform extension versions",
                        versioned),
             KILN_QUERY(CL_PLATFORM_HOST_TIMER_RESOLUTION, "Host timer resolution", unit("ns")),
             KILN_QUERY(CL_PLATFORM_ICD_SUFFIX_KHR, "Function suffix", text),
         }},
    };
}

template <class Ask, class Handle>
std::optional<Bytes> answerOf(Ask ask, Handle handle, cl_uint code) {
    std::size_t size = 0;
    if (ask(handle, code, 0, nullptr, &size) != CL_SUCCESS)
        return std::nullopt;
    Bytes answer(size);
    if (size > 0 && ask(handle, code, size, answer.data(), nullptr) != CL_SUCCESS)
        return std::nullopt;
    return answer;
}

} // namespace

std::vector<Property> queryProperties(cl_platform_id platform, cl_device_id device) {
    std::vector<Property> properties;
    for (const QueryGroup& group : queryGroups()) {
        for (const Query& query : group.queries) {
            const auto answer = group.subject == Subject::Device
                                    ? answerOf(clGetDeviceInfo, device, query.code)
                                    : answerOf(clGetPlatformInfo, platform, query.code);
            if (!answer)
                continue;
            Decoded decoded = query.decoder(*answer);
            properties.push_back({query.name, group.name, query.label, std::move(decoded.text),
                                  std::move(decoded.value)});
        }
    }
    return properties;
}

} // namespace kiln
