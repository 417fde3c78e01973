/* What the commands share. */
#ifndef TOOLS_CLI_H
#define TOOLS_CLI_H

#include <getopt.h>
#include <jansson.h>

#include "base/common.h"

enum { EXIT_USAGE = 2, EXIT_NO_DEVICE = 4 };

/* Prints "anywarp: " and the message on standard error, and gives back `exit_status`. */
int complain(int exit_status, const char *format, ...) PRINTF_LIKE(2);

/* getopt_long, with -h as the one short option. For a bad option it complains, and gives '?'. */
int next_option(int argc, char **argv, const struct option *options);

/* The same with these short options, which start with ":h". */
int next_option_of(int argc, char **argv, const char *letters, const struct option *options);

/* Reads the value of the latest option and gives 0, or complains and gives EXIT_USAGE. */
int read_whole(const char *option, int64_t least, int64_t most, int64_t *value);

/* For before the work. Gives 0 if each path that is not NULL can be written, and none would replace
 * another or what the command prints. Otherwise it complains and gives EXIT_USAGE. */
int check_outputs(const char *const *paths, size_t count);

/* Jansson refuses NaN, and text that is not UTF-8. These give null, and a ? for each odd byte. */
json_t *json_from_number(double number);
json_t *json_from_text(const char *text);

/* Prints the object on standard output, and releases it. */
void print_json(json_t *object);

#endif
