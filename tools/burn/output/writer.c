#include "burn/output/writer.h"

#include "base/os/os.h"

#include <errno.h>
#include <stdlib.h>

struct burn_writer {
    const char *path;
    os_thread thread;
    os_mutex lock;
    os_condition has_news;
    buffer waiting;
    bool is_stream, is_waiting, is_closed;
    int error;
    atomic_bool has_ended;
};

static void *write_until_closed(void *argument) {
    burn_writer *self = argument;
    os_lock(&self->lock);
    while (self->is_waiting || !self->is_closed) {
        if (!self->is_waiting || (self->is_stream && !self->is_closed)) {
            os_wait(&self->has_news, &self->lock);
            continue;
        }
        buffer contents = self->waiting;
        self->waiting = (buffer){0};
        self->is_waiting = false;
        os_unlock(&self->lock);
        self->error = contents.failed
                          ? ENOMEM
                          : os_file_replace(self->path, contents.bytes, contents.size, false);
        buffer_free(&contents);
        os_lock(&self->lock);
    }
    os_unlock(&self->lock);
    self->has_ended = true;
    return NULL;
}

burn_writer *burn_writer_start(const char *path) {
    burn_writer *self = malloc(sizeof *self);
    if (!self) return NULL;
    *self = (burn_writer){.path = path,
                          .is_stream = os_file_is_stream(path),
                          .lock = OS_MUTEX_INIT,
                          .has_news = OS_CONDITION_INIT};
    if (os_thread_start(write_until_closed, self, &self->thread) == 0) return self;
    free(self);
    return NULL;
}

void burn_writer_submit(burn_writer *self, buffer *contents) {
    os_lock(&self->lock);
    buffer_free(&self->waiting);
    self->waiting = *contents;
    self->is_waiting = true;
    os_wake_one(&self->has_news);
    os_unlock(&self->lock);
    *contents = (buffer){0};
}

int burn_writer_finish(burn_writer *self, double deadline) {
    os_lock(&self->lock);
    self->is_closed = true;
    os_wake_one(&self->has_news);
    os_unlock(&self->lock);
    while (!self->has_ended && os_seconds() < deadline) os_sleep(0.002);
    if (!self->has_ended) return ETIMEDOUT; /* the thread still needs its memory */
    os_thread_join(self->thread);
    int error = self->error;
    free(self);
    return error;
}
