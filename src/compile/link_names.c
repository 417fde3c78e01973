#include "compile/link_names.h"

#include <ctype.h>
#include <string.h>

static bool starts_with(const char *text, const char *start) {
    return !strncmp(text, start, strlen(start));
}

/* What follows the directive, or NULL if the line has another. */
static const char *operand_of(const char *line, const char *directive) {
    if (!starts_with(line, directive)) return NULL;
    line += strlen(directive);
    return !*line || isspace((unsigned char)*line) ? line + strspn(line, " \t") : NULL;
}

static size_t identifier_length(const char *text) {
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_') length++;
    return isdigit((unsigned char)*text) ? 0 : length;
}

static bool is_the_users(const char *name) {
    return !starts_with(name, "_Z") && !starts_with(name, "__") && !starts_with(name, "aw_");
}

/* A definition is `.globl NAME` and then the label `NAME:`, in the section that holds by then. */
void link_names_read(const char *assembly, strings *names) {
    const char *exported = "", *operand;
    bool is_per_thread = false;
    for (const char *line = assembly; *(line += strspn(line, " \t\r\n"));
         line += strcspn(line, "\n")) {
        size_t length = identifier_length(line);
        if ((operand = operand_of(line, ".globl")) || (operand = operand_of(line, ".global")))
            exported = operand;
        else if ((operand = operand_of(line, ".section")))
            is_per_thread = starts_with(operand, ".tbss") || starts_with(operand, ".tdata");
        else if (operand_of(line, ".text") || operand_of(line, ".data") || operand_of(line, ".bss"))
            is_per_thread = false;
        else if (length && line[length] == ':' && identifier_length(exported) == length &&
                 !strncmp(line, exported, length) && !is_per_thread && is_the_users(line))
            strings_add(names, "%.*s", (int)length, line);
    }
}
