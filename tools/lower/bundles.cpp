// Bundles, by the library's own reader and writer.
#include "commands.h"

#include <llvm/Demangle/Demangle.h>

#include <anywarp/base.h>
extern "C" {
#include "compile/bundle.h"
}

#undef fail // the library has a macro of this name

namespace lower {

static void check(aw_status status) {
    if (status != AW_OK) fail(aw_last_error());
}

static void add_symbol(image &to, const Symbol &symbol) {
    if (symbol.parameters.size() > MAX_KERNEL_ARGS)
        fail(demangle(symbol.name) + " has more than the " + Twine(unsigned(MAX_KERNEL_ARGS)) +
             " parameters that a kernel can have");
    SmallVector<uint32_t> sizes;
    for (const Parameter &parameter : symbol.parameters) sizes.push_back(parameter.size);
    check(image_add_symbol(&to, symbol.is_kernel ? SYMBOL_KERNEL : SYMBOL_GLOBAL,
                           symbol.name.c_str(), symbol.link_name.c_str(), sizes.data(),
                           sizes.size()));
    image_symbol &added = to.symbols[to.symbol_count - 1];
    for (const auto &[i, parameter] : enumerate(symbol.parameters)) {
        added.arg_types[i] = parameter.type;
        added.arg_alignments[i] = parameter.alignment;
    }
}

std::string bundle_of(const Images &images) {
    std::vector<image> written(images.size());
    for (auto [from, to] : zip(images, written)) {
        snprintf(to.target, sizeof to.target, "%s", from.target.c_str());
        check(image_set_code(&to, from.code.data(), from.code.size()));
        for (const Symbol &symbol : from.symbols) add_symbol(to, symbol);
    }
    buffer bytes = {};
    check(bundle_write(written.data(), written.size(), &bytes));
    std::string result(bytes.bytes, bytes.size);
    buffer_free(&bytes);
    for (image &each : written) image_free(&each);
    return result;
}

StringSet<> names_in_bundle(StringRef bytes) {
    bundle opened;
    check(bundle_read(bytes.data(), bytes.size(), &opened));
    StringSet<> names;
    for (const image &each : ArrayRef(opened.images, opened.count))
        for (const image_symbol &symbol : ArrayRef(each.symbols, each.symbol_count))
            names.insert(symbol.name);
    bundle_free(&opened);
    return names;
}

} // namespace lower
