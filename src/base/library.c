#include "base/library.h"

#include "base/buffer.h"
#include "base/os/file_stamp.h"

#include <string.h>

typedef struct attempts {
    library *found;
    buffer places;
    buffer first_failure; /* of a file that exists but would not load */
} attempts;

static bool accept(void *handle, const char *name, library *found) {
    if (!handle) return false;
    found->handle = handle;
    if (!os_library_path(handle, found->path)) snprintf(found->path, OS_PATH_MAX, "%s", name);
    return true;
}

bool library_find_loaded(const char *const *names, library *found) {
    for (; names && *names; names++)
        if (accept(os_library_if_loaded(*names), *names, found)) return true;
    return false;
}

bool library_search_loaded(const library_search *search, library *found) {
    return library_find_loaded(search->names, found) ||
           library_find_loaded(AW_NAMES(search->in_wheel), found);
}

static bool try_path(void *context, const char *path) {
    attempts *tried = context;
    if (accept(os_library_open(path), path, tried->found)) return true;
    const char *why = os_library_error();
    log_message(AW_LOG_DEBUG, "%s", why);
    if (!os_library_is_absent(path, why) && !tried->first_failure.size)
        buffer_print(&tried->first_failure, "%s is there but does not load: %s", path, why);
    return false;
}

/* An empty folder stands for the system's search path. */
static bool visit_folder(const library_visitor *visitor, const char *const *names, int length,
                         const char *folder, const char *suffix) {
    if (visitor->places && length)
        buffer_print(visitor->places, ", %.*s%s", length, folder, suffix);
    if (visitor->places && !length) buffer_print(visitor->places, ", the system's library path");
    for (; *names; names++) {
        char path[OS_PATH_MAX];
        int size = snprintf(path, sizeof path, "%.*s%s%s%s", length, folder, suffix,
                            length ? "/" : "", *names);
        if (size < OS_PATH_MAX && visitor->accepts(visitor->context, path)) return true;
    }
    return false;
}

static bool is_file(void *context UNUSED, const char *path) {
    return os_file_stamp(path, &(os_stamp){0});
}

/* Elsewhere a name with no version is a link for developers, and may be to another release. */
static bool is_rocm_of_a_wheel(const char *folder) {
    const library_visitor exists = {.accepts = is_file};
    return visit_folder(&exists, AW_NAMES(HIP_IN_WHEEL), OS_PATH_MAX, folder, "") &&
           !visit_folder(&exists, AW_NAMES(HIP_7, HIP_6), OS_PATH_MAX, folder, "");
}

static bool visit_beside(const library_visitor *visitor, const library_search *search,
                         const char *const *names) {
    const char *folder = search->beside;
    if (!folder || !*folder) return false;
    if (visit_folder(visitor, names, OS_PATH_MAX, folder, "")) return true;
    const library_visitor unlisted = {visitor->accepts, visitor->context, NULL};
    return search->in_wheel && is_rocm_of_a_wheel(folder) &&
           visit_folder(&unlisted, AW_NAMES(search->in_wheel), OS_PATH_MAX, folder, "");
}

static bool visit_folders(const library_visitor *visitor, const library_search *search,
                          const char *const *names) {
    if (!names || !*names) return false;
    if (visitor->places) buffer_free(visitor->places);
    const char *at = os_environment("ANYWARP_LIBRARY_PATH");
    for (; at && *at; at += strspn(at, OS_PATH_LIST_SEPARATOR)) {
        size_t length = strcspn(at, OS_PATH_LIST_SEPARATOR);
        if (length && visit_folder(visitor, names, (int)length, at, "")) return true;
        at += length;
    }
    if (visit_beside(visitor, search, names)) return true;
    if (visit_folder(visitor, names, 0, "", "")) return true;
    for (const char *const *root = search->roots; root && *root; root++) {
        const char *prefix = **root == '$' ? os_environment(*root + 1) : *root;
        for (const char *const *suffix = LIBRARY_FOLDERS; prefix && *suffix; suffix++)
            if (visit_folder(visitor, names, OS_PATH_MAX, prefix, *suffix)) return true;
    }
    return false;
}

bool library_visit_paths(const library_search *search, const library_visitor *visitor) {
    return visit_folders(visitor, search, search->names) ||
           visit_folders(visitor, search, search->last_resort);
}

static aw_status report_absence(const library_search *search, const attempts *tried) {
    if (tried->first_failure.size)
        return fail(AW_ERROR_NO_LIBRARY, "cannot load %s: %s", search->title,
                    buffer_text(&tried->first_failure));
    buffer names = {0};
    for (const char *const *name = search->names; *name; name++)
        buffer_print(&names, "%s%s", names.size ? " or " : "", *name);
    set_error("%s was not found: no %s in %s. %s, or name its folder in ANYWARP_LIBRARY_PATH",
              search->title, buffer_text(&names), tried->places.size ? tried->places.bytes + 2 : "",
              search->remedy);
    buffer_free(&names);
    return AW_ERROR_NO_LIBRARY;
}

aw_status library_open(const library_search *search, library *found) {
    attempts tried = {.found = found};
    /* A second copy of a runtime would not know the host program's streams and pointers. */
    bool is_open = library_search_loaded(search, found) ||
                   library_visit_paths(search, &(library_visitor){try_path, &tried, &tried.places});
    aw_status status = is_open ? AW_OK : report_absence(search, &tried);
    if (is_open) log_message(AW_LOG_INFO, "loaded %s from %s", search->title, found->path);
    buffer_free(&tried.places);
    buffer_free(&tried.first_failure);
    return status;
}

void library_folder(const library *found, char folder[OS_PATH_MAX]) {
    const char *slash = strrchr(found->path, '/');
    snprintf(folder, OS_PATH_MAX, "%.*s", slash ? (int)(slash - found->path) : 0, found->path);
}

aw_status library_bind(const library *found, const library_symbol *symbols, void *table) {
    for (; symbols->name; symbols++) {
        void *address = os_library_symbol(found->handle, symbols->name);
        if (address)
            memcpy((char *)table + symbols->offset, &address, sizeof address);
        else if (symbols->need == REQUIRED)
            return fail(AW_ERROR_MISSING_SYMBOL, "%s lacks the required symbol %s", found->path,
                        symbols->name);
        else
            log_message(AW_LOG_INFO, "%s lacks the optional symbol %s", found->path, symbols->name);
    }
    return AW_OK;
}
