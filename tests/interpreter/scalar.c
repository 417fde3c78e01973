/* Scalar arithmetic and comparisons. */
#include "interpreter/bits.h"
#include "interpreter/instruction.h"

#define OPERATION(name, R, A, B, expression, condition)                    \
    static void run_##name(wave *self, const instruction *op) {            \
        A##_value a UNUSED = A##_from(read_scalar(self, &op->sources[0])); \
        B##_value b UNUSED = B##_from(read_scalar(self, &op->sources[1])); \
        R##_value old UNUSED = R##_from(read_scalar(self, &op->result));   \
        uint32_t scc UNUSED = self->scalar[SCC];                           \
        R##_value d = (R##_value)(expression);                             \
        write_scalar(self, &op->result, R##_bits(d));                      \
        self->scalar[SCC] = (condition) != 0;                              \
    }
#include "interpreter/scalar_operations.def"
#undef OPERATION

static const struct scalar_operation {
    const char *name;
    type result, sources[2];
    step *run;
} operations[] = {
#define OPERATION(name, R, A, B, expression, condition) {#name, R, {A, B}, run_##name},
#include "interpreter/scalar_operations.def" // NOLINT(readability-duplicate-include)
};

static void compare(wave *self, const instruction *op) {
    const operand *left = &op->sources[0], *right = &op->sources[1];
    unsigned order = order_of(left->type, read_scalar(self, left), read_scalar(self, right));
    self->scalar[SCC] = (order & op->immediate) != 0;
}

static bool decode_compare(statement *text, instruction *op) {
    bool has_short_constant = respell(text->mnemonic, "s_cmpk_", "s_cmp_");
    const char *test = after(text->mnemonic, "s_cmp_");
    type of = type_in(text->mnemonic);
    if (!test || of == NONE || relation_in(test) < 0) return false;
    operand *right = &text->operands[1];
    if (has_short_constant && of == I32)
        right->constant = (uint64_t)sign_extend(right->constant, 16);
    op->run = compare;
    op->immediate = (uint32_t)relation_in(test);
    for (int i = 0; i < 2; i++) op->sources[i] = typed(text->operands[i], of);
    return true;
}

/* Its one part is an operation on EXEC. */
static void save_exec(wave *self, const instruction *op) {
    uint64_t before = active_lanes(self);
    op->parts->run(self, op->parts);
    write_mask(self, op->result.first, before);
}

bool decode_scalar(decoding *from, instruction *op) {
    statement *text = &from->text;
    bool saves_exec = respell(text->mnemonic, "_saveexec", "");
    const char *name = after(text->mnemonic, "s_");
    if (!name) return false;
    const struct scalar_operation *does = FIND(operations, name);
    if (!does) return !saves_exec && decode_compare(text, op);
    if (saves_exec) {
        op->run = save_exec;
        op->result = text->operands[0];
        op = op->parts = resize(NULL, 1, sizeof *op);
        *op = (instruction){0};
        text->operands[0] = text->operands[2] = (operand){.kind = SCALAR, .first = EXEC};
    }
    bool has_result = does->result != NONE;
    op->run = does->run;
    op->result =
        has_result ? typed(text->operands[0], does->result) : (operand){.first = DISCARDED};
    for (int i = 0; i < 2; i++)
        op->sources[i] = typed(text->operands[has_result + i], does->sources[i]);
    return op->result.kind != VECTOR;
}
