/* The number parser, against the C library's. */
#include "solving.h"

#include "base/number.h"
#include "solve/number.h"

#include <math.h>

static word whole(const char *text) { return (word){text, strlen(text)}; }

static void check_real(const char *text, double wanted) {
    double got = NAN;
    if (!parse_real(whole(text), &got) || got != wanted || !signbit(got) != !signbit(wanted))
        FAIL("%s was read as %.17g", text, got);
}

TEST(reading_rounds_every_number_as_strtod_does) {
    uint64_t seed = 1;
    for (int i = 0; i < 100000; i++) {
        int range = i % 3 ? 100 : 1070, digits = (int)(next_random(&seed) % 24);
        int exponent = (int)(next_random(&seed) % (uint64_t)(2 * range)) - range - 63;
        char text[400];
        snprintf(text, sizeof text, i % 2 ? "%.*e" : "%.*f", digits,
                 ldexp((double)(int64_t)next_random(&seed), MIN(exponent, 950)));
        check_real(text, strtod(text, NULL));
    }
    for (int i = 0; i < 100000; i++) { /* as near to a tie as 19 digits get */
        double low = ldexp((double)(next_random(&seed) >> 1), (int)(next_random(&seed) % 100) - 80);
        char text[40];
        snprintf(text, sizeof text, "%.18Le", ((long double)low + nextafter(low, INFINITY)) / 2);
        check_real(text, strtod(text, NULL));
    }
    check_real("9007199254740993", 9007199254740992.);
    check_real("9007199254740993.00000000000000000000001", 9007199254740994.);
    check_real("18446744073709551617", 0x1p64);
    check_real(text_of("%.1074f", 0x1p-1074), 0x1p-1074);
    check_real("1e-99999999999999999999", 0);
    check_real("1e99999999999999999999", INFINITY);
}

TEST(reading_takes_the_numbers_of_fortran) {
    check_real("1.5D+02", 150);
    check_real("-.25d-1", -0.025);
    check_real("+12.", 12);
    check_real("0.15-100", 0.15e-100);
    check_real("0.15+100", 0.15e100);
}

TEST(reading_refuses_what_only_starts_as_a_number) {
    static const char *const texts[] = {"",    "-",     ".",     "e5",   "1e",  "1e+",   "1.5.2",
                                        "1,5", "1e5.0", "0x1p3", "1.0f", "--1", "1.5-2", "1-100"};
    double real;
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (parse_real(whole(texts[i]), &real)) FAIL("\"%s\" was read as %g", texts[i], real);
    assert_false(parse_real(whole(text_of("%.2000f", 1.0)), &real));

    int64_t integer;
    assert_false(parse_integer("+", 1, &integer));
    assert_true(parse_integer("18446744073709551617", 20, &integer));
    assert_true(integer == INT64_MAX);
}
