#include "language/syntaxtree.h"

#include <algorithm>

namespace kiln::syntax {

Extent Type::extents() const {
    Extent lengths;
    for (const Type* level = this; level->kind == Kind::Array; level = level->inner)
        lengths.push_back(level->count);
    return lengths;
}

const Node& Node::bare() const {
    const bool implicit = kind == Kind::Cast && children.front().begin == begin;
    return implicit || kind == Kind::Parentheses ? children.front().bare() : *this;
}

const Node* Node::condition() const {
    switch (kind) {
    case Kind::If:
    case Kind::Switch:
    case Kind::While:
    case Kind::Conditional:
        return &children.front();
    case Kind::Do:
    case Kind::For:
        return &children[1];
    default:
        return kind == Kind::Binary && (word == "&&" || word == "||") ? &children.front() : nullptr;
    }
}

bool Node::contains(const std::function<bool(const Node&)>& test) const {
    return test(*this) ||
           std::ranges::any_of(children, [&](const Node& child) { return child.contains(test); });
}

} // namespace kiln::syntax
