#include "scene.h"

#include "output.h"
#include "program.h"
#include "reader.h"

#include <math.h>

static int64_t count_unknowns(const scene *s) {
    return (int64_t)s->point_count * POINT_SIZE + (int64_t)s->camera_count * CAMERA_SIZE;
}

static void allocate_scene(scene *s) {
    s->points = allocate(count_unknowns(s), sizeof *s->points);
    s->cameras = s->points + (int64_t)s->point_count * POINT_SIZE;
    s->observations = allocate(s->observation_count, sizeof *s->observations);
}

void free_scene(scene *s) {
    free(s->points);
    free(s->observations);
}

static scene read_header(reader *r) {
    scene s = {0};
    if (!find_word(r)) refuse(r, "the file is empty");
    s.camera_count = (int32_t)read_integer(r, "the count of cameras", 1, INT32_MAX);
    s.point_count = (int32_t)read_integer(r, "the count of points", 1, INT32_MAX);
    s.observation_count = (int32_t)read_integer(r, "the count of observations", 0, INT32_MAX);
    end_line(r);
    /* A number takes a digit and a space at the least. */
    long long numbers = count_unknowns(&s) + 4ll * s.observation_count;
    if (2 * numbers > r->size)
        refuse(r, "the header promises %lld numbers, but the file has only %lld bytes", numbers,
               (long long)r->size);
    if (count_unknowns(&s) > INT32_MAX) refuse(r, "there must be fewer than 2^31 unknowns");
    return s;
}

static void find_item(reader *r, const char *items, int64_t done, int32_t count) {
    if (!find_word(r)) refuse(r, "the file ends after %d of %d %s", (int)done, count, items);
}

scene read_scene(const char *path) {
    reader r = read_text(path);
    scene s = read_header(&r);
    allocate_scene(&s);
    for (int32_t i = 0; i < s.observation_count; i++) {
        find_item(&r, "observations", i, s.observation_count);
        int64_t camera = read_integer(&r, "an observation's camera", 0, s.camera_count - 1);
        int64_t point = read_integer(&r, "an observation's point", 0, s.point_count - 1);
        double x = read_number(&r, "an observation's x"), y = read_number(&r, "an observation's y");
        end_line(&r);
        s.observations[i] = (term){{(int32_t)point, (int32_t)(s.point_count + camera)}, {x, y}};
    }
    for (int64_t i = 0; i < (int64_t)s.camera_count * CAMERA_SIZE; i++) {
        find_item(&r, "cameras", i / CAMERA_SIZE, s.camera_count);
        s.cameras[i] = read_number(&r, "a camera's parameter");
    }
    for (int64_t i = 0; i < (int64_t)s.point_count * POINT_SIZE; i++) {
        find_item(&r, "points", i / POINT_SIZE, s.point_count);
        s.points[i] = read_number(&r, "a point's coordinate");
    }
    if (find_word(&r)) refuse(&r, "the file goes on after all that its header promises");
    free(r.text);
    return s;
}

void write_scene(const scene *s, const char *path) {
    FILE *file = open_output(path);
    fprintf(file, "%d %d %d\n", s->camera_count, s->point_count, s->observation_count);
    for (const term *o = s->observations; o < s->observations + s->observation_count; o++)
        fprintf(file, "%d %d %.17g %.17g\n", o->blocks[1] - s->point_count, o->blocks[0],
                o->measured.x, o->measured.y);
    for (int64_t i = 0; i < (int64_t)s->camera_count * CAMERA_SIZE; i++)
        fprintf(file, "%.17g\n", s->cameras[i]);
    for (int64_t i = 0; i < (int64_t)s->point_count * POINT_SIZE; i++)
        fprintf(file, "%.17g\n", s->points[i]);
    close_output(file, path);
}

/* A ring of cameras around a cloud. Five neighbours see each point, to about half a pixel. */
scene make_up_scene(void) {
    enum { CAMERAS = 16, POINTS = 500, VIEWS = 5 };
    const double distance = 8, focal = 800, spacing = 2 * M_PI / CAMERAS;
    scene s = {.camera_count = CAMERAS, .point_count = POINTS, .observation_count = POINTS * VIEWS};
    allocate_scene(&s);
    for (int i = 0; i < POINTS; i++) {
        double *p = s.points + i * POINT_SIZE;
        for (int k = 0; k < POINT_SIZE; k++) p[k] = noise(1);
        for (int view = 0; view < VIEWS; view++) {
            int camera = (i + view) % CAMERAS;
            double sine = sin(camera * spacing), cosine = cos(camera * spacing);
            double zoom = focal / (distance + sine * p[0] - cosine * p[2]);
            double x = zoom * (cosine * p[0] + sine * p[2]) + noise(0.5);
            double y = zoom * p[1] + noise(0.5);
            s.observations[i * VIEWS + view] = (term){{i, POINTS + camera}, {x, y}};
        }
        for (int k = 0; k < POINT_SIZE; k++) p[k] += noise(0.1);
    }
    for (int i = 0; i < CAMERAS; i++) {
        const double truth[CAMERA_SIZE] = {0, i * spacing, 0, 0, 0, -distance, focal, 0, 0};
        const double error[CAMERA_SIZE] = {0.02, 0.02, 0.02, 0.1, 0.1, 0.1, 20, 0.01, 0.01};
        for (int k = 0; k < CAMERA_SIZE; k++)
            s.cameras[i * CAMERA_SIZE + k] = truth[k] + noise(error[k]);
    }
    return s;
}
