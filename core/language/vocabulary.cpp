#include "language/vocabulary.h"

#include "data/text.h"
#include "language/reference.h"

namespace kiln::vocabulary {
namespace {

/// Every word that the patterns stand for, each after a space.
std::string expanded(std::string_view patterns) {
    std::string text;
    for (const std::string& pattern : split(patterns, " ")) {
        for (const std::string& word : reference::expand(pattern))
            text.append(" ").append(word);
    }
    return text;
}

} // namespace

std::string keywords() {
    return "break case const continue default do else enum extern for goto if inline restrict "
           "return sizeof static "
           "struct switch typedef union volatile while vec_step __attribute__";
}

std::string qualifiers() {
    return expanded(
        "{,__}{kernel,global,local,constant,private,generic,read_only,write_only,read_write}");
}

std::string types() {
    return expanded("void bool signed unsigned {size,ptrdiff,intptr,uintptr,sampler,event}_t pipe "
                    "cl_mem_fence_flags "
                    "image{1d,1d_array,1d_buffer,2d,2d_array,3d}_t memory_{order,scope} "
                    "{char,uchar,short,ushort,int,uint,long,ulong,half,float,double}{,2,3,4,8,16} "
                    "atomic_{int,uint,long,ulong,float,double,flag}");
}

std::string functions() {
    std::string text;
    for (const auto& [name, entry] : reference::entriesByName())
        text += entry->isFunction() ? name + " " : "";
    return text;
}

std::string constants() {
    return expanded("true false NULL NAN INFINITY MAXFLOAT HUGE_VALF {UINT,ULONG,UCHAR,USHRT}_MAX "
                    "CLK_{LOCAL,GLOBAL}_MEM_FENCE "
                    "CLK_NORMALIZED_COORDS_{TRUE,FALSE} CLK_FILTER_{NEAREST,LINEAR} "
                    "CLK_ADDRESS_{NONE,CLAMP,CLAMP_TO_EDGE,REPEAT,MIRRORED_REPEAT} "
                    "{CHAR,SHRT,INT,LONG,FLT,DBL}_{MIN,MAX} {FLT,DBL}_EPSILON "
                    "M_{E,PI,PI_2,PI_4,1_PI,2_PI,SQRT2,SQRT1_2,LN2,LN10,LOG2E,LOG10E}{,_F}");
}

} // namespace kiln::vocabulary
