/* Private to the anchoring of distances. */
#ifndef PASSES_EDIT_ANCHORER_H
#define PASSES_EDIT_ANCHORER_H

#include "passes/edit/edit.h"
#include "program/evaluate.h"
#include "program/pc_sequence.h"

enum boundary { BOUNDARY_NONE, BOUNDARY_BEGIN, BOUNDARY_BEGIN_MANAGED, BOUNDARY_END };

/* An address that is written as a label and a number. */
struct displaced {
    struct symbol *label;
    int64_t distance;
    location where;
};

struct anchorer {
    struct program *program;
    struct arena *arena;
    struct edits edits;
    uint8_t *boundaries;     /* by symbol */
    uint32_t *label_offsets; /* by symbol, as written */
    VEC(struct displaced) displaced;

    struct section *section;
    struct reader_search search;
    uint32_t *offsets;      /* by item, as written, and then the section's size */
    int64_t first_editable; /* nothing before this offset moves */
    struct expr **amounts;  /* by item: its literal's new value, or NULL; set when all are read */
};

/* anchors_written.c */
void measure_as_written(struct anchorer *anchorer);
enum boundary boundary_at(const struct anchorer *anchorer, const struct item *item);
int64_t written_offset(const struct anchorer *anchorer, const struct item *item);
bool may_change(const struct anchorer *anchorer, int64_t from, int64_t to);
bool is_in_section(const struct anchorer *anchorer, int64_t offset);
struct expr *add_number(struct program *program, struct expr *expr, int64_t number);
struct expr *add_label(struct anchorer *anchorer, uint32_t index, location where);
/* An offset means what starts there, and not the end of an editable function or padding that may grow. */
struct expr *place_at(struct anchorer *anchorer, int64_t offset, location where);

/* anchors_displaced.c */
void add_displaced(struct anchorer *anchorer, const struct value *value, int64_t distance, location where);
void find_displaced(struct anchorer *anchorer);
void assert_displaced(struct anchorer *anchorer);

#endif
