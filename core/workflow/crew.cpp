#include "workflow/crew.h"

#include "data/files.h"
#include "data/parallel.h"

namespace kiln {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t mostWorkersOnACpu = 8;
/// A GPU's contexts come one after another, and each stalls the others while it is made.
constexpr std::size_t mostWorkersElsewhere = 5;

std::size_t workersFor(const Device& device, const Plan& plan, std::size_t wanted) {
    if (device.address.machine.isRemote())
        return 1;
    std::uint64_t bytes = 1;
    for (const Buffer& buffer : plan.buffers)
        bytes += buffer.bytes();
    // Each worker holds the buffers up to three times on the device, and as often on the host.
    const std::uint64_t room = std::min(device.limits.globalBytes, hostMemory()) / (8 * bytes);
    return std::clamp<std::size_t>(
        std::min<std::size_t>({wanted, room, std::thread::hardware_concurrency()}), 1,
        device.type == DeviceType::Cpu ? mostWorkersOnACpu : mostWorkersElsewhere);
}

} // namespace

Crew::Crew(std::span<const Device> devices, std::size_t wanted, std::shared_ptr<const Plan> base,
           WorkerPool& pool, const Watch& watch)
    : m_base(std::move(base)),
      m_pool(pool),
      m_stopper(watch.stop, [this] { m_hiring.request_stop(); }) {
    for (const Device& device : devices) {
        for (std::uint32_t copy = 0; copy < device.address.machine.copies; ++copy) {
            Post& post = m_posts.emplace_back();
            post.device = device;
            if (m_posts.size() == 1)
                post.stations.emplace_back(device.address, pool.spareFor(device.address));
            while (post.stations.size() < workersFor(device, *m_base, wanted)) {
                Station& station = post.stations.emplace_back(device.address);
                m_starting[&station] =
                    std::async(std::launch::async, &Crew::start, this, std::ref(post),
                               std::ref(station), Watch{m_hiring.get_token(), watch.timeLimit});
            }
        }
    }
}

Crew::~Crew() {
    stopHiring();
    for (Post& post : m_posts) {
        for (Station& station : post.stations)
            m_pool.dismiss(station.release());
    }
}

bool Crew::start(Post& post, Station& station, const Watch& watch) {
    const DeviceAddress& address = post.device.address;
    if (post.device.type != DeviceType::Cpu && !address.machine.isRemote()) {
        // NVIDIA makes one context at a time, and those asked for together all come last.
        const auto worker = std::make_shared<Worker>();
        station = Station(address, worker);
        std::ignore = worker->call(LoadDriver{address.driver}, watch);
        const std::scoped_lock lock(m_opening);
        if (!worker->call(OpenDevice{address.index, address.cores}, watch))
            return false;
    }
    return station.load(m_base, watch) || address.machine.isRemote();
}

Crew::Post* Crew::firstPost() {
    const auto found = std::ranges::find_if(m_posts, [](const Post& post) { return !post.lost; });
    return found != m_posts.end() ? &*found : nullptr;
}

void Crew::share(std::size_t count, const std::function<void(std::size_t, Post&, Station&)>& work) {
    std::atomic<std::size_t> next = 0;
    inParallel(m_posts, [&](Post& post) {
        inParallel(post.stations, [&](Station& station) {
            if (const auto starting = m_starting.find(&station); starting != m_starting.end()) {
                while (next < count &&
                       starting->second.wait_for(1ms) != std::future_status::ready) {
                }
                if (next >= count || !starting->second.get())
                    return;
            }
            for (std::size_t taken = 0;
                 !post.lost && !m_hiring.stop_requested() && (taken = next++) < count;)
                work(taken, post, station);
        });
    });
}

void Crew::forEachPost(const std::function<void(Post&)>& work) {
    inParallel(m_posts, [&](Post& post) {
        for (const Station& station : post.stations) {
            if (post.device.type == DeviceType::Cpu && m_starting.contains(&station))
                m_starting.at(&station).wait();
        }
        work(post);
    });
}

bool Crew::isLost(Post& post, Station& station, const Watch& watch) const {
    post.lost =
        post.lost || (post.device.address.machine.isRemote() && !station.load(m_base, watch));
    return post.lost;
}

void Crew::stopHiring() {
    m_hiring.request_stop();
    for (const auto& [station, starting] : m_starting)
        starting.wait();
}

} // namespace kiln
