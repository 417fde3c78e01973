/* From the names on a command line to records. */
#ifndef TOOLS_REPORT_INPUTS_H
#define TOOLS_REPORT_INPUTS_H

#include "base/os/file_id.h"
#include "record/fleet.h"

typedef struct input {
    char *path;
    bool exists;
    os_file_id id;
} input;

typedef struct inputs {
    buffer list;    /* of input */
    buffer folders; /* of os_file_id: those visited for the name that is being added */
    size_t ignored_count;
} inputs;

/* A file, or each *.json in a folder and the folders beneath it. */
void inputs_add(inputs *self, const char *path);

bool inputs_include(const inputs *self, const char *path);

/* Reads each file once, under however many names it was given. False if there is no memory. */
bool inputs_read(inputs *self, fleet *into);
void inputs_free(inputs *self);

#endif
