#include "opencl/intercept/hooks.h"

#include "opencl/intercept/watcher.h"

#include <algorithm>
#include <cstring>

#include <pthread.h>

namespace kiln::intercept {
namespace {

using ArgumentType = spool::Argument::Type;

/// It is never destroyed, as the program may call OpenCL from its own destructors.
Watcher* watcher = nullptr;
constexpr std::size_t patienceAfterWait = 16;

template <auto Member>
struct Entry {
    cl_icd_dispatch& table;
    const char* name;
};

// NOLINTBEGIN(bugprone-macro-parentheses)
#define KILN_ENTRY(function)                                                                       \
    Entry<&cl_icd_dispatch::function> {                                                            \
        table, #function                                                                           \
    }
// NOLINTEND(bugprone-macro-parentheses)

/// From now on the entry calls `Body` with its name, the function below, and the arguments.
template <auto Member, class Body>
void hook(Entry<Member> entry, Body /*body*/) {
    [[maybe_unused]] static const char* const name = entry.name;
    if (next.*Member != nullptr)
        entry.table.*Member = [](auto... arguments) -> decltype((next.*Member)(arguments...)) {
            return Body()(name, next.*Member, arguments...);
        };
}

template <class... Arguments>
cl_int errorOf(cl_int code, Arguments... /*arguments*/) {
    return code;
}

/// A function that gives a pointer takes a place for its code last.
template <class... Arguments>
cl_int errorOf(const void* made, Arguments... arguments) {
    const cl_int* code = std::get<sizeof...(Arguments) - 1>(std::tuple(arguments...));
    return made != nullptr ? CL_SUCCESS : code != nullptr ? *code : spool::unknownError;
}

template <class Made>
void noteMade(Made made) {
    if constexpr (std::is_same_v<Made, cl_mem>)
        watcher->noteObject(made, ArgumentType::Memory);
    else if constexpr (std::is_same_v<Made, cl_sampler>)
        watcher->noteObject(made, ArgumentType::Sampler);
    else if constexpr (std::is_same_v<Made, cl_event>)
        watcher->noteObject(made, ArgumentType::Value);
    else if constexpr (std::is_same_v<Made, cl_kernel>)
        watcher->noteKernel(made);
    else if constexpr (std::is_same_v<Made, cl_program>)
        watcher->noteProgram(made, textOf(next.clGetProgramInfo, made, CL_PROGRAM_SOURCE));
}

constexpr auto timed = [](const char* name, auto function, auto... arguments) {
    const Nanoseconds start = now();
    const auto result = function(arguments...);
    const cl_int error = errorOf(result, arguments...);
    std::uint64_t bytes = 0;
    if constexpr (std::is_same_v<decltype(result), const cl_mem>)
        bytes = error == CL_SUCCESS
                    ? infoOf<std::size_t>(next.clGetMemObjectInfo, result, CL_MEM_SIZE)
                    : 0;
    watcher->noteCall(name, start, error, bytes);
    if (error == CL_SUCCESS)
        noteMade(result);
    return result;
};

constexpr auto waiting = [](const char* name, auto function, auto... arguments) {
    const cl_int code = timed(name, function, arguments...);
    watcher->collect(patienceAfterWait);
    return code;
};

constexpr auto building = [](const char* name, auto function, cl_program program, cl_uint count,
                             const cl_device_id* devices, const char* options, auto... rest) {
    const Nanoseconds start = now();
    const cl_int code = function(program, count, devices, options, rest...);
    watcher->noteBuild(name, start, code, program, options);
    return code;
};

template <class... Arguments>
constexpr std::size_t positionOfEvent() {
    constexpr std::array isEvent{std::is_same_v<Arguments, cl_event*>...};
    return std::ranges::find(isEvent, true) - isEvent.begin();
}

/// Every function that enqueues takes a queue first, and somewhere a wait list and an event.
/// `Describe` gets the command and a tuple of the arguments, once they have proved valid.
template <class Describe>
struct Enqueuing {
    template <class Function, class... Arguments>
    auto operator()(const char* name, Function function, Arguments... given) const {
        constexpr std::size_t place = positionOfEvent<Arguments...>();
        std::tuple arguments(given...);
        Watcher::Enqueued enqueued{name, std::get<0>(arguments)};
        if (std::get<place - 1>(arguments) != nullptr)
            enqueued.waits = {std::get<place - 1>(arguments), std::get<place - 2>(arguments)};
        if constexpr ((std::is_same_v<Arguments, cl_kernel> || ...)) {
            enqueued.kernel = std::get<cl_kernel>(arguments);
            enqueued.snapshot = watcher->extracts() ? watcher->snapshotFor(enqueued) : nullptr;
        }
        // The program's event may be one of those that it waits for, and is set only afterwards.
        cl_event* const wanted = std::exchange(std::get<place>(arguments), &enqueued.event);
        spool::Command command{{now()}};
        const auto result = std::apply(function, arguments);
        command.call.end = now();
        if (const cl_int error = errorOf(result, given...);
            error != CL_SUCCESS || enqueued.event == nullptr) {
            watcher->noteCall(name, command.call.start, error);
            watcher->noteRefused(enqueued);
            if (wanted != nullptr && enqueued.event != nullptr)
                *wanted = enqueued.event;
            return result;
        }
        enqueued.programHasEvent = wanted != nullptr;
        if (wanted != nullptr)
            next.clRetainEvent(enqueued.event);
        Describe()(command, arguments);
        watcher->noteCommand(command, enqueued);
        if (wanted != nullptr)
            *wanted = enqueued.event;
        return result;
    }
};

constexpr std::size_t absent = 0;

/// The positions are those of the arguments: the size or the region, the image whose pixels a
/// region counts, and the flag for blocking.
template <EventKind Kind, std::size_t Size, std::size_t Blocks = absent, std::size_t Image = absent>
struct Transfer {
    template <class Tuple>
    void operator()(spool::Command& command, const Tuple& arguments) const {
        command.work = Kind;
        if constexpr (Size == absent)
            command.call.bytes = 0;
        else if constexpr (const auto size = std::get<Size>(arguments);
                           std::is_pointer_v<decltype(size)>)
            command.call.bytes = size[0] * size[1] * size[2];
        else
            command.call.bytes = size;
        if constexpr (Image != absent)
            command.call.bytes *= infoOf<std::size_t>(
                next.clGetImageInfo, std::get<Image>(arguments), CL_IMAGE_ELEMENT_SIZE);
        if constexpr (Blocks != absent)
            command.blocks = std::get<Blocks>(arguments) != CL_FALSE;
    }
};

template <EventKind Kind, std::size_t... Positions>
constexpr Enqueuing<Transfer<Kind, Positions...>> transferring; // NOLINT(*-c-style-cast): none

constexpr auto describeLaunch = [](spool::Command& command, const auto& arguments) {
    command.work = EventKind::Kernel;
    command.dimensions = std::min<cl_uint>(std::get<2>(arguments), command.global.size());
    for (const auto& [given, kept] : {std::pair(std::get<3>(arguments), &command.offset),
                                      std::pair(std::get<4>(arguments), &command.global),
                                      std::pair(std::get<5>(arguments), &command.local)})
        std::copy_n(given, given != nullptr ? command.dimensions : 0, kept->begin());
};

constexpr auto describeTask = [](spool::Command& command, const auto&) {
    command.work = EventKind::Kernel;
    command.dimensions = 1;
    command.global = command.local = {1};
};

constexpr auto describeMarker = [](spool::Command& command, const auto&) { command.isMarker = 1; };

void hookCommands(cl_icd_dispatch& table) {
    using enum EventKind;
    hook(KILN_ENTRY(clEnqueueNDRangeKernel), Enqueuing<decltype(describeLaunch)>());
    hook(KILN_ENTRY(clEnqueueTask), Enqueuing<decltype(describeTask)>());
    hook(KILN_ENTRY(clEnqueueMarkerWithWaitList), Enqueuing<decltype(describeMarker)>());
    hook(KILN_ENTRY(clEnqueueBarrierWithWaitList), Enqueuing<decltype(describeMarker)>());
    hook(KILN_ENTRY(clEnqueueReadBuffer), transferring<Read, 4, 2>);
    hook(KILN_ENTRY(clEnqueueWriteBuffer), transferring<Write, 4, 2>);
    hook(KILN_ENTRY(clEnqueueReadBufferRect), transferring<Read, 5, 2>);
    hook(KILN_ENTRY(clEnqueueWriteBufferRect), transferring<Write, 5, 2>);
    hook(KILN_ENTRY(clEnqueueCopyBuffer), transferring<Copy, 5>);
    hook(KILN_ENTRY(clEnqueueCopyBufferRect), transferring<Copy, 5>);
    hook(KILN_ENTRY(clEnqueueFillBuffer), transferring<Fill, 5>);
    hook(KILN_ENTRY(clEnqueueMapBuffer), transferring<Map, 5, 2>);
    hook(KILN_ENTRY(clEnqueueReadImage), transferring<Read, 4, 2, 1>);
    hook(KILN_ENTRY(clEnqueueWriteImage), transferring<Write, 4, 2, 1>);
    hook(KILN_ENTRY(clEnqueueCopyImage), transferring<Copy, 5, absent, 1>);
    hook(KILN_ENTRY(clEnqueueCopyImageToBuffer), transferring<Copy, 4, absent, 1>);
    hook(KILN_ENTRY(clEnqueueCopyBufferToImage), transferring<Copy, 5, absent, 2>);
    hook(KILN_ENTRY(clEnqueueFillImage), transferring<Fill, 4, absent, 1>);
    hook(KILN_ENTRY(clEnqueueMapImage), transferring<Map, 5, 2, 1>);
    hook(KILN_ENTRY(clEnqueueUnmapMemObject), transferring<Map, absent>);
    hook(KILN_ENTRY(clEnqueueMigrateMemObjects), transferring<Copy, absent>);
    hook(KILN_ENTRY(clEnqueueSVMMemcpy), transferring<Copy, 4, 1>);
    hook(KILN_ENTRY(clEnqueueSVMMemFill), transferring<Fill, 4>);
    hook(KILN_ENTRY(clEnqueueSVMMap), transferring<Map, 4, 1>);
    hook(KILN_ENTRY(clEnqueueSVMUnmap), transferring<Map, absent>);
}

cl_command_queue noteQueue(cl_command_queue queue, cl_command_queue_properties asked) {
    // By now the driver has loaded, so this runs before it is torn down.
    static const int registered = std::atexit([] { watcher->collect(SIZE_MAX); });
    std::ignore = registered;
    if (queue != nullptr)
        watcher->noteQueue(queue, (asked & CL_QUEUE_PROFILING_ENABLE) != 0);
    return queue;
}

/// Every queue profiles, and the program is not told.
void hookQueues(cl_icd_dispatch& table) {
    hook(KILN_ENTRY(clCreateCommandQueue), [](const char* name, auto function, cl_context context,
                                              cl_device_id device,
                                              cl_command_queue_properties asked, cl_int* code) {
        return noteQueue(
            timed(name, function, context, device, asked | CL_QUEUE_PROFILING_ENABLE, code), asked);
    });
    hook(KILN_ENTRY(clCreateCommandQueueWithProperties),
         [](const char* name, auto function, cl_context context, cl_device_id device,
            const cl_queue_properties* given, cl_int* code) {
             std::vector<cl_queue_properties> properties{CL_QUEUE_PROPERTIES, 0};
             for (; given != nullptr && given[0] != 0; given += 2) {
                 if (given[0] == CL_QUEUE_PROPERTIES)
                     properties[1] = given[1];
                 else
                     properties.insert(properties.end(), given, given + 2);
             }
             properties.push_back(0);
             const cl_queue_properties asked =
                 std::exchange(properties[1], properties[1] | CL_QUEUE_PROFILING_ENABLE);
             return noteQueue(timed(name, function, context, device, properties.data(), code),
                              asked);
         });
    hook(KILN_ENTRY(clGetCommandQueueInfo),
         [](const char*, auto function, cl_command_queue queue, cl_uint which, std::size_t size,
            void* value, std::size_t* written) {
             const cl_int code = function(queue, which, size, value, written);
             if (code == CL_SUCCESS && which == CL_QUEUE_PROPERTIES && value != nullptr &&
                 watcher->hidesProfiling(queue))
                 *static_cast<cl_command_queue_properties*>(value) &=
                     ~cl_command_queue_properties{CL_QUEUE_PROFILING_ENABLE};
             return code;
         });
    hook(KILN_ENTRY(clGetEventProfilingInfo),
         [](const char*, auto function, cl_event event, auto... rest) {
             return watcher->hidesProfiling(infoOf<cl_command_queue>(next.clGetEventInfo, event,
                                                                     CL_EVENT_COMMAND_QUEUE))
                        ? CL_PROFILING_INFO_NOT_AVAILABLE
                        : function(event, rest...);
         });
    hook(KILN_ENTRY(clFlush), timed);
    hook(KILN_ENTRY(clSetUserEventStatus), timed);
    hook(KILN_ENTRY(clFinish), waiting);
    hook(KILN_ENTRY(clWaitForEvents), waiting);
    hook(KILN_ENTRY(clReleaseCommandQueue), [](const char*, auto function, cl_command_queue queue) {
        watcher->collect(1);
        return function(queue);
    });
}

void hookKernels(cl_icd_dispatch& table) {
    hook(KILN_ENTRY(clBuildProgram), building);
    hook(KILN_ENTRY(clCompileProgram), building);
    hook(KILN_ENTRY(clCreateKernelsInProgram),
         [](const char* name, auto function, cl_program program, cl_uint room, cl_kernel* kernels,
            cl_uint* given) {
             cl_uint own = 0;
             cl_uint* const count = given != nullptr ? given : &own;
             const cl_int code = timed(name, function, program, room, kernels, count);
             std::for_each_n(kernels, code == CL_SUCCESS && kernels != nullptr ? *count : 0,
                             noteMade<cl_kernel>);
             return code;
         });
    hook(KILN_ENTRY(clCloneKernel),
         [](const char*, auto function, cl_kernel original, cl_int* code) {
             cl_kernel clone = function(original, code);
             if (clone != nullptr)
                 watcher->noteKernel(clone, original);
             return clone;
         });
    if (!watcher->extracts())
        return;
    hook(KILN_ENTRY(clSetKernelArg), [](const char*, auto function, auto... arguments) {
        const cl_int code = function(arguments...);
        if (code == CL_SUCCESS)
            watcher->noteArgument(arguments...);
        return code;
    });
    hook(KILN_ENTRY(clSetKernelArgSVMPointer),
         [](const char*, auto function, cl_kernel kernel, cl_uint index, const void* pointer) {
             watcher->noteArgument(kernel, index, 0, nullptr);
             return function(kernel, index, pointer);
         });
}

} // namespace

cl_icd_dispatch hookedTable() {
    cl_icd_dispatch table = next;
    const char* folder = std::getenv(spool::folderVariable);
    const char* launch = std::getenv(spool::launchVariable);
    if (folder == nullptr)
        return table;
    watcher = new Watcher(folder, launch != nullptr ? launch : "");
    pthread_atfork(nullptr, nullptr, [] { watcher->abandon(); });
    hookCommands(table);
    hookQueues(table);
    hookKernels(table);
    std::apply([](auto... entries) { (hook(entries, timed), ...); },
               std::tuple(KILN_ENTRY(clCreateContext), KILN_ENTRY(clCreateContextFromType),
                          KILN_ENTRY(clCreateBuffer), KILN_ENTRY(clCreateBufferWithProperties),
                          KILN_ENTRY(clCreateSubBuffer), KILN_ENTRY(clCreateImage),
                          KILN_ENTRY(clCreateImageWithProperties), KILN_ENTRY(clCreateImage2D),
                          KILN_ENTRY(clCreateImage3D), KILN_ENTRY(clCreateSampler),
                          KILN_ENTRY(clCreateSamplerWithProperties), KILN_ENTRY(clCreateUserEvent),
                          KILN_ENTRY(clCreateProgramWithSource),
                          KILN_ENTRY(clCreateProgramWithBinary), KILN_ENTRY(clCreateProgramWithIL),
                          KILN_ENTRY(clLinkProgram), KILN_ENTRY(clCreateKernel)));
    return table;
}

} // namespace kiln::intercept
