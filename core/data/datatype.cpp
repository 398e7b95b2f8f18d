#include "data/datatype.h"

#include <cstring>

namespace kiln {

bool Field::belongsTo(std::string_view member) const {
    return name.starts_with(member) && (name.size() == member.size() ||
                                        name[member.size()] == '.' || name[member.size()] == '[');
}

DataType DataType::of(ElementType type) {
    return {type.name(), type.size(), {{"", type, 0}}};
}

std::optional<ElementType> DataType::plain() const {
    return isStruct() || fields.empty() ? std::nullopt : std::optional(fields.front().type);
}

std::vector<Component> DataType::components() const {
    std::vector<Component> all;
    for (const Field& field : fields) {
        for (std::size_t lane = 0; lane < field.type.lanes; ++lane) {
            const char* dot = field.name.empty() || field.type.lanes == 1 ? "" : ".";
            all.push_back({field.name + dot + field.type.laneName(lane), field.type.scalar,
                           field.offset + lane * sizeOf(field.type.scalar)});
        }
    }
    return all;
}

std::size_t DataType::paddingAfter(std::size_t field) const {
    const auto& [fieldName, type, offset] = fields.at(field);
    return (field + 1 < fields.size() ? fields[field + 1].offset : size) - offset -
           type.lanes * sizeOf(type.scalar);
}

Bytes gatherField(const DataType& type, const Field& field, ByteView elements) {
    const std::size_t width = field.type.size();
    const std::size_t count = elements.size() / type.size;
    Bytes values(count * width);
    for (std::size_t index = 0; index < count; ++index)
        std::memcpy(&values[index * width], &elements[index * type.size + field.offset], width);
    return values;
}

void scatterField(const DataType& type, const Field& field, ByteView values,
                  MutableBytes elements) {
    const std::size_t width = field.type.size();
    for (std::size_t index = 0; index < values.size() / width; ++index)
        std::memcpy(&elements[index * type.size + field.offset], &values[index * width], width);
}

} // namespace kiln
