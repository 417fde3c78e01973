/* What other programs make of a matrix when they save it, and what they expect back. */
#include "solving.h"

#include "solve/system.h"

#include <math.h>

static aw_status read_files(const char *a, const char *b, linear_system *read, const char **said) {
    buffer warnings = {0};
    aw_status status = system_read(file_of(a), b ? file_of(b) : NULL, AW_MATRIX_POSITIVE_DEFINITE,
                                   read, &warnings);
    *said = text_of("%s", buffer_text(&warnings));
    buffer_free(&warnings);
    return status;
}

static aw_status try_files(const char *a, const char *b, const char **said) {
    linear_system read;
    aw_status status = read_files(a, b, &read, said);
    system_free(&read);
    return status;
}

TEST(reading_takes_vectors_and_indices_that_are_printed_as_reals) {
    static const char *const sides[] = {
        "%%MatrixMarket vector array real general\n3\n7\n0\n-2\n",
        "%%MatrixMarket vector array integer\n3\n7\n0\n-2\n",
        "%%MatrixMarket vector array real general\n3 1\n7\n0\n-2\n",
        "%%MatrixMarket vector coordinate real general\n3 2\n3 -2\n1 7\n",
        "%%MatrixMarket vector coordinate real general\n3 1 2\n3 1 -2\n1 1 7\n",
        (GENERAL "3.0 1. 2e0\n3.000000000000000000e+00 1.0 -2\n0.1D+01 10e-1 7\n"),
    };
    const char *said;
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        linear_system read;
        OK(read_files(CLEAN, sides[i], &read, &said));
        assert_int_equal(read.sides, 1);
        assert_memory_equal(read.b, ((double[]){7, 0, -2}), 3 * sizeof(double));
        assert_string_equal(said, "");
        system_free(&read);
    }
    static const char *const bad[][2] = {
        {"%%MatrixMarket vector coordinate real general\n3 1\n1 1 7\n", "an index and a value"},
        {"%%MatrixMarket vector coordinate real general\n3\n", "a vector's length and count"},
        {GENERAL "1e3 1 0\n", "B is 1000 x 1"},
        {GENERAL "1.234567e+06 1 0\n", "B is 1234567 x 1"},
        {GENERAL "1.23457e+06 1 0\n", "may have been rounded"},
        {GENERAL "1e999 1 0\n", "out of range"},
    };
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        FAILS(AW_ERROR_INVALID_ARGUMENT, bad[i][1], try_files(CLEAN, bad[i][0], &said));
}

/* J'WJ, summed in float, with the two triangles rounded differently. */
static const char *normal_matrix(int digits, float scale, double skew) {
    enum { ROWS = 300, COLUMNS = 8 };
    static float j[ROWS][COLUMNS + 1];
    uint64_t seed = 3;
    for (int k = 0; k < ROWS; k++)
        for (int i = 0; i <= COLUMNS; i++) j[k][i] = (float)(next_random(&seed) % 9973) / 9973;
    const char *text = text_of("%s%d %d\n", ARRAY, COLUMNS, COLUMNS);
    for (int column = 0; column < COLUMNS; column++)
        for (int row = 0; row < COLUMNS; row++) {
            float sum = 0;
            for (int k = 0; k < ROWS; k++)
                sum += j[k][row] * (scale * j[k][COLUMNS]) * j[k][column];
            text = text_of("%s%.*g\n", text, digits, sum * (row == 1 && !column ? 1 + skew : 1));
        }
    return text;
}

TEST(reading_takes_floats_that_are_symmetric_to_their_own_rounding) {
    const char *said;
    for (int digits = 7; digits <= 19; digits++)
        for (int power = -20; power <= 20; power += 20) {
            float scale = powf(10, (float)power);
            OK(try_files(normal_matrix(digits, scale, 0), NULL, &said));
            CONTAINS(said, "symmetric only to rounding");
            FAILS(AW_ERROR_NOT_POSITIVE_DEFINITE, "not symmetric",
                  try_files(normal_matrix(digits, scale, 1e-4), NULL, &said));
        }
    static const char *const unsymmetric[] = {
        ARRAY "2 2\n2\n0.123456789012\n0.123456799012\n2\n", /* doubles */
        ARRAY "2 2\n1e9\n1\n2\n1e9\n",
        ARRAY "2 2\n1e9\n6.7244802\n0\n1e9\n",
    };
    for (size_t i = 0; i < COUNT_OF(unsymmetric); i++)
        FAILS(AW_ERROR_NOT_POSITIVE_DEFINITE, "not symmetric",
              try_files(unsymmetric[i], NULL, &said));
}

static const char *diagonal_ending_in(bool is_uniform, const char *last) {
    const char *text = SYMMETRIC "9 9 9\n";
    for (int i = 1; i < 9; i++)
        text = text_of("%s%d %d %.*f\n", text, i, i, is_uniform ? 6 : 12 + i % 3, pow(3.1, i));
    return text_of("%s9 9 %s", text, last);
}

TEST(reading_judges_a_last_value_with_no_line_ending_by_the_others) {
    const char *said;
    OK(try_files(diagonal_ending_in(true, "44.721360"), NULL, &said));
    assert_string_equal(said, "");
    for (int length = 1; length < 9; length++)
        FAILS(
            AW_ERROR_INVALID_ARGUMENT, "looks truncated",
            try_files(diagonal_ending_in(true, text_of("%.*s", length, "44.721360")), NULL, &said));
    FAILS(AW_ERROR_INVALID_ARGUMENT, "looks truncated",
          try_files(diagonal_ending_in(false, "44.72"), NULL, &said));
    OK(try_files(diagonal_ending_in(false, "44.72135954999"), NULL, &said));
    CONTAINS(said, "the last line has no ending");
}

TEST(command_gzips_a_solution_whose_name_asks_for_it) {
    buffer b = {0};
    buffer_print(&b, "%s3 5000\n", ARRAY); /* several pieces of the compressor's */
    for (int i = 0; i < 15000; i++) buffer_print(&b, "%d\n", i);
    const char *a = file_of(CLEAN), *b_path = file_of(b.bytes), *x = unused_path();
    buffer_free(&b);
    process plain = SOLVE(a, b_path, "-o", "-"),
            packed = SOLVE(a, b_path, "-o", text_of("%s.gz", x));
    EXITS(plain, 0);
    EXITS(packed, 0);
    process unpacked = process_run(AW_NAMES("gzip", "-d", text_of("%s.gz", x)), NULL);
    EXITS(unpacked, 0);
    assert_true(!strcmp(contents_of(x), plain.out));
}
