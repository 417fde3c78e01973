/* The reader, on files as people save them and as accidents leave them. */
#include "solving.h"

#include "base/os/os.h"
#include "solve/system.h"

#include <math.h>
#include <unistd.h>

#define UNREADABLE AW_ERROR_INVALID_ARGUMENT
#define NOT_SPD AW_ERROR_NOT_POSITIVE_DEFINITE

/* `warning` is NULL if there must be none. */
static void check_is_clean(const char *path, const char *warning) {
    linear_system read;
    buffer warnings = {0};
    OK(system_read(path, NULL, AW_MATRIX_POSITIVE_DEFINITE, &read, &warnings));
    assert_int_equal(read.a.rows, 3);
    assert_memory_equal(read.a.starts, ((int32_t[]){0, 1, 3, 5}), 4 * sizeof(int32_t));
    assert_memory_equal(read.a.columns, ((int32_t[]){0, 0, 1, 1, 2}), 5 * sizeof(int32_t));
    assert_memory_equal(read.a.values, ((double[]){4, -1, 50, 2, 6}), 5 * sizeof(double));
    if (warning)
        CONTAINS(buffer_text(&warnings), warning);
    else
        assert_string_equal(buffer_text(&warnings), "");
    buffer_free(&warnings);
    system_free(&read);
}

static aw_status try_reading(const char *a_path, const char *b_path) {
    linear_system read;
    buffer warnings = {0};
    aw_status status = system_read(a_path, b_path, AW_MATRIX_POSITIVE_DEFINITE, &read, &warnings);
    buffer_free(&warnings);
    system_free(&read);
    return status;
}

static const char *const spellings[] = {
    CLEAN,
    "\xef\xbb\xbf" CLEAN,
    "\n% saved by hand\n  " CLEAN "\n \t\n% the end\n",
    SYMMETRIC "3 3 5\n3 3 6\n2 3 2\n1 2 -1\n2 2 50\n1 1 4\n",
    SYMMETRIC "3 3 5\n1 1 4\n1 2 -1\n2 2 50\n3 2 2\n3 3 6\n",
    SYMMETRIC "3 3 8\n2 2 20\n2 1 -3\n1 1 4\n3 2 2\n2 2 25\n3 3 6\n2 1 2\n2 2 5\n",
    SYMMETRIC "3 3 5\n1 1 0.4D+01\n2 1 -1.d0\n2 2 +5E1\n3 2 200e-2\n03 +3 .6e001\n",
    SYMMETRIC "%\n\n 3\t3  5 \n\n1 1 4 % why\n% note\n\t2\t1\t-1\t\n2 2 50\n\n3 2 2\n3 3 6\n",
    GENERAL "3 3 7\n1 1 4\n2 1 -1\n1 2 -1\n2 2 50\n3 2 2\n2 3 2\n3 3 6\n",
    GENERAL "3 3 8\n1 1 4\n2 1 -1\n1 2 -.5\n2 2 50\n3 2 2\n2 3 2\n3 3 6\n1 2 -.5\n",
    ARRAY "3 3\n4\n-1\n0\n-1\n50\n2\n0\n2\n6\n",
    "%%MatrixMarket matrix array integer symmetric\n3 3\n4\n-1\n0\n50\n2\n6\n",
    "%MatrixMarket matrix array double hermitian\r3 3\r4\r-1\r0\r50\r2\r6\r",
    ("%%MATRIXMARKET  Matrix COORDINATE Integer SYMMETRIC\r\n\r\n3 3 5\r\n1 1 4\r\n2 1 -1\r\n"
     "2 2 50\r\n3 2 2\r\n3 3 6\r\n"),
};

TEST(reading_gives_one_matrix_for_every_spelling) {
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        check_is_clean(file_of(spellings[i]), NULL);
        check_is_clean(gzipped_file_of(spellings[i]), NULL);
    }
}

TEST(reading_warns_of_each_liberty_that_it_takes) {
    check_is_clean(file_of(SYMMETRIC "3 3 7\n1 1 4\n2 1 -1\n1 2 -1\n2 2 50\n3 2 2\n2 3 2\n3 3 6\n"),
                   "lists both triangles");
    check_is_clean(file_of(text_of("%s3 3 7\n1 1 4\n2 1 -1\n1 2 -1\n2 2 50\n3 2 %.17g\n2 3 %.17g\n"
                                   "3 3 6\n",
                                   GENERAL, 2 + 0x1p-49, 2 - 0x1p-49)),
                   "symmetric only to rounding. 1 of");
    check_is_clean(file_of_bytes(CLEAN, strlen(CLEAN) - 1), "line 7: the last line has no ending");
}

TEST(reading_names_the_cause_and_the_line) {
    static const struct {
        aw_status status;
        const char *text, *message;
    } cases[] = {
        {UNREADABLE, "", "is empty"},
        {UNREADABLE, "1 1 1\n1 1 1\n", "line 1: this is not a Matrix Market file"},
        {UNREADABLE, "%%MatrixMarket matrix coordinate real\n", "line 1: expected a banner"},
        {UNREADABLE, "%%MatrixMarket tensor array real general\n",
         "\"tensor\" where it needs matrix or vector"},
        {UNREADABLE, "%%MatrixMarket matrix sparse real general\n", "needs coordinate or array"},
        {UNREADABLE, "%%MatrixMarket matrix array text general\n", "needs real or integer"},
        {UNREADABLE, "%%MatrixMarket matrix array real upper\n", "needs symmetric or general"},
        {UNREADABLE, "%%MatrixMarket matrix array complex hermitian\n",
         "line 1: the matrix is complex"},
        {UNREADABLE, "%%MatrixMarket matrix coordinate pattern symmetric\n",
         "line 1: the file holds only a pattern"},
        {UNREADABLE, SYMMETRIC "%\n", "line 2: the file is truncated"},
        {UNREADABLE, SYMMETRIC "2 2\n", "line 2: expected the counts of rows, columns and entries"},
        {UNREADABLE, SYMMETRIC "0 0 0\n", "line 2: the count of rows, 0, is out of range"},
        {UNREADABLE, SYMMETRIC "1 1 -1\n", "line 2: the count of entries, -1, is out of range"},
        {UNREADABLE, SYMMETRIC "2 3 1\n", "line 2: the banner says symmetric, but 2 x 3"},
        {UNREADABLE, SYMMETRIC "2147483648 2147483648 1\n", "must be from 1 to 2147483647"},
        {UNREADABLE, SYMMETRIC "1 1 18446744073709551617\n1 1 1\n", "from 0 to 2147483647"},
        {UNREADABLE, ARRAY "50000 50000\n1\n",
         "line 2: an array of 50000 x 50000 is over the limit"},
        {UNREADABLE, SYMMETRIC "2 2 2\n1 1 1\n",
         "line 3: the file is truncated: it ends after 1 of the 2"},
        {UNREADABLE, SYMMETRIC "2 2 2\n1 1 1\n2 2", "line 4: the file is truncated"},
        {UNREADABLE, SYMMETRIC "1 1 1\n1 1 1.5e",
         "line 3: \"1.5e\" is not a number. The file ends"},
        {UNREADABLE, CLEAN "\n3 3 1\n", "line 9: the file goes on after the 5 entries"},
        {UNREADABLE, SYMMETRIC "1 1 1\n1 1 1 0\n",
         "line 3: expected a row, a column and a value, not \"1 1 1 0\""},
        {UNREADABLE, SYMMETRIC "1 1 1\n1,1,1\n", "line 3: expected a row"},
        {UNREADABLE, ARRAY "2 2\n1 0\n0 1\n", "line 3: expected one value"},
        {UNREADABLE, SYMMETRIC "1 1 1\n0 0 1\n", "line 3: the row, 0, is out of range"},
        {UNREADABLE, SYMMETRIC "1 1 1\r\n\r\n1 2 1\r\n", "line 4: the column, 2, is out of range"},
        {UNREADABLE, SYMMETRIC "1 1 1\n4294967297 1 1\n", "line 3: the row, 4294967297, is out"},
        {UNREADABLE, SYMMETRIC "1 1 1\n1.5 1 1\n",
         "line 3: the row, \"1.5\", is not a whole number"},
        {UNREADABLE, SYMMETRIC "1 1 1\n1 1 1,5\n",
         "line 3: \"1,5\" is not a number: it has a comma"},
        {UNREADABLE, SYMMETRIC "1 1 1\n1 1 \033[2J\n", "line 3: \"?[2J\" is not a number"},
        {UNREADABLE, SYMMETRIC "1 1 1\n1 1 NaN\n", "line 3: \"NaN\" is not a finite number"},
        {UNREADABLE, SYMMETRIC "1 1 1\n1 1 -inf\n", "line 3: \"-inf\" is not a finite number"},
        {UNREADABLE, SYMMETRIC "1 1 1\n1 1 1e309\n", "line 3: 1e309 is out of range"},
        {UNREADABLE, SYMMETRIC "1 1 2\n1 1 1e308\n1 1 1e308\n", "line 3: the sum of this entry"},
        {UNREADABLE, "%%MatrixMarket matrix array integer general\n1 1\n1.5\n",
         "line 3: the banner says integer"},
        {UNREADABLE, SYMMETRIC "3 3 6\n1 1 4\n2 1 1\n1 2 1\n2 2 5\n3 2 2\n3 3 6\n",
         "line 5: this entry mirrors that of line 4, but that of line 7"},
        {NOT_SPD, SYMMETRIC "2 2 4\n1 1 4\n2 1 1\n1 2 3\n2 2 5\n",
         "line 5: the matrix is not symmetric: row 1, column 2 holds 3, but row 2, column 1 holds "
         "1"},
        {NOT_SPD, GENERAL "2 2 4\n1 1 4\n1 2 1\n2 1 1.00000001\n2 2 5\n",
         "line 5: the matrix is not symmetric: row 2, column 1"},
        {NOT_SPD, GENERAL "2 2 4\n1 1 4e-200\n1 2 1e-200\n2 1 2e-200\n2 2 5e-200\n",
         "not symmetric"},
        {NOT_SPD, GENERAL "2 2 3\n1 1 4\n2 1 1\n2 2 5\n", "its banner must say symmetric"},
        {NOT_SPD, GENERAL "1 2 1\n1 1 1\n",
         "line 2: the matrix is not symmetric: 1 x 2 is not square"},
        {NOT_SPD, "%%MatrixMarket matrix array real skew-symmetric\n2 2\n1\n",
         "line 1: a skew-symmetric"},
        {NOT_SPD, SYMMETRIC "3 3 3\n1 1 1\n3 1 1\n3 3 2\n", "row 2 has nothing on the diagonal"},
        {NOT_SPD, SYMMETRIC "2 2 2\n2 2 -3\n1 1 1\n",
         "line 3: the matrix is not positive definite: row 2 has -3"},
        {NOT_SPD, SYMMETRIC "2000000000 2000000000 3\n1 1 1\n2 2 1\n9 9 1\n",
         "only 3 entries, and row 3 has nothing"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        FAILS(cases[i].status, cases[i].message, try_reading(file_of(cases[i].text), NULL));
}

#define REFUSES_BYTES(message, bytes) \
    FAILS(UNREADABLE, message, try_reading(file_of_bytes(bytes, sizeof(bytes) - 1), NULL))

TEST(reading_names_what_is_not_text) {
    FAILS(UNREADABLE, "No such file", try_reading(unused_path(), NULL));
    FAILS(UNREADABLE, "Is a directory", try_reading(temporary_folder(), NULL));
    REFUSES_BYTES("unpack or convert", "\3757zXZ\0\0\4");
    REFUSES_BYTES("unpack or convert", "BZh91AY&SY");
    REFUSES_BYTES("UTF-16", "\xff\xfe%\0%\0M\0");
    REFUSES_BYTES("UTF-16", "%\0%\0M\0");
    REFUSES_BYTES("line 3: there is a zero byte", SYMMETRIC "1 1 1\n1 1 1\0.5\n");
    FAILS(UNREADABLE, "unpack or convert",
          try_reading(gzipped_file_of(text_of("%-257sustar", "nos4/nos4.mtx")), NULL));
    FAILS(UNREADABLE, "line 2: the line is longer than 1 MiB",
          try_reading(file_of(text_of("%s%%%*s\n", SYMMETRIC, 1 << 20, "")), NULL));
}

TEST(reading_refuses_a_file_that_is_cut_off_anywhere) {
    buffer text = {0};
    buffer_print(&text, "%s12 12 12\n", SYMMETRIC);
    for (int i = 1; i <= 12; i++) buffer_print(&text, "%d %d %.10e\n", i, i, 1e5 / i);
    const char *plain = file_of(text.bytes), *packed = gzipped_file_of(text.bytes);
    for (off_t size = (off_t)text.size; size >= 0; size--) {
        assert_int_equal(truncate(plain, size), 0);
        assert_int_equal(try_reading(plain, NULL),
                         size + 1 >= (off_t)text.size ? AW_OK : UNREADABLE);
    }
    buffer_free(&text);

    os_file_status status;
    assert_int_equal(os_file_stat(packed, &status), 0);
    for (off_t size = (off_t)status.size - 1; size >= 2; size--) {
        assert_int_equal(truncate(packed, size), 0);
        FAILS(UNREADABLE, "its gzip stream is cut off", try_reading(packed, NULL));
    }
}

TEST(reading_checks_the_gzip_checksum) {
    char *bytes;
    size_t size;
    assert_int_equal(os_file_read(gzipped_file_of(CLEAN), SIZE_MAX, &bytes, &size), 0);
    bytes[size - 6] ^= 1;
    FAILS(UNREADABLE, "gzip stream is damaged", try_reading(file_of_bytes(bytes, size), NULL));
    free(bytes);
}

TEST(reading_counts_lines_wherever_its_window_ends) {
    const char *rest = "\r\n3 3 5\r\n1 1 4\r\n2 1 -1\r\n2 2 50\r\n3 2 2\r\n3 3 6\r\n";
    for (int inside = 0; inside < 12; inside++) {
        int padding = (1 << 20) - (int)strlen(SYMMETRIC) - inside;
        const char *text = text_of("%s%-*s%s", SYMMETRIC, padding, "%", rest);
        check_is_clean(file_of(text), NULL);
        FAILS(UNREADABLE, "line 9: the file goes on",
              try_reading(file_of(text_of("%s1\r\n", text)), NULL));
    }
}

static void check_sides(const char *text, int32_t sides, const double *wanted) {
    linear_system read;
    buffer warnings = {0};
    OK(system_read(file_of(CLEAN), file_of(text), AW_MATRIX_POSITIVE_DEFINITE, &read, &warnings));
    assert_int_equal(read.sides, sides);
    for (int i = 0; i < 3 * sides; i++) NEAR(read.b[i], wanted[i], 0);
    system_free(&read);
}

TEST(reading_takes_right_hand_sides_in_either_format) {
    check_sides(ARRAY "3 2\n1\n2\n0\n4\n5\n6\n", 2, (double[]){1, 2, 0, 4, 5, 6});
    check_sides(GENERAL "3 2 3\n3 2 1\n1 1 7\n3 2 2\n", 2, (double[]){7, 0, 0, 0, 0, 3});
    check_sides(GENERAL "3 1 0\n", 1, (double[]){0, 0, 0});
    check_sides(CLEAN, 3, (double[]){4, -1, 0, -1, 50, 2, 0, 2, 6});
    check_sides("%%MatrixMarket matrix array real skew-symmetric\n3 3\n1\n2\n3\n", 3,
                (double[]){0, 1, 2, -1, 0, 3, -2, -3, 0});

    const char *a = file_of(CLEAN);
    FAILS(UNREADABLE, "line 2: B is 1 x 3, but it needs the 3 rows",
          try_reading(a, file_of(ARRAY "1 3\n1\n2\n3\n")));
    FAILS(UNREADABLE, "claims 500000000 columns",
          try_reading(a, file_of(GENERAL "3 500000000 1\n1 1 1\n")));
    FAILS(UNREADABLE, "over the limit", try_reading(a, file_of(GENERAL "3 2000000000 1\n1 1 1\n")));
    FAILS(UNREADABLE, "line 4: B has entries in both triangles",
          try_reading(a, file_of(SYMMETRIC "3 3 2\n2 1 1\n1 2 1\n")));
}

static void mutate(char *text, size_t *size, uint64_t *seed) {
    static const char likely[] = "0123456789 \n\r\t.-+eD%,";
    size_t at = next_random(seed) % *size, kind = next_random(seed) % 4;
    if (kind == 0) memmove(text + at, text + at + 1, --*size - at);
    if (kind == 1) memmove(text + at + 1, text + at, (*size)++ - at);
    if (kind == 1 || kind == 2) text[at] = likely[next_random(seed) % sizeof likely];
    if (kind == 3) text[at] = (char)next_random(seed);
}

static void check_is_well_formed(const triangle *a) {
    for (int32_t row = 0; row < a->rows; row++) {
        int32_t last = a->starts[row + 1] - 1;
        assert_true(last >= a->starts[row] && a->columns[last] == row);
        assert_true(triangle_row_size(a, a->values, row) > 0);
        for (int32_t at = a->starts[row]; at < last; at++)
            assert_true(a->columns[at] >= 0 && a->columns[at] < a->columns[at + 1] &&
                        isfinite(a->values[at]));
    }
}

TEST(reading_a_mutated_file_gives_a_sound_matrix_or_a_message) {
    const char *path = unused_path();
    uint64_t seed = 7;
    int accepted = 0;
    for (size_t round = 0; round < 4000; round++) {
        char text[256];
        size_t size =
            (size_t)snprintf(text, sizeof text, "%s", spellings[round % COUNT_OF(spellings)]);
        for (size_t i = 0; i <= round % 3; i++) mutate(text, &size, &seed);
        remove(path); /* some file systems flush when one file replaces another */
        assert_int_equal(os_file_replace(path, text, size, true), 0);

        for (aw_matrix_kind kind = 0; kind <= AW_MATRIX_SYMMETRIC; kind++) {
            linear_system read;
            buffer warnings = {0};
            aw_status status = system_read(path, NULL, kind, &read, &warnings);
            if (status == AW_OK)
                check_is_well_formed(&read.a), accepted++;
            else
                FAILS(status == NOT_SPD || status == AW_ERROR_SINGULAR ? status : UNREADABLE, path,
                      status);
            buffer_free(&warnings);
            system_free(&read);
        }
    }
    assert_in_range(accepted, 200, 4000);
}
