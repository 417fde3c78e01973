// A function that was not inlined, such as a texture's filter, gets a copy that serves a whole
// chunk. The copy takes a scalar for each uniform argument, a vector for each other, and then the
// mask.
#include "cpu/widen.h"

namespace lower::cpu {

static bool traps(const Instruction &instruction) {
    return callee_name(&instruction) == "__aw_trap";
}

// It must need no frame, and not ask which thread it runs for.
static bool can_widen(const Function &function) {
    enum { MOST_INSTRUCTIONS = 5000 };
    if (function.isDeclaration() || function.isVarArg() || function.getSubprogram() ||
        function.hasFnAttribute("aw-slow-path") ||
        function.getInstructionCount() > MOST_INSTRUCTIONS ||
        any_of(function.args(), [](const Argument &each) { return each.hasByValAttr(); }))
        return false;
    return none_of(instructions(function), [](const Instruction &each) {
        return isa<AllocaInst>(each) ||
               (isa<CallInst>(each) && !isa<IntrinsicInst>(each) && !traps(each));
    });
}

void Widener::add_return(Value *value) {
    Value *earlier = builder.CreateLoad(returned->getAllocatedType(), returned);
    builder.CreateStore(blend(mask, vector_of(value), earlier), returned);
}

void Widener::define_wide_copy(Function &original, Function &wide_copy) const {
    SmallVector<const Value *> varying;
    for (const auto &[own, given] : zip(original.args(), wide_copy.args()))
        if (own.getType() != given.getType()) varying.push_back(&own);
    const Flow own_flow(original);
    const Shapes own_shapes(own_flow, lanes, varying);
    Builder inside(original.getContext(), InstSimplifyFolder(original.getDataLayout()));
    inside.SetInsertPoint(BasicBlock::Create(original.getContext(), "", &wide_copy));
    Widener widener(inside, own_flow, own_shapes, vectors);
    for (auto [own, given] : zip(original.args(), wide_copy.args()))
        widener.values[&own] =
            is_contained(varying, &own) ? Wide{nullptr, nullptr, &given} : Wide{&given};

    Type *type = wide_copy.getReturnType();
    if (!type->isVoidTy()) {
        widener.returned = widener.new_variable(type);
        inside.CreateStore(Constant::getNullValue(type), widener.returned);
    }
    Value *bits = wide_copy.getArg(unsigned(original.arg_size()));
    widener.add_region(&original.getEntryBlock(),
                       {widener.mask_of(bits), nullptr, nullptr, [](Value *) {}});
    inside.CreateRet(type->isVoidTy() ? nullptr : inside.CreateLoad(type, widener.returned));
    widener.finish();
}

// Null if it can only be called for one lane at a time.
Value *Widener::add_call(CallInst &call) {
    Function *callee = call.getCalledFunction();
    if (lanes == 1 || !callee || !can_widen(*callee)) return nullptr;
    std::string name = (callee->getName() + ".wide" + Twine(lanes) + ".").str();
    SmallVector<Value *> arguments;
    for (Value *argument : call.args()) {
        arguments.push_back(scalar_or_vector(argument));
        name += wide(argument).vector ? 'v' : 'u';
    }
    arguments.push_back(builder.CreateZExt(bits_of(mask), builder.getInt32Ty()));
    if (any_of(instructions(*callee), traps)) around->enter(first_lane());
    Type *result = call.getType()->isVoidTy() ? call.getType() : wide_type(call.getType());
    CallInst *wide_call = call_named(builder, name, result, arguments);
    Function *wide_copy = wide_call->getCalledFunction();
    if (wide_copy->isDeclaration()) {
        wide_copy->setLinkage(GlobalValue::InternalLinkage);
        wide_copy->setDoesNotThrow();
        define_wide_copy(*callee, *wide_copy);
    }
    return wide_call;
}

} // namespace lower::cpu
