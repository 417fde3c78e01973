/* What the parts of the links workload share. A pass is one batch, with one checked transfer. */
#ifndef TOOLS_BURN_LINKS_LINKS_H
#define TOOLS_BURN_LINKS_LINKS_H

#include "burn/memory/pieces.h"
#include "burn/memory/plant.h"

typedef struct burn_peer {
    char id[64];
    aw_device *device;
    burn_span buffer;
    bool is_direct;
    json_t *trouble; /* why it is not being tested, or NULL */
    bool has_failed; /* so it is not tried again */
    uint64_t passes;
    double bytes, seconds_out, seconds_back;
} burn_peer;

typedef struct burn_links burn_links;

/* One test: the way that the data goes. */
typedef struct burn_route {
    const char *name;
    size_t depth; /* of passes in flight */
    aw_status (*prepare)(burn_links *links);
    aw_status (*queue)(burn_links *links);
    aw_status (*retire)(burn_links *links, burn_tally *tally);
} burn_route;

extern const burn_route burn_upload_route, burn_download_route;

/* The loop goes through a third buffer on the device, so that a proof needs no peer. */
extern const burn_route burn_peer_route, burn_loop_route;

struct burn_links {
    const burn_settings *settings;
    burn_sweeper sweeper;
    burn_plant plant; /* for the next pass */

    /* For one turn. A transfer has `bytes`; the host has room for one in each batch. */
    const burn_route *route;
    size_t bytes;
    burn_span on_device;
    char *on_host;

    burn_peer *peers;
    size_t peer_count;
    size_t visits; /* in this turn, to each peer in order; the last is of the pass in flight */
};

enum { BURN_LINK_DEVICE_BUFFERS = 3 };

static inline burn_span burn_links_buffer(const burn_links *links, size_t index) {
    return (burn_span){links->on_device.start + index * links->bytes, links->bytes, 0};
}

/* Starts a batch that is a whole pass. */
aw_status burn_links_start(burn_links *links, uint64_t pattern, burn_batch **batch);

/* Queues a copy and then a mark. If the plant is a lost write, it leaves out that tile. */
aw_status burn_links_copy(burn_links *links, burn_batch *batch, burn_span to, const char *from,
                          burn_plant plant);

aw_status burn_links_retire(burn_links *links, burn_tally *tally);

/* From the settings. None is opened until the route is prepared. */
aw_status burn_peers_list(burn_links *links);
void burn_peers_close(burn_links *links);
json_t *burn_peers_describe(const burn_links *links);

#endif
