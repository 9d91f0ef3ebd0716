/* Finds the values that can reach exec, by asking backwards what each place held: single assignment form,
 * built on demand. Copies and spills make no new value, so they vanish here. */
#ifndef PASSES_MASKS_VALUES_FINDER_H
#define PASSES_MASKS_VALUES_FINDER_H

#include "base/number_map.h"
#include "passes/masks/holders.h"
#include "passes/masks/steps.h"

/* The question whether an SGPR equals a number, or passes another compare with it. Its answer is followed
 * like a mask of all lanes or none. */
struct condition {
    uint32_t reg, number;
    uint32_t form; /* of the compare; 0 for equality */
};

struct finder {
    struct masks *masks;
    struct function *function;
    struct arena *arena;         /* for what only the finder needs */
    struct writer_list *writers; /* by holder */
    struct way_back *ways_back;  /* by block */
    struct seats *seats;         /* by node, and then by block: the values of the first places asked for */
    struct number_map unseated;  /* those of the others */
    uint32_t described;          /* the values below it are complete */
    VEC(uint32_t) new_joins;     /* that have not been simplified */
    struct values *scalars;      /* once a mask is computed */
    struct condition conditions[MAX_CONDITIONS];
    unsigned condition_count;
};

/* questions.c: a finder that has the values of exec and of what branches test. */
void trace_exec(struct finder *finder, struct masks *masks);

/* places.c: which write is it that a place holds? The values are described later. */
void index_writers(struct finder *finder);
/* For the holders that no instruction names, in the order of the blocks. */
void add_writer(struct finder *finder, unsigned holder, const struct node *node);
uint32_t add_value(struct finder *finder, struct mask_value value);
/* What `node` puts into `place`. */
uint32_t value_of(struct finder *finder, uint32_t place, uint32_t block, uint32_t node);
/* What `place` holds before node `end` of the block. */
uint32_t value_held(struct finder *finder, uint32_t place, uint32_t block, uint32_t end);
uint32_t value_at_end(struct finder *finder, uint32_t place, uint32_t block);
void describe_block_start(struct finder *finder, struct mask_value *value);

/* meanings.c: what does a write make of its sources? */
void describe_values(struct finder *finder);
struct values *scalars_of(struct finder *finder);

/* conditions.c: the value on which the block's branch decides, or NONE. `on_zero` tells when it is taken. */
uint32_t tested_value(struct finder *finder, uint32_t index, bool *on_zero);
void describe_condition(struct finder *finder, struct mask_value *value, const struct node *node);

/* copies.c: the values below `first` refer to none already. */
void drop_copies(struct finder *finder, uint32_t first);

/* wwm.c and kills.c: each finds its instructions among complete values, and asks for the `outer` or the
 * `killed` of the points. */
void find_wwm(struct finder *finder);
void find_kills(struct finder *finder);

#endif
