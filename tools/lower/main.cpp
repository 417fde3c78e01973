// The command line. Only `anywarp cc` and the library run this program.
#include "commands.h"

#include <anywarp/anywarp.h>

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/InitLLVM.h>
#include <llvm/Support/PrettyStackTrace.h>
#include <llvm/Support/TargetSelect.h>

using namespace lower;

static constexpr StringLiteral usage =
    "usage: anywarp-lower device [OPTION...] --target=T... IN.bc... -o OUT.awb\n"
    "       anywarp-lower host IN.bc [--bundle=B.awb | --relocatable=DEVICE.bc] -o OUT.bc\n"
    "       anywarp-lower link [OPTION...] --target=T... OBJECT_OR_ARCHIVE... -o OUT.o\n"
    "options: -O0 to -O3, -g, --fast-math, --no-fusion, --sanitize-address, --max-registers=N,\n"
    "         --lanes=N, --for-version=V, and --input=OTHER.bc, from which the targets after it\n"
    "         are made";

namespace {

struct Program {
    std::vector<std::string> inputs, targets;
};

struct Arguments {
    Options options;
    std::vector<Program> programs = {{}};
    StringRef output, bundle, relocatable;
};

} // namespace

static bool take_number(StringRef word, StringRef prefix, unsigned &number) {
    return word.consume_front(prefix) && !word.getAsInteger(10, number);
}

static bool take_option(StringRef word, Options &options) {
    const std::pair<StringRef, bool &> switches[] = {
        {"-g", options.debug},
        {"--fast-math", options.fast_math},
        {"--no-fusion", options.no_fusion},
        {"--sanitize-address", options.sanitize_address}};
    for (const auto &[name, is_on] : switches)
        if (word == name) return is_on = true;
    return (take_number(word, "-O", options.optimization) && options.optimization <= 3) ||
           take_number(word, "--max-registers=", options.max_registers) ||
           take_number(word, "--lanes=", options.lanes);
}

// A program with the library linked in may find the anywarp-lower of another release.
static void require_version(StringRef wanted) {
    if (wanted != aw_version())
        fail("this anywarp-lower is of anywarp " + Twine(aw_version()) + ", and not " + wanted);
}

static Arguments parse(ArrayRef<char *> words) {
    Arguments parsed;
    for (size_t i = 0; i < words.size(); i++) {
        StringRef word = words[i];
        if (word == "-o" && i + 1 < words.size())
            parsed.output = words[++i];
        else if (word.consume_front("--target="))
            parsed.programs.back().targets.push_back(word.str());
        else if (word.consume_front("--input="))
            parsed.programs.push_back({{word.str()}, {}});
        else if (word.consume_front("--bundle="))
            parsed.bundle = word;
        else if (word.consume_front("--relocatable="))
            parsed.relocatable = word;
        else if (word.consume_front("--for-version="))
            require_version(word);
        else if (!word.starts_with("-"))
            parsed.programs.front().inputs.push_back(word.str());
        else if (!take_option(word, parsed.options))
            fail("anywarp-lower has no option " + word + "\n" + usage);
    }
    return parsed;
}

static std::string run_device(const Arguments &arguments) {
    Images images;
    for (const Program &program : arguments.programs) {
        if (program.targets.empty()) continue;
        if (program.inputs.empty()) fail(usage);
        std::vector<std::string> modules;
        transform(program.inputs, std::back_inserter(modules), read_file);
        append_range(images, lower_program(modules, program.targets, arguments.options));
    }
    if (images.empty()) fail(usage);
    return bundle_of(images);
}

static std::string run_host(const Arguments &arguments) {
    const std::vector<std::string> &inputs = arguments.programs.front().inputs;
    if (inputs.size() != 1 || arguments.bundle.empty() == arguments.relocatable.empty())
        fail(usage);
    auto context = new_context();
    auto host = parse_module(read_file(inputs[0]), inputs[0], *context);
    if (arguments.bundle.empty()) {
        register_symbols(*host, embed_relocatable(*host, read_file(arguments.relocatable)),
                         nullptr);
    } else {
        const std::string bundle = read_file(arguments.bundle);
        const StringSet<> names = names_in_bundle(bundle);
        register_symbols(*host, embed_bundle(*host, bundle), &names);
    }
    return bitcode_of(*host);
}

static std::string run(StringRef command, const Arguments &arguments) {
    if (command == "device") return run_device(arguments);
    if (command == "host") return run_host(arguments);
    const Program &program = arguments.programs.front();
    if (command != "link" || program.targets.empty()) fail(usage);
    return link_relocatable(program.inputs, program.targets, arguments.options);
}

int main(int argc, char **argv) {
    const InitLLVM llvm(argc, argv);
    setBugReportMsg("anywarp-lower has crashed, which is a fault in anywarp or in LLVM.\n");
    InitializeAllTargetInfos();
    InitializeAllTargets();
    InitializeAllTargetMCs();
    InitializeAllAsmPrinters();
    InitializeAllAsmParsers();
    // Addresses in shared memory take one register and not two, as with nvcc.
    const char *settings[] = {"anywarp-lower", "-nvptx-short-ptr"};
    cl::ParseCommandLineOptions(std::size(settings), settings);

    if (argc < 2) fail(usage);
    const Arguments arguments = parse({argv + 2, argv + argc});
    if (arguments.output.empty()) fail(usage);
    write_file(arguments.output, run(argv[1], arguments));
}
