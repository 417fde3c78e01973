/* The list of handles that each device keeps, so that a reset can end them. */
#include "inside.h"

void resource_add(site *owner, resource *added, void (*end)(resource *self)) {
    os_lock(&owner->lock);
    *added = (resource){owner, end, owner->resources, &owner->resources, false, false};
    if (added->next) added->next->link = &added->next;
    owner->resources = added;
    os_unlock(&owner->lock);
}

static cudaError_t no_handle(const char *what) {
    return refuse(cudaErrorInvalidResourceHandle, "the %s is NULL", what);
}

cudaError_t resource_check(const void *handle, const char *what) {
    if (!handle) return no_handle(what);
    if (!((const resource *)handle)->is_ended) return cudaSuccess;
    return refuse(cudaErrorInvalidResourceHandle, "the %s's device has been reset", what);
}

static void unlist(resource *self) {
    *self->link = self->next;
    if (self->next) self->next->link = self->link;
}

static void end(resource *self) {
    if (self->is_ended) return;
    self->is_ended = true;
    self->end(self);
}

cudaError_t resource_destroy(void *handle, const char *what) {
    if (!handle) return no_handle(what);
    resource *self = handle;
    os_lock(&self->site->lock);
    unlist(self);
    os_unlock(&self->site->lock);
    end(self);
    free(self);
    return cudaSuccess;
}

void resources_end(site *owner) {
    for (resource *each = owner->resources; each; each = each->next) end(each);
}

static void destroy_what_graphs_kept(site *owner) {
    resource *unwanted = NULL;
    os_lock(&owner->lock);
    for (resource *each = owner->resources, *next; each && !owner->graphs; each = next) {
        next = each->next;
        if (!each->is_kept_for_graphs) continue;
        unlist(each);
        each->next = unwanted;
        unwanted = each;
    }
    os_unlock(&owner->lock);
    for (resource *next; unwanted; unwanted = next) {
        next = unwanted->next;
        end(unwanted);
        free(unwanted);
    }
}

void resource_leave_to_graphs(resource *left) {
    site *owner = left->site;
    os_lock(&owner->lock);
    left->is_kept_for_graphs = true;
    os_unlock(&owner->lock);
    destroy_what_graphs_kept(owner);
}

void graph_has_gone(site *owner) {
    if (--owner->graphs == 0) destroy_what_graphs_kept(owner);
}
