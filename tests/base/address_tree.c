/* The tree that holds the library's allocations. */
#include "support/check.h"

#include "base/address_tree.h"

/* NOLINTNEXTLINE(misc-no-recursion): the tree is shallow */
static int depth_of(const address_node *node) {
    if (!node) return 0;
    int lower = depth_of(node->lower), higher = depth_of(node->higher);
    return 1 + MAX(lower, higher);
}

TEST(address_tree_finds_what_a_list_would) {
    enum { COUNT = 200 };
    static address_node nodes[COUNT];
    int added_at[COUNT] = {0}; /* 0 if it is not in the tree */
    address_node *root = NULL;
    uint64_t seed = 1;
    for (int step = 1; step < 20000; step++) {
        size_t i = next_random(&seed) % COUNT;
        if (added_at[i]) {
            address_tree_remove(&root, &nodes[i]);
        } else {
            nodes[i].address = next_random(&seed) % 500;
            address_tree_add(&root, &nodes[i]);
        }
        added_at[i] = added_at[i] ? 0 : step;

        uintptr_t sought = next_random(&seed) % 520;
        const address_node *last = NULL;
        for (size_t k = 0; k < COUNT; k++) {
            if (!added_at[k] || nodes[k].address > sought) continue;
            if (!last || nodes[k].address > last->address ||
                (nodes[k].address == last->address && added_at[k] > added_at[last - nodes]))
                last = &nodes[k];
        }
        assert_ptr_equal(address_tree_floor(root, sought), last);
    }
}

/* The depth is the work of each call. */
TEST(address_tree_stays_shallow_when_used_in_order) {
    enum { COUNT = 60000 };
    static address_node nodes[COUNT];
    for (uintptr_t stride = 256; stride < 1 << 24; stride *= 64) {
        address_node *root = NULL;
        for (size_t i = 0; i < COUNT; i++) {
            nodes[i].address = 0x7f0000000000 + i * stride;
            address_tree_add(&root, &nodes[i]);
        }
        for (size_t i = 0; i < COUNT; i++) {
            if (i % 10000 == 0) assert_in_range(depth_of(root), 1, 60);
            address_tree_remove(&root, &nodes[i]);
        }
        assert_null(root);
    }
}
