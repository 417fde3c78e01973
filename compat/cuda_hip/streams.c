/* Streams. anywarp's are not ordered against each other, so events give the default stream its
 * place: its work comes after that of the blocking streams, and theirs after its.
 *
 * A stream is marked when work is about to go into it, and the mark says that the other side must
 * wait for it. Only the thread that made a mark can know that the work has gone in, so only that
 * thread may clear it.
 *
 * Marks change under the site's lock. A call that would change none, as when one thread keeps to
 * one stream, sees that without the lock. */
#include "cuda_hip.h"

static _Thread_local char this_thread;
static const char several_threads;

static void mark(const void *_Atomic *by) {
    *by = !*by || *by == &this_thread ? &this_thread : &several_threads;
}

static cudaError_t catch_up(cudaStream_t follower, cudaStream_t leader, const void *_Atomic *by) {
    if (!*by) return cudaSuccess;
    DO(error_of(aw_event_record(leader->tip, leader->stream)));
    DO(error_of(aw_stream_wait_event(follower->stream, leader->tip)));
    if (*by == &this_thread) *by = NULL;
    return cudaSuccess;
}

static cudaError_t refuse_implicit_wait(const site *owner) {
    for (cudaStream_t each = owner->blocking; each; each = each->next_blocking)
        if (aw_stream_is_captured(each->stream))
            return refuse(cudaErrorStreamCaptureImplicit,
                          "the default stream cannot be used while a blocking one is captured");
    return cudaSuccess;
}

static cudaError_t order_default(site *owner) {
    DO(refuse_implicit_wait(owner));
    bool has_caught_up = true;
    for (cudaStream_t each = owner->blocking; each; each = each->next_blocking) {
        DO(catch_up(&owner->default_stream, each, &each->leads));
        has_caught_up &= !each->leads;
        mark(&each->lags);
        each->ordered_for = NULL;
    }
    mark(&owner->default_stream.leads); /* for streams yet to be made */
    owner->default_stream.ordered_for = has_caught_up ? &this_thread : NULL;
    return cudaSuccess;
}

static cudaError_t order_blocking(cudaStream_t self) {
    cudaStream_t default_stream = &self->resource.site->default_stream;
    DO(catch_up(self, default_stream, &self->lags));
    mark(&self->leads);
    default_stream->ordered_for = NULL;
    self->ordered_for = self->lags ? NULL : &this_thread;
    return cudaSuccess;
}

static bool is_default(cudaStream_t self) { return self == &self->resource.site->default_stream; }

cudaError_t stream_order(cudaStream_t self) {
    if (self->flags & cudaStreamNonBlocking || self->ordered_for == &this_thread ||
        aw_stream_is_captured(self->stream))
        return cudaSuccess;
    site *owner = self->resource.site;
    os_lock(&owner->lock);
    cudaError_t error = is_default(self) ? order_default(owner) : order_blocking(self);
    os_unlock(&owner->lock);
    return error;
}

static cudaError_t add_tip(cudaStream_t self) {
    aw_status status = aw_event_create(aw_stream_device(self->stream),
                                       AW_EVENT_OPTIONS(.flags = AW_EVENT_NO_TIMING), &self->tip);
    cudaError_t error = error_of(status);
    if (error) aw_stream_destroy(self->stream);
    return error;
}

/* On a GPU it is the vendor's own, which the program's other libraries may be using too. */
cudaError_t default_stream_create(site *owner, aw_device *device) {
    cudaStream_t self = &owner->default_stream;
    *self = (struct CUstream_st){.resource.site = owner};
    DO(error_of(aw_device_supports(device, AW_FEATURE_NATIVE_STREAMS) == AW_OK
                    ? aw_stream_wrap(device, NULL, &self->stream)
                    : aw_stream_create(device, NULL, &self->stream)));
    return add_tip(self);
}

void default_stream_destroy(site *owner) {
    aw_event_destroy(owner->default_stream.tip);
    aw_stream_destroy(owner->default_stream.stream);
}

static void end_stream(resource *ended) {
    cudaStream_t self = (cudaStream_t)ended;
    site *owner = ended->site;
    if (self->began_capture) capture_abandon(self);
    if (self->tip) {
        os_lock(&owner->lock);
        cudaStream_t *link = &owner->blocking;
        while (*link != self) link = &(*link)->next_blocking;
        *link = self->next_blocking;
        /* The default stream is still to come after its work. */
        if (self->leads && !aw_stream_is_captured(self->stream) &&
            aw_event_record(self->tip, self->stream) == AW_OK)
            aw_stream_wait_event(owner->default_stream.stream, self->tip);
        os_unlock(&owner->lock);
    }
    aw_event_destroy(self->tip);
    aw_stream_destroy(self->stream);
}

/* There are two priorities: 0, and the device's highest, which is -1. */
static cudaError_t create(site *owner, struct CUstream_st wanted, cudaStream_t *stream) {
    cudaStream_t self = malloc(sizeof *self);
    if (!self) return no_host_memory();
    *self = wanted;
    bool is_blocking = !(wanted.flags & cudaStreamNonBlocking);
    cudaError_t error = error_of(aw_stream_create(
        owner->device, AW_STREAM_OPTIONS(.priority = wanted.priority ? INT_MAX : 0),
        &self->stream));
    if (!error && is_blocking) error = add_tip(self);
    if (error) {
        free(self);
        return error;
    }
    resource_add(owner, &self->resource, end_stream);
    if (is_blocking) {
        os_lock(&owner->lock);
        self->lags = owner->default_stream.leads;
        self->next_blocking = owner->blocking;
        owner->blocking = self;
        os_unlock(&owner->lock);
    }
    *stream = self;
    return cudaSuccess;
}

/* It passes to a later thread that has the same address for its variables. */
static cudaError_t find_per_thread(site *owner, cudaStream_t *found) {
    static _Thread_local cudaStream_t last; /* which is never freed */
    *found = last;
    if (last && !last->resource.is_ended && last->resource.context == context_on(owner))
        return cudaSuccess;
    os_lock(&owner->lock);
    cudaStream_t self = owner->blocking;
    while (self && (self->owner != &this_thread || self->resource.context != context_on(owner)))
        self = self->next_blocking;
    os_unlock(&owner->lock);
    *found = last = self;
    return self ? cudaSuccess : create(owner, (struct CUstream_st){.owner = &this_thread}, found);
}

static bool is_built_in(cudaStream_t given) {
    return !given || given == cudaStreamLegacy || given == cudaStreamPerThread;
}

cudaError_t stream_find(site *home, cudaStream_t given, cudaStream_t *found) {
    if (!is_built_in(given)) {
        DO(resource_check(*found = given, "stream"));
        return site_use(given->resource.site);
    }
    DO(home ? site_use(home) : current_site(&home));
    *found = &home->default_stream;
    return given == cudaStreamPerThread ? find_per_thread(home, found) : cudaSuccess;
}

cudaError_t stream_enter(site *home, cudaStream_t given, aw_stream **stream) {
    cudaStream_t found;
    DO(stream_find(home, given, &found));
    *stream = found->stream; // NOLINT(clang-analyzer-core.NullDereference): a site has a stream
    return stream_order(found);
}

aw_stream *aw_compat_stream(cudaStream_t stream) {
    aw_stream *entered;
    return stream_enter(NULL, stream, &entered) ? NULL : entered;
}

cudaError_t refuse_if_captured(const aw_stream *stream, const char *what) {
    if (!aw_stream_is_captured(stream)) return cudaSuccess;
    return refuse(cudaErrorStreamCaptureUnsupported, "%s cannot be captured", what);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int priority) {
    NEED(stream);
    site *owner;
    DO(check_flags(flags, cudaStreamNonBlocking));
    DO(current_site(&owner));
    return create(owner, (struct CUstream_st){.flags = flags, .priority = -(priority < 0)}, stream);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags) {
    return cudaStreamCreateWithPriority(stream, flags, 0);
}

cudaError_t cudaStreamCreate(cudaStream_t *stream) { return cudaStreamCreateWithFlags(stream, 0); }

cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest) {
    if (least) *least = 0;
    if (greatest) *greatest = -1;
    return cudaSuccess;
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned *flags) {
    NEED(flags);
    DO(stream_find(NULL, stream, &stream));
    *flags = stream->flags;
    return cudaSuccess;
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int *priority) {
    NEED(priority);
    DO(stream_find(NULL, stream, &stream));
    *priority = stream->priority;
    return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    if (!is_built_in(stream)) return resource_destroy(stream, "stream");
    return refuse(cudaErrorInvalidResourceHandle, "a default stream cannot be destroyed");
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    DO(stream_find(NULL, stream, &stream));
    DO(refuse_if_captured(stream->stream, "a wait"));
    if (is_default(stream)) DO(stream_order(stream));
    return error_of(aw_stream_wait(stream->stream));
}

static cudaError_t query(cudaStream_t self) {
    bool is_done;
    DO(refuse_if_captured(self->stream, "a query"));
    DO(error_of(aw_stream_query(self->stream, &is_done)));
    return is_done ? cudaSuccess : cudaErrorNotReady;
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
    DO(stream_find(NULL, stream, &stream));
    if (!is_default(stream)) return query(stream);
    site *owner = stream->resource.site;
    os_lock(&owner->lock);
    cudaError_t error = refuse_implicit_wait(owner);
    for (cudaStream_t each = owner->blocking; each && !error; each = each->next_blocking)
        error = query(each);
    os_unlock(&owner->lock);
    return error ? error : query(stream);
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *context) {
    aw_stream *entered;
    DO(stream_enter(NULL, stream, &entered));
    return error_of(aw_stream_call(entered, function, context));
}

typedef struct callback {
    cudaStreamCallback_t function;
    cudaStream_t stream;
    void *context;
} callback;

static void run_callback(void *held) {
    callback wanted = *(callback *)held;
    free(held);
    wanted.function(wanted.stream, cudaSuccess, wanted.context);
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t function, void *context,
                                  unsigned flags) {
    NEED(function);
    aw_stream *entered;
    DO(check_flags(flags, 0));
    DO(stream_enter(NULL, stream, &entered));
    DO(refuse_if_captured(entered, "a callback"));
    callback *held = malloc(sizeof *held);
    if (!held) return no_host_memory();
    *held = (callback){function, stream, context};
    aw_status status = aw_stream_call(entered, run_callback, held);
    if (status != AW_OK) free(held);
    return error_of(status);
}
