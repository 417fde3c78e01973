// One instruction for all the lanes of a chunk.
#include "cpu/widen.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

namespace lower::cpu {

// The thread's own short vectors are treated as arrays.
static SmallVector<Type *> members_of(Type *type) {
    if (auto *vector = dyn_cast<FixedVectorType>(type))
        return SmallVector<Type *>(vector->getNumElements(), vector->getElementType());
    if (auto *array = dyn_cast<ArrayType>(type))
        return SmallVector<Type *>(array->getNumElements(), array->getElementType());
    return SmallVector<Type *>(type->subtypes());
}

static bool is_simple(const Type *type) { return !type->isAggregateType() && !type->isVectorTy(); }

static Value *member(Builder &builder, Value *whole, unsigned i) {
    return whole->getType()->isVectorTy() ? builder.CreateExtractElement(whole, i)
                                          : builder.CreateExtractValue(whole, i);
}

static Value *assemble(Builder &builder, Type *type, function_ref<Value *(unsigned)> part) {
    Value *whole = PoisonValue::get(type);
    for (unsigned i = 0, count = unsigned(members_of(type).size()); i < count; i++)
        whole = type->isVectorTy() ? builder.CreateInsertElement(whole, part(i), i)
                                   : builder.CreateInsertValue(whole, part(i), i);
    return whole;
}

Type *Widener::wide_type(Type *type) {
    if (is_simple(type)) return FixedVectorType::get(type, lanes);
    return StructType::get(type->getContext(), map_to_vector(members_of(type), [&](Type *part) {
                               return wide_type(part);
                           }));
}

Value *Widener::splat(Value *scalar) {
    if (is_simple(scalar->getType())) return builder.CreateVectorSplat(lanes, scalar);
    return assemble(builder, wide_type(scalar->getType()),
                    [&](unsigned i) { return splat(member(builder, scalar, i)); });
}

Value *Widener::blend(Value *choice, Value *chosen, Value *other) {
    if (chosen->getType()->isVectorTy()) return builder.CreateSelect(choice, chosen, other);
    return assemble(builder, chosen->getType(), [&](unsigned i) {
        Value *part = member(builder, chosen, i);
        return blend(choice, part, member(builder, other, i));
    });
}

Value *Widener::lane_of(Value *vector, Type *type, Value *lane) {
    if (is_simple(type)) return builder.CreateExtractElement(vector, lane);
    const SmallVector<Type *> types = members_of(type);
    return assemble(builder, type, [&](unsigned i) {
        return lane_of(member(builder, vector, i), types[i], lane);
    });
}

Value *Widener::with_lane(Value *vector, Value *scalar, Value *lane) {
    if (is_simple(scalar->getType())) return builder.CreateInsertElement(vector, scalar, lane);
    return assemble(builder, vector->getType(), [&](unsigned i) {
        Value *part = member(builder, vector, i);
        return with_lane(part, member(builder, scalar, i), lane);
    });
}

Value *Widener::bits_of(Value *lanes_mask) {
    return builder.CreateBitCast(lanes_mask, builder.getIntNTy(lanes));
}

Value *Widener::first_lane() {
    Value *bits = builder.CreateZExt(bits_of(mask), builder.getInt32Ty());
    return builder.CreateBinaryIntrinsic(Intrinsic::cttz, bits, builder.getTrue());
}

BasicBlock *Widener::new_block(const Twine &name) {
    return BasicBlock::Create(builder.getContext(), name, builder.GetInsertBlock()->getParent());
}

Wide Widener::wide(Value *original) {
    return isa<Instruction, Argument>(original) ? values.at(original) : Wide{original};
}

Value *Widener::vector_of(Value *original) {
    const Wide found = wide(original);
    return found.vector ? found.vector : splat(found.scalar);
}

Value *Widener::scalar_or_vector(Value *original) {
    const Wide found = wide(original);
    return found.vector ? found.vector : found.scalar;
}

// What one thread knew of aliasing says nothing of its neighbours, which now run beside it.
Instruction *Widener::copy(Instruction &instruction, function_ref<Value *(Value *)> operand) {
    Instruction *result = instruction.clone();
    for (Use &use : result->operands()) use.set(operand(use.get()));
    result->dropUnknownNonDebugMetadata({LLVMContext::MD_invariant_load, LLVMContext::MD_range});
    return builder.Insert(result);
}

Value *Widener::add_once(Instruction &instruction, function_ref<Value *(Value *)> operand,
                         Value *lane) {
    if (isa<CallInst>(instruction) && !isa<IntrinsicInst>(instruction)) around->enter(lane);
    Instruction *result = copy(instruction, operand);
    if (!is_block_local(instruction) || !isa<AtomicRMWInst, AtomicCmpXchgInst>(result))
        return result;
    // No other thread of the host can see shared memory, so it needs no lock.
    Instruction *kept = builder.Insert(new FreezeInst(result));
    if (auto *update = dyn_cast<AtomicRMWInst>(result))
        lowerAtomicRMWInst(update);
    else
        lowerAtomicCmpXchgInst(cast<AtomicCmpXchgInst>(result));
    return kept;
}

// A loop over the lanes that run, lowest first.
Value *Widener::add_for_each_lane(Instruction &instruction) {
    Value *all = builder.CreateZExt(bits_of(mask), builder.getInt32Ty());
    BasicBlock *before = builder.GetInsertBlock(), *loop = new_block("lane"), *after = new_block();
    builder.CreateBr(loop);
    builder.SetInsertPoint(loop);
    PHINode *rest = builder.CreatePHI(all->getType(), 2);
    PHINode *so_far =
        instruction.use_empty() ? nullptr : builder.CreatePHI(wide_type(instruction.getType()), 2);
    Value *lane =
        builder.CreateIntrinsic(Intrinsic::cttz, all->getType(), {rest, builder.getTrue()});
    Value *result = add_once(
        instruction,
        [&](Value *operand) {
            const Wide found = wide(operand);
            return found.vector ? lane_of(found.vector, operand->getType(), lane) : found.scalar;
        },
        lane);
    if (so_far) {
        result = with_lane(so_far, result, lane);
        so_far->addIncoming(Constant::getNullValue(so_far->getType()), before);
        so_far->addIncoming(result, loop);
    }
    Value *left = builder.Insert(BinaryOperator::CreateAnd(
        rest, builder.Insert(BinaryOperator::CreateSub(rest, builder.getInt32(1)))));
    Value *goes_on = builder.Insert(new ICmpInst(CmpInst::ICMP_NE, left, builder.getInt32(0)));
    rest->addIncoming(all, before);
    rest->addIncoming(left, loop);
    builder.CreateCondBr(goes_on, loop, after);
    builder.SetInsertPoint(after);
    return so_far ? result : PoisonValue::get(builder.getInt1Ty());
}

// Processors have no vector division of integers, but that of doubles is exact enough for 32 bits.
Value *Widener::add_division(BinaryOperator &division) {
    Value *dividend = vector_of(division.getOperand(0)),
          *divisor = vector_of(division.getOperand(1));
    const Instruction::BinaryOps opcode = division.getOpcode();
    if (auto *constant = dyn_cast<ConstantInt>(division.getOperand(1));
        constant && constant->getValue().isStrictlyPositive())
        return builder.CreateBinOp(opcode, dividend, divisor);
    if (division.getType()->getIntegerBitWidth() > 32) return nullptr;
    const bool is_signed = opcode == Instruction::SDiv || opcode == Instruction::SRem;
    const auto widen = is_signed ? Instruction::SIToFP : Instruction::UIToFP;
    Type *doubles = wide_type(builder.getDoubleTy());
    Value *numerator = builder.CreateCast(widen, dividend, doubles);
    Value *ratio = builder.CreateFDiv(numerator, builder.CreateCast(widen, divisor, doubles));
    Value *quotient = builder.CreateCast(is_signed ? Instruction::FPToSI : Instruction::FPToUI,
                                         ratio, dividend->getType());
    if (opcode == Instruction::SDiv || opcode == Instruction::UDiv) return quotient;
    return builder.CreateSub(dividend, builder.CreateMul(quotient, divisor));
}

Value *Widener::add_intrinsic(IntrinsicInst &call) {
    const Intrinsic::ID id = call.getIntrinsicID();
    SmallVector<Type *> overloads;
    if (isa<WithOverflowInst>(call)) {
        Value *left = vector_of(call.getArgOperand(0));
        return builder.CreateIntrinsic(id, left->getType(),
                                       {left, vector_of(call.getArgOperand(1))});
    }
    if (!isTriviallyVectorizable(id) || !is_simple(call.getType())) return nullptr;
    if (isVectorIntrinsicWithOverloadTypeAtArg(id, -1, nullptr))
        overloads.push_back(wide_type(call.getType()));
    SmallVector<Value *> arguments;
    for (unsigned i = 0; i < call.arg_size(); i++) {
        Value *argument = call.getArgOperand(i);
        const bool stays_scalar = isVectorIntrinsicWithScalarOpAtArg(id, i, nullptr);
        if (stays_scalar && wide(argument).vector) return nullptr;
        arguments.push_back(stays_scalar ? wide(argument).scalar : vector_of(argument));
        if (isVectorIntrinsicWithOverloadTypeAtArg(id, int(i), nullptr))
            overloads.push_back(arguments.back()->getType());
    }
    return builder.CreateIntrinsic(id, overloads, arguments);
}

// Null if it can only be done one lane at a time.
Value *Widener::add_vector(Instruction &instruction) {
    auto operand = [&](unsigned i) { return vector_of(instruction.getOperand(i)); };
    auto constant_index = [&](unsigned i) {
        auto *index = dyn_cast<ConstantInt>(instruction.getOperand(i));
        const size_t count = members_of(instruction.getOperand(0)->getType()).size();
        return index && index->getValue().ult(count) ? int(index->getZExtValue()) : -1;
    };
    if (auto *extract = dyn_cast<ExtractValueInst>(&instruction))
        return builder.CreateExtractValue(operand(0), extract->getIndices());
    if (auto *insert = dyn_cast<InsertValueInst>(&instruction))
        return builder.CreateInsertValue(operand(0), operand(1), insert->getIndices());
    if (isa<ExtractElementInst>(instruction) && constant_index(1) >= 0)
        return builder.CreateExtractValue(operand(0), unsigned(constant_index(1)));
    if (isa<InsertElementInst>(instruction) && constant_index(2) >= 0)
        return builder.CreateInsertValue(operand(0), operand(1), unsigned(constant_index(2)));
    if (isa<SelectInst>(instruction) && is_simple(instruction.getOperand(0)->getType()))
        return blend(scalar_or_vector(instruction.getOperand(0)), operand(1), operand(2));
    if (!all_of(instruction.operand_values(),
                [](Value *each) { return is_simple(each->getType()); }))
        return nullptr;
    if (auto *call = dyn_cast<IntrinsicInst>(&instruction)) return add_intrinsic(*call);
    if (!is_pure(instruction) || !is_simple(instruction.getType())) return nullptr;
    if (instruction.isIntDivRem()) return add_division(cast<BinaryOperator>(instruction));

    const bool is_address = isa<GetElementPtrInst>(instruction);
    Instruction *result = copy(instruction, [&](Value *each) {
        return is_address ? scalar_or_vector(each) : vector_of(each);
    });
    result->mutateType(wide_type(instruction.getType()));
    return result;
}

void Widener::add(Instruction &instruction) {
    builder.SetCurrentDebugLocation(instruction.getDebugLoc());
    const Shape shape = shapes.of(&instruction);
    auto scalar = [&](Value *operand) { return wide(operand).scalar; };
    Wide result;
    if (callee_name(&instruction) == "__aw_go") {
        around->go(int(constant_argument(&instruction, 0)), mask);
    } else if (is_same_in_block(&instruction) || is_thread_identity(&instruction)) {
        result.scalar = around->answer(cast<CallInst>(instruction));
        if (shape.is_strided())
            result = {result.scalar, builder.getTrue(), ramp(result.scalar, shape.stride)};
    } else if (shape.is_uniform() || isa<FenceInst>(instruction)) {
        result.scalar = add_once(instruction, scalar, builder.getInt32(0));
    } else if (auto *load = dyn_cast<LoadInst>(&instruction)) {
        result = add_load(*load);
    } else if (auto *store = dyn_cast<StoreInst>(&instruction)) {
        add_store(*store);
    } else if (auto *update = dyn_cast<AtomicRMWInst>(&instruction);
               !update || !add_reduction(*update)) {
        result.vector = add_vector(instruction);
        if (!result.vector) result.vector = add_for_each_lane(instruction);
        if (shape.is_strided()) add_base(instruction, result);
    }
    values[&instruction] = result;
}

} // namespace lower::cpu
