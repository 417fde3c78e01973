/* The order of streams, the default one above all, and events. */
#include "expect.h"

#include <cuda_runtime.h>
#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

static int *device, *pinned;

static void pause_for(long milliseconds) {
    nanosleep(&(struct timespec){.tv_nsec = milliseconds * 1000000}, NULL);
}

static void count_slowly(void *number) {
    pause_for(20);
    ++*(int *)number;
}

/* Whatever fails to wait for this finds the old number on the device. */
static int write_slowly(cudaStream_t stream) {
    int next = *pinned + 1;
    OK(cudaLaunchHostFunc(stream, count_slowly, pinned));
    OK(cudaMemcpyAsync(device, pinned, sizeof *device, cudaMemcpyHostToDevice, stream));
    return next;
}

static int read_on(cudaStream_t stream) {
    int number = -1;
    OK(cudaMemcpyAsync(&number, device, sizeof number, cudaMemcpyDeviceToHost, stream));
    OK(cudaStreamSynchronize(stream));
    return number;
}

static void *write_on_own_stream(void *written) {
    *(int *)written = write_slowly(cudaStreamPerThread);
    return NULL;
}

static void the_default_stream_waits_and_is_waited_for(void) {
    cudaStream_t blocking;
    int written = write_slowly(0);
    OK(cudaStreamCreate(&blocking));
    EXPECT(read_on(blocking), written);
    for (int round = 0; round < 2; round++) {
        written = write_slowly(blocking);
        EXPECT(read_on(0), written);
        written = write_slowly(cudaStreamLegacy);
        EXPECT(read_on(blocking), written);
    }
    written = write_slowly(blocking);
    OK(cudaStreamSynchronize(0));
    EXPECT(*pinned, written);

    written = write_slowly(cudaStreamPerThread);
    EXPECT(read_on(0), written);
    pthread_t thread;
    OK(pthread_create(&thread, NULL, write_on_own_stream, &written));
    OK(pthread_join(thread, NULL));
    OK(cudaDeviceSynchronize());
    EXPECT(read_on(0), written);

    written = write_slowly(blocking);
    OK(cudaStreamDestroy(blocking)); /* its work goes on */
    OK(cudaDeviceSynchronize());
    EXPECT(read_on(0), written);
}

static void wait_until_open(void *gate) {
    for (int tries = 0; tries < 20000 && !*(atomic_bool *)gate; tries++) pause_for(1);
}

static void a_non_blocking_stream_waits_only_for_events(void) {
    cudaStream_t stream;
    cudaEvent_t done;
    unsigned flags = 0;
    atomic_bool gate = 0;
    OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    OK(cudaStreamGetFlags(stream, &flags));
    EXPECT(flags, cudaStreamNonBlocking);
    OK(cudaEventCreateWithFlags(&done, cudaEventDisableTiming));
    EXPECT(cudaEventQuery(done), cudaSuccess); /* it was never recorded */

    OK(cudaLaunchHostFunc(stream, wait_until_open, (void *)&gate));
    int written = write_slowly(stream);
    OK(cudaEventRecord(done, stream));
    OK(cudaStreamSynchronize(0));
    EXPECT(cudaStreamQuery(0), cudaSuccess);
    EXPECT(cudaStreamQuery(stream), cudaErrorNotReady);
    EXPECT(cudaEventQuery(done), cudaErrorNotReady);
    EXPECT(cudaGetLastError(), cudaSuccess);
    OK(cudaStreamWaitEvent(0, done, 0));
    gate = 1;
    EXPECT(read_on(0), written);
    EXPECT(cudaEventQuery(done), cudaSuccess);
    OK(cudaEventDestroy(done));
    OK(cudaStreamDestroy(stream));
}

static void note_stream(cudaStream_t stream, cudaError_t status, void *noted) {
    if (status == cudaSuccess) *(cudaStream_t *)noted = stream;
}

static void priorities_and_callbacks(void) {
    cudaStream_t urgent, noted = NULL;
    int least = 1, greatest = 1, priority = 1;
    OK(cudaDeviceGetStreamPriorityRange(&least, &greatest));
    EXPECT(greatest < least, 1);
    OK(cudaStreamCreateWithPriority(&urgent, cudaStreamDefault, greatest));
    OK(cudaStreamGetPriority(urgent, &priority));
    EXPECT(priority == greatest, 1);
    OK(cudaStreamAddCallback(urgent, note_stream, &noted, 0));
    OK(cudaStreamSynchronize(urgent));
    EXPECT(noted == urgent, 1);
    OK(cudaStreamDestroy(urgent));
}

static void times(void) {
    cudaEvent_t start, end;
    float milliseconds = 0;
    OK(cudaEventCreate(&start));
    OK(cudaEventCreateWithFlags(&end, cudaEventBlockingSync));
    EXPECT(cudaEventElapsedTime(&milliseconds, start, end), cudaErrorInvalidResourceHandle);
    OK(cudaEventRecord(start, 0));
    OK(cudaEventSynchronize(start));
    write_slowly(0);
    OK(cudaEventRecord(end, 0));
    OK(cudaEventSynchronize(end));
    OK(cudaEventElapsedTime(&milliseconds, start, end));
    EXPECT(milliseconds > 19, 1); /* a pause is never short */
    OK(cudaEventDestroy(start));
    OK(cudaEventDestroy(end));
}

int main(void) {
    OK(cudaMalloc((void **)&device, sizeof *device));
    OK(cudaMallocHost((void **)&pinned, sizeof *pinned));
    *pinned = 0;
    the_default_stream_waits_and_is_waited_for();
    a_non_blocking_stream_waits_only_for_events();
    priorities_and_callbacks();
    times();
    OK(cudaFree(device));
    OK(cudaFreeHost(pinned));
}
