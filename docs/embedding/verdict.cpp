// Runs a kernel on every device, and prints each verdict.

#include <workflow/run.h>
#include <workflow/verdict.h>

#include <iostream>

int main(int argc, char** argv) {
    if (argc != 2) {
        std::cerr << "usage: verdict FILE\n";
        return 2;
    }
    kiln::WorkerPool pool;
    const kiln::Inventory inventory = pool.discover();
    for (const kiln::Device& device : inventory.devices) {
        if (device.isSimulator())
            continue;
        const auto setup = std::make_shared<kiln::Setup>(kiln::loadSetup(
            {.file = std::filesystem::absolute(argv[1])}, {inventory.devices, &device}));
        std::cout << device.name << ": " << kiln::headline(kiln::run(setup, device, pool, {}))
                  << '\n';
    }
}
