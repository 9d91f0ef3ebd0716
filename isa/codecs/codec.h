/* A codec is one kind of operand, both ways: from an argument to bits, and from bits to an argument.
 * The tables name a codec for every slot, and checks for the rules that span several slots. */
#ifndef ISA_CODECS_CODEC_H
#define ISA_CODECS_CODEC_H

#include "isa/form.h"

enum { MAX_PLACED = 24, MAX_DECODED_ITEMS = 32 };

enum placed_kind { PLACED_OTHER, PLACED_REGISTER, PLACED_INLINE, PLACED_LITERAL };

/* An argument that a slot has taken. */
struct placed {
    const struct slot *slot;
    const struct argument *argument;
    struct reg reg; /* of a PLACED_REGISTER */
    enum placed_kind kind;
};

/* One attempt to fit a statement to a form. Attempts run silently; only the one that came closest runs again
 * with `diags` set, so a failed match costs no message. */
struct encoder {
    const struct target *target;
    const struct encoding *encoding;
    const struct statement *statement;
    const struct argument *next, *end; /* not yet taken */
    struct instruction out;            /* `size` is without the literal until the end */
    bool has_literal;
    uint32_t literal;
    const struct argument *awaited;
    struct diags *diags;
    bool errors_only;               /* with `diags`: the attempt is known to fail */
    bool has_fault;                 /* of any level; none makes the attempt fail */
    const struct argument *faulted; /* the last one at fault, which draws a second message only if worse */
    enum fault_level faulted_level;
    uint8_t checks_passed; /* set when a check refuses */
    bool near_miss;        /* the refused argument was of the right kind */
    unsigned placed_count;
    struct placed placed[MAX_PLACED];
};

struct decoder {
    const struct target *target;
    const struct encoding *encoding;
    const struct instruction *instruction;
    const uint32_t *words;
    unsigned size; /* in bytes, as far as the slots so far show */
    unsigned count, item_count;
    struct argument arguments[MAX_ARGUMENTS], items[MAX_DECODED_ITEMS];
    char string[16]; /* room for one ARG_STRING */
};

struct codec {
    /* Places `argument`, which is already taken. It may take more from `encoder->next`. */
    bool (*encode)(struct encoder *encoder, const struct slot *slot, const struct argument *argument);
    /* Adds the arguments that give these bits, maybe none. False if no text would give them. */
    bool (*decode)(struct decoder *decoder, const struct slot *slot);
    /* Whether an argument is meant for this slot. Without it, an operand takes any argument that has no key,
     * and a modifier one that has its name. */
    bool (*claims)(const struct encoder *encoder, const struct slot *slot, const struct argument *argument);
};

typedef bool check_function(struct encoder *encoder);
typedef check_function *check_pointer;

extern const struct codec *const isa_codecs[];
extern const check_pointer isa_checks[]; /* runs that end in NULL */

/* One attempt, with `target`, `statement` and `diags` set. */
bool encode_form(struct encoder *encoder, unsigned form);
/* Silent attempts at each form of a mnemonic. False if none fits.
 */
bool encode_first_fit(struct encoder *encoder, unsigned mnemonic);

static inline bool is_offered(const struct target *target, const struct candidate *candidate,
                              enum suffix suffix)
{
    return target_in(target, candidate->instruction_sets) && (!suffix || candidate->suffix == suffix) &&
           (target->real_true16 || !candidate->needs_true16);
}

/* Keeps the making of messages out of the way of the code that encodes. */
#define SELDOM __attribute__((cold))

/* Encoding. A NULL argument stands for the whole statement. The first two return false. */

/* The argument is of the wrong kind for this form. */
bool mismatch(struct encoder *encoder, const struct argument *argument, const char *format, ...)
    PRINTF_LIKE(3) SELDOM;
/* It is of the right kind but not allowed, which makes this form the likelier meaning. */
bool refuse(struct encoder *encoder, const struct argument *argument, const char *format, ...)
    PRINTF_LIKE(3) SELDOM;
/* A fault with a name. The form still fits, at any level, so that options never change the bytes. */
void encoder_report(struct encoder *encoder, enum fault_level level, const char *rule,
                    const struct argument *argument, const char *format, ...) PRINTF_LIKE(5);
#define encoder_harm(encoder, ...) encoder_report(encoder, LEVEL_HARM, __VA_ARGS__)
#define encoder_warn(encoder, ...) encoder_report(encoder, LEVEL_DOUBT, __VA_ARGS__)
/* Text for a message, which is empty in a silent attempt. */
const char *message_part(const struct encoder *encoder, const char *format, ...) PRINTF_LIKE(2);
const char *register_text(const struct encoder *encoder, struct reg reg);
/* A placed register, or a phrase for the literal. */
const char *placed_text(const struct encoder *encoder, const struct placed *placed);
/* Of the form being tried; in a pair, of the half being placed. */
const char *encoder_mnemonic(const struct encoder *encoder);

/* The record of the argument being encoded. */
static inline struct placed *current_placed(struct encoder *encoder)
{
    return &encoder->placed[encoder->placed_count - 1];
}

/* NULL if the source gave no argument for the slot of that name. */
const struct placed *find_placed(const struct encoder *encoder, enum word word);
/* The bits of the slot of that name; 0 if the encoding has none. */
uint32_t field_value(const struct encoding *encoding, const uint32_t *words, enum word word);

/* An integer without modifiers in [least, most]; `what` names it in the message. */
bool take_integer(struct encoder *encoder, const struct argument *argument, int64_t least, int64_t most,
                  const char *what, int64_t *value);
/* The value of a word of `set`; says so if only other processors have it. */
bool take_named(struct encoder *encoder, const struct argument *argument, enum name_set set, const char *what,
                int32_t *value);
/* The instruction's one literal, or the same value again. */
bool take_literal(struct encoder *encoder, const struct argument *argument, uint32_t value);
/* A literal whose value comes later. */
bool take_pending_literal(struct encoder *encoder, const struct argument *argument);

static inline bool is_word(const struct argument *argument, enum word word)
{
    return argument->word == word && !argument->key && argument->kind != ARG_CALL && !argument->modifiers;
}

static inline bool is_unresolved(const struct argument *argument)
{
    return argument->kind == ARG_NAME || argument->kind == ARG_EXPRESSION;
}

/* A matrix product whose result takes more registers than this writes it while it still reads the addend. */
enum { LARGEST_ATOMIC_RESULT = 4 };

/* Registers (isa/codecs/register.c) */

bool list_register(const struct argument *list, struct reg *reg);

/* A register, or a list of consecutive ones. Reports nothing. */
static inline bool argument_register(const struct argument *argument, struct reg *reg)
{
    if (argument->kind != ARG_REGISTER)
        return argument->kind == ARG_LIST && list_register(argument, reg);
    *reg = argument->reg;
    return true;
}

/* A register that the target has, aligned as it must be, of `dwords` dwords (0 for any). Records it as
 * placed. */
bool take_register(struct encoder *encoder, const struct slot *slot, const struct argument *argument,
                   unsigned dwords, struct reg *reg);
/* codec_scalar and codec_vector with a size that the slot does not state; 0 accepts any. */
bool encode_scalar(struct encoder *encoder, const struct slot *slot, const struct argument *argument,
                   unsigned dwords);
bool encode_vector(struct encoder *encoder, const struct slot *slot, const struct argument *argument,
                   unsigned dwords);
bool decode_scalar(struct decoder *decoder, const struct slot *slot, unsigned dwords);
bool decode_vector(struct decoder *decoder, const struct slot *slot, unsigned dwords);
/* Writes a VGPR or AGPR that take_register gave; v0 has the code `first_code`. */
bool place_vector(struct encoder *encoder, const struct slot *slot, const struct argument *argument,
                  struct reg reg, unsigned first_code);
/* Between our register numbers and the target's operand codes. */
unsigned scalar_code(const struct target *target, unsigned number);
bool add_scalar_register(struct decoder *decoder, unsigned code, unsigned dwords);
/* Applies the slot's rules on which scalar registers it takes. */
bool allow_scalar(struct encoder *encoder, const struct slot *slot, const struct argument *argument,
                  struct reg reg);
/* Sets the slot's neg, abs and sext bits from `modifiers`, and reads them back. */
bool place_modifiers(struct encoder *encoder, const struct slot *slot, const struct argument *argument,
                     unsigned modifiers);
uint8_t read_modifiers(const struct decoder *decoder, const struct slot *slot);

/* Constants (isa/codecs/constant.c) */

/* A number or expression as the slot's operand code: an inline constant, or the literal. */
bool take_constant(struct encoder *encoder, const struct slot *slot, const struct argument *argument,
                   unsigned *code);
/* The reverse; false if `code` is no constant. */
bool add_constant(struct decoder *decoder, const struct slot *slot, unsigned code);
const char *inline_float_text(double value);

/* Decoding. A pending field decodes to an ARG_EXPRESSION with its present bits in `count`, and an ARG_DUAL
 * has its mnemonic there. */

/* A new argument. It prints after ", " if it is an operand, and after a blank if it is a modifier. */
static inline struct argument *decoder_add(struct decoder *decoder, enum argument_kind kind)
{
    struct argument *argument = &decoder->arguments[decoder->count++];
    *argument = (struct argument){.kind = (uint8_t)kind};
    return argument;
}

/* Makes `count` integer items of value 0 for a list or call. They print after "," unless `after_comma` adds a
 * blank. */
struct argument *decoder_add_items(struct decoder *decoder, struct argument *parent, unsigned count);
/* Each returns true. */
bool add_word(struct decoder *decoder, enum word key, enum word word);
bool add_integer(struct decoder *decoder, enum word key, int64_t value, bool hexadecimal);
/* The word after the encoding's own. */
uint32_t decoder_literal(struct decoder *decoder);

/* The instruction's arguments, both halves of a dual one. False if the bits have no spelling. */
bool decode_arguments(const struct target *target, const struct instruction *instruction,
                      struct decoder *decoder);

#endif
