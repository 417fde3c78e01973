#include "burn/sampler.h"

#include "base/common.h"
#include "base/os/os.h"
#include "burn/protocol.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static const double PERIOD_SECONDS = 0.1;
enum { PERIODS_FOR_SLOW_SENSORS = 20, MOST_MISSED_READINGS = 20 };

struct burn_sampler {
    aw_backend backend;
    char uuid[128], pci_address[32];
    atomic_bool is_finishing, has_finished;
    atomic_int owners;
    burn_sensor_trouble trouble; /* the thread's own, until it has finished */
    bool has_answered;
    int missed_in_a_row;
    os_mutex lock;
    size_t fresh_count; /* of the values, from the first on */
    double values[BURN_SENSOR_COUNT];
};

static void release(burn_sampler *self) {
    if (atomic_fetch_sub(&self->owners, 1) == 1) free(self);
}

/* Every NVIDIA GPU has sensors, so a failure to open them is one of the node. Only a machine with
 * no NVML at all, such as a container that was given just CUDA, has an excuse. */
static aw_sensors *open_sensors(burn_sampler *self) {
    aw_sensors *sensors;
    aw_status status = aw_sensors_open(self->backend, self->uuid, self->pci_address, &sensors);
    if (status == AW_OK || self->backend != AW_BACKEND_CUDA) return sensors;
    const char *why = aw_last_error();
    self->trouble.is_uninstalled =
        status == AW_ERROR_NO_LIBRARY && strstr(why, "NVML was not found");
    snprintf(self->trouble.reason, sizeof self->trouble.reason, "%s",
             self->trouble.is_uninstalled ? "NVML is not installed" : why);
    return NULL;
}

static void follow_answers(burn_sampler *self, bool has_answered) {
    self->has_answered |= has_answered;
    self->missed_in_a_row = has_answered ? 0 : self->missed_in_a_row + self->has_answered;
    if (self->backend == AW_BACKEND_CUDA && self->missed_in_a_row > MOST_MISSED_READINGS)
        self->trouble = (burn_sensor_trouble){.reason = "NVML stopped giving readings"};
}

static void sample(burn_sampler *self, aw_sensors *sensors, size_t count) {
    double values[BURN_SENSOR_COUNT];
    for (size_t i = 0; i < count; i++) values[i] = aw_sensors_read(sensors, (aw_sensor)i);
    follow_answers(self, !isnan(values[AW_SENSOR_TEMPERATURE]));
    os_lock(&self->lock);
    memcpy(self->values, values, count * sizeof *values);
    self->fresh_count = MAX(self->fresh_count, count);
    os_unlock(&self->lock);
}

static void *sample_until_finished(void *argument) {
    burn_sampler *self = argument;
    aw_sensors *sensors = open_sensors(self); /* with NULL, every reading is unknown */
    for (uint64_t period = 0; sensors && !self->is_finishing; period++) {
        bool is_full = period % PERIODS_FOR_SLOW_SENSORS == 0;
        sample(self, sensors, is_full ? BURN_SENSOR_COUNT : BURN_FIRST_SLOW_SENSOR);
        os_sleep(PERIOD_SECONDS);
    }
    sample(self, sensors, BURN_SENSOR_COUNT);
    self->has_finished = true;
    aw_sensors_close(sensors);
    release(self);
    return NULL;
}

burn_sampler *burn_sampler_start(const json_t *identity) {
    burn_sampler *self = malloc(sizeof *self);
    if (!self) return NULL;
    *self = (burn_sampler){.backend = AW_BACKEND_CPU, .owners = 2, .lock = OS_MUTEX_INIT};
    for (aw_backend backend = 0; aw_backend_name(backend); backend++)
        if (!strcmp(aw_backend_name(backend), burn_text_at(identity, "backend")))
            self->backend = backend;
    snprintf(self->uuid, sizeof self->uuid, "%s", burn_text_at(identity, "uuid"));
    snprintf(self->pci_address, sizeof self->pci_address, "%s",
             burn_text_at(identity, "pci_address"));
    if (os_thread_start(sample_until_finished, self, NULL) == 0) return self;
    free(self);
    return NULL;
}

bool burn_sampler_take(burn_sampler *sampler, double values[BURN_SENSOR_COUNT]) {
    os_lock(&sampler->lock);
    size_t count = sampler->fresh_count;
    for (size_t i = 0; i < BURN_SENSOR_COUNT; i++) values[i] = i < count ? sampler->values[i] : NAN;
    sampler->fresh_count = 0;
    os_unlock(&sampler->lock);
    return count > 0;
}

bool burn_sampler_finish(burn_sampler *sampler) {
    sampler->is_finishing = true;
    return sampler->has_finished;
}

burn_sensor_trouble burn_sampler_stop(burn_sampler *sampler) {
    burn_sensor_trouble trouble = {.reason = "the sensors did not answer"};
    if (burn_sampler_finish(sampler)) trouble = sampler->trouble;
    release(sampler);
    return trouble;
}
