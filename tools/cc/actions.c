/* What the rows of the tables of flags do to a request. */
#include "cc/flags.h"

#include "base/number.h"
#include "base/os/os.h"
#include "cc/rules.h"
#include "cc/targets.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_OPTIONS_FILE_BYTES = 16 << 20 };

#define FIELD(type) ((type *)((char *)self.asked + row->field))
#define SPACES " \t\r\n"

static const char *keep(request *asked, const char *text) {
    ADD(&asked->kept, text);
    return asked->kept.failed ? NULL : asked->kept.items[asked->kept.count - 1];
}

/* Splits the text as a shell would, and reads its words. */
static bool read_text(reader self, const char *text, const char *separators, const char *source) {
    strings words = {0};
    bool is_good = split_quoted(text, separators, &words) ||
                   REFUSE(self, "a quote is left open in %s", source);
    is_good = is_good && (!words.failed || REFUSE(self, "out of memory")) &&
              read_words(self, strings_list(&words), words.count);
    strings_free(&words);
    return is_good;
}

bool ignore(reader self UNUSED, const flag_row *row UNUSED, const char *value UNUSED) {
    return true;
}

bool refuse(reader self, const flag_row *row, const char *value) {
    return REFUSE(self, "%s is not supported: %s", value, row->text);
}

bool switch_on(reader self, const flag_row *row, const char *value UNUSED) {
    *FIELD(bool) = true;
    return true;
}

bool switch_when(reader self, const flag_row *row, const char *value) {
    *FIELD(bool) = !strcmp(value, row->text);
    return true;
}

bool set_text(reader self, const flag_row *row, const char *value) {
    *FIELD(const char *) = keep(self.asked, value);
    return true;
}

bool append(reader self, const flag_row *row, const char *value) {
    const char *name = row->text ? row->text : "";
    if (!*name || strlen(name) == 2 || strchr(name, '='))
        strings_add(FIELD(strings), "%s%s", name, value);
    else
        ADD(FIELD(strings), name, value);
    return true;
}

bool append_pieces(reader self, const flag_row *row, const char *value) {
    split_plain(value, ", ", FIELD(strings));
    return true;
}

bool set_goal(reader self, const flag_row *row, const char *value) {
    self.asked->goal = MAX(self.asked->goal, (goal)row->number);
    if (row->field) *FIELD(const char *) = row->text ? row->text : keep(self.asked, value);
    return true;
}

bool means(reader self, const flag_row *row, const char *value UNUSED) {
    return read_text(self, row->text, " ", row->names);
}

bool for_linker(reader self, const flag_row *row, const char *value) {
    buffer word = {0};
    buffer_print(&word, "%s%s", row->text ? row->text : "", value);
    add_input(self.asked, buffer_text(&word), LANGUAGE_LINKER_FLAG);
    self.asked->inputs.failed |= word.failed;
    buffer_free(&word);
    return true;
}

bool read_file(reader self, const flag_row *row UNUSED, const char *value) {
    char *text;
    size_t size;
    int error = os_file_read(value, MAX_OPTIONS_FILE_BYTES, &text, &size);
    if (error)
        return REFUSE(self, "cannot read the options file \"%s\": %s", value, os_error_text(error));
    bool is_good = strlen(text) == size
                       ? read_text(self, text, SPACES, value)
                       : REFUSE(self, "the options file \"%s\" is not text", value);
    free(text);
    return is_good;
}

/* nvcc splits at commas and then hands the pieces to a shell, so -Wl\,-z\,defs is one word. Where
 * nvcc would break -Wl,-z,defs apart, we keep it whole. */
bool read_host_flags(reader self, const flag_row *row UNUSED, const char *value) {
    self.is_for_host = true;
    bool is_one = has_prefix(value, "-Wl,") || has_prefix(value, "-Wa,");
    return read_text(self, value, is_one ? SPACES : "," SPACES, value);
}

bool read_linker_flags(reader self, const flag_row *row UNUSED, const char *value) {
    strings words = {0};
    bool is_good = true;
    if (self.asked->persona >= AS_HIPCC)
        ADD(&words, value);
    else
        is_good = split_quoted(value, "," SPACES, &words);
    for (size_t i = 0; i < words.count; i++) {
        if (!has_prefix(words.items[i], "-l"))
            add_input(self.asked, "-Xlinker", LANGUAGE_LINKER_FLAG);
        add_input(self.asked, words.items[i], LANGUAGE_LINKER_FLAG);
    }
    self.asked->inputs.failed |= words.failed;
    strings_free(&words);
    return is_good || REFUSE(self, "a quote is left open in %s", value);
}

/* Two of ptxas's flags are nvcc's too. The others only tune it. */
bool read_ptxas_flags(reader self, const flag_row *row UNUSED, const char *value) {
    strings words = {0};
    split_plain(value, "," SPACES, &words);
    bool is_good = !words.failed || REFUSE(self, "out of memory");
    for (size_t i = 0; is_good && i < words.count; i++) {
        size_t length = strcspn(words.items[i], "=");
        if (is_among(words.items[i], length, "-fmad --fmad -maxrregcount --maxrregcount"))
            is_good = read_words(self, strings_list(&words) + i,
                                 words.items[i][length] ? 1 : MIN(2, words.count - i));
    }
    strings_free(&words);
    return is_good;
}

bool set_language(reader self, const flag_row *row UNUSED, const char *value) {
    static const struct {
        const char *names;
        language kind;
    } languages[] = {{"none", LANGUAGE_BY_NAME},
                     {"c", LANGUAGE_C},
                     {"c++", LANGUAGE_CXX},
                     {"cu cuda", LANGUAGE_CUDA},
                     {"hip", LANGUAGE_HIP}};
    for (size_t i = 0; i < COUNT_OF(languages); i++) {
        if (!is_among(value, strlen(value), languages[i].names)) continue;
        self.asked->language = languages[i].kind;
        return true;
    }
    return REFUSE(self, "-x does not take \"%s\", but one of: cu hip c++ c none", value);
}

bool set_standard(reader self, const flag_row *row UNUSED, const char *value) {
    request *asked = self.asked;
    *(strstr(value, "++") ? &asked->cxx_standard : &asked->c_standard) = keep(asked, value);
    return true;
}

bool set_level(reader self, const flag_row *row, const char *value) {
    int64_t number;
    bool is_fast = !strcmp(value, "fast");
    bool is_highest = is_fast || (parse_integer(value, strlen(value), &number) && number > 3);
    self.asked->level = is_highest ? "3" : keep(self.asked, value);
    return !is_fast || set_fast_math(self, row, value);
}

bool set_debug(reader self, const flag_row *row UNUSED, const char *value) {
    self.asked->has_debug = strcmp(value, "-g0") != 0;
    ADD(&self.asked->host, value);
    return true;
}

bool set_sanitizers(reader self, const flag_row *row UNUSED, const char *value) {
    strings names = {0};
    split_plain(value, ",", &names);
    self.asked->is_instrumented = true;
    self.asked->sanitizes_addresses |= has_word(&names, "address");
    self.asked->host.failed |= names.failed;
    strings_free(&names);
    strings_add(&self.asked->host, "-fsanitize=%s", value);
    return true;
}

bool set_coverage(reader self, const flag_row *row UNUSED, const char *value) {
    self.asked->is_instrumented = true;
    ADD(&self.asked->host, value);
    return true;
}

/* nvcc gives g++'s flags to the host alone, but hipcc gives them to the device too. */
static bool reaches_device(reader self) {
    return !self.is_for_host && self.asked->persona != AS_NVCC;
}

bool set_fusion(reader self, const flag_row *row UNUSED, const char *value) {
    if (reaches_device(self)) self.asked->has_no_fusion = !strcmp(value, "off");
    strings_add(&self.asked->host, "-ffp-contract=%s", value);
    return true;
}

bool set_fast_math(reader self, const flag_row *row UNUSED, const char *value UNUSED) {
    self.asked->has_fast_math |= reaches_device(self);
    ADD(&self.asked->host, "-ffast-math");
    return true;
}

bool set_flushing(reader self, const flag_row *row UNUSED, const char *value) {
    self.asked->flushes_denormals = !strcmp(value, "true");
    self.asked->needs_exact_math |= !self.asked->flushes_denormals;
    return true;
}

/* "false" only allows an error, which an exact result is within. */
bool set_precision(reader self, const flag_row *row UNUSED, const char *value) {
    self.asked->needs_exact_math |= !strcmp(value, "true");
    return true;
}

bool set_registers(reader self, const flag_row *row UNUSED, const char *value) {
    int64_t count;
    if (!parse_integer(value, strlen(value), &count) || count < 0 || count > UINT16_MAX)
        return REFUSE(self, "-maxrregcount takes a number of registers, not \"%s\"", value);
    self.asked->max_registers = count ? keep(self.asked, value) : NULL;
    return true;
}

bool set_stream(reader self, const flag_row *row UNUSED, const char *value) {
    if (!strcmp(value, "per-thread"))
        ADD(&self.asked->common, "-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1",
            "-DHIP_API_PER_THREAD_DEFAULT_STREAM=1");
    return true;
}

/* "all-warnings" means nvcc's, which are not Clang's, so it would stop builds that nvcc passes. */
bool set_warnings(reader self, const flag_row *row UNUSED, const char *value) {
    if (is_among(value, strlen(value), "reorder deprecated-declarations"))
        strings_add(&self.asked->common, "-Werror=%s", value);
    return true;
}

bool add_rule_name(reader self, const flag_row *row UNUSED, const char *value) {
    buffer name = {0};
    append_for_make(&name, value);
    strings_take(&self.asked->rule_names, &name);
    return true;
}

bool add_nvidia_target(reader self, const flag_row *row UNUSED, const char *value) {
    return targets_add_nvidia(&self.asked->added_targets, value, &self.asked->problem);
}

bool add_amd_target(reader self, const flag_row *row UNUSED, const char *value) {
    return targets_add_amd(&self.asked->added_targets, value, &self.asked->problem);
}
