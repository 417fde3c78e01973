/* Reads a device's sensors on a thread of its own, because a sick device can stall a reading. */
#ifndef TOOLS_BURN_SAMPLER_H
#define TOOLS_BURN_SAMPLER_H

#include "burn/record.h"

typedef struct burn_sampler burn_sampler;

/* NULL if there is no memory or no thread. */
burn_sampler *burn_sampler_start(const json_t *identity);

/* False unless there are new values since the last call. A slow sensor that has not been read
 * since then is NaN. */
bool burn_sampler_take(burn_sampler *sampler, double values[BURN_SENSOR_COUNT]);

/* Asks for one last reading of every sensor, so that an error at the very end is not missed. True
 * once that is there to take. */
bool burn_sampler_finish(burn_sampler *sampler);

/* Does not wait: if the thread is stuck, it frees the sampler when it can. */
burn_sensor_trouble burn_sampler_stop(burn_sampler *sampler);

#endif
