/* A treap: a search tree that is also a heap by priority. A hash of the address serves as a random
 * priority, so the tree is balanced whatever the order of the calls. */
#include "base/address_tree.h"

#include <stddef.h>

static uint64_t priority_of(const address_node *node) {
    uint64_t bits = node->address * 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93U;
    return bits ^ bits >> 32;
}

static address_node **link_toward(address_node *from, uintptr_t address) {
    return address < from->address ? &from->lower : &from->higher;
}

void address_tree_add(address_node **root, address_node *added) {
    while (*root && priority_of(*root) >= priority_of(added))
        root = link_toward(*root, added->address);

    /* What was there is split between the new node's two sides. */
    address_node *rest = *root, **lower = &added->lower, **higher = &added->higher;
    *root = added;
    while (rest) {
        address_node ***side = added->address < rest->address ? &higher : &lower;
        **side = rest;
        *side = link_toward(rest, added->address);
        rest = **side;
    }
    *lower = *higher = NULL;
}

void address_tree_remove(address_node **root, const address_node *removed) {
    while (*root != removed) root = link_toward(*root, removed->address);

    /* Its two sides are merged in its place. */
    address_node *lower = removed->lower, *higher = removed->higher;
    while (lower && higher) {
        if (priority_of(lower) >= priority_of(higher)) {
            *root = lower;
            lower = *(root = &lower->higher);
        } else {
            *root = higher;
            higher = *(root = &higher->lower);
        }
    }
    *root = lower ? lower : higher;
}

address_node *address_tree_floor(address_node *root, uintptr_t address) {
    address_node *found = NULL;
    for (; root; root = *link_toward(root, address))
        if (root->address <= address) found = root;
    return found;
}
