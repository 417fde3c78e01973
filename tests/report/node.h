/* Simulated nodes, whose records come from burn's own judge and writer, and ways to read them. */
#ifndef TESTS_REPORT_NODE_H
#define TESTS_REPORT_NODE_H

#include "support/process.h"

#include "burn/output/record_file.h"
#include "burn/protocol.h"

/* Zero is the default throughout. */
typedef struct node {
    const char *host;  /* "node" */
    const char *model; /* "Simulated GPU" */
    const char *uuid;  /* what the UUIDs begin with; the host's name */
    size_t gpus;       /* 1 */
    int multiprocessors;
    double start_time;
    double seconds; /* 120 */
    size_t rounds;  /* of all the tests; 1 */
    double load;
    burn_fault fault;
    uint64_t noise; /* a seed, for rates and readings that wander a little */
    bool dies;      /* half way through */
    /* These are of the last GPU alone. */
    double speed;          /* 1 */
    const char *slow_test; /* all of them */
    const char *error;     /* the evidence of a wrong answer */
} node;

/* The caller frees the run, and the history's series. */
void simulate(node self, burn_run *run, burn_history *history);

/* Gives the path. */
const char *write_node(const char *path, node self);
#define NODE(folder, name, ...) write_node(text_of("%s/%s.json", folder, name), (node){__VA_ARGS__})

extern const char anywarp[];
#define REPORT(...) process_run(AW_NAMES(anywarp, "report", __VA_ARGS__), NULL)

/* Each result is valid until the test program ends. */
const char *read_text(const char *path);
json_t *parse(const char *text);

/* Runs `anywarp report --json`, checks its exit status, and gives the object. */
#define MERGE(exit_status, ...) expect_json(REPORT("--json", __VA_ARGS__), exit_status)
json_t *expect_json(process finished, int exit_status);

json_t *item(const json_t *object, const char *key, size_t index);
double number(const json_t *object, const char *key);
size_t length(const json_t *object, const char *key);

/* A path that can be opened for writing but takes nothing: a pipe whose reader has gone. */
const char *failing_output(void);

/* Skips the test if the program is missing. */
void need_program(const char *name, const char *package);

#endif
