// An OpenCL program that knows nothing of Kiln, for the tests and the benchmarks to capture.

#include <CL/opencl.hpp>

#include <chrono>
#include <csignal>
#include <iostream>
#include <numeric>
#include <thread>
#include <utility>

namespace {

constexpr auto source = R"(typedef struct { float gain; int shift; } Knobs;

__kernel void nothing(__global float* data) {}

__kernel void scale(__global float* data, Knobs knobs, __local float* tile, float2 bias) {
    tile[get_local_id(0)] = data[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    data[get_global_id(0)] = tile[(get_local_id(0) + knobs.shift) % GROUP] * knobs.gain + bias.y;
}

__kernel void sample(__read_only image2d_t picture, sampler_t how, __global float* data) {
    data[get_global_id(0)] = read_imagef(picture, how, (int2)(get_global_id(0) % 20, 1)).y;
}
)";

constexpr std::size_t count = 4096;
constexpr std::size_t group = 64;
constexpr std::size_t bytes = count * sizeof(float);

struct Knobs {
    float gain;
    int shift;
};

cl::Device chosenDevice() {
    const char* wanted = std::getenv("KILN_TEST_DEVICE");
    std::vector<cl::Platform> platforms;
    cl::Platform::get(&platforms);
    for (const cl::Platform& platform : platforms) {
        std::vector<cl::Device> devices;
        platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
        for (const cl::Device& device : devices) {
            if ((device.getInfo<CL_DEVICE_TYPE>() == CL_DEVICE_TYPE_GPU) ==
                (wanted != nullptr && std::string_view(wanted) == "gpu"))
                return device;
        }
    }
    throw std::runtime_error("no device");
}

class Application {
public:
    Application() { std::iota(m_values.begin(), m_values.end(), 0.0F); }

    /// Uploads on one queue, and launches three times from another thread on another.
    void pipeline() {
        std::vector<cl::Event> last(1);
        m_queue.enqueueWriteBuffer(m_data, CL_FALSE, 0, bytes, m_values.data(), nullptr,
                                   last.data());
        m_queue.flush();
        std::thread([&] {
            const cl::CommandQueue second(m_context, m_device);
            cl::KernelFunctor<cl::Buffer, Knobs, cl::LocalSpaceArg, cl_float2> scale(m_program,
                                                                                     "scale");
            for (cl::CommandQueue queue = second; const int round : {1, 2, 3})
                last = {scale({queue, last, count, group}, m_data,
                              {0.1F * static_cast<float>(round), round},
                              cl::Local(group * sizeof(float)), {{0, 7}})};
            second.flush();
        }).join();
        m_queue.enqueueReadBuffer(m_data, CL_TRUE, 0, bytes, m_values.data(), &last);
        cl_ulong time = 0;
        std::cout << "sum " << std::accumulate(m_values.begin(), m_values.end(), 0.0)
                  << ", properties " << m_queue.getInfo<CL_QUEUE_PROPERTIES>() << ", profiling "
                  << clGetEventProfilingInfo(last[0](), CL_PROFILING_COMMAND_END, sizeof time,
                                             &time, nullptr)
                  << '\n'
                  << std::flush;
    }

    void profileItself() {
        m_queue = {m_context, m_device, CL_QUEUE_PROFILING_ENABLE};
        m_profiles = true;
    }

    void blunder() {
        const cl::Kernel unset(m_program, "scale");
        clEnqueueNDRangeKernel(m_queue(), unset(), 1, nullptr, &count, nullptr, 0, nullptr,
                               nullptr);
    }

    void image() {
        const cl::Image2D picture(m_context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                                  {CL_RGBA, CL_FLOAT}, 16, 4, 0, m_values.data());
        cl::KernelFunctor<cl::Image2D, cl::Sampler, cl::Buffer>(m_program, "sample")(
            {m_queue, count}, picture,
            {m_context, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST}, m_data);
        m_queue.finish();
    }

    void waste() {
        cl::KernelFunctor<cl::Buffer> nothing(build(), "nothing");
        for (int round = 0; round < 200; ++round) {
            nothing({m_queue, 1}, {m_context, CL_MEM_READ_WRITE, 2 * bytes});
            m_queue.finish();
        }
    }

    /// Prints the microseconds that one takes from call to end, in batches.
    void enqueue(int launches) {
        std::vector<cl::Event> events;
        constexpr int batch = 1000;
        cl::Kernel kernel(m_program, "nothing");
        kernel.setArg(0, m_data);
        auto start = std::chrono::steady_clock::now();
        for (int launch = -batch; launch < launches; ++launch) {
            m_queue.enqueueNDRangeKernel(kernel, cl::NullRange, 1, 1, nullptr,
                                         m_profiles ? &events.emplace_back() : nullptr);
            if ((launch + 1) % batch == 0) {
                m_queue.finish();
                for (const cl::Event& event : std::exchange(events, {}))
                    std::ignore = event.getProfilingInfo<CL_PROFILING_COMMAND_END>();
            }
            if (launch == -1)
                start = std::chrono::steady_clock::now();
        }
        std::cout << std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() -
                                                               start)
                             .count() /
                         launches
                  << '\n';
    }

private:
    [[nodiscard]] cl::Program build() const {
        const cl::Program program(m_context, source);
        program.build("-D GROUP=64");
        return program;
    }

    bool m_profiles = false;
    cl::Device m_device = chosenDevice();
    cl::Context m_context{m_device};
    cl::CommandQueue m_queue{m_context, m_device};
    cl::Program m_program = build();
    cl::Buffer m_data{m_context, CL_MEM_READ_WRITE, bytes};
    std::vector<float> m_values = std::vector<float>(count);
};

} // namespace

/// Does what its arguments name, in their order. A number is a count of empty launches.
int main(int argc, char** argv) try {
    Application application;
    for (const std::string& step : std::vector<std::string>(argv + 1, argv + argc)) {
        if (step == "pipeline")
            application.pipeline();
        else if (step == "image")
            application.image();
        else if (step == "waste")
            application.waste();
        else if (step == "profile")
            application.profileItself();
        else if (step == "blunder")
            application.blunder();
        else if (step == "die")
            std::raise(SIGKILL);
        else if (step == "sleep")
            std::this_thread::sleep_for(std::chrono::minutes(10));
        else
            application.enqueue(std::stoi(step));
    }
} catch (const std::exception& failure) {
    std::cerr << "failed: " << failure.what() << '\n';
    return 5;
}
