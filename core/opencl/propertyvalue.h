#pragma once

#include "data/basics.h"
#include "plan/device.h"

#include <functional>

// The forms in which a driver answers a query, each decoded into a value and a readable text.
namespace kiln::decode {

struct Decoded {
    Property::Value value;
    std::string text;
};

using Decoder = std::function<Decoded(ByteView)>;

struct Named {
    std::uint64_t value;
    const char* name;
};

Decoded text(ByteView answer);
Decoded words(ByteView answer);
Decoded versioned(ByteView answer);
Decoded yesNo(ByteView answer);
Decoded count(ByteView answer);
Decoded bytes(ByteView answer);
Decoded hex(ByteView answer);
Decoded version(ByteView answer);
Decoded extent(ByteView answer);

Decoder unit(const char* name);
Decoder flags(std::span<const Named> names);
Decoder choice(std::span<const Named> names);
Decoder choices(std::span<const Named> names);

} // namespace kiln::decode
