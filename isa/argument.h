/* An operand or modifier by its shape, before any instruction gives it a meaning.
 * The parser makes these from text and the decoder from bits; the encoder and the printer take both. */
#ifndef ISA_ARGUMENT_H
#define ISA_ARGUMENT_H

#include "base/names.h"
#include "base/source.h"
#include "isa/register.h"
#include "isa/tables.h"

enum argument_kind {
    ARG_REGISTER,   /* v1, s[2:3], vcc. [s2,s3] is an ARG_LIST, since image addresses look the same */
    ARG_INTEGER,    /* an expression whose value is known now */
    ARG_FLOAT,      /* 1.0, -0.5 */
    ARG_NAME,       /* a bare name without a constant value: off, glc, a label */
    ARG_EXPRESSION, /* any other expression whose value is not known yet */
    ARG_STRING,     /* "01pi0" */
    ARG_CALL,  /* name(items): vmcnt(0), hwreg(HW_REG_MODE, 0, 4). `a(1) & b(2)` and `|` give two calls */
    ARG_LIST,  /* [items] */
    ARG_DUAL,  /* `:: name`, which starts the second half of a dual instruction */
    ARG_UNION, /* items joined by `|`; only decoded, since the parser gives the value */
};

enum argument_modifier {
    MODIFIER_NEG = 1,  /* -v1, -|1.0|, neg(1.0). A minus before a number is part of the number */
    MODIFIER_ABS = 2,  /* |v1|, abs(v1) */
    MODIFIER_SEXT = 4, /* sext(v1) */
    MODIFIER_LIT = 8,  /* lit(1) */
    MODIFIER_NOT = 16, /* !vcc, ~s[0:1]; only for the mask of a pseudo-instruction */
};

struct argument {
    uint8_t kind;
    uint8_t modifiers;
    bool hexadecimal : 1; /* an ARG_INTEGER that was written as a bit pattern, or is to be printed as one */
    bool may_be_pattern : 1; /* a symbol that was defined as one */
    bool after_comma : 1;
    bool after_bar : 1; /* printed after " | ", as in s_delay_alu */
    uint16_t
        key; /* enum word: the `offset` of `offset:4`; WORD_NONE without a key, else maybe WORD_UNKNOWN */
    uint16_t word; /* enum word of `name`, likewise */
    location where;
    uint32_t count; /* of `items`, or of the bytes in `string` */
    union {
        struct reg reg;
        int64_t integer;
        double real;
        const char *string; /* escapes resolved, terminated */
        const struct argument *items;
        struct expr *expr; /* opaque to isa/ */
    };
    /* The spelling of an ARG_NAME, ARG_CALL or ARG_DUAL, and of an ARG_INTEGER that was one bare symbol,
     * which may be a word as well. With an unknown key, the key's spelling instead. NULL in decoded
     * arguments. */
    struct name *name;
};

#endif
