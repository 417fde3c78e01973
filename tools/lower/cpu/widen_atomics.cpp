// Atomics in which all lanes update one place and want nothing back. One update does for them all.
#include "cpu/widen.h"

#include <llvm/Transforms/Utils/LoopUtils.h>

namespace lower::cpu {

// The lanes add in their order, so the sum rounds as if each had made its own update.
void Widener::add_sum_in_order(AtomicRMWInst &update) {
    Type *real = update.getType(), *bits = builder.getIntNTy(real->getScalarSizeInBits());
    Value *place = scalar_of(update.getPointerOperand());
    Value *terms = builder.CreateSelect(mask, vector_of(update.getValOperand()),
                                        splat(ConstantFP::getNegativeZero(real)));
    if (is_block_local(update)) {
        builder.CreateStore(builder.CreateFAddReduce(builder.CreateLoad(real, place), terms),
                            place);
        return;
    }
    BasicBlock *attempt = new_block("attempt"), *after = new_block();
    builder.CreateBr(attempt);
    builder.SetInsertPoint(attempt);
    LoadInst *seen = builder.CreateLoad(bits, place);
    seen->setAtomic(AtomicOrdering::Monotonic);
    Value *sum = builder.CreateFAddReduce(builder.CreateBitCast(seen, real), terms);
    Value *swap = builder.CreateAtomicCmpXchg(place, seen, builder.CreateBitCast(sum, bits),
                                              update.getAlign(), update.getOrdering(),
                                              AtomicOrdering::Monotonic);
    builder.CreateCondBr(builder.CreateExtractValue(swap, 1), after, attempt);
    builder.SetInsertPoint(after);
}

bool Widener::add_reduction(AtomicRMWInst &update) {
    static const std::pair<AtomicRMWInst::BinOp, Intrinsic::ID> reductions[] = {
        {AtomicRMWInst::Add, Intrinsic::vector_reduce_add},
        {AtomicRMWInst::Sub, Intrinsic::vector_reduce_add},
        {AtomicRMWInst::And, Intrinsic::vector_reduce_and},
        {AtomicRMWInst::Or, Intrinsic::vector_reduce_or},
        {AtomicRMWInst::Xor, Intrinsic::vector_reduce_xor},
        {AtomicRMWInst::Max, Intrinsic::vector_reduce_smax},
        {AtomicRMWInst::Min, Intrinsic::vector_reduce_smin},
        {AtomicRMWInst::UMax, Intrinsic::vector_reduce_umax},
        {AtomicRMWInst::UMin, Intrinsic::vector_reduce_umin}};
    const auto *found =
        find_if(reductions, [&](const auto &row) { return row.first == update.getOperation(); });
    Value *pointer = update.getPointerOperand();
    if (!update.use_empty() || !shapes.of(pointer).is_uniform()) return false;
    if (update.getOperation() == AtomicRMWInst::FAdd &&
        (update.getType()->isFloatTy() || update.getType()->isDoubleTy())) {
        add_sum_in_order(update);
        return true;
    }
    if (found == std::end(reductions)) return false;
    Value *neutral = splat(getReductionIdentity(found->second, update.getType(), {}));
    Value *total = builder.CreateUnaryIntrinsic(
        found->second, builder.CreateSelect(mask, vector_of(update.getValOperand()), neutral));
    add_once(
        update, [&](Value *operand) { return operand == pointer ? wide(pointer).scalar : total; },
        nullptr);
    return true;
}

} // namespace lower::cpu
