#include "opencl/errors.h"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_ext.h>
#include <fmt/core.h>

#include <algorithm>

namespace kiln {
namespace {

struct KnownError {
    int code;
    std::string_view name;
    std::string_view meaning;
};

#define KILN_ERROR(code, meaning) {code, #code, meaning}

constexpr auto knownErrors = std::to_array<KnownError>({
    KILN_ERROR(CL_DEVICE_NOT_FOUND, "the platform has no device of the wanted type"),
    KILN_ERROR(CL_DEVICE_NOT_AVAILABLE, "the device is switched off or held by another program"),
    KILN_ERROR(CL_COMPILER_NOT_AVAILABLE, "the driver has no OpenCL C compiler"),
    KILN_ERROR(CL_MEM_OBJECT_ALLOCATION_FAILURE,
               "the device has too little free memory for the buffers"),
    KILN_ERROR(CL_OUT_OF_RESOURCES,
               "the kernel touched memory outside its buffers, or a work-group needs more "
               "registers or local memory than there is"),
    KILN_ERROR(CL_OUT_OF_HOST_MEMORY, "the driver ran out of the computer's memory"),
    KILN_ERROR(CL_PROFILING_INFO_NOT_AVAILABLE, "the driver has no timestamps for the command"),
    KILN_ERROR(CL_MEM_COPY_OVERLAP, "the source and target of a copy overlap"),
    KILN_ERROR(CL_IMAGE_FORMAT_MISMATCH, "the two images have different formats"),
    KILN_ERROR(CL_IMAGE_FORMAT_NOT_SUPPORTED, "the device does not support this image format"),
    KILN_ERROR(CL_BUILD_PROGRAM_FAILURE, "the program did not compile"),
    KILN_ERROR(CL_MAP_FAILURE, "the memory could not be mapped for the host"),
    KILN_ERROR(CL_MISALIGNED_SUB_BUFFER_OFFSET,
               "a sub-buffer does not start on the device's alignment"),
    KILN_ERROR(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
               "a command that this one waited for failed"),
    KILN_ERROR(CL_COMPILE_PROGRAM_FAILURE, "the source did not compile"),
    KILN_ERROR(CL_LINKER_NOT_AVAILABLE, "the driver has no linker"),
    KILN_ERROR(CL_LINK_PROGRAM_FAILURE, "the compiled parts did not link"),
    KILN_ERROR(CL_DEVICE_PARTITION_FAILED, "the device could not be split further"),
    KILN_ERROR(CL_KERNEL_ARG_INFO_NOT_AVAILABLE,
               "the program was built without argument information"),
    KILN_ERROR(CL_INVALID_VALUE, "a value passed to the call is out of range"),
    KILN_ERROR(CL_INVALID_DEVICE_TYPE, "there is no such type of device"),
    KILN_ERROR(CL_INVALID_PLATFORM, "the platform is not one that the loader knows"),
    KILN_ERROR(CL_INVALID_DEVICE, "the device does not belong to this context"),
    KILN_ERROR(CL_INVALID_CONTEXT,
               "the objects belong to different contexts, or the context is lost"),
    KILN_ERROR(CL_INVALID_QUEUE_PROPERTIES, "the device does not support this kind of queue"),
    KILN_ERROR(
        CL_INVALID_COMMAND_QUEUE,
        "the queue is lost, as happens on a GPU after a kernel touches memory outside its buffers"),
    KILN_ERROR(CL_INVALID_HOST_PTR, "the host pointer does not agree with the memory flags"),
    KILN_ERROR(CL_INVALID_MEM_OBJECT, "the argument is not a buffer or image"),
    KILN_ERROR(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
               "the channel order and channel type do not go together"),
    KILN_ERROR(CL_INVALID_IMAGE_SIZE, "the image is larger than the device allows"),
    KILN_ERROR(CL_INVALID_SAMPLER, "the argument is not a sampler"),
    KILN_ERROR(CL_INVALID_BINARY, "the program binary is damaged or meant for another device"),
    KILN_ERROR(CL_INVALID_BUILD_OPTIONS, "the driver does not accept one of the build options"),
    KILN_ERROR(CL_INVALID_PROGRAM, "the program is not valid"),
    KILN_ERROR(CL_INVALID_PROGRAM_EXECUTABLE, "the program has not been built for this device"),
    KILN_ERROR(CL_INVALID_KERNEL_NAME, "the built program has no kernel of this name"),
    KILN_ERROR(CL_INVALID_KERNEL_DEFINITION, "the kernel's signature differs between devices"),
    KILN_ERROR(CL_INVALID_KERNEL, "the kernel is not valid"),
    KILN_ERROR(CL_INVALID_ARG_INDEX, "the kernel has fewer arguments than were set"),
    KILN_ERROR(CL_INVALID_ARG_VALUE, "an argument's value does not suit its address space"),
    KILN_ERROR(CL_INVALID_ARG_SIZE, "an argument's size differs from that of its type"),
    KILN_ERROR(CL_INVALID_KERNEL_ARGS, "not every argument of the kernel was set"),
    KILN_ERROR(CL_INVALID_WORK_DIMENSION, "a launch has one to three dimensions"),
    KILN_ERROR(CL_INVALID_WORK_GROUP_SIZE,
               "the local size is too large for this kernel, or does not divide the global size"),
    KILN_ERROR(CL_INVALID_WORK_ITEM_SIZE, "the local size is too large in one dimension"),
    KILN_ERROR(CL_INVALID_GLOBAL_OFFSET,
               "the offset plus the global size passes the device's largest id"),
    KILN_ERROR(CL_INVALID_EVENT_WAIT_LIST, "the list of events to wait for is not valid"),
    KILN_ERROR(CL_INVALID_EVENT, "the event is not valid"),
    KILN_ERROR(CL_INVALID_OPERATION, "the call is not allowed in this state or on this device"),
    KILN_ERROR(CL_INVALID_GL_OBJECT, "the OpenGL object is not valid"),
    KILN_ERROR(CL_INVALID_BUFFER_SIZE, "the buffer is empty or larger than the device allows"),
    KILN_ERROR(CL_INVALID_MIP_LEVEL, "the texture has no such level"),
    KILN_ERROR(CL_INVALID_GLOBAL_WORK_SIZE, "the global size is zero or too large"),
    KILN_ERROR(CL_INVALID_PROPERTY, "a property is unknown or given twice"),
    KILN_ERROR(CL_INVALID_IMAGE_DESCRIPTOR, "the image's dimensions or pitches are not valid"),
    KILN_ERROR(CL_INVALID_COMPILER_OPTIONS,
               "the driver does not accept one of the compiler options"),
    KILN_ERROR(CL_INVALID_LINKER_OPTIONS, "the driver does not accept one of the linker options"),
    KILN_ERROR(CL_INVALID_DEVICE_PARTITION_COUNT,
               "the device does not have that many compute units to split"),
    KILN_ERROR(CL_INVALID_PIPE_SIZE, "the pipe's packet size or count is out of range"),
    KILN_ERROR(CL_INVALID_DEVICE_QUEUE, "the argument is not an on-device queue"),
    KILN_ERROR(CL_INVALID_SPEC_ID, "the module has no such specialisation constant"),
    KILN_ERROR(CL_MAX_SIZE_RESTRICTION_EXCEEDED,
               "the argument is larger than the kernel's module allows"),
    KILN_ERROR(CL_PLATFORM_NOT_FOUND_KHR, "the driver could not be loaded, or found no hardware"),
    {-9999, "NVIDIA's illegal access", "the kernel touched memory outside its buffers"},
});

} // namespace

std::string describeError(int code) {
    const auto* known = std::ranges::find(knownErrors, code, &KnownError::code);
    if (known == knownErrors.end())
        return fmt::format("error {}: this code is the driver's own, not OpenCL's.", code);
    return fmt::format("{} ({}): {}.", known->name, code, known->meaning);
}

tl::unexpected<Failure> driverFailure(std::string_view call, int code) {
    const bool refused = code <= CL_INVALID_VALUE && code >= CL_MAX_SIZE_RESTRICTION_EXCEEDED &&
                         code != CL_INVALID_COMMAND_QUEUE && code != CL_INVALID_CONTEXT;
    return fail(refused ? Status::Invalid : Status::Crash, Code::Driver,
                fmt::format("{} failed with {}", call, describeError(code)));
}

} // namespace kiln
