/* Runs the tests that match a pattern. As `test_report simulate FOLDER COUNT`, it writes the
 * records of a fleet instead: nodes of 8 GPUs with every series at full length, of which a few are
 * unwell.
 */
#include "report/node.h"

static void write_fleet(const char *folder, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const char *host = text_of("node%05zu", i);
        NODE(folder, host, .host = host, .gpus = 8, .seconds = 7680, .rounds = 30, .noise = i + 1,
             .model = i % 5 == 4 ? "Simulated GPU B" : "Simulated GPU A",
             .speed = i % 211 == 1 ? 0.88 - 0.02 * (double)(i % 7) : 1, .dies = i % 1999 == 2,
             .error = i % 997 == 3 ? "row 7, column 9 holds 0x41 instead of 0x40" : NULL);
    }
}

int main(int argc, char **argv) {
    if (argc == 4 && !strcmp(argv[1], "simulate")) {
        write_fleet(argv[2], strtoul(argv[3], NULL, 10));
        return 0;
    }
    return run_registered_tests("report", argv[1], NULL, NULL) != 0;
}
