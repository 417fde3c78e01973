// Failures, told at the line that the user wrote.
#include "lower.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/Support/Signals.h>

#include <mutex>

namespace lower {

void fail_at(const Twine &place, const Twine &message) {
    // Other devices' threads are likely to meet the same fault, which is told once.
    static std::mutex first;
    first.lock();
    errs() << (place + ": error: " + message + "\n").str();
    sys::RunInterruptHandlers(); // removes temporary files
    std::_Exit(1);
}

void fail(const Twine &message) { fail_at("anywarp cc", message); }

void fail_at(const Instruction &where, const Twine &message) { fail_at(user_line(where), message); }

static bool is_in_a_library(const DILocation &location) {
    StringRef file = location.getFilename();
    StringRef folders[] = {"anywarp/toolkit/", "/lib/clang/", "/usr/include/", "/include/c++/",
                           "/cccl/",           "/cub/",       "/thrust/"};
    return any_of(folders, [&](StringRef folder) { return file.contains(folder); });
}

std::string user_line(const Instruction &where) {
    SetVector<const Instruction *> outward; // its callers, then theirs, and so on
    outward.insert(&where);
    for (size_t i = 0; i < outward.size(); i++) {
        for (const DILocation *at = outward[i]->getDebugLoc(); at; at = at->getInlinedAt())
            if (at->getLine() && !is_in_a_library(*at))
                return (at->getFilename() + ":" + Twine(at->getLine()) + ":" +
                        Twine(at->getColumn()))
                    .str();
        for (const User *user : outward[i]->getFunction()->users())
            if (const auto *caller = dyn_cast<Instruction>(user)) outward.insert(caller);
    }
    return "in " + demangle(outward.back()->getFunction()->getName());
}

} // namespace lower
