#pragma once

#include "language/syntaxtree.h"

#include <set>
#include <unordered_set>

namespace kiln::check {

/// Which values may differ between the work-items of a group. It errs only towards differing.
class Uniformity {
public:
    /// `functions` are some kernels, and all that they call.
    explicit Uniformity(const std::set<const syntax::Function*>& functions);

    [[nodiscard]] bool varies(const syntax::Node& expression) const;

private:
    [[nodiscard]] bool variesItself(const syntax::Node& node) const;
    /// `parted` says that only some work-items may get here. Gives whether only some jump out.
    bool spread(const syntax::Node& node, bool parted, const syntax::Function& function);
    void noteEffects(const syntax::Node& node, bool parted, const syntax::Function& function);

    /// Variables, functions by their results, and loops that work-items leave at different times.
    std::unordered_set<const void*> m_varying;
};

} // namespace kiln::check
