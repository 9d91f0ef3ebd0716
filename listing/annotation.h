/* What the annotated listing and the graph say about a function and about each of its instructions. */
#ifndef LISTING_ANNOTATION_H
#define LISTING_ANNOTATION_H

#include "listing/item.h"
#include "passes/masks/masks.h"

struct annotation {
    bool is_known; /* else the mode and the depth mean nothing */
    enum exec_mode mode;
    uint32_t depth;
    const char *exec; /* in words */
};

/* By node. `masks` is NULL if the analysis gave up. */
const struct annotation *annotate_nodes(struct function *function, struct masks *masks);

const char *mode_name(enum exec_mode mode);
/* Its line, or in machine code its offset. */
const char *node_position(const struct function *function, const struct node *node);
/* The same, with the word "line". */
const char *node_place(const struct function *function, const struct node *node);
/* These add text with no end of line. */
void print_function_title(const struct function *function, struct buffer *out);
void print_node(struct listing *listing, const struct function *function, const struct node *node);
/* The labels of a node are the items from this one up to its own. */
const struct item *first_label(const struct function *function, const struct node *node);

/* `gfxas lint --annotate` and `--cfg`, for one function. */
void listing_annotated(struct function *function, struct masks *masks, struct buffer *out);
void listing_graph(struct function *function, struct masks *masks, struct buffer *out);

#endif
