// Loads and stores for a chunk. Where a guard says that the lanes' addresses are evenly and closely
// spaced, they move as whole vectors. Otherwise they are gathered or scattered.
#include "cpu/widen.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/MDBuilder.h>

namespace lower::cpu {

using Values = SmallVector<Value *, 2>;

// An access moves one word, or a short vector of them such as a float4.
static Type *word_of(Instruction &access) { return getLoadStoreType(&access)->getScalarType(); }

static unsigned word_count(Instruction &access) {
    auto *vector = dyn_cast<FixedVectorType>(getLoadStoreType(&access));
    return vector ? vector->getNumElements() : 1;
}

// 0 if vectors cannot hold it.
static unsigned word_bytes(Instruction &access) {
    Type *word = word_of(access);
    if (word->isAggregateType() || access.isAtomic()) return 0;
    const uint64_t bits = access.getDataLayout().getTypeSizeInBits(word);
    return bits >= 8 && bits <= 64 && isPowerOf2_64(bits) ? unsigned(bits / 8) : 0;
}

// Reverses the lanes if their addresses fall, which also undoes itself.
Value *Widener::in_memory_order(Instruction &access, Value *vector) {
    const bool falls = shapes.of(getLoadStorePointerOperand(&access)).stride < 0;
    return falls ? builder.CreateVectorReverse(vector) : vector;
}

Value *Widener::lowest_address(Instruction &access) {
    Value *pointer = getLoadStorePointerOperand(&access);
    const int64_t span = shapes.of(pointer).stride * (lanes - 1);
    return byte_address(builder, wide(pointer).scalar, uint64_t(std::min<int64_t>(span, 0)));
}

// The number of words from one lane's address to the next, or 0 if that is of no use.
unsigned Widener::words_in_stride(Instruction &access) {
    const int64_t stride = std::abs(shapes.of(getLoadStorePointerOperand(&access)).stride);
    const unsigned bytes = word_bytes(access), count = word_count(access);
    if (!stride || stride % bytes) return 0;
    const int64_t words = stride / bytes;
    if (words == 1 && isa<LoadInst>(access)) return 1; // as in a stencil, the records overlap
    return words >= count && words <= std::min(4 * count, 8u) ? unsigned(words) : 0;
}

Values Widener::either(Value *condition, function_ref<Values(bool)> side) {
    if (auto *known = dyn_cast<ConstantInt>(condition)) return side(known->isOne());
    BasicBlock *blocks[] = {new_block("scattered"), new_block("even")}, *after = new_block();
    builder.CreateCondBr(condition, blocks[1], blocks[0],
                         MDBuilder(builder.getContext()).createLikelyBranchWeights());
    Values results[2];
    for (bool holds : {true, false}) {
        builder.SetInsertPoint(blocks[holds]);
        results[holds] = side(holds);
        blocks[holds] = builder.GetInsertBlock();
        builder.CreateBr(after);
    }
    builder.SetInsertPoint(after);
    Values merged;
    for (size_t i = 0; i < results[0].size(); i++) {
        PHINode *phi = builder.CreatePHI(results[0][i]->getType(), 2);
        for (bool holds : {true, false}) phi->addIncoming(results[holds][i], blocks[holds]);
        merged.push_back(phi);
    }
    return merged;
}

// Small words cannot be masked on every processor, and then move at once only if all lanes run.
Value *Widener::may_move_at_once(Instruction &access) {
    Value *guard = wide(getLoadStorePointerOperand(&access)).guard;
    if (vectors.masks_all_sizes || (vectors.masks_words && word_bytes(access) >= 4) ||
        is_padded(access))
        return guard;
    if (words_in_stride(access) > word_count(access)) return builder.getFalse();
    return all_hold(guard, all_run());
}

void Widener::add_prefetch(CallInst &call) {
    Value *line = wide(call.getArgOperand(0)).scalar;
    if (!line) return;
    Value *to_read = builder.getInt32(0), *nearest = builder.getInt32(3),
          *data = builder.getInt32(1);
    builder.CreateIntrinsic(Intrinsic::prefetch, line->getType(), {line, to_read, nearest, data});
}

// The lanes' records of `words` words lie end to end, and each lane uses the first few of its own.
Value *Widener::record_mask(Instruction &access, unsigned words) {
    if (is_padded(access) ||
        !(vectors.masks_all_sizes || (vectors.masks_words && word_bytes(access) >= 4)))
        return Constant::getAllOnesValue(FixedVectorType::get(builder.getInt1Ty(), lanes * words));
    SmallVector<int> choice;
    for (unsigned i = 0; i < lanes * words; i++)
        choice.push_back(int(i % words < word_count(access) ? i / words : lanes));
    return builder.CreateShuffleVector(in_memory_order(access, mask),
                                       Constant::getNullValue(mask->getType()), choice);
}

static Value *from_words(Builder &builder, Type *type, function_ref<Value *(unsigned)> word) {
    if (!type->isStructTy()) return word(0);
    Value *whole = PoisonValue::get(type);
    for (unsigned i = 0; i < type->getStructNumElements(); i++)
        whole = builder.CreateInsertValue(whole, word(i), i);
    return whole;
}

static Value *word_at(Builder &builder, Value *whole, unsigned i) {
    return whole->getType()->isStructTy() ? builder.CreateExtractValue(whole, i) : whole;
}

static Value *interleaved(Builder &builder, ArrayRef<Value *> parts, unsigned lanes) {
    if (parts.size() == 1) return parts[0];
    return builder.CreateShuffleVector(concatenateVectors(builder, parts),
                                       createInterleaveMask(lanes, unsigned(parts.size())));
}

Value *Widener::load_records(LoadInst &load, unsigned words) {
    Type *type = FixedVectorType::get(word_of(load), lanes * words);
    auto load_from = [&](unsigned word) {
        Value *first =
            byte_address(builder, lowest_address(load), uint64_t(word) * word_bytes(load));
        return builder.CreateMaskedLoad(type, first, Align(1), record_mask(load, words),
                                        Constant::getNullValue(type));
    };
    Value *all = load_from(0);
    return from_words(builder, wide_type(load.getType()), [&](unsigned i) {
        return in_memory_order(load, words == 1 && i ? load_from(i)
                                                     : builder.CreateShuffleVector(
                                                           all, createStrideMask(i, words, lanes)));
    });
}

void Widener::store_records(StoreInst &store, unsigned words) {
    Value *value = vector_of(store.getValueOperand());
    SmallVector<Value *> parts;
    for (unsigned i = 0; i < words; i++)
        parts.push_back(
            in_memory_order(store, word_at(builder, value, std::min(i, word_count(store) - 1))));
    Value *all = interleaved(builder, parts, lanes);
    // AVX2's masked stores are several times slower than plain ones on AMD's processors.
    const bool tries_plain = !vectors.masks_all_sizes && words == word_count(store);
    Value *own = record_mask(store, words), *first = lowest_address(store);
    either(tries_plain && !isa<Constant>(own) ? all_run() : builder.getFalse(),
           [&](bool is_plain) -> Values {
               if (is_plain)
                   builder.CreateAlignedStore(all, first, Align(1));
               else
                   builder.CreateMaskedStore(all, first, Align(1), own);
               return {};
           });
}

static Value *gather_or_scatter(IRBuilderBase &builder, Type *type, ArrayRef<Value *> arguments) {
    if (arguments.size() == 3)
        return builder.CreateMaskedScatter(arguments[2], arguments[0], Align(1), arguments[1]);
    return builder.CreateMaskedGather(type, arguments[0], Align(1), arguments[1],
                                      Constant::getNullValue(type));
}

// Without an instruction for it, it takes a branch for each lane, so all uses share one function.
Value *Widener::move_scattered(Value *addresses, Type *word, Value *stored) {
    Type *type = wide_type(word);
    SmallVector<Value *> arguments = {addresses, mask};
    if (stored) arguments.push_back(stored);
    const bool is_small = !word->isPointerTy() && word->getPrimitiveSizeInBits() < 32;
    if (!is_small && (stored ? vectors.masks_all_sizes : vectors.masks_words))
        return gather_or_scatter(builder, type, arguments);

    std::string name = stored ? "aw.scatter." : "aw.gather.";
    raw_string_ostream(name) << *type << *addresses->getType();
    arguments[1] = bits_of(mask);
    CallInst *call = call_named(builder, name, stored ? builder.getVoidTy() : type, arguments);
    Function *helper = call->getCalledFunction();
    if (!helper->isDeclaration()) return call;
    helper->setLinkage(GlobalValue::InternalLinkage);
    helper->addFnAttr(Attribute::NoInline);
    IRBuilder<> inside(BasicBlock::Create(builder.getContext(), "", helper));
    arguments.assign({helper->getArg(0), inside.CreateBitCast(helper->getArg(1), mask->getType())});
    if (stored) arguments.push_back(helper->getArg(2));
    Value *result = gather_or_scatter(inside, type, arguments);
    stored ? inside.CreateRetVoid() : inside.CreateRet(result);
    return call;
}

// A gather costs as much for each byte as for each 64 bits, so neighbouring words move together.
static unsigned words_in_piece(Instruction &access) {
    return unsigned(MinAlign(word_count(access), 8 / std::max(word_bytes(access), 1u)));
}

static Type *piece_of(Instruction &access) {
    const unsigned words = words_in_piece(access);
    return words == 1 ? word_of(access)
                      : Type::getIntNTy(access.getContext(), 8 * words * word_bytes(access));
}

Value *Widener::gather(LoadInst &load) {
    Value *addresses = vector_again(load.getPointerOperand()), *piece = nullptr;
    const unsigned words = words_in_piece(load);
    return from_words(builder, wide_type(load.getType()), [&](unsigned i) {
        if (i % words == 0) {
            piece = move_scattered(byte_address(builder, addresses, uint64_t(i) * word_bytes(load)),
                                   piece_of(load), nullptr);
            piece =
                builder.CreateBitCast(piece, FixedVectorType::get(word_of(load), lanes * words));
        }
        return builder.CreateShuffleVector(piece, createStrideMask(i % words, words, lanes));
    });
}

void Widener::scatter(StoreInst &store) {
    Value *addresses = vector_again(store.getPointerOperand());
    Value *value = vector_of(store.getValueOperand());
    const unsigned words = words_in_piece(store);
    for (unsigned first = 0; first < word_count(store); first += words) {
        SmallVector<Value *> parts;
        for (unsigned i = 0; i < words; i++) parts.push_back(word_at(builder, value, first + i));
        // A member that was never set must not poison its neighbour.
        Value *piece = builder.CreateFreeze(interleaved(builder, parts, lanes));
        move_scattered(byte_address(builder, addresses, uint64_t(first) * word_bytes(store)),
                       piece_of(store), builder.CreateBitCast(piece, wide_type(piece_of(store))));
    }
}

Wide Widener::add_load(LoadInst &load) {
    const Shape address = shapes.of(load.getPointerOperand()), shape = shapes.of(&load);
    const Wide pointer = wide(load.getPointerOperand());
    auto scattered = [&] { return word_bytes(load) ? gather(load) : add_for_each_lane(load); };
    if (address.is_level() && !load.isAtomic()) {
        const Values loaded = either(pointer.guard, [&](bool holds) -> Values {
            if (!holds) return {Constant::getNullValue(load.getType()), scattered()};
            Value *one = copy(load, [&](Value *) { return pointer.scalar; });
            return {one, splat(one)};
        });
        return shape.is_strided() ? Wide{loaded[0], pointer.guard, loaded[1]}
                                  : Wide{nullptr, nullptr, loaded[1]};
    }
    Wide result;
    if (const unsigned words = word_bytes(load) ? words_in_stride(load) : 0)
        result.vector = either(may_move_at_once(load), [&](bool holds) -> Values {
            return {holds ? load_records(load, words) : gather(load)};
        })[0];
    else
        result.vector = scattered();
    if (shape.is_strided()) find_base(load, result);
    return result;
}

void Widener::add_store(StoreInst &store) {
    if (shapes.of(store.getPointerOperand()).is_uniform()) { // the last lane wins
        Value *bits = builder.CreateZExt(bits_of(mask), builder.getInt32Ty());
        copy(store, [&](Value *operand) {
            const Wide found = wide(operand);
            if (!found.vector) return found.scalar;
            Value *above = builder.CreateBinaryIntrinsic(Intrinsic::ctlz, bits, builder.getTrue());
            return lane_of(found.vector, operand->getType(), builder.CreateXor(above, 31));
        });
    } else if (!word_bytes(store)) {
        add_for_each_lane(store);
    } else if (const unsigned words = words_in_stride(store)) {
        either(may_move_at_once(store), [&](bool holds) -> Values {
            holds ? store_records(store, words) : scatter(store);
            return {};
        });
    } else {
        scatter(store);
    }
}

} // namespace lower::cpu
