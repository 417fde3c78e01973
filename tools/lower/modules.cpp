// Reading, writing, linking and copying modules.
#include "lower.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/thread.h>

namespace lower {

// LLVM's warnings are about our IR, and no use to the user.
static void report(const DiagnosticInfo *diagnostic, void *) {
    if (diagnostic->getSeverity() != DS_Error) return;
    std::string text;
    raw_string_ostream stream(text);
    DiagnosticPrinterRawOStream printer(stream);
    diagnostic->print(printer);
    fail(text);
}

std::unique_ptr<LLVMContext> new_context() {
    auto context = std::make_unique<LLVMContext>();
    context->setDiagnosticHandlerCallBack(report);
    return context;
}

std::unique_ptr<Module> parse_module(StringRef bitcode, StringRef name, LLVMContext &context) {
    auto module = parseBitcodeFile(MemoryBufferRef(bitcode, name), context);
    if (!module) fail(name + ": " + toString(module.takeError()));
    return std::move(*module);
}

std::string read_file(StringRef path) {
    auto file = MemoryBuffer::getFile(path);
    if (!file) fail("cannot read " + path + ": " + file.getError().message());
    return (*file)->getBuffer().str();
}

void write_file(StringRef path, StringRef bytes) {
    Error error = writeToOutput(path, [&](raw_ostream &to) {
        to << bytes;
        return Error::success();
    });
    if (error) fail("cannot write " + toString(std::move(error)));
}

std::string bitcode_of(const Module &module) {
    std::string bitcode;
    raw_string_ostream stream(bitcode);
    WriteBitcodeToFile(module, stream);
    return bitcode;
}

void link_library(Module &module, StringRef bitcode) {
    auto library =
        cantFail(getLazyBitcodeModule(MemoryBufferRef(bitcode, "library"), module.getContext()));
    library->setTargetTriple(module.getTargetTriple());
    library->setDataLayout(module.getDataLayout());
    cantFail(library->materializeMetadata());
    if (NamedMDNode *flags = library->getModuleFlagsMetadata()) flags->eraseFromParent();
    // -ffreestanding leaves this, and a function that has it is not inlined into one without.
    for (Function &function : *library) function.removeFnAttr("no-builtins");
    Linker::linkModules(module, std::move(library), Linker::LinkOnlyNeeded,
                        [](Module &linked, const StringSet<> &added) {
                            for (StringRef name : added.keys()) {
                                GlobalValue *value = linked.getNamedValue(name);
                                if (!value || value->isDeclaration() || name.starts_with("llvm."))
                                    continue;
                                value->setLinkage(GlobalValue::InternalLinkage);
                                if (auto *object = dyn_cast<GlobalObject>(value))
                                    object->setComdat(nullptr);
                            }
                        });
}

Images in_parallel(const Module &module, size_t count,
                   function_ref<Images(Module &, size_t)> work) {
    const std::string bitcode = bitcode_of(module);
    const std::optional<unsigned> stack_bytes = 64 << 20; // LLVM recurses deeply on large kernels
    std::vector<Images> results(count);
    std::vector<llvm::thread> threads;
    threads.reserve(count);
    for (size_t i = 0; i < count; i++)
        threads.emplace_back(stack_bytes, [&, i] {
            auto context = new_context();
            results[i] = work(*parse_module(bitcode, module.getName(), *context), i);
        });
    Images all;
    for (size_t i = 0; i < count; i++) {
        threads[i].join();
        std::move(results[i].begin(), results[i].end(), std::back_inserter(all));
    }
    return all;
}

} // namespace lower
