/* Two panels at one scale. Edges between consecutive poses are the trajectory, the others close
 * loops, and a dot is a fixed pose. */
#include "graph.h"

#include "output.h"
#include "program.h"

#include <math.h>

enum { PANEL = 640, MARGIN = 24, TITLE = 36, LEGEND = 28 };

typedef struct view {
    const double *poses;
    double centre[2], reach[2]; /* of the box around them */
    double scale;
} view;

static view frame(const double *poses, int32_t count) {
    view v = {.poses = poses};
    for (int axis = 0; axis < 2; axis++) {
        double low = INFINITY, high = -INFINITY;
        for (int32_t i = 0; i < count; i++) {
            low = fmin(low, poses[i * POSE_SIZE + axis]);
            high = fmax(high, poses[i * POSE_SIZE + axis]);
        }
        v.centre[axis] = high / 2 + low / 2;
        v.reach[axis] = high / 2 - low / 2;
    }
    return v;
}

static void put_point(FILE *file, const view *v, char command, int32_t pose) {
    const double *p = v->poses + pose * POSE_SIZE;
    fprintf(file, "%c%.2f %.2f", command, (p[0] - v->centre[0]) * v->scale,
            (v->centre[1] - p[1]) * v->scale);
}

/* In several paths, because XML parsers limit the length of an attribute. */
static void draw_edges(FILE *file, const graph *g, const view *v, bool consecutive) {
    enum { PATH_EDGES = 1000 };
    int count = 0;
    for (const term *edge = g->edges; edge < g->edges + g->edge_count; edge++) {
        if ((abs(edge->blocks[0] - edge->blocks[1]) == 1) != consecutive) continue;
        if (count++ % PATH_EDGES == 0) fputs(count == 1 ? "<path d='" : "'/>\n<path d='", file);
        put_point(file, v, 'M', edge->blocks[0]);
        put_point(file, v, 'L', edge->blocks[1]);
    }
    if (count) fputs("'/>\n", file);
}

static void draw_panel(FILE *file, const graph *g, const view *v, int left, double height,
                       const char *name, double cost) {
    fprintf(file, "<text x='%d' y='%d' font-size='18'>%s: cost %.6g</text>\n", left + MARGIN,
            TITLE - 6, name, cost);
    fprintf(file, "<g id='%s' transform='translate(%d %.0f)' fill='none' stroke-linecap='round'>\n",
            name, left + PANEL / 2, TITLE + height / 2);
    fputs("<g class='closures' stroke='#f0a868' stroke-width='0.5'>\n", file);
    draw_edges(file, g, v, false);
    fputs("</g>\n<g class='trajectory' stroke='#1f4e8c' stroke-width='0.9'>\n", file);
    draw_edges(file, g, v, true);
    fputs("</g>\n<g class='fixed' stroke='#c0262d' stroke-width='7'>\n", file);
    for (int32_t i = 0; i < g->pose_count; i++) {
        if (!g->fixed[i]) continue;
        fputs("<path d='", file);
        put_point(file, v, 'M', i);
        fputs("h0.01'/>\n", file);
    }
    fputs("</g>\n</g>\n", file);
}

static void draw_legend(FILE *file, double y, double scale) {
    double length = pow(10, floor(log10(PANEL / 3.0 / scale)));
    fprintf(file,
            "<g transform='translate(%d %.0f)' font-size='14'>\n"
            "<text fill='#1f4e8c'>trajectory</text>\n"
            "<text x='90' fill='#d9822b'>loop closure</text>\n"
            "<text x='200' fill='#c0262d'>fixed pose</text>\n"
            "<path d='M%d -9v5h%.2fv-5' fill='none' stroke='black'/>\n"
            "<text x='%.0f'>%g</text>\n</g>\n",
            MARGIN, y, PANEL, length * scale, PANEL + length * scale + 8, length);
}

void draw_graph(const graph *g, const double *before, outcome costs, const char *path) {
    view a = frame(before, g->pose_count), b = frame(g->poses, g->pose_count);
    double tallest = fmax(a.reach[1], b.reach[1]), widest = fmax(a.reach[0], b.reach[0]);
    a.scale = b.scale = (PANEL / 2.0 - MARGIN) / fmax(fmax(tallest, widest), 1e-6);
    double height = 2 * (tallest * a.scale + MARGIN), total = TITLE + height + LEGEND;

    FILE *file = open_output(path);
    fprintf(file,
            "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%.0f' "
            "viewBox='0 0 %d %.0f' font-family='sans-serif'>\n"
            "<rect width='100%%' height='100%%' fill='white'/>\n",
            2 * PANEL, total, 2 * PANEL, total);
    draw_panel(file, g, &a, 0, height, "Before", costs.first_cost);
    draw_panel(file, g, &b, PANEL, height, "After", costs.cost);
    draw_legend(file, total - LEGEND / 2.0, a.scale);
    fputs("</svg>\n", file);
    close_output(file, path);
}
