/* Plots of the devices of one model, each a <figure> of SVG. One with no data is left out. */
#ifndef TOOLS_REPORT_PLOT_H
#define TOOLS_REPORT_PLOT_H

#include "record/fleet.h"

enum { PLOT_MAX_LINES = 64, PLOT_WORST_LINES = 16 };

/* The devices are given by their places in the fleet's ranking, in order. */
typedef struct plot_group {
    const fleet *fleet;
    const size_t *ranks;
    size_t count;
} plot_group;

/* A plot over time for each quantity, with a line for each device or, if there are too many, for
 * the worst and an even sample of the rest. False if no sensor gave a reading. */
bool plot_series(buffer *out, plot_group group);

/* A histogram of every device's slowest test against the median. */
void plot_standings(buffer *out, plot_group group);

#endif
