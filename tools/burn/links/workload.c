/* The links workload, which has a test for each route. */
#include "burn/workload.h"

#include "base/os/os.h"
#include "base/status.h"
#include "burn/links/links.h"
#include "cli.h"

#include <math.h>
#include <stdlib.h>

/* With no peer, the last stands in for the one before it, to be skipped with the reason. */
enum { UPLOAD, DOWNLOAD, PEERS, NO_PEERS, TEST_COUNT };
static const burn_route *const routes[TEST_COUNT] = {&burn_upload_route, &burn_download_route,
                                                     &burn_peer_route, &burn_peer_route};

/* Long enough to reach a link's full rate, and quick to pin. */
enum { GPU_TRANSFER_BYTES = 32 << 20, CPU_TRANSFER_BYTES = 1 << 20 };

static const aw_sensor link_sensors[] = {AW_SENSOR_LINK_WIDTH, AW_SENSOR_LINK_MAX_WIDTH,
                                         AW_SENSOR_LINK_GENERATION, AW_SENSOR_LINK_MAX_GENERATION};
static const double SAMPLE_SECONDS = 0.25;

typedef struct links_test {
    burn_links links;
    int planted_errors_caught[TEST_COUNT];
    aw_sensors *sensors;
    double next_sample;
    double highest[COUNT_OF(link_sensors)]; /* in this turn; an idle moment lowers them */
} links_test;

static const char *test_name(size_t test) { return test < TEST_COUNT ? routes[test]->name : NULL; }

static burn_wish wish(const burn_settings *settings, size_t test) {
    if (!burn_is_chosen(settings, BURN_LINKS) || test == (*settings->peers ? NO_PEERS : PEERS))
        return BURN_UNWANTED;
    return test == NO_PEERS ? BURN_IF_SUPPORTED : BURN_REQUIRED;
}

static aw_status supports(aw_device *device UNUSED, size_t test) {
    return test == NO_PEERS ? fail(AW_ERROR_UNSUPPORTED, "the run has no other GPU") : AW_OK;
}

static aw_status create(aw_device *device, const burn_settings *settings,
                        double turn_seconds UNUSED, void **state) {
    links_test *self = *state = calloc(1, sizeof *self);
    if (!self) return out_of_host_memory();
    self->links.settings = settings;
    TRY(burn_sweeper_open(&self->links.sweeper, device, (uint64_t)settings->seed));
    return burn_peers_list(&self->links);
}

static void free_buffers(burn_links *links) {
    aw_free(links->sweeper.device, links->on_device.start);
    aw_free(links->sweeper.device, links->on_host);
    links->on_device.start = links->on_host = NULL;
}

static void destroy(void *state) {
    links_test *self = state;
    free_buffers(&self->links);
    burn_peers_close(&self->links);
    burn_sweeper_close(&self->links.sweeper);
    aw_sensors_close(self->sensors);
    free(self);
}

static aw_status allocate_on_device(burn_links *links) {
    aw_device *device = links->sweeper.device;
    bool is_cpu = aw_device_describe(device)->backend == AW_BACKEND_CPU;
    size_t budget, buffers = BURN_LINK_DEVICE_BUFFERS;
    TRY(burn_memory_budget(device, links->settings, &budget));
    size_t bytes = MIN(is_cpu ? CPU_TRANSFER_BYTES : GPU_TRANSFER_BYTES, budget / buffers);
    TRY(burn_span_allocate(device, buffers * MAX(bytes, BURN_TILE_BYTES), &links->on_device));
    links->bytes = links->on_device.bytes / buffers / BURN_TILE_BYTES * BURN_TILE_BYTES;
    return AW_OK;
}

static aw_status take_route(burn_links *links, const burn_route *route) {
    links->route = route;
    return route->prepare(links);
}

static aw_status retire_down_to(burn_links *links, size_t backlog, burn_tally *tally) {
    while (burn_sweeper_backlog(&links->sweeper) > backlog) TRY(links->route->retire(links, tally));
    return AW_OK;
}

static aw_status try_planted_error(void *context, burn_plant plant, burn_tally *tally) {
    burn_links *links = context;
    links->plant = plant;
    TRY(links->route->queue(links));
    return retire_down_to(links, 0, tally);
}

static aw_status begin(void *state, size_t test, json_t **parameters) {
    links_test *self = state;
    burn_links *links = &self->links;
    const aw_device_info *info = aw_device_describe(links->sweeper.device);
    if (!self->sensors)
        aw_sensors_open(info->backend, info->uuid, info->pci_address, &self->sensors);
    for (size_t i = 0; i < COUNT_OF(link_sensors); i++) self->highest[i] = NAN;
    self->next_sample = 0;

    int *caught = &self->planted_errors_caught[test];
    TRY(allocate_on_device(links));
    TRY(take_route(links, test == PEERS ? &burn_loop_route : routes[test]));
    if (!*caught)
        TRY(burn_prove_checker(try_planted_error, links, &links->sweeper, links->bytes, caught));
    if (test == PEERS) TRY(take_route(links, routes[test]));
    links->plant = (burn_plant){0};
    *parameters = json_pack("{s:i, s:I}", "planted_errors_caught", *caught, "transfer_bytes",
                            (json_int_t)links->bytes);
    return AW_OK;
}

static void sample_link(links_test *self) {
    for (size_t i = 0; i < COUNT_OF(link_sensors); i++)
        self->highest[i] = fmax(self->highest[i], aw_sensors_read(self->sensors, link_sensors[i]));
    self->next_sample = os_seconds() + SAMPLE_SECONDS;
}

static aw_status step(void *state, burn_tally *tally) {
    links_test *self = state;
    burn_links *links = &self->links;
    burn_tally_hand_over_errors(&links->sweeper.proof, tally);
    TRY(retire_down_to(links, links->route->depth - 1, tally));
    TRY(links->route->queue(links));
    if (os_seconds() >= self->next_sample) sample_link(self);
    return AW_OK;
}

static aw_status drain(void *state, burn_tally *tally) {
    return retire_down_to(&((links_test *)state)->links, 0, tally);
}

static aw_status end(void *state, burn_tally *tally) {
    links_test *self = state;
    burn_links *links = &self->links;
    bool has_peers = links->route == &burn_peer_route;
    while (has_peers && links->visits < links->peer_count && !os_stop_requested())
        TRY(step(self, tally));
    sample_link(self);
    TRY(drain(self, tally));
    free_buffers(links);

    json_t *details = has_peers ? burn_peers_describe(links) : json_object();
    json_object_set_new(details, "copy_gb_per_second",
                        json_from_number(tally->bytes / tally->busy_seconds / 1e9));
    for (size_t i = 0; i < COUNT_OF(link_sensors); i++)
        json_object_set_new(details, aw_sensor_name(link_sensors[i]),
                            json_from_number(self->highest[i]));
    burn_tally_add_details(tally, details);
    return AW_OK;
}

static void inject(void *state, burn_fault kind) {
    burn_links *links = &((links_test *)state)->links;
    links->plant = burn_plant_choose(kind, links->sweeper.seed, links->bytes);
}

const burn_workload burn_links_workload = {
    .name = "links",
    .test_name = test_name,
    .wish = wish,
    .supports = supports,
    .create = create,
    .destroy = destroy,
    .begin = begin,
    .step = step,
    .drain = drain,
    .end = end,
    .inject = inject,
};
