// Separate compilation, nvcc's -rdc. An object keeps its device code as bitcode, in a section that
// the linker discards, and refers to its bundle by a name made from that code. The device link
// lowers all that bitcode as one program, and gives the one bundle each of those names.
#include "commands.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Constants.h>
#include <llvm/Object/Archive.h>
#include <llvm/Object/ObjectFile.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/xxhash.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace lower {

// `ld -r` joins sections, so each module in it follows its size, as 8 bytes.
static constexpr StringLiteral section_name = ".anywarp.device";
static constexpr StringLiteral bundle_prefix = "aw_bundle_";

static std::string bundle_name(StringRef bitcode) {
    return (bundle_prefix + utohexstr(xxh3_64bits(bitcode))).str();
}

GlobalVariable &embed_relocatable(Module &host, StringRef device_bitcode) {
    std::string contents(8, '\0');
    support::endian::write64le(contents.data(), device_bitcode.size());
    contents += device_bitcode;
    embedBufferInModule(host, MemoryBufferRef(contents, ""), section_name);
    return *new GlobalVariable(host, Type::getInt8Ty(host.getContext()), true,
                               GlobalValue::ExternalLinkage, nullptr, bundle_name(device_bitcode));
}

namespace {

class Inputs {
  public:
    std::vector<std::string> modules;

    // Anything but an object or an archive is the host's linker's to judge.
    void read(MemoryBufferRef file) {
        auto binary = expectedToOptional(object::createBinary(file));
        if (!binary) return;
        if (auto *object = dyn_cast<object::ObjectFile>(binary->get())) read_object(*object);
        if (auto *archive = dyn_cast<object::Archive>(binary->get())) read_archive(*archive);
    }

    bool are_linked_already() const {
        return all_of(names.keys(), [&](StringRef name) { return defined.contains(name); });
    }

  private:
    StringSet<> names, defined;

    template <class T> static T take(Expected<T> result, const object::Binary &file) {
        if (!result) fail(file.getFileName() + ": " + toString(result.takeError()));
        return std::move(*result);
    }

    void read_archive(const object::Archive &archive) {
        Error error = Error::success();
        for (const auto &member : archive.children(error))
            read(take(member.getMemoryBufferRef(), archive));
        if (error) fail(archive.getFileName() + ": " + toString(std::move(error)));
    }

    void read_object(const object::ObjectFile &object) {
        for (const object::SectionRef &section : object.sections())
            if (take(section.getName(), object) == section_name)
                read_section(take(section.getContents(), object), object.getFileName());
        for (const object::SymbolRef &symbol : object.symbols()) {
            StringRef name = take(symbol.getName(), object);
            if (name.starts_with(bundle_prefix) &&
                !(take(symbol.getFlags(), object) & object::SymbolRef::SF_Undefined))
                defined.insert(name);
        }
    }

    void read_section(StringRef rest, StringRef file) {
        while (!rest.empty()) {
            if (rest.size() < 8 || support::endian::read64le(rest.data()) > rest.size() - 8)
                fail(file + ": its device code is cut short");
            StringRef bitcode = rest.substr(8, support::endian::read64le(rest.data()));
            if (names.insert(bundle_name(bitcode)).second) modules.push_back(bitcode.str());
            rest = rest.drop_front(8 + bitcode.size());
        }
    }
};

} // namespace

std::string link_relocatable(ArrayRef<std::string> paths, ArrayRef<std::string> targets,
                             const Options &options) {
    Inputs inputs;
    for (const std::string &path : paths) inputs.read(MemoryBufferRef(read_file(path), path));

    auto context = new_context();
    Module host("device link", *context);
    auto machine = target_module(host, sys::getProcessTriple(), "", "", options);
    if (!inputs.are_linked_already()) {
        GlobalVariable &bundle =
            embed_bundle(host, bundle_of(lower_program(inputs.modules, targets, options)));
        // Weak, since a library's own device link may have covered some of the same objects.
        for (const std::string &module : inputs.modules)
            GlobalAlias::create(GlobalValue::WeakAnyLinkage, bundle_name(module), &bundle)
                ->setVisibility(GlobalValue::HiddenVisibility);
    }
    return emit_code(host, *machine);
}

} // namespace lower
