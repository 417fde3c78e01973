// One instruction for all the lanes of a chunk.
#include "cpu/widen.h"

#include <llvm/ADT/MapVector.h>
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
    // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): no operand is null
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

// Without registers for masks, LLVM would do the cast one bit at a time.
Value *Widener::mask_of(Value *bits) {
    if (lanes == 1 || vectors.masks_all_sizes)
        return builder.CreateBitCast(builder.CreateTrunc(bits, builder.getIntNTy(lanes)),
                                     wide_type(builder.getInt1Ty()));
    SmallVector<uint32_t> own_bits;
    for (unsigned lane = 0; lane < lanes; lane++) own_bits.push_back(1u << lane);
    Value *own = ConstantDataVector::get(builder.getContext(), own_bits);
    return builder.CreateICmpEQ(builder.CreateAnd(splat(bits), own), own);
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

// Memory for a vector, or null if its elements would not have addresses.
AllocaInst *Widener::new_array(Type *element) {
    if (!is_simple(element) ||
        !(element->isPointerTy() || element->getPrimitiveSizeInBits() % 8 == 0) ||
        (element->isIntegerTy() && !isPowerOf2_32(element->getIntegerBitWidth())))
        return nullptr;
    BasicBlock &entry = builder.GetInsertBlock()->getParent()->getEntryBlock();
    AllocaInst *array = IRBuilder<>(&entry, entry.begin()).CreateAlloca(wide_type(element));
    builder.CreateLifetimeStart(array);
    return array;
}

// A loop over the lanes that run, lowest first. No instruction takes a lane from a vector by a
// variable, so the operands and results wait in memory.
Value *Widener::add_for_each_lane(Instruction &instruction) {
    SmallMapVector<Value *, AllocaInst *, 4> arrays;
    for (Value *operand : instruction.operand_values()) {
        if (lanes == 1 || !wide(operand).vector || arrays.contains(operand)) continue;
        if (AllocaInst *array = new_array(operand->getType()))
            builder.CreateStore(wide(operand).vector, arrays[operand] = array);
    }
    Type *type = instruction.getType();
    const bool is_used = !instruction.use_empty();
    AllocaInst *results = is_used && lanes > 1 ? new_array(type) : nullptr;
    if (results)
        builder.CreateStore(Constant::getNullValue(wide_type(type)),
                            arrays[&instruction] = results);

    Value *all = builder.CreateZExt(bits_of(mask), builder.getInt32Ty());
    BasicBlock *before = builder.GetInsertBlock(), *loop = new_block("lane"), *after = new_block();
    builder.CreateBr(loop);
    builder.SetInsertPoint(loop);
    PHINode *rest = builder.CreatePHI(all->getType(), 2);
    PHINode *so_far = is_used && !results ? builder.CreatePHI(wide_type(type), 2) : nullptr;
    Value *lane =
        builder.CreateIntrinsic(Intrinsic::cttz, all->getType(), {rest, builder.getTrue()});
    auto own = [&](Value *value) {
        return builder.CreateGEP(value->getType(), arrays[value], lane);
    };
    Value *result = add_once(
        instruction,
        [&](Value *operand) -> Value * {
            if (arrays.contains(operand))
                return builder.CreateLoad(operand->getType(), own(operand));
            const Wide found = wide(operand);
            return found.vector ? lane_of(found.vector, operand->getType(), lane) : found.scalar;
        },
        lane);
    if (results) builder.CreateStore(result, own(&instruction));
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
    if (results) result = builder.CreateLoad(wide_type(type), results);
    for (AllocaInst *array : make_second_range(arrays)) builder.CreateLifetimeEnd(array);
    return is_used ? result : PoisonValue::get(builder.getInt1Ty());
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
    if (auto *call = dyn_cast<CallInst>(&instruction); call && !isa<IntrinsicInst>(call))
        return add_call(*call);
    if (!all_of(instruction.operand_values(),
                [](Value *each) { return is_simple(each->getType()); }))
        return nullptr;
    if (auto *call = dyn_cast<IntrinsicInst>(&instruction)) return add_intrinsic(*call);
    if (!is_pure(instruction) || !is_simple(instruction.getType())) return nullptr;
    if (instruction.isIntDivRem()) return add_division(cast<BinaryOperator>(instruction));
    return widened(instruction, [&](Value *each) { return scalar_or_vector(each); });
}

// `operand` may give scalars, which only an address can use as they are.
Instruction *Widener::widened(Instruction &instruction, function_ref<Value *(Value *)> operand) {
    Instruction *result = copy(instruction, [&](Value *each) {
        Value *given = operand(each);
        return given->getType()->isVectorTy() || isa<GetElementPtrInst>(instruction) ? given
                                                                                     : splat(given);
    });
    result->mutateType(wide_type(instruction.getType()));
    return result;
}

// Works out an address again where it is gathered from. Then the path that needs only its base
// does not pay for it, and a gather can take indices of 32 bits.
Value *Widener::vector_again(Value *original, unsigned depth) {
    const Wide found = wide(original);
    if (!found.vector) return depth ? found.scalar : vector_of(original);
    auto *instruction = dyn_cast<Instruction>(original);
    if (!instruction) return found.vector;
    if (found.guard == builder.getTrue()) return ramp(found.scalar, shapes.of(original).stride);
    const bool is_cheap = isa<GetElementPtrInst, ZExtInst, SExtInst>(instruction) ||
                          (found.guard && isa<OverflowingBinaryOperator>(instruction));
    if (!is_cheap || depth > 4 || !is_simple(instruction->getType())) return found.vector;
    return widened(*instruction, [&](Value *each) { return vector_again(each, depth + 1); });
}

void Widener::add(Instruction &instruction) {
    builder.SetCurrentDebugLocation(instruction.getDebugLoc());
    const Shape shape = shapes.of(&instruction);
    auto scalar = [&](Value *operand) { return wide(operand).scalar; };
    Wide result;
    if (callee_name(&instruction) == "__aw_go") {
        around->go(int(constant_argument(&instruction, 0)), mask);
    } else if (callee_name(&instruction) == "__aw_prefetch") {
        add_prefetch(cast<CallInst>(instruction));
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
        if (result.guard == builder.getTrue()) result.vector = ramp(result.scalar, shape.stride);
    }
    values[&instruction] = result;
}

} // namespace lower::cpu
