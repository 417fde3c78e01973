// Each PTX register is a stack slot until the function is finished, which makes guards and
// branches simple.
#include "translator.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace ptx {
namespace {

using llvm::AllocaInst;
using llvm::BasicBlock;
using llvm::CallInst;
using llvm::InlineAsm;

// What a call's $0, $1 ... stand for.
struct Binding {
    llvm::Type *type;
    Value *input = nullptr;
    bool is_constant = false;
    std::optional<size_t> same_as = {}; // an input that shares an output's register
};

std::vector<Binding> results_of(const CallInst &call) {
    std::vector<Binding> bindings;
    if (call.getType()->isStructTy())
        for (llvm::Type *type : call.getType()->subtypes()) bindings.push_back({type});
    else if (!call.getType()->isVoidTy())
        bindings.push_back({call.getType()});
    return bindings;
}

std::vector<Binding> bind_intrinsic(const CallInst &call) {
    std::vector<Binding> bindings = results_of(call);
    for (Value *argument : call.args())
        bindings.push_back({argument->getType(), argument, llvm::isa<llvm::ConstantInt>(argument)});
    return bindings;
}

std::vector<Binding> bind_asm(const CallInst &call, const InlineAsm &code) {
    std::vector<Binding> bindings = results_of(call);
    std::vector<size_t> result_of_output;
    size_t results = 0;
    unsigned arguments = 0;
    for (const InlineAsm::ConstraintInfo &constraint : code.ParseConstraints()) {
        if (constraint.isIndirect && !StringRef(code.getAsmString()).trim().empty())
            throw Refusal{"an operand in memory is not supported"};
        if (constraint.Type == InlineAsm::isOutput)
            result_of_output.push_back(constraint.isIndirect ? 0 : results++);
        if (!constraint.hasArg()) continue;
        Value *argument = call.getArgOperand(arguments++);
        StringRef letter = constraint.Codes.front();
        Binding binding{argument->getType(), argument};
        binding.is_constant =
            (letter == "n" || letter == "i") && llvm::isa<llvm::ConstantInt>(argument);
        if (size_t output = 0; !letter.getAsInteger(10, output))
            binding.same_as = result_of_output[output];
        bindings.push_back(binding);
    }
    return bindings;
}

// Undoes LLVM's escapes, and writes constants in place, since they may be part of a modifier.
std::string expand(StringRef text, llvm::ArrayRef<Binding> bindings) {
    std::string result;
    while (!text.empty()) {
        auto [plain, rest] = text.split('$');
        result += plain;
        if (plain.size() == text.size()) break;
        size_t number = 0;
        if (rest.consume_front("$")) {
            result += '$';
        } else if (rest.consume_front("{:uid}")) {
            result += '0'; // our labels are local to their statement anyway
        } else if (rest.consumeInteger(10, number) || number >= bindings.size()) {
            throw Refusal{"a % names no operand"};
        } else if (bindings[number].is_constant) {
            auto *constant = llvm::cast<llvm::ConstantInt>(bindings[number].input);
            result += std::to_string(constant->getBitWidth() == 1 ? constant->isOne()
                                                                  : constant->getSExtValue());
        } else {
            result += "$" + std::to_string(number);
        }
        text = rest;
    }
    return result;
}

Instructions::mapped_type find_translation(const Instruction &in) {
    if (in.has_floating_type() && FLOATING_INSTRUCTIONS.contains(in.opcode))
        return FLOATING_INSTRUCTIONS.at(in.opcode);
    for (const Instructions *table :
         {&INTEGER_INSTRUCTIONS, &BIT_INSTRUCTIONS, &COMPARISON_INSTRUCTIONS, &MEMORY_INSTRUCTIONS,
          &CONVERSION_INSTRUCTIONS, &THREAD_INSTRUCTIONS, &VIDEO_INSTRUCTIONS})
        if (table->contains(in.opcode)) return table->at(in.opcode);
    in.refuse("this instruction is not supported");
}

} // namespace

AllocaInst *Translator::new_register(llvm::Type *type, Value *initial) {
    if (type->isAggregateType() || type->isPtrOrPtrVectorTy() != type->isPointerTy())
        throw Refusal{"an operand does not fit in a register"};
    Builder entry(&function.getEntryBlock(), function.getEntryBlock().begin());
    AllocaInst *slot = all_registers.emplace_back(entry.CreateAlloca(type));
    ir.CreateStore(initial ? initial : llvm::Constant::getNullValue(type), slot);
    return slot;
}

void Translator::declare_registers(const Statement &statement) {
    std::optional<Type> type;
    if (statement.modifiers.size() == 2) type = Type::named(statement.modifiers[1]);
    if (!type) throw Refusal{"'" + statement.spelling() + "' is not a supported kind of register"};
    for (const Operand &declared : statement.operands)
        scopes.back().registers[declared.name] = new_register(type->in(ir.getContext()));
}

// A branch may come before its label.
void Translator::declare_labels(llvm::ArrayRef<Statement> rest_of_scope) {
    int depth = 0;
    for (const Statement &statement : rest_of_scope) {
        depth += statement.kind == Statement::OPEN_SCOPE;
        depth -= statement.kind == Statement::CLOSE_SCOPE;
        if (depth < 0) return;
        if (depth > 0 || statement.kind != Statement::LABEL) continue;
        BasicBlock *&block = scopes.back().labels[statement.name];
        if (block) throw Refusal{"the label '" + statement.name + "' is defined twice"};
        block = BasicBlock::Create(ir.getContext(), "", &function);
    }
}

void Translator::translate(const Statement &statement) {
    Instruction in(ir, statement, scopes, lanes);
    BasicBlock *after = nullptr;
    if (statement.guard) {
        BasicBlock *next = ir.GetInsertBlock()->getNextNode();
        BasicBlock *guarded = BasicBlock::Create(ir.getContext(), "", &function, next);
        after = BasicBlock::Create(ir.getContext(), "", &function, next);
        ir.CreateCondBr(in.read(*statement.guard, PRED), guarded, after);
        ir.SetInsertPoint(guarded);
    }
    find_translation(in)(in);
    in.check_all_was_used();
    if (!after) return;
    ir.CreateBr(after);
    ir.SetInsertPoint(after);
}

void Translator::translate(const std::vector<Statement> &statements, CallInst &call) {
    BasicBlock *after = call.getParent();
    BasicBlock *before = after->splitBasicBlockBefore(&call);
    before->getTerminator()->eraseFromParent();
    ir.SetInsertPoint(before);

    for (Scope &scope : scopes) scope.labels.clear();
    declare_labels(statements);
    for (llvm::ArrayRef<Statement> rest = statements; !rest.empty();) {
        const Statement &statement = rest.consume_front();
        switch (statement.kind) {
        case Statement::INSTRUCTION: translate(statement); break;
        case Statement::REGISTERS: declare_registers(statement); break;
        case Statement::LABEL: {
            BasicBlock *block = scopes.back().labels.at(statement.name);
            block->moveAfter(ir.GetInsertBlock());
            ir.CreateBr(block);
            ir.SetInsertPoint(block);
            break;
        }
        case Statement::OPEN_SCOPE:
            scopes.emplace_back();
            declare_labels(rest);
            break;
        case Statement::CLOSE_SCOPE:
            if (scopes.size() == 1) throw Refusal{"a '}' closes nothing"};
            scopes.pop_back();
            // The scope that we return to may have been opened by an earlier asm statement.
            if (scopes.back().labels.empty()) declare_labels(rest);
            break;
        }
    }
    ir.CreateBr(after);
}

void Translator::replace(CallInst &call) {
    auto *code = llvm::dyn_cast<InlineAsm>(call.getCalledOperand());
    std::vector<Binding> bindings = code ? bind_asm(call, *code) : bind_intrinsic(call);
    std::string text =
        code ? code->getAsmString().str() : ptx_of_intrinsic(*call.getCalledFunction());
    std::vector<Statement> statements = parse(expand(text, bindings));

    ir.SetInsertPoint(&call);
    std::vector<AllocaInst *> slots;
    for (const Binding &binding : bindings) {
        AllocaInst *slot =
            binding.same_as ? slots[*binding.same_as] : new_register(binding.type, binding.input);
        if (binding.same_as)
            ir.CreateStore(reinterpret(ir, binding.input, slot->getAllocatedType()), slot);
        scopes.front().registers["$" + std::to_string(slots.size())] = slot;
        slots.push_back(slot);
    }
    if (statements.empty() && StringRef(code->getConstraintString()).contains("~{memory}"))
        ir.CreateFence(llvm::AtomicOrdering::SequentiallyConsistent, llvm::SyncScope::SingleThread);
    translate(statements, call);

    ir.SetInsertPoint(&call);
    if (auto *results = llvm::dyn_cast<llvm::StructType>(call.getType())) {
        Value *all = llvm::PoisonValue::get(results);
        for (unsigned i = 0; i < results->getNumElements(); i++)
            all = ir.CreateInsertValue(all, ir.CreateLoad(bindings[i].type, slots[i]), i);
        call.replaceAllUsesWith(all);
    } else if (!call.getType()->isVoidTy()) {
        call.replaceAllUsesWith(ir.CreateLoad(call.getType(), slots[0]));
    }
    call.eraseFromParent();
}

void Translator::finish() {
    llvm::EliminateUnreachableBlocks(function);
    llvm::DominatorTree dominators(function);
    llvm::PromoteMemToReg(all_registers, dominators);
    for (BasicBlock &block : llvm::make_early_inc_range(function))
        llvm::MergeBlockIntoPredecessor(&block);
}

} // namespace ptx
