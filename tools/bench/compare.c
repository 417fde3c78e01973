/* Timing two sides fairly.
 *
 * A GPU at its power limit changes its clock all the time, so only neighbouring times can be
 * compared. A round is four turns: ours, the peer's, the peer's, ours. That cancels a steady drift
 * and any gain from going first. The ratio is the median of the rounds' own ratios. */
#include "bench/bench.h"
#include "bench/samples.h"

#include "base/os/os.h"

#include <math.h>
#include <stdatomic.h>

enum { MIN_ROUNDS = 3 };

typedef struct side {
    bench_run *run;
    size_t count; /* pieces of work in a turn */
    samples seconds, watts, megahertz;
} side;

typedef struct watcher {
    aw_sensors *sensors;
    side *watched;
    atomic_bool is_done;
} watcher;

static void *watch(void *context) {
    watcher *self = context;
    os_sleep(0.2); /* until then, the readings are of the turn before */
    while (!self->is_done) {
        double watts = aw_sensors_read(self->sensors, AW_SENSOR_POWER);
        double megahertz = aw_sensors_read(self->sensors, AW_SENSOR_CLOCK);
        samples_add(&self->watched->watts, watts);
        samples_add(&self->watched->megahertz, megahertz);
        for (int i = 0; i < 40 && !self->is_done; i++) os_sleep(0.001);
    }
    return NULL;
}

static double work_of(const bench_case *timed) { return timed->flops + timed->bytes; }

/* Adds the seconds for one piece of work to `sum`. */
static aw_status take_turn(const bench_case *timed, side *self, aw_sensors *sensors, double *sum) {
    if (!self->run) return AW_OK;
    watcher watching = {sensors, self, false};
    os_thread thread;
    bool is_watched = sensors && os_thread_start(watch, &watching, &thread) == 0;
    double seconds = 0;
    aw_status status = self->run(timed->context, self->count, &seconds);
    watching.is_done = true;
    if (is_watched) os_thread_join(thread);
    *sum += seconds / (double)self->count;
    return status;
}

/* The first call loads code and makes handles. Those after it find how much work fills a turn. */
static aw_status warm_up(const bench_case *timed, side *self) {
    if (!self->run) return AW_OK;
    double seconds;
    self->count = MAX(timed->turn_count, 1);
    TRY(self->run(timed->context, self->count, &seconds));
    for (; timed->turn_seconds > 0; self->count *= 2) {
        TRY(self->run(timed->context, self->count, &seconds));
        if (seconds < timed->turn_seconds / 4) continue;
        self->count = (size_t)ceil((double)self->count * timed->turn_seconds / seconds);
        break;
    }
    return AW_OK;
}

static aw_status run_rounds(const bench_case *timed, double seconds, aw_sensors *sensors,
                            side *ours, side *peer, samples *ratios) {
    TRY(warm_up(timed, ours));
    TRY(warm_up(timed, peer));
    /* Rounds that end this early are left out: the clocks and the power are still settling. */
    double start = os_seconds(), settled = start + seconds / 6, end = start + seconds;
    while (ours->seconds.count < MIN_ROUNDS ||
           (os_seconds() < end && ours->seconds.count < MAX_SAMPLES)) {
        double our_sum = 0, peer_sum = 0;
        TRY(take_turn(timed, ours, sensors, &our_sum));
        TRY(take_turn(timed, peer, sensors, &peer_sum));
        TRY(take_turn(timed, peer, sensors, &peer_sum));
        TRY(take_turn(timed, ours, sensors, &our_sum));
        if (os_seconds() < settled) continue;
        samples_add(&ours->seconds, our_sum / 2);
        if (!peer->run) continue;
        samples_add(&peer->seconds, peer_sum / 2);
        samples_add(ratios, work_of(timed) > 0 ? peer_sum / our_sum : our_sum / peer_sum);
    }
    return AW_OK;
}

typedef struct unit {
    const char *name;
    double size;
} unit;

static unit choose_unit(const bench_case *timed, double seconds) {
    double flops = timed->flops;
    if (timed->bytes > 0) return (unit){"GB/s", 1e9};
    if (flops <= 0) return seconds < 1e-4 ? (unit){"us", 1e-6} : (unit){"ms", 1e-3};
    return flops / seconds < 1e12 ? (unit){"GFLOP/s", 1e9} : (unit){"TFLOP/s", 1e12};
}

static json_t *side_json(const bench_case *timed, side *self, const char *name, unit shown) {
    if (!self->run) return json_null();
    double seconds = samples_median(&self->seconds);
    double value = (work_of(timed) > 0 ? work_of(timed) / seconds : seconds) / shown.size;
    return json_pack("{ss so so so so so}", "name", name, "value", json_from_number(value),
                     "seconds", json_from_number(seconds), "spread",
                     json_from_number(samples_spread(&self->seconds)), "power_w",
                     json_from_number(samples_mean(&self->watts)), "clock_mhz",
                     json_from_number(samples_median(&self->megahertz)));
}

aw_status bench_compare(bench *self, const bench_case *timed) {
    aw_sensors *sensors = NULL;
    if (timed->watches_sensors)
        aw_sensors_open(self->info->backend, self->info->uuid, self->info->pci_address, &sensors);
    side ours = {.run = timed->ours}, peer = {.run = timed->peer};
    samples ratios = {0};
    aw_status status = run_rounds(timed, self->seconds, sensors, &ours, &peer, &ratios);
    double power_limit = aw_sensors_read(sensors, AW_SENSOR_POWER_LIMIT);
    aw_sensors_close(sensors);
    TRY(status);

    unit shown = choose_unit(timed, samples_median(&ours.seconds));
    json_t *row = json_pack("{ss ss ss si}", "case", timed->name, "device", self->info->id, "unit",
                            shown.name, "rounds", (int)ours.seconds.count);
    json_object_set_new(row, "ours", side_json(timed, &ours, "anywarp", shown));
    json_object_set_new(row, "peer", side_json(timed, &peer, timed->peer_name, shown));
    json_object_set_new(row, "ratio", json_from_number(samples_median(&ratios)));
    json_object_set_new(row, "power_limit_w", json_from_number(power_limit));
    if (timed->extra) json_object_update(row, timed->extra);
    bench_send(self, row);
    return AW_OK;
}
