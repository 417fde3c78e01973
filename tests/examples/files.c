/* The reader and the output that both examples share. */
#include "runs.h"

#include <unistd.h>

#define POSES (BUILD_DIR "/bin/pose_graph")
#define ADJUSTMENT (BUILD_DIR "/bin/bundle_adjustment")

/* Its cost is half the sum of the edges' last numbers. */
static const char *graph_of(const char *others, const char *last) {
    const char *text = "VERTEX_SE2 0 0 0 0\nVERTEX_SE2 1000 0 0 1\n";
    for (int i = 0; i < 9; i++)
        text = text_of("%sEDGE_SE2 0.0 1e3 0 0 0 1 0 0 1 0 %s%s", text, i < 8 ? others : last,
                       i < 8 ? "\n" : "");
    return text;
}

TEST(poses_cut_inside_the_last_number_are_not_read_silently) {
    for (const char *const *whole = AW_NAMES("44.721360", "10000", "2.5e+01"); *whole; whole++) {
        NEAR(costs_of(RUN(POSES, file_with(graph_of(*whole, *whole)))).first,
             4.5 * strtod(*whole, NULL), 1e-8);
        for (int length = 1; (*whole)[length]; length++)
            check_refusal(POSES, graph_of(*whole, text_of("%.*s", length, *whole)), "line 11: ");
    }
    assert_string_equal(RUN(POSES, file_with(graph_of("44.721360", "9.500000"))).err, "");
    assert_string_equal(RUN(POSES, file_with(graph_of("44.721360", "4\n"))).err, "");
    CONTAINS(RUN(POSES, file_with(graph_of("100", "25"))).err, "line 11: the last line has no end");
    CONTAINS(RUN(POSES, file_with(graph_of("100", "25\nFIX 0"))).err, "line 12: the last line has");
}

TEST(poses_with_ids_that_were_rounded_are_refused) {
    check_refusal(POSES, "VERTEX_SE2 1.23457e+06 0 0 0\n", "may have been rounded");
    check_refusal(POSES, "VERTEX_SE2 9007199254740993.0 0 0 0\n", "may have been rounded");
}

#define SCENE "1.0 3 1\n0.0 0 22 46\n0 0 0 0 0 -4 100 0 0\n"
#define POINT "1.0000e+00\n2.0000e+00\n0.0000e+00\n"

TEST(adjustment_refuses_a_file_cut_inside_its_last_number) {
    const char *whole = SCENE POINT POINT POINT;
    int size = (int)strlen(whole);
    process unended = RUN(ADJUSTMENT, file_with(text_of("%.*s", size - 1, whole)));
    NEAR(costs_of(unended).first, 12.5, 0);
    assert_string_equal(unended.err, "");
    for (int lost = 2; lost <= 11; lost++)
        check_refusal(ADJUSTMENT, text_of("%.*s", size - lost, whole), "line 1");
}

static void check_output_of(const char *program, const char *text, const char *mark) {
    const char *input = file_with(text), *link = text_of("%s.link", input);
    static const char *const onto_input[] = {"\"$0\" \"$1\" -o \"$1\"",
                                             "\"$0\" - -o \"$1\" <\"$1\"",
                                             "ln \"$1\" \"$1.2\"; \"$0\" \"$1\" -o \"$1.2\""};
    for (size_t i = 0; i < COUNT_OF(onto_input); i++) {
        process refused = RUN("sh", "-c", onto_input[i], program, input);
        EXITS(refused, 2);
        CONTAINS(refused.err, "is the input");
        assert_string_equal(contents_of(input), text);
    }
    const char *log = file_with("earlier\n");
    assert_int_equal(symlink("/proc/self/fd/1", link), 0);
    process run = RUN("sh", "-c", "\"$0\" \"$1\" -o \"$2\" >>\"$3\"", program, input, link, log);
    EXITS(run, 0);
    assert_memory_equal(contents_of(log), "earlier\n", 8);
    CONTAINS(contents_of(log), "ms: cost ");
    CONTAINS(strstr(contents_of(log), "ms: cost "), mark);
}

TEST(poses_are_drawn_over_neither_the_input_nor_a_log) {
    check_output_of(POSES, graph_of("1", "1\n"), "</svg>\nwrote ");
}

TEST(adjustment_writes_over_neither_the_input_nor_a_log) {
    check_output_of(ADJUSTMENT, SCENE POINT POINT POINT, "\n1 3 1\n0 0 22 46\n");
}
