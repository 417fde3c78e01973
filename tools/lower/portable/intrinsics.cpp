// Nearly every llvm.nvvm.* intrinsic is one PTX instruction under another name, so we spell it in
// PTX, and each instruction's meaning is written once.
#include "translator.h"

#include <llvm/Support/Regex.h>

namespace ptx {
namespace {

struct Spelling {
    llvm::Regex name; // without llvm.nvvm., and without the types that an overload adds
    StringRef ptx;    // \1 is a group of the name, and <x> is looked up in WORDS

    Spelling(StringRef pattern, StringRef text) : name(("^" + pattern + "$").str()), ptx(text) {}
};

#define ROUNDING "(\\.r[nzmp])"
#define FTZ "(\\.ftz)?"
#define INTEGER "(s|us|i|ui|ll|ull)"

const Spelling SPELLINGS[] = {
    {"read.ptx.sreg.warpsize", "mov.u32 $0, WARP_SZ;"},
    {"read.ptx.sreg.(lanemask|globaltimer)\\.(..)", "mov.u32 $0, %\\1_\\2;"},
    {"read.ptx.sreg.([a-z0-9_]+(\\.[xyz])?)", "mov.b<width> $0, %\\1;"},

    {"shfl.sync.([a-z]+).[if]32", "shfl.sync.\\1.b32 $0, $2, $3, $4, $1;"},
    {"shfl.sync.([a-z]+).[if]32p", "shfl.sync.\\1.b32 $0|$1, $3, $4, $5, $2;"},
    {"vote.(all|any|uni).sync", "vote.sync.\\1.pred $0, $2, $1;"},
    {"vote.ballot.sync", "vote.sync.ballot.b32 $0, $2, $1;"},
    {"match.any.sync.i(32|64)", "match.any.sync.b\\1 $0, $2, $1;"},
    {"match.all.sync.i(32|64)p", "match.all.sync.b\\1 $0|$1, $3, $2;"},
    {"activemask", "activemask.b32 $0;"},
    {"bar.warp.sync", "bar.warp.sync $0;"},
    {"barrier.cta.sync(.aligned)?.all", "barrier.sync $0;"},
    {"barrier.cta.sync(.aligned)?.count", "barrier.sync $0, $1;"},
    {"barrier.cta.red.popc(.aligned)?.all", "barrier.red.popc.u32 $0, $1, $2;"},
    {"barrier.cta.red.(and|or)(.aligned)?.all", "barrier.red.\\1.pred $0, $1, $2;"},
    {"nanosleep", "nanosleep.u32 $0;"},
    {"exit", "exit;"},
    {"pm.event.mask", "pmevent.mask $0;"},

    {"membar.(cta|gl|sys)", "membar.\\1;"},
    {"isspacep.(const|global|local|shared)", "isspacep.\\1 $0, $1;"},
    {"ldu.global.[fip]", "ldu.global.b<width> $0, [$1];"},
    {"prefetchu?(.global|.local)?.L[12].*", "prefetch [$0];"},
    {"atomic.add.gen.f.(cta|sys)", "atom.\\1.add.f<width> $0, [$1], $2;"},
    {"atomic.cas.gen.i.(cta|sys)", "atom.\\1.cas.b<width> $0, [$1], $2, $3;"},
    {"atomic.([a-z]+).gen.i.(cta|sys)", "atom.\\2.\\1.s<width> $0, [$1], $2;"},

    {"mulhi." INTEGER, "mul.hi.<\\1> $0, $1, $2;"},
    {"mul24." INTEGER, "mul24.lo.<\\1> $0, $1, $2;"},
    {"sad." INTEGER, "sad.<\\1> $0, $1, $2, $3;"},
    {"idp4a.([su]).([su])", "dp4a.\\132.\\232 $0, $1, $2, $3;"},
    {"idp2a.([su]).([su])", "{ .reg .b32 b; shr.u32 b, $2, 16 * $3;"
                            "  dp2a.lo.\\132.\\232 $0, $1, b, $4; }"},
    {"prmt(\\..*)?", "prmt.b32\\1 $0, $1, <bytes>;"},
    {"fsh([lr]).clamp", "shf.\\1.clamp.b32 $0, $2, $1, $3;"},
    {"fns", "fns.b32 $0, $1, $2, $3;"},
    {"bmsk.(clamp|wrap)", "bmsk.\\1.b32 $0, $1, $2;"},
    {"sext.(clamp|wrap)", "szext.\\1.s32 $0, $1, $2;"},
    {"zext.(clamp|wrap)", "szext.\\1.u32 $0, $1, $2;"},

    {"(add|mul|div)(\\.r[nzmp]|\\.approx)" FTZ "(\\.sat)?\\.([fd])",
     "\\1\\2\\3\\4.<\\5> $0, $1, $2;"},
    {"div.full" FTZ, "div.full\\1.f32 $0, $1, $2;"},
    {"fma" ROUNDING FTZ "(\\.sat)?\\.(f|d|f16|f16x2)", "fma\\1\\2\\3.<\\4> $0, $1, $2, $3;"},
    {"(rcp|sqrt|rsqrt|sin|cos|lg2)(\\.r[nzmp]|\\.approx)?" FTZ "\\.([fd])",
     "\\1\\2\\3.<\\4> $0, $1;"},
    {"ex2.approx" FTZ, "ex2.approx\\1.<real> $0, $1;"},
    {"f(min|max)" FTZ "\\.(f|d|f16|f16x2)", "\\1\\2.<\\3> $0, $1, $2;"},
    {"fabs" FTZ, "abs\\1.<real> $0, $1;"},

    {"(floor|ceil|trunc|round|saturate)" FTZ "\\.([fd])", "cvt.<\\1>\\2.<\\3>.<\\3> $0, $1;"},
    {"([fd])2" INTEGER ROUNDING FTZ, "cvt\\3i\\4.<\\2>.<\\1> $0, $1;"},
    {"(i|ui|ll|ull|f|d)2(f|d|h|f16|bf16)" ROUNDING FTZ, "cvt\\3\\4.<\\2>.<\\1> $0, $1;"},
    {"ff2(b?f16x2)" ROUNDING, "cvt\\2.\\1.f32 $0, $1, $2;"},
    {"d2i.lo", "mov.b64 {$0, _}, $1;"},
    {"d2i.hi", "mov.b64 {_, $0}, $1;"},
    {"lohi.i2d", "mov.b64 $0, {$1, $2};"},
};

const llvm::StringMap<StringRef> WORDS = {
    {"s", "s16"},    {"us", "u16"},    {"i", "s32"},        {"ui", "u32"},   {"ll", "s64"},
    {"ull", "u64"},  {"h", "f16"},     {"f", "f32"},        {"d", "f64"},    {"floor", "rmi"},
    {"ceil", "rpi"}, {"trunc", "rzi"}, {"saturate", "sat"}, {"round", "rni"}};

std::string word_for(StringRef key, const llvm::Function &intrinsic) {
    llvm::Type *result = intrinsic.getReturnType();
    std::string width = std::to_string(result->isPointerTy() ? 64 : result->getScalarSizeInBits());
    if (key == "width" && result->isVectorTy())
        return std::to_string(result->getPrimitiveSizeInBits());
    if (key == "width") return width;
    if (key == "real")
        return (result->getScalarType()->isBFloatTy() ? "bf" : "f") + width +
               (result->isVectorTy() ? "x2" : "");
    // The modes of prmt that read only one word take no second.
    if (key == "bytes") return intrinsic.arg_size() == 3 ? "$2, $3" : "0, $2";
    return (WORDS.contains(key) ? WORDS.at(key) : key).str();
}

std::string fill(StringRef pattern, llvm::ArrayRef<StringRef> groups,
                 const llvm::Function &intrinsic) {
    std::string text;
    while (!pattern.empty()) {
        if (pattern.consume_front("\\")) {
            text += groups[size_t(pattern.front() - '0')];
            pattern = pattern.drop_front();
        } else if (pattern.consume_front("<")) {
            auto [key, rest] = pattern.split('>');
            text += word_for(fill(key, groups, intrinsic), intrinsic);
            pattern = rest;
        } else {
            text += pattern.front();
            pattern = pattern.drop_front();
        }
    }
    return text;
}

} // namespace

std::string ptx_of_intrinsic(const llvm::Function &intrinsic) {
    llvm::Intrinsic::ID id = intrinsic.getIntrinsicID();
    StringRef name = id ? llvm::Intrinsic::getBaseName(id) : intrinsic.getName();
    name.consume_front("llvm.nvvm.");
    llvm::SmallVector<StringRef> groups;
    for (const Spelling &spelling : SPELLINGS)
        if (spelling.name.match(name, &groups)) return fill(spelling.ptx, groups, intrinsic);
    throw Refusal{"it is not supported"};
}

} // namespace ptx
