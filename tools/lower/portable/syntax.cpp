// A recursive-descent parser of PTX statements.
#include "syntax.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/ADT/bit.h>

namespace ptx {
namespace {

using llvm::StringRef;

constexpr int MOST_NESTING = 64;
constexpr uint64_t MOST_NUMBERED_REGISTERS = 4096;

// From the loosest binding to the tightest.
const std::vector<std::vector<StringRef>> BINARY_OPERATORS = {{"|"},        {"^"},      {"&"},
                                                              {"<<", ">>"}, {"+", "-"}, {"*", "/"}};

bool starts_name(char c) { return llvm::isAlpha(c) || c == '_' || c == '$' || c == '%'; }
bool continues_name(char c) { return llvm::isAlnum(c) || c == '_' || c == '$'; }

uint64_t evaluate(uint64_t a, char operation, uint64_t b) {
    switch (operation) {
    case '|': return a | b;
    case '^': return a ^ b;
    case '&': return a & b;
    case '<': return a << (b & 63);
    case '>': return uint64_t(int64_t(a) >> (b & 63));
    case '+': return a + b;
    case '-': return a - b;
    case '*': return a * b;
    default:
        if (b == 0) throw Refusal{"a constant is divided by zero"};
        return int64_t(b) == -1 ? -a : uint64_t(int64_t(a) / int64_t(b));
    }
}

class Parser {
  public:
    explicit Parser(StringRef text) : rest(text) {}

    std::vector<Statement> statements() {
        std::vector<Statement> all;
        for (skip_blanks(); !rest.empty(); skip_blanks()) {
            if (accept(".pragma"))
                rest = rest.split(';').second; // only hints for NVIDIA's optimiser
            else if (!accept(";"))
                all.push_back(statement());
        }
        return all;
    }

  private:
    StringRef rest;

    [[noreturn]] void expected(const std::string &what) const {
        StringRef found = rest.take_until([](char c) { return c == '\n'; }).take_front(24);
        throw Refusal{"expected " + what +
                      (rest.empty() ? " at the end" : " before '" + found.str() + "'")};
    }

    void skip_blanks() {
        for (rest = rest.ltrim();; rest = rest.ltrim()) {
            if (rest.consume_front("//"))
                rest = rest.split('\n').second;
            else if (rest.consume_front("/*"))
                rest = rest.split("*/").second;
            else
                return;
        }
    }

    char peek() {
        skip_blanks();
        return rest.empty() ? '\0' : rest.front();
    }

    bool accept(StringRef token) {
        skip_blanks();
        return rest.consume_front(token);
    }

    void expect(StringRef token) {
        if (!accept(token)) expected("'" + token.str() + "'");
    }

    std::string word() {
        StringRef taken = rest.take_while(continues_name);
        rest = rest.drop_front(taken.size());
        return taken.str();
    }

    std::string name() {
        if (!starts_name(peek())) expected("a name");
        std::string prefix = rest.consume_front("%") ? "%" : "";
        return prefix + word();
    }

    std::vector<std::string> modifiers() {
        std::vector<std::string> all;
        while (accept(".")) {
            std::string modifier = word();
            while (rest.consume_front("::")) modifier += "::" + word();
            if (modifier.empty()) expected("a modifier");
            all.push_back(modifier);
        }
        return all;
    }

    uint64_t integer_factor(int depth) {
        if (depth > MOST_NESTING) expected("a simpler expression");
        if (accept("-")) return -integer_factor(depth + 1);
        if (accept("+")) return integer_factor(depth + 1);
        if (accept("~")) return ~integer_factor(depth + 1);
        if (accept("(")) {
            uint64_t value = integer(0, depth + 1);
            expect(")");
            return value;
        }
        StringRef digits = rest.take_while(continues_name);
        uint64_t value = 0;
        if (digits.rtrim("Uu").getAsInteger(0, value)) expected("an operand");
        rest = rest.drop_front(digits.size());
        return value;
    }

    uint64_t integer(size_t level = 0, int depth = 0) {
        if (level == BINARY_OPERATORS.size()) return integer_factor(depth);
        const std::vector<StringRef> &operators = BINARY_OPERATORS[level];
        uint64_t value = integer(level + 1, depth);
        for (;;) {
            auto found = llvm::find_if(operators, [&](StringRef token) { return accept(token); });
            if (found == operators.end()) return value;
            value = evaluate(value, found->front(), integer(level + 1, depth));
        }
    }

    // A floating-point constant without a sign, if one comes next.
    std::optional<Operand> real() {
        Operand constant;
        bool single = rest.starts_with_insensitive("0f");
        constant.kind = single ? Operand::SINGLE : Operand::DOUBLE;
        if (single || rest.starts_with_insensitive("0d")) {
            std::string digits = word().substr(2);
            if (digits.size() != (single ? 8u : 16u) ||
                StringRef(digits).getAsInteger(16, constant.bits))
                throw Refusal{"'" + digits + "' is not the bits of a floating-point number"};
            return constant;
        }
        size_t end = std::min(rest.find_first_not_of("0123456789."), rest.size());
        if (end > 0 && rest.substr(end).starts_with_insensitive("e"))
            end = rest.find_first_not_of("0123456789", end + 2);
        StringRef text = rest.substr(0, end);
        if (text.find_first_of(".eE") == StringRef::npos) return std::nullopt;
        double value = 0;
        if (text.getAsDouble(value)) expected("a number");
        rest = rest.drop_front(text.size());
        constant.bits = llvm::bit_cast<uint64_t>(value);
        return constant;
    }

    Operand scalar() {
        StringRef start = rest;
        Operand result;
        result.negated = accept("!") || accept("-");
        if (starts_name(peek())) {
            result.name = name();
            if (rest.consume_front(".")) result.selector = word();
            return result;
        }
        if (std::optional<Operand> constant = real()) {
            if (result.negated)
                constant->bits ^= uint64_t(1) << (constant->kind == Operand::SINGLE ? 31 : 63);
            return *constant;
        }
        rest = start;
        return {Operand::INTEGER, "", "", false, integer(), {}};
    }

    Operand operand() {
        Operand result;
        if (accept("{")) {
            result.kind = Operand::VECTOR;
            do result.parts.push_back(scalar());
            while (accept(","));
            expect("}");
        } else if (accept("[")) {
            result.kind = Operand::ADDRESS;
            result.parts.push_back(scalar());
            if (peek() == '+' || peek() == '-') result.bits = integer();
            expect("]");
        } else {
            result = scalar();
            if (accept("|")) return {Operand::PAIR, "", "", false, 0, {result, scalar()}};
        }
        return result;
    }

    // Either one name, or r<3> for r0, r1 and r2.
    void declare(std::vector<Operand> &registers) {
        Operand declared;
        std::string stem = declared.name = name();
        if (!accept("<")) return registers.push_back(declared);
        uint64_t count = integer_factor(0);
        if (count > MOST_NUMBERED_REGISTERS) throw Refusal{"too many registers are declared"};
        expect(">");
        for (uint64_t i = 0; i < count; i++) {
            declared.name = stem + std::to_string(i);
            registers.push_back(declared);
        }
    }

    Statement registers() {
        Statement result{Statement::REGISTERS, "", modifiers(), {}, {}};
        if (result.modifiers.front() != "reg")
            throw Refusal{"the directive ." + result.modifiers.front() + " is not supported"};
        do declare(result.operands);
        while (accept(","));
        expect(";");
        return result;
    }

    Statement statement() {
        if (accept("{")) return {Statement::OPEN_SCOPE, "", {}, {}, {}};
        if (accept("}")) return {Statement::CLOSE_SCOPE, "", {}, {}, {}};
        if (peek() == '.') return registers();

        Statement result;
        if (accept("@")) result.guard = scalar();
        result.name = name();
        if (!result.guard && accept(":")) return {Statement::LABEL, result.name, {}, {}, {}};
        result.modifiers = modifiers();
        try {
            if (peek() != ';') {
                do result.operands.push_back(operand());
                while (accept(","));
            }
            expect(";");
        } catch (const Refusal &refusal) {
            throw Refusal{"'" + result.spelling() + "': " + refusal.reason};
        }
        return result;
    }
};

} // namespace

std::string Statement::spelling() const {
    std::string text = name;
    for (const std::string &modifier : modifiers) text += "." + modifier;
    return text;
}

std::vector<Statement> parse(std::string_view text) { return Parser(text).statements(); }

} // namespace ptx
