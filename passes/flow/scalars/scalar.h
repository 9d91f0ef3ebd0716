/* What is known of one scalar dword, and how such knowledge combines. An address is its low dword. */
#ifndef PASSES_FLOW_SCALARS_SCALAR_H
#define PASSES_FLOW_SCALARS_SCALAR_H

#include "passes/flow/function.h"

/* A NULL symbol stands for the start of the function's section. */
enum scalar_kind {
    SCALAR_UNKNOWN,
    SCALAR_CONSTANT, /* `offset` */
    SCALAR_ENTRY,    /* what `reg` held at entry, plus `offset` */
    SCALAR_ADDRESS,  /* `offset` from `symbol` */
    SCALAR_ELEMENT,  /* the same, plus an unknown index into the data there */
    SCALAR_DISTANCE, /* from `from` to `symbol`, plus `offset` */
    SCALAR_CHOICE,   /* one of `choices`, which are constants, addresses or distances */
};

enum { FEW_CHOICES = 4, MAX_CHOICES = 1024 };

/* What two different values may make, before they make an unknown. */
enum choosing { CHOOSE_FEW_ADDRESSES, CHOOSE_FEW, CHOOSE_MANY };

struct scalar {
    uint8_t kind;
    bool via_got : 1;         /* of an address or distance: it leads to the symbol's GOT slot */
    bool may_be_on_stack : 1; /* of an unknown: on some path it is s32's entry value plus a constant */
    bool may_be_inside : 1;   /* of an unknown: on some path it comes from an address in the function */
    bool is_pointer : 1;      /* of an unknown: on every path it was passed in, loaded, or is a symbol */
    bool may_count : 1;       /* of constants: computed from a register, as a loop's counter is */
    uint16_t reg, choice_count;
    int32_t offset;
    int32_t level; /* of a value on the stack: the offset of s32 when it was taken from there */
    struct symbol *symbol, *from;
    const struct scalar *choices; /* in order */
};

static inline struct scalar scalar_constant(int64_t number)
{
    return (struct scalar){.kind = SCALAR_CONSTANT, .offset = (int32_t)(uint32_t)number};
}

/* Anything but a choice is its own only option. */
#define EACH_OPTION(each, value)                                                                             \
    for (const struct scalar *each = (value)->choice_count ? (value)->choices : (value),                     \
                             *each##_end = each + ((value)->choice_count ? (value)->choice_count : 1);       \
         each < each##_end; each++)

bool scalars_are_same(const struct scalar *a, const struct scalar *b);
/* One of the options, which are sorted in place. They must live as long as the result. */
struct scalar scalar_choice(const struct function *function, struct scalar *options, uint32_t count);
/* What covers both; `a` itself if that does. */
struct scalar scalar_either(const struct function *function, const struct scalar *a, const struct scalar *b,
                            enum choosing choosing);
/* An unknown that is computed from the two. */
struct scalar scalar_mix(const struct function *function, const struct scalar *a, const struct scalar *b);
/* These take no choices. */
struct scalar scalar_sum(const struct function *function, const struct scalar *a, const struct scalar *b);
struct scalar scalar_difference(const struct function *function, const struct scalar *a,
                                const struct scalar *b);
/* For a constant, or a distance within one section. */
bool scalar_number(const struct function *function, const struct scalar *value, int32_t *number);

/* Where an address or an element lies. NULL if that is not in this program. */
const struct section *scalar_place(const struct function *function, const struct scalar *address,
                                   int64_t *offset);
/* The node of the function that an address leads to, or NONE. */
uint32_t node_at_address(const struct function *function, const struct scalar *address);
/* Whether it may come from an address in the function, other than that of its start. */
bool may_be_inside(const struct function *function, const struct scalar *value);
/* Whether it is taken whole from somewhere, so that no arithmetic here has chosen it. */
bool is_pointer(const struct scalar *value);

static inline bool is_on_stack(struct scalar value)
{
    return value.may_be_on_stack || (value.kind == SCALAR_ENTRY && value.reg == REG_STACK_POINTER);
}

#endif
