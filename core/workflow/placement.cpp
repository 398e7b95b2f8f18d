#include "workflow/placement.h"

#include "data/text.h"

namespace kiln {

std::vector<Resident> residentsOf(const Setup& setup, const Launch& launch) {
    const Kernel& kernel = *findNamed(setup.analysis.kernels, launch.kernel);
    std::vector<Resident> residents;
    for (std::size_t index = 0; index < kernel.arguments.size(); ++index) {
        const KernelArgument& declared = kernel.arguments[index];
        const Argument& given = launch.arguments[index];
        if (const auto* buffer = std::get_if<BufferArgument>(&given))
            residents.push_back(
                {declared.name,
                 declared.space == AddressSpace::Constant ? declared.space : AddressSpace::Global,
                 setup.plan.buffers[buffer->buffer].bytes()});
        else if (const auto* local = std::get_if<LocalArgument>(&given))
            residents.push_back({declared.name, AddressSpace::Local, local->bytes});
        else if (const auto* value = std::get_if<ValueArgument>(&given))
            residents.push_back({declared.name, AddressSpace::Private, value->bytes.size()});
    }
    for (const LocalVariable& variable : kernel.localVariables)
        residents.push_back({variable.name, AddressSpace::Local, variable.bytes});
    return residents;
}

} // namespace kiln
