#include "solve/market.h"

#include "base/number.h"
#include "solve/lines.h"
#include "solve/number.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MOST_WORDS = 6, QUOTED_BYTES = 40 };

typedef struct reader {
    lines input;
    market *file;
    size_t capacity;
    bool is_integer;
    bool is_vector;                  /* its size and its entries name no column */
    bool has_long_value, has_double; /* off the diagonal */
    int64_t promised, taken;         /* entries */
    int32_t next_row, next_column;   /* of an array */
    size_t narrowest, widest;        /* of the values so far, from their points on */
    word words[MOST_WORDS];          /* of the latest line */
    int word_count;                  /* 0 past the last line */
    char quoted[QUOTED_BYTES + sizeof "..."];
} reader;

/* Words */

static bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\f' || c == '\v'; }

static bool is(word text, const char *name) {
    return text.length == strlen(name) && !strncasecmp(text.start, name, text.length);
}

/* Fit to be shown on a terminal, and valid until the next call. */
static const char *quote(reader *self, word text) {
    char *end = self->quoted;
    for (size_t i = 0; i < MIN(text.length, QUOTED_BYTES); i++)
        *end++ = text.start[i] >= ' ' && text.start[i] <= '~' ? text.start[i] : '?';
    const char *ending = text.length > QUOTED_BYTES ? "..." : "";
    memcpy(end, ending, strlen(ending) + 1);
    return self->quoted;
}

static void split(reader *self, const char *text) {
    for (self->word_count = 0; self->word_count < MOST_WORDS;) {
        while (is_blank(*text)) text++;
        if (!*text || *text == '%') return;
        const char *start = text;
        while (*text && !is_blank(*text)) text++;
        self->words[self->word_count++] = (word){start, (size_t)(text - start)};
    }
}

/* Goes to the next line that is neither blank nor a comment. */
static aw_status next_words(reader *self) {
    const char *line;
    do {
        TRY(lines_next(&self->input, &line));
        split(self, line ? line : "");
    } while (line && !self->word_count);
    return AW_OK;
}

static aw_status expect_words(reader *self, int count, const char *meaning) {
    if (self->word_count == count) return AW_OK;
    if (self->word_count < count && self->input.is_unended)
        return bad_line(&self->input, "the file is truncated in the middle of this line");
    const word *last = &self->words[self->word_count - 1];
    word all = {self->words[0].start, (size_t)(last->start - self->words[0].start) + last->length};
    return bad_line(&self->input, "expected %s, not \"%s\"", meaning, quote(self, all));
}

/* NumPy's savetxt and the like print an index as they print any number. */
static aw_status take_whole_real(reader *self, word text, const char *meaning, int64_t *value) {
    double real;
    if (!parse_real(text, &real) || real != floor(real))
        return bad_line(&self->input, "the %s, \"%s\", is not a whole number", meaning,
                        quote(self, text));
    *value = (int64_t)fmax(-0x1p62, fmin(real, 0x1p62));
    if (!looks_rounded_above_units(text, real)) return AW_OK;
    return bad_line(&self->input, "the %s, %s, may have been rounded. Write all of its digits",
                    meaning, quote(self, text));
}

static aw_status take_integer(reader *self, word text, const char *meaning, int64_t least,
                              int64_t most, int32_t *value) {
    int64_t found;
    if (!parse_integer(text.start, text.length, &found))
        TRY(take_whole_real(self, text, meaning, &found));
    if (found < least || found > most)
        return bad_line(&self->input,
                        "the %s, %s, is out of range: it must be from %" PRId64 " to %" PRId64,
                        meaning, quote(self, text), least, most);
    *value = (int32_t)found;
    return AW_OK;
}

/* The header */

static aw_status refuse_banner_word(reader *self, word text, const char *choices) {
    return bad_line(&self->input, "the banner has \"%s\" where it needs %s", quote(self, text),
                    choices);
}

static aw_status take_banner(reader *self) {
    self->is_vector = self->word_count > 1 && is(self->words[1], "vector");
    if (self->is_vector && self->word_count == 4) /* it has no symmetry to state */
        self->words[self->word_count++] = (word){"general", strlen("general")};
    TRY(expect_words(self, 5,
                     "a banner such as \"%%MatrixMarket matrix coordinate real general\""));
    word object = self->words[1], format = self->words[2], field = self->words[3],
         symmetry = self->words[4];
    if (!self->is_vector && !is(object, "matrix"))
        return refuse_banner_word(self, object, "matrix or vector");

    self->file->is_array = is(format, "array");
    if (!self->file->is_array && !is(format, "coordinate"))
        return refuse_banner_word(self, format, "coordinate or array");

    self->is_integer = is(field, "integer") || is(field, "unsigned-integer");
    if (is(field, "complex"))
        return bad_line(&self->input, "the matrix is complex, and only real ones can be solved");
    if (is(field, "pattern"))
        return bad_line(&self->input, "the file holds only a pattern, with no values to solve for");
    if (!self->is_integer && !is(field, "real") && !is(field, "double"))
        return refuse_banner_word(self, field, "real or integer");

    if (is(symmetry, "symmetric") || is(symmetry, "hermitian")) /* the same, for real numbers */
        self->file->symmetry = MARKET_SYMMETRIC;
    else if (is(symmetry, "skew-symmetric"))
        self->file->symmetry = MARKET_SKEW;
    else if (!is(symmetry, "general"))
        return refuse_banner_word(self, symmetry, "symmetric or general");
    self->file->banner_line = self->input.number;
    return AW_OK;
}

/* Blank lines and comments may come before it. */
static aw_status read_banner(reader *self) {
    for (const char *line;;) {
        TRY(lines_next(&self->input, &line));
        if (!line && !self->input.number) return invalid("%s is empty", self->input.name);
        if (!line) break;
        line += strspn(line, " \t");
        size_t marks = strspn(line, "%");
        split(self, line + marks);
        if (!marks && self->word_count) break;
        if (self->word_count && is(self->words[0], "MatrixMarket")) return take_banner(self);
    }
    return bad_line(&self->input,
                    "this is not a Matrix Market file, which starts with a banner such "
                    "as \"%%%%MatrixMarket matrix coordinate real symmetric\". " ONLY_TEXT);
}

/* Of a column of an array. */
static int32_t first_listed_row(const market *file, int32_t column) {
    return file->symmetry == MARKET_GENERAL ? 0 : column + (file->symmetry == MARKET_SKEW);
}

static aw_status take_shape(reader *self) {
    market *file = self->file;
    int matrix_words = file->is_array ? 2 : 3;
    /* Some programs lay a vector out as a matrix of one column. */
    if (self->word_count == matrix_words) self->is_vector = false;
    const char *meaning =
        self->is_vector
            ? (file->is_array ? "a vector's length" : "a vector's length and count of entries")
            : (file->is_array ? "the counts of an array's rows and columns"
                              : "the counts of rows, columns and entries");
    TRY(expect_words(self, matrix_words - self->is_vector, meaning));
    TRY(take_integer(self, self->words[0], "count of rows", 1, INT32_MAX, &file->rows));
    file->columns = 1;
    if (self->is_vector) return AW_OK;
    return take_integer(self, self->words[1], "count of columns", 1, INT32_MAX, &file->columns);
}

static aw_status read_size(reader *self) {
    market *file = self->file;
    TRY(next_words(self));
    if (!self->word_count)
        return bad_line(&self->input, "the file is truncated: it ends before the matrix's size");
    file->size_line = self->input.number;
    TRY(take_shape(self));
    if (file->symmetry != MARKET_GENERAL && file->rows != file->columns)
        return bad_line(&self->input, "the banner says symmetric, but %d x %d is not square",
                        file->rows, file->columns);
    if (!file->is_array) {
        int32_t count;
        TRY(take_integer(self, self->words[self->word_count - 1], "count of entries", 0, INT32_MAX,
                         &count));
        self->promised = count;
        return AW_OK;
    }
    self->next_row = first_listed_row(file, 0);
    int64_t height = file->rows - self->next_row;
    self->promised =
        file->symmetry == MARKET_GENERAL ? height * file->columns : height * (height + 1) / 2;
    if (self->promised <= INT32_MAX) return AW_OK;
    return bad_line(&self->input, "an array of %d x %d is over the limit of %d entries", file->rows,
                    file->columns, INT32_MAX);
}

/* The entries */

static aw_status refuse_value(reader *self, word text) {
    const char *shown = quote(self, text), *bare = shown + strspn(shown, "+-");
    if (strchr(shown, ','))
        return bad_line(&self->input,
                        "\"%s\" is not a number: it has a comma. Write a decimal "
                        "point, and nothing between thousands",
                        shown);
    if (!strncasecmp(bare, "nan", 3) || !strncasecmp(bare, "inf", 3))
        return bad_line(&self->input, "\"%s\" is not a finite number", shown);
    return bad_line(&self->input, "\"%s\" is not a number%s", shown,
                    self->input.is_unended ? ". The file ends there, and may be truncated" : "");
}

/* What is left of a number that was cut off is often a number too. It shows only in a file whose
 * values all have the same number of decimals, or all have many. */
static aw_status check_width(reader *self, word text) {
    enum { TELLING_COUNT = 8, TELLING_WIDTH = 4, LONG_WIDTH = 10 };
    const char *point = memchr(text.start, '.', text.length);
    size_t width = point ? text.length - (size_t)(point - text.start) : 0;
    if (self->input.is_unended && !text.start[text.length]) {
        bool is_telling = self->taken >= TELLING_COUNT && self->narrowest >= TELLING_WIDTH;
        bool is_uniform = is_telling && self->narrowest == self->widest;
        if ((is_uniform && width < self->widest) || (is_telling && self->narrowest >= LONG_WIDTH &&
                                                     width + TELLING_WIDTH <= self->narrowest))
            return bad_line(&self->input,
                            "the file looks truncated: it ends in \"%s\", which has fewer "
                            "decimals than every other value. If it is whole, end the line",
                            quote(self, text));
        if (!is_uniform || width != self->widest) self->file->doubtful_line = self->input.number;
    }
    self->narrowest = MIN(self->narrowest, width);
    self->widest = MAX(self->widest, width);
    return AW_OK;
}

/* Short values prove nothing: 1 and 2 do not differ by a float's rounding. */
static void note_precision(reader *self, word text, double value) {
    if (self->has_double) return;
    self->has_double = !could_be_float(text, value);
    if (!self->has_long_value) self->has_long_value = significant_digits(text) >= FLT_DIG;
    self->file->holds_floats = self->has_long_value && !self->has_double;
}

static aw_status take_value(reader *self, word text, market_entry *entry) {
    double *value = &entry->value;
    if (!parse_real(text, value)) return refuse_value(self, text);
    if (!isfinite(*value))
        return bad_line(&self->input, "%s is out of range for a double", quote(self, text));
    if (self->is_integer && *value != floor(*value))
        return bad_line(&self->input, "the banner says integer, but %s is not", quote(self, text));
    if (entry->row != entry->column) note_precision(self, text, *value);
    return check_width(self, text);
}

static aw_status keep(reader *self, market_entry entry) {
    market *file = self->file;
    if ((size_t)file->count == self->capacity) {
        self->capacity = MIN(2 * self->capacity + 1024, (size_t)self->promised);
        market_entry *grown = realloc(file->entries, self->capacity * sizeof entry);
        if (!grown) return out_of_host_memory();
        file->entries = grown;
    }
    file->entries[file->count++] = entry;
    return AW_OK;
}

static aw_status take_coordinate_entry(reader *self) {
    int32_t row, column = 1;
    TRY(self->is_vector ? expect_words(self, 2, "an index and a value")
                        : expect_words(self, 3, "a row, a column and a value"));
    TRY(take_integer(self, self->words[0], "row", 1, self->file->rows, &row));
    if (!self->is_vector)
        TRY(take_integer(self, self->words[1], "column", 1, self->file->columns, &column));
    market_entry entry = {row - 1, column - 1, 0, self->input.number};
    TRY(take_value(self, self->words[self->word_count - 1], &entry));
    return keep(self, entry);
}

static aw_status take_array_entry(reader *self) {
    market_entry entry = {self->next_row, self->next_column, 0, self->input.number};
    TRY(expect_words(self, 1, "one value of the array"));
    TRY(take_value(self, self->words[0], &entry));
    if (++self->next_row == self->file->rows)
        self->next_row = first_listed_row(self->file, ++self->next_column);
    return entry.value == 0 ? AW_OK : keep(self, entry);
}

static aw_status read_all(reader *self, const char *path) {
    TRY(lines_open(path, &self->input));
    self->file->name = self->input.name;
    TRY(read_banner(self));
    TRY(read_size(self));
    for (; self->taken < self->promised; self->taken++) {
        TRY(next_words(self));
        if (!self->word_count)
            return bad_line(&self->input,
                            "the file is truncated: it ends after %" PRId64 " of the %" PRId64
                            " entries that line %" PRId64 " promises",
                            self->taken, self->promised, self->file->size_line);
        TRY(self->file->is_array ? take_array_entry(self) : take_coordinate_entry(self));
    }
    TRY(next_words(self)); /* which also gets to a gzip stream's checksum */
    if (!self->word_count) return AW_OK;
    return bad_line(&self->input,
                    "the file goes on after the %" PRId64 " entries that line %" PRId64 " promises",
                    self->promised, self->file->size_line);
}

aw_status market_read(const char *path, market *self) {
    *self = (market){0};
    reader state = {.file = self, .narrowest = SIZE_MAX};
    aw_status status = read_all(&state, path);
    lines_close(&state.input);
    return status;
}

void market_free(market *self) {
    free(self->entries);
    *self = (market){0};
}

void market_print(buffer *text, const double *values, int32_t rows, int32_t columns) {
    buffer_print(text, "%%%%MatrixMarket matrix array real general\n%d %d\n", rows, columns);
    for (size_t i = 0; i < (size_t)rows * (size_t)columns; i++)
        buffer_print(text, "%.16e\n", values[i]);
}
