#include "worker/protocol/messages.h"

#include <boost/endian/conversion.hpp>
#include <boost/pfr/core.hpp>
#include <cereal/archives/portable_binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/chrono.hpp>
#include <cereal/types/memory.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>

#include <sstream>

namespace cereal {

/// The size of the frame that this thread is reading.
static thread_local size_type frameBytes = 0;

/// Cereal would make room for any list that a damaged frame claims to hold.
static void epilogue(PortableBinaryInputArchive& /*archive*/, const SizeTag<size_type&>& list) {
    if (list.size > frameBytes)
        throw Exception("a list is longer than its message");
}

/// Cereal would copy any byte into a `bool`.
static void load(PortableBinaryInputArchive& archive, bool& flag) {
    std::uint8_t byte = 0;
    archive(byte);
    flag = byte != 0;
}

} // namespace cereal

namespace kiln {
namespace {

constexpr std::size_t lengthBytes = 8;
constexpr std::uint64_t largestFrame = std::uint64_t{1} << 30;

template <class T>
concept PlainStruct = std::is_aggregate_v<T> && !std::ranges::range<T>;

} // namespace

/// Every message is a plain struct and travels field by field, so no field can be forgotten.
template <class Archive, PlainStruct T>
void serialize(Archive& archive, T& value) {
    if constexpr (!std::is_empty_v<T>)
        boost::pfr::for_each_field(value, [&](auto& field) { archive(field); });
}

namespace {

template <class Value>
std::string framed(const Value& value) {
    std::ostringstream stream;
    stream << std::string(lengthBytes, '\0');
    cereal::PortableBinaryOutputArchive{stream}(value);
    std::string frame = std::move(stream).str();
    boost::endian::store_little_u64(reinterpret_cast<unsigned char*>(frame.data()),
                                    frame.size() - lengthBytes);
    return frame;
}

} // namespace

std::string encodeFrame(const Request& request) {
    return framed(request);
}

std::string encodeFrame(const Message& message) {
    return framed(message);
}

template <class Value>
Result<std::optional<Value>> FrameReader<Value>::next() {
    if (m_pending.size() < lengthBytes)
        return std::nullopt;
    const std::uint64_t length =
        boost::endian::load_little_u64(reinterpret_cast<const unsigned char*>(m_pending.data()));
    if (length > largestFrame)
        return failure("a message is larger than 1 GiB");
    if (m_pending.size() - lengthBytes < length)
        return std::nullopt;
    std::istringstream stream(m_pending.substr(lengthBytes, length));
    m_pending.erase(0, lengthBytes + length);
    try {
        Value value;
        cereal::frameBytes = length;
        cereal::PortableBinaryInputArchive{stream}(value);
        return value;
    } catch (const std::exception& error) {
        return failure(error.what());
    }
}

template class FrameReader<Request>;
template class FrameReader<Message>;

} // namespace kiln
