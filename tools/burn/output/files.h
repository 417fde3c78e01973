/* Keeps the files of --report, --prometheus and --junit up to date as a run goes. */
#ifndef TOOLS_BURN_OUTPUT_FILES_H
#define TOOLS_BURN_OUTPUT_FILES_H

#include "burn/judge.h"
#include "burn/options.h"
#include "burn/output/record_file.h"
#include "burn/output/writer.h"

enum { BURN_RECORD_FILE, BURN_PROMETHEUS_FILE, BURN_JUNIT_FILE, BURN_FILE_COUNT };

typedef struct burn_files {
    const char *paths[BURN_FILE_COUNT];
    burn_writer *writers[BURN_FILE_COUNT];
    buffer earlier[BURN_FILE_COUNT]; /* what each held before this run */
    bool is_wanted;
    burn_history history;
    double next_time;
    size_t alarm; /* the sum of the verdicts last written */
} burn_files;

/* Gives 0, or complains and gives EXIT_USAGE. It changes no file. Close it either way. */
int burn_files_open(burn_files *self, const burn_request *request, const char *const *arguments);

/* Says `incomplete` before any driver is called, so that the last run's verdict cannot outlive
 * a run that dies. If the arguments then prove wrong, the files are to be restored. */
void burn_files_begin(burn_files *self, const burn_run *run);
void burn_files_restore(burn_files *self);

/* Neither waits for a disk. */
void burn_files_update(burn_files *self, const burn_run *run);
void burn_files_conclude(burn_files *self, const burn_run *run);

/* Waits a while for the last versions, and complains of each that was not written. Gives
 * false if there is any such. */
bool burn_files_close(burn_files *self);

#endif
