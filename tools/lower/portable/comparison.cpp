// PTX's comparisons and selections.
#include "instruction.h"

namespace ptx {
namespace {

using llvm::CmpInst;

struct Relation {
    StringRef name;
    CmpInst::Predicate predicate;
};

const Relation INTEGER_RELATIONS[] = {{"eq", CmpInst::ICMP_EQ},  {"ne", CmpInst::ICMP_NE},
                                      {"lt", CmpInst::ICMP_SLT}, {"le", CmpInst::ICMP_SLE},
                                      {"gt", CmpInst::ICMP_SGT}, {"ge", CmpInst::ICMP_SGE},
                                      {"lo", CmpInst::ICMP_ULT}, {"ls", CmpInst::ICMP_ULE},
                                      {"hi", CmpInst::ICMP_UGT}, {"hs", CmpInst::ICMP_UGE}};

const Relation FLOATING_RELATIONS[] = {
    {"eq", CmpInst::FCMP_OEQ},  {"ne", CmpInst::FCMP_ONE},  {"lt", CmpInst::FCMP_OLT},
    {"le", CmpInst::FCMP_OLE},  {"gt", CmpInst::FCMP_OGT},  {"ge", CmpInst::FCMP_OGE},
    {"equ", CmpInst::FCMP_UEQ}, {"neu", CmpInst::FCMP_UNE}, {"ltu", CmpInst::FCMP_ULT},
    {"leu", CmpInst::FCMP_ULE}, {"gtu", CmpInst::FCMP_UGT}, {"geu", CmpInst::FCMP_UGE},
    {"num", CmpInst::FCMP_ORD}, {"nan", CmpInst::FCMP_UNO}};

CmpInst::Predicate take_relation(Instruction &in, llvm::ArrayRef<Relation> relations) {
    for (const Relation &relation : relations)
        if (in.take(relation.name)) return relation.predicate;
    in.refuse("it lacks a comparison that suits its type");
}

Value *compare(Instruction &in, Type type) {
    Builder &ir = in.ir;
    Value *a = in.read(1, type), *b = in.read(2, type);
    if (type.kind != Type::FLOAT) {
        CmpInst::Predicate relation = take_relation(in, INTEGER_RELATIONS);
        if (!type.is_signed()) relation = llvm::ICmpInst::getUnsignedPredicate(relation);
        return ir.CreateICmp(relation, a, b);
    }
    if (in.take("ftz")) {
        a = flush_subnormal(ir, a);
        b = flush_subnormal(ir, b);
    }
    return ir.CreateFCmp(take_relation(in, FLOATING_RELATIONS), a, b);
}

// Joins a comparison's result with the predicate in the last operand, if .and, .or or .xor says so.
Value *combine(Instruction &in, StringRef logic, Value *truth) {
    if (logic.empty()) return truth;
    Value *other = in.read(3, PRED);
    if (truth->getType()->isVectorTy()) other = in.ir.CreateVectorSplat(2, other);
    return logic == "and"  ? in.ir.CreateAnd(truth, other)
           : logic == "or" ? in.ir.CreateOr(truth, other)
                           : in.ir.CreateXor(truth, other);
}

// In p|q, q is for the opposite comparison, or for the upper halves of f16x2.
void set_predicate(Instruction &in) {
    Builder &ir = in.ir;
    Type type = in.take_type("busf");
    StringRef logic = in.take_any({"and", "or", "xor"});
    Value *truth = compare(in, type);
    Value *p = type.lanes == 1 ? truth : ir.CreateExtractElement(truth, uint64_t(0));
    Value *q = type.lanes == 1 ? ir.CreateNot(truth) : ir.CreateExtractElement(truth, 1);
    p = combine(in, logic, p);
    in.write_pair(p, combine(in, logic, q));
}

// True is 1.0 in a floating type, and all ones in an integer.
void set_value(Instruction &in) {
    Type to = in.take_type("usf"), from = in.take_type("busf");
    if (to.is_floating() && to.lanes != from.lanes) in.refuse("its types do not go together");
    Value *truth = compare(in, from);
    truth = combine(in, in.take_any({"and", "or", "xor"}), truth);
    if (to.is_floating()) return in.write(in.ir.CreateUIToFP(truth, in.llvm_type(to)));
    in.write(in.ir.CreateSExt(truth, in.llvm_type({to.kind, to.bits / from.lanes, from.lanes})));
}

void select_by_predicate(Instruction &in) {
    Type type = in.take_type("busf");
    Value *a = in.read(1, type), *b = in.read(2, type);
    in.write(in.ir.CreateSelect(in.read(3, PRED), a, b));
}

void select_by_sign(Instruction &in) {
    Builder &ir = in.ir;
    Type type = in.take_type("busf");
    bool by_float = in.take_one({"s32", "f32"}) == "f32";
    Value *a = in.read(1, type), *b = in.read(2, type), *c = in.read(3, by_float ? F32 : S32);
    if (by_float && in.take("ftz")) c = flush_subnormal(ir, c);
    Value *zero = llvm::Constant::getNullValue(c->getType());
    in.write(ir.CreateSelect(
        ir.CreateCmp(by_float ? CmpInst::FCMP_OGE : CmpInst::ICMP_SGE, c, zero), a, b));
}

} // namespace

const Instructions COMPARISON_INSTRUCTIONS = {
    {"setp", set_predicate},
    {"set", set_value},
    {"selp", select_by_predicate},
    {"slct", select_by_sign},
};

} // namespace ptx
