/* The tables of flags, in flags.c, and what their rows can do, in actions.c. */
#ifndef TOOLS_CC_FLAGS_H
#define TOOLS_CC_FLAGS_H

#include "cc/request.h"

typedef enum form {
    BARE,     /* -c */
    VALUE,    /* -arch sm_90, -arch=sm_90 */
    GLUED,    /* those, or -Ifolder */
    OPTIONAL, /* like GLUED if one of the choices follows, and otherwise no match */
    PREFIX,   /* any word that starts so */
} form;

typedef struct reader {
    request *asked;
    bool is_for_host; /* within -Xcompiler */
    int depth;        /* of options files and the like */
} reader;

typedef struct flag_row flag_row;

/* Without a value of its own, a flag's value is the whole word. False sets the problem. */
typedef bool action(reader self, const flag_row *row, const char *value);

struct flag_row {
    const char *names; /* spaces separate them; NULL ends a table */
    form form;
    action *act;
    size_t field;        /* an offset in the request */
    const char *text;    /* see each action */
    const char *choices; /* the values allowed, unless NULL */
    int number;
    bool is_list; /* nvcc splits the value at commas */
};

/* The last are g++'s and Clang's, and are all that -Xcompiler takes. */
extern const flag_row nvcc_flags[], hipcc_flags[], host_flags[];

action ignore;
action refuse;      /* `text` says why */
action switch_on;   /* the field */
action switch_when; /* sets the field to whether the value is `text` */
action set_text;    /* the field */
action append;      /* to the field's list: `text` if there is one, and the value */
action append_pieces;
action set_goal;   /* `number`, and any field to `text`, or else to the value */
action means;      /* the flags in `text` */
action for_linker; /* among the inputs: `text`, or nothing, joined to the value */
action read_file, read_host_flags, read_linker_flags, read_ptxas_flags;
action set_language, set_standard, set_level, set_debug, set_sanitizers, set_fusion, set_fast_math;
action set_coverage, set_flushing, set_precision;
action set_registers, set_stream, set_warnings, add_rule_name, add_nvidia_target, add_amd_target;

bool read_words(reader self, const char *const *words, size_t count);
void add_input(request *asked, const char *word, language kind);

#define REFUSE(reader, ...) (buffer_print(&(reader).asked->problem, __VA_ARGS__), false)

#endif
