/* Instructions as text, in LLVM's spelling. It knows shapes only: the codecs have chosen the words. */
#include "isa/codecs/codec.h"

struct printer {
    struct buffer *out;
    const char *pending_text;
};

static void print_argument(const struct printer *printer, const struct argument *argument);

static void print_items(const struct printer *printer, const struct argument *parent, const char brackets[2])
{
    buffer_add_char(printer->out, brackets[0]);
    for (unsigned i = 0; i < parent->count; i++) {
        if (i)
            buffer_add(printer->out, ", ", parent->items[i].after_comma ? 2 : 1);
        print_argument(printer, &parent->items[i]);
    }
    buffer_add_char(printer->out, brackets[1]);
}

static void print_union(const struct printer *printer, const struct argument *parent)
{
    for (unsigned i = 2; i < parent->count; i++)
        buffer_add_char(printer->out, '(');
    for (unsigned i = 0; i < parent->count; i++) {
        if (i)
            buffer_add_string(printer->out, i > 1 ? ")|" : "|");
        print_argument(printer, &parent->items[i]);
    }
}

static void print_value(const struct printer *printer, const struct argument *argument)
{
    struct buffer *out = printer->out;
    switch ((enum argument_kind)argument->kind) {
    case ARG_REGISTER:
        register_print(argument->reg, out);
        break;
    case ARG_INTEGER:
        if (argument->hexadecimal && argument->integer < 0 && argument->integer >= INT32_MIN) {
            buffer_add_char(out, '-');
            buffer_add_hex(out, (uint64_t)-argument->integer);
        } else if (argument->hexadecimal) {
            buffer_add_hex(out, (uint64_t)argument->integer);
        } else {
            buffer_add_decimal(out, argument->integer);
        }
        break;
    case ARG_FLOAT:
        buffer_add_string(out, inline_float_text(argument->real));
        break;
    case ARG_NAME:
        buffer_add_string(out, word_text(argument->word));
        break;
    case ARG_EXPRESSION:
        if (printer->pending_text)
            buffer_add_string(out, printer->pending_text);
        else
            print_value(printer, &(struct argument){.kind = ARG_INTEGER,
                                                    .integer = argument->count,
                                                    .hexadecimal = argument->hexadecimal});
        break;
    case ARG_STRING:
        buffer_printf(out, "\"%s\"", argument->string);
        break;
    case ARG_CALL:
        buffer_add_string(out, word_text(argument->word));
        print_items(printer, argument, "()");
        break;
    case ARG_LIST:
        print_items(printer, argument, "[]");
        break;
    case ARG_UNION:
        print_union(printer, argument);
        break;
    case ARG_DUAL:
        buffer_add_string(out, ":: ");
        buffer_add_string(out, dictionary_text(&isa_mnemonics, argument->count >> SUFFIX_BITS));
        break;
    }
}

static void print_modified(const struct printer *printer, const struct argument *argument, unsigned modifiers)
{
    /* A minus before a bare number would change the number instead of setting the bit. */
    bool bars = !(modifiers & MODIFIER_LIT);
    bool bare_minus = modifiers & MODIFIER_ABS || argument->kind == ARG_REGISTER;
    const struct {
        unsigned modifier;
        const char *open, *close;
    } wrappers[] = {{MODIFIER_NOT, "!", ""},
                    {MODIFIER_SEXT, "sext(", ")"},
                    {MODIFIER_NEG, bare_minus ? "-" : "neg(", bare_minus ? "" : ")"},
                    {MODIFIER_ABS, bars ? "|" : "abs(", bars ? "|" : ")"},
                    {MODIFIER_LIT, "lit(", ")"}};
    for (unsigned i = 0; i < COUNT_OF(wrappers); i++) {
        if (modifiers & wrappers[i].modifier)
            buffer_add_string(printer->out, wrappers[i].open);
    }
    print_value(printer, argument);
    for (unsigned i = COUNT_OF(wrappers); i-- > 0;) {
        if (modifiers & wrappers[i].modifier)
            buffer_add_string(printer->out, wrappers[i].close);
    }
}

static void print_argument(const struct printer *printer, const struct argument *argument)
{
    if (argument->key) {
        buffer_add_string(printer->out, word_text(argument->key));
        buffer_add_char(printer->out, ':');
    }
    if (argument->modifiers)
        print_modified(printer, argument, argument->modifiers);
    else
        print_value(printer, argument);
}

void isa_print(const struct target *target, const struct instruction *instruction, const char *pending_text,
               struct buffer *out)
{
    const struct encoding *encoding = form_encoding(instruction->form);
    buffer_add_string(out, dictionary_text(&isa_mnemonics, isa_forms[instruction->form].mnemonic));
    if (encoding->prints_suffix)
        buffer_add_string(out, suffix_text(encoding->suffix));
    struct decoder decoder;
    decode_arguments(target, instruction, &decoder);
    for (unsigned i = 0; i < decoder.count; i++) {
        const struct argument *argument = &decoder.arguments[i];
        if (argument->after_comma)
            buffer_add_char(out, ',');
        else if (argument->after_bar)
            buffer_add_string(out, " |");
        buffer_add_char(out, ' ');
        print_argument(&(struct printer){out, pending_text}, argument);
    }
}

const char *isa_missing_suffix(const struct target *target, const struct instruction *instruction)
{
    const struct encoding *encoding = form_encoding(instruction->form);
    /* A bare mnemonic means the short encoding. */
    if (encoding->prints_suffix || encoding->needed_slots || encoding->suffix == SUFFIX_E32)
        return "";
    /* Where there are operands, they tell the encodings apart. */
    struct decoder decoder;
    decode_arguments(target, instruction, &decoder);
    return decoder.count ? "" : suffix_text(encoding->suffix);
}
