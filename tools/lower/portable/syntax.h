// The syntax of PTX, as far as it appears inside a function.
#ifndef TOOLS_LOWER_PORTABLE_SYNTAX_H
#define TOOLS_LOWER_PORTABLE_SYNTAX_H

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ptx {

// Thrown for text that is not PTX, or that we cannot translate.
struct Refusal {
    std::string reason;
};

struct Operand {
    enum Kind {
        NAME,    // %r1, !p, -a, %tid.x, a.b0, or the sink _
        INTEGER, // a constant expression, in `bits`
        SINGLE,  // 0f3F800000, in `bits`
        DOUBLE,  // 1.5 or 0d3FF8000000000000, in `bits`
        VECTOR,  // {a, b}, in `parts`
        PAIR,    // d|p, in `parts`
        ADDRESS, // [a + 4], with a in `parts` and 4 in `bits`
    };
    Kind kind = NAME;
    std::string name;
    std::string selector; // what follows the name's dot
    bool negated = false;
    uint64_t bits = 0;
    std::vector<Operand> parts;
};

struct Statement {
    enum Kind { INSTRUCTION, REGISTERS, LABEL, OPEN_SCOPE, CLOSE_SCOPE };
    Kind kind = INSTRUCTION;
    std::string name; // an opcode or a label
    std::vector<std::string> modifiers;
    std::vector<Operand> operands; // or the registers declared
    std::optional<Operand> guard;

    // The opcode with its modifiers, as in "add.cc.u32".
    std::string spelling() const;
};

// Braces need not balance, since a scope may open in one asm statement and close in another.
std::vector<Statement> parse(std::string_view text);

} // namespace ptx

#endif
