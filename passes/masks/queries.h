/* Questions that several rules ask, to classify a finding or to tell how it came about. */
#ifndef PASSES_MASKS_QUERIES_H
#define PASSES_MASKS_QUERIES_H

#include "passes/masks/masks.h"

/* A mask operation's function of its two sources; 0 for any other action. */
enum logic logic_of(enum action action);
/* Whether it copies exec to a register, alone or beside changing it. */
bool saves_exec(const struct node *node);
/* The register operand from which a scalar write of exec takes its mask, or NULL. */
const struct operand *mask_source(const struct node *node);
/* A save of exec into `reg` that `writer` overwrites, on some path, before anything has restored or copied
 * it. */
const struct node *overwritten_save(struct masks *masks, const struct node *writer, unsigned reg);
/* The last write of exec before `node`, in the order of the blocks, that `matches`; or NULL. */
const struct node *earlier_exec_write(struct masks *masks, const struct node *node,
                                      bool (*matches)(struct masks *masks, const struct node *write));
/* The first node that `matches` of those that follow close by, with no branch taken; or NULL. */
const struct node *later_node(struct masks *masks, const struct node *node,
                              bool (*matches)(struct masks *masks, const struct node *later));
/* Whether the node changes the mode in that way. */
bool starts_wqm(struct masks *masks, const struct node *write);
bool starts_wwm(struct masks *masks, const struct node *write);
bool ends_wwm(struct masks *masks, const struct node *write);

/* The write of exec that switched off lanes which are off at `work`; or NULL. */
const struct node *narrowing_before(struct masks *masks, const struct node *work);

/* Whether exec has only whole quads at `node`. */
bool has_whole_quads(struct masks *masks, const struct node *node);
/* The mask that a constant in exec stands in for at `node`: one that was saved just before, and comes back
 * afterwards. Or NONE. */
uint32_t mask_set_aside(struct masks *masks, const struct node *node);

/* Whether it is exec at entry, or what a kill has left, in a pixel shader. */
bool is_live_mask(struct masks *masks, uint32_t value);

enum bit { BIT_OFF = 1, BIT_ON, BIT_EITHER };

/* What is taken for granted about one lane. */
struct supposition {
    uint32_t value;
    enum bit bit;
    enum bit (*outcome)(struct masks *masks, const struct node *compare); /* may be NULL */
};

/* That lane's bit of `value`, by so many of the operations that made it. It needs no lane states. */
enum bit lane_bit(struct masks *masks, uint32_t value, const struct supposition *given, unsigned operations);

/* Whether an export has a channel that is not `off`. */
bool exports_data(const struct node *node);
/* A store or atomic that others can see: not to the stack, nor to the work-group's LDS. */
bool has_side_effect(const struct node *node);
/* An export of colour or depth. */
bool exports_pixel(const struct function *function, const struct node *node);

/* The register that has this half of a mask operand. */
static inline unsigned mask_dword(const struct masks *masks, const struct operand *mask)
{
    return mask->reg.first + (mask->reg.count > 1 ? masks->half : 0);
}

static inline const struct node *node_or_null(const struct function *function, uint32_t index)
{
    return index == NONE ? NULL : &function->nodes[index];
}

#endif
