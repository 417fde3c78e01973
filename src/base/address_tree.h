/* Nodes in the order of their addresses, with each operation in logarithmic time. The caller owns
 * the nodes, and an empty tree is a NULL root. */
#ifndef BASE_ADDRESS_TREE_H
#define BASE_ADDRESS_TREE_H

#include <stdint.h>

typedef struct address_node {
    uintptr_t address;
    struct address_node *lower, *higher;
} address_node;

/* It goes after any that have the same address. */
void address_tree_add(address_node **root, address_node *added);

void address_tree_remove(address_node **root, const address_node *removed);

/* The last node whose address is at most this, or NULL. */
address_node *address_tree_floor(address_node *root, uintptr_t address);

#endif
