/* What all the commands have in common. */
#include "command.h"

#include "cli.h"

TEST(every_listed_command_has_help_and_refuses_an_unknown_option) {
    process help = ANYWARP("--help");
    EXITS(help, 0);
    CONTAINS(help.out, "\n  devices ");
    assert_null(strstr(help.out, "worker"));
    for (const char *line = help.out; (line = strstr(line, "\n  "));) {
        line += strlen("\n  ");
        const char *name = text_of("%.*s", (int)strcspn(line, " "), line);
        process own_help = ANYWARP(name, "--help");
        EXITS(own_help, 0);
        CONTAINS(own_help.out, text_of("Usage: anywarp %s", name));
        REFUSES("--frobnicate", name, "--frobnicate");
    }
}

TEST(a_missing_or_unknown_command_is_a_usage_error) {
    REFUSES("Usage: anywarp COMMAND", NULL);
    REFUSES("no command \"devcies\"", "devcies");
}

TEST(the_version_is_the_librarys) {
    process run = ANYWARP("--version");
    EXITS(run, 0);
    assert_string_equal(run.out, text_of("anywarp %s\n", aw_version()));
}

TEST(output_that_cannot_be_written_is_a_failure) {
    const char *script = "mkfifo \"$1\" && exec \"$0\" --help 3<>\"$1\" >\"$1\" 3<&-";
    const char *unread_pipe = text_of("%s/pipe", temporary_folder());
    process run = process_run(AW_NAMES("sh", "-c", script, ANYWARP_PATH, unread_pipe), NULL);
    EXITS(run, 2);
    CONTAINS(run.err, "cannot write");
}

TEST(any_text_becomes_a_json_string) {
    json_t *good = json_from_text("caf\xc3\xa9"), *bad = json_from_text("caf\xe9");
    assert_string_equal(json_string_value(good), "caf\xc3\xa9");
    assert_string_equal(json_string_value(bad), "caf?");
    json_decref(good);
    json_decref(bad);
}
