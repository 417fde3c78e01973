// What the three commands of anywarp-lower share.
#ifndef TOOLS_LOWER_COMMANDS_H
#define TOOLS_LOWER_COMMANDS_H

#include "lower.h"

#include <llvm/ADT/StringSet.h>

namespace lower {

// device.cpp

// Links the modules, which are bitcode, and lowers them for each target.
Images lower_program(ArrayRef<std::string> modules, ArrayRef<std::string> targets,
                     const Options &options);

// bundles.cpp

std::string bundle_of(const Images &images);
StringSet<> names_in_bundle(StringRef bytes);

// host.cpp

// Gives the host's module a table of its kernels and variables, which it registers at start.
// Without device code of its own, `bundle` is a declaration.
void register_symbols(Module &host, GlobalVariable &bundle, const StringSet<> *names_in_bundle);
GlobalVariable &embed_bundle(Module &host, StringRef bundle);

// relocatable.cpp

// Keeps the device's bitcode in the host's object, and gives the declaration of the bundle.
GlobalVariable &embed_relocatable(Module &host, StringRef device_bitcode);

// An object file that defines the bundles of these objects and archives.
std::string link_relocatable(ArrayRef<std::string> paths, ArrayRef<std::string> targets,
                             const Options &options);

} // namespace lower

#endif
