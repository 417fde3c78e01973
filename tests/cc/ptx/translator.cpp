// Whatever the translator of PTX is given, it either refuses it or leaves valid IR.
#include "portable/translator.h"
#include "check.h"
#include "portable/carry.h"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/Verifier.h>

#include <random>

using namespace llvm;

static const char REGISTERS[] = ".reg .b16 x, y, z, w; .reg .b32 a, b, c, d, t;"
                                ".reg .b64 A, B, C, D, T; .reg .pred p, q;";

static const char *const VALID[] = {
#define CASE(ptx, ...) ptx,
#include "ptx_arithmetic.h"
    "ld.global.nc.L1::no_allocate.v4.f32 {a, b, _, $0}, [$1 + 16];",
    "st.release.sys.shared.v2.u16 [$2 + -4], {x, 7};",
    "@!p atom.acq_rel.cta.cas.b64 D, [$1], A, 0x10U; red.add.noftz.f16x2 [A], b;",
    "cvta.to.shared.u64 A, $1; isspacep.global p, A; prefetch.L2 [A];",
    "cp.async.cg.shared.global [a], [$1], 16, $2; cp.async.wait_group 0;",
    "shfl.sync.up.b32 d|p, a, 1, 0, -1; match.all.sync.b64 d|q, A, b;",
    "bar.red.and.pred p, 0, !q; bar.warp.sync a; membar.gl; fence.sc.sys; @p exit;",
    "mov.u32 $0, %ntid.y; mov.u64 A, %globaltimer; mov.f64 B, 1e-3;",
    "cvt.rn.bf16x2.f32 d, a, b; ex2.approx.f16x2 d, d; L${:uid}: @p bra L${:uid};",
};

// The reason for refusing a call of `callee`, or nothing.
static std::string refusal_of(Module &module, FunctionCallee callee) {
    auto *function =
        Function::Create(callee.getFunctionType(), Function::ExternalLinkage, "caller", module);
    IRBuilder<> ir(BasicBlock::Create(module.getContext(), "", function));
    SmallVector<Value *> arguments;
    for (Argument &argument : function->args()) {
        auto *intrinsic = dyn_cast<Function>(callee.getCallee());
        bool is_constant =
            intrinsic && intrinsic->hasParamAttribute(argument.getArgNo(), Attribute::ImmArg);
        arguments.push_back(is_constant ? Constant::getNullValue(argument.getType())
                                        : cast<Value>(&argument));
    }
    CallInst *call = ir.CreateCall(callee, arguments);
    ir.CreateRet(call->getType()->isVoidTy() ? nullptr : call);

    ptx::Translator translator(*function, 32);
    try {
        translator.replace(*call);
    } catch (const ptx::Refusal &refusal) {
        CHECK(!refusal.reason.empty());
        return refusal.reason;
    }
    translator.finish();
    ptx::localize_carry_flag(module);
    return verifyFunction(*function, &errs()) ? "invalid IR" : "";
}

static std::string refusal_of(LLVMContext &context, const std::string &text) {
    Module module("test", context);
    Type *word = Type::getInt32Ty(context);
    auto *type = FunctionType::get(word, {PointerType::get(context, 0), word}, false);
    std::string reason = refusal_of(module, InlineAsm::get(type, REGISTERS + text, "=r,l,r", true));
    if (reason == "invalid IR") errs() << "from: " << text << "\n";
    CHECK(reason != "invalid IR");
    return reason;
}

static void refusals_name_their_cause(LLVMContext &context) {
    const std::pair<const char *, const char *> cases[] = {
        {"mma.sync.aligned.m8n8k4.row.col.f64 {A, B}, {C}, {D}, {A, B};", "'mma.sync.aligned"},
        {"add.rn.s32 a, b, c;", "modifier .rn"},
        {"fma.rn.bf16 x, y, z, w;", "type .bf16"},
        {"bar.sync 1, 64;", "count of threads"},
        {"mov.u32 a, %pm0;", "'%pm0'"},
        {"neg.s32 a, b, c;", "too many operands"},
        {"{ .reg .b32 inner; } mov.b32 a, inner;", "'inner'"},
        {"bra nowhere;", "'nowhere'"},
        {".shared .b32 s;", ".shared"},
        {"add.s32 a, b c;", "expected ';' before 'c;'"}};
    for (auto [text, cause] : cases) CHECK(StringRef(refusal_of(context, text)).contains(cause));
}

// Changes whole tokens more often than bytes, so that many mutants get past the parser.
static std::string mutant(std::mt19937 &random) {
    auto some_text = [&] { return StringRef(VALID[random() % std::size(VALID)]); };
    auto some_token = [&](StringRef text) {
        size_t start = std::min(text.find_first_of(". ", random() % text.size()), text.size());
        return text.slice(start, text.find_first_of(". ,;", start + 1));
    };
    std::string text = some_text().str();
    for (size_t changes = 1 + random() % 2; changes--;) {
        StringRef token = some_token(text);
        auto at = size_t(token.data() - text.data());
        switch (random() % 6) {
        case 0: text[random() % text.size()] = char(random()); break;
        case 1: text.insert(at, 1, "{}[]()|@!$%.,;:<-0"[random() % 18]); break;
        case 2: text.insert(at, some_token(some_text())); break;
        default: text.replace(at, token.size(), some_token(some_text()));
        }
    }
    return text;
}

static void mutants_do_no_harm(LLVMContext &context) {
    for (const char *text : VALID) CHECK(refusal_of(context, text).empty());
    std::mt19937 random(15);
    int accepted = 0, mutants = 20000;
    for (int i = 0; i < mutants; i++) accepted += refusal_of(context, mutant(random)).empty();
    CHECK(accepted > mutants / 20 && accepted < mutants / 2);
}

// Each of LLVM's intrinsics that has a spelling in PTX must translate, but for these.
static void spellings_translate(LLVMContext &context) {
    const StringRef lacked[] = {"not a register", "count of threads", "type .f64"};
    int translated = 0;
    for (Intrinsic::ID id = 1; id < Intrinsic::num_intrinsics; id++) {
        if (!Intrinsic::getBaseName(id).starts_with("llvm.nvvm.") || Intrinsic::isOverloaded(id))
            continue;
        Module module("test", context);
        std::string reason = refusal_of(module, Intrinsic::getOrInsertDeclaration(&module, id));
        translated += reason.empty();
        if (reason.empty() || reason == "it is not supported" ||
            any_of(lacked, [&](StringRef part) { return StringRef(reason).contains(part); }))
            continue;
        errs() << Intrinsic::getBaseName(id) << ": " << reason << "\n";
        exit(1);
    }
    CHECK(translated > 300);
}

int main() {
    LLVMContext context;
    refusals_name_their_cause(context);
    mutants_do_no_harm(context);
    spellings_translate(context);
}
