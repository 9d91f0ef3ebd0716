#include "parser/operand.h"

enum { FEWEST_ITEMS = 64 };

/* From the outermost to the innermost. */
static const struct modifier_name {
    const char *name;
    enum argument_modifier modifier;
    unsigned may_enclose;
} modifiers[] = {
    {"sext", MODIFIER_SEXT, MODIFIER_LIT},
    {"neg", MODIFIER_NEG, MODIFIER_ABS | MODIFIER_LIT},
    {"abs", MODIFIER_ABS, MODIFIER_LIT},
    {"lit", MODIFIER_LIT, 0},
};

static const struct modifier_name *modifier_named(const struct name *name)
{
    for (size_t index = 0; index < COUNT_OF(modifiers); index++) {
        if (*modifiers[index].name == *name->text && strcmp(modifiers[index].name, name->text) == 0)
            return &modifiers[index];
    }
    return NULL;
}

enum token_type classify_operand(struct name *name)
{
    struct reg unused;
    if (register_named(isa_word(name), &unused))
        return TOKEN_NAMED_REGISTER;
    if (modifier_named(name))
        return TOKEN_MODIFIER;
    return expr_function_named(name->text) ? TOKEN_FUNCTION : TOKEN_NAME;
}

static inline struct argument *push(struct reader *reader, struct token *value, enum argument_kind kind)
{
    value->first = reader->arguments.count;
    struct argument *argument = VEC_PUSH(reader->arena, &reader->arguments);
    *argument =
        (struct argument){.kind = (uint8_t)kind, .key = WORD_NONE, .word = WORD_NONE, .where = value->where};
    return argument;
}

static void spell(struct argument *argument, struct name *name)
{
    argument->name = name;
    argument->word = (uint16_t)isa_word(name);
}

/* Outside HSA the count of vector registers includes the accumulators. */
static void raise_kernel_counts(struct reader *reader, enum register_file file, location where)
{
    struct program *program = reader->parser.program;
    const struct register_counter *counters = reader->counters;
    int64_t vectors = counters[FILE_VGPR].used, accumulators = counters[FILE_AGPR].used;
    if (file == FILE_AGPR && !target_has(&program->target, FEATURE_AGPRS))
        return;
    program_assign_builtin(program, counters[file].name, counters[file].used, where);
    if (file == FILE_SGPR || !accumulators)
        return;
    int64_t total = vectors > accumulators ? vectors : accumulators;
    if (target_has(&program->target, FEATURE_UNIFIED_VGPRS))
        total = (vectors + 3) / 4 * 4 + accumulators;
    program_assign_builtin(program, counters[FILE_VGPR].name, total, where);
}

static inline bool is_uncounted(const struct reader *reader, enum register_file file, int64_t end)
{
    const struct register_counter *counter = &reader->counters[file];
    if (!counter->name || !counter->name->symbol)
        return false;
    if (reader->parser.program->target.os != OS_AMDHSA)
        return counter->used < end;
    return counter->name->symbol->value < end || counter->name->symbol->kind != SYMBOL_CONSTANT;
}

static void count_registers(struct reader *reader, enum register_file file, int64_t end, location where)
{
    struct register_counter *counter = &reader->counters[file];
    struct program *program = reader->parser.program;
    if (program->target.os != OS_AMDHSA) {
        counter->used = end;
        raise_kernel_counts(reader, file, where);
    } else if (counter->name->symbol->kind == SYMBOL_CONSTANT) {
        program_assign_builtin(program, counter->name, end, where);
    }
}

bool raises_counter(const struct reader *reader, struct reg reg)
{
    const enum register_file file = register_file(reg.first);
    return file != FILE_SPECIAL && is_uncounted(reader, file, reg.first % REG_V0 + reg.count);
}

bool is_counter(const struct reader *reader, const struct name *name)
{
    const struct register_counter *counters = reader->counters;
    return name == counters[FILE_SGPR].name || name == counters[FILE_VGPR].name ||
           name == counters[FILE_AGPR].name;
}

static inline struct argument *push_registers(struct reader *reader, struct token *start, int64_t first,
                                              int64_t last, enum token_detail half)
{
    static const uint8_t files[] = {
        ['s'] = FILE_SGPR, ['t'] = FILE_TTMP, ['v'] = FILE_VGPR, ['a'] = FILE_AGPR};
    const enum register_file file = files[(uint8_t)start->letter];
    struct argument *argument = push(reader, start, ARG_REGISTER);
    const char *problem = register_range(file, first, last, &argument->reg);
    if (problem)
        lexer_error(&reader->lexer, start->where, "%s", problem);
    else if (is_uncounted(reader, file, last + 1))
        count_registers(reader, file, last + 1, start->where);
    if (half != DETAIL_NONE)
        argument->reg.half = half == DETAIL_LOW_HALF ? HALF_LOW : HALF_HIGH;
    return argument;
}

void push_register(struct reader *reader, struct token *token)
{
    struct argument *argument = push_registers(reader, token, token->first, token->last, token->detail);
    /* Some modifiers are spelled like an accumulator. */
    if (token->letter == 'a' && argument->reg.count == 1)
        spell(argument, lexer_name_at(&reader->lexer, token->where));
}

void push_named_register(struct reader *reader, struct token *name)
{
    struct name *spelling = name->name;
    struct argument *argument = push(reader, name, ARG_REGISTER);
    spell(argument, spelling);
    register_named(argument->word, &argument->reg);
}

static inline void require_index(struct reader *reader, struct token *index)
{
    if (!value_settle(index) && !value_fold(reader, index) && value_require(reader, index))
        lexer_error(&reader->lexer, index->where, "a register's number cannot depend on where labels are");
}

void push_range(struct reader *reader, struct token *start, struct token *first, struct token *last,
                struct token *end)
{
    require_index(reader, first);
    require_index(reader, last);
    push_registers(reader, start, first->integer, last->integer, end->detail);
}

static void push_wwm_part(struct reader *reader, struct token *start, int64_t first, int64_t last,
                          enum token_detail half)
{
    const struct wwm_name *declared = find_wwm_name(reader->managed, start->name);
    if (first < 0 || first > last || last >= declared->count)
        lexer_error(&reader->lexer, start->where, "%s has %u register%s; write a part of %s[0:%u]",
                    declared->name->text, declared->count, declared->count == 1 ? "" : "s",
                    declared->name->text, declared->count - 1U);
    struct argument *argument = push(reader, start, ARG_REGISTER);
    argument->reg =
        (struct reg){(uint16_t)(REG_V0 + (uint8_t)first), (uint8_t)((uint8_t)last - (uint8_t)first + 1),
                     half == DETAIL_NONE       ? HALF_NONE
                     : half == DETAIL_LOW_HALF ? HALF_LOW
                                               : HALF_HIGH};
    argument->count = (uint32_t)(declared - reader->managed->wwm_names.at) + 1;
}

void push_wwm_vgpr(struct reader *reader, struct token *name)
{
    push_wwm_part(reader, name, 0, find_wwm_name(reader->managed, name->name)->count - 1, name->detail);
}

void push_wwm_range(struct reader *reader, struct token *start, struct token *first, struct token *last,
                    struct token *end)
{
    require_index(reader, first);
    require_index(reader, last);
    push_wwm_part(reader, start, first->integer, last->integer, end->detail);
}

void push_undeclared(struct reader *reader, struct token *sign, struct token *name)
{
    lexer_error(&reader->lexer, sign->where, "%%%.60s is not declared; write '.wwm_vgpr %.60s' above, %s",
                name->name->text, name->name->text,
                reader->managed ? "in this function" : "after an .exec_begin");
    push(reader, sign, ARG_REGISTER);
}

void push_span(struct reader *reader, struct token *start, struct token *first, struct token *last)
{
    int64_t low = start->first, high = start->last;
    if (first) {
        require_index(reader, first);
        require_index(reader, last);
        low = first->integer;
        high = last->integer;
    }
    if (start->letter != 's' || low < 0 || low > high || high >= REG_VCC_LO)
        lexer_error(&reader->lexer, start->where, "expected a range of SGPRs, such as s[20:27]");
    else
        push(reader, start, ARG_REGISTER)->reg =
            (struct reg){(uint16_t)(REG_S0 + low), (uint8_t)(high - low + 1), HALF_NONE};
}

void push_value(struct reader *reader, struct token *value)
{
    struct token given = *value;
    struct argument *argument = push(reader, value, ARG_INTEGER);
    switch (given.kind) {
    case VALUE_INTEGER:
        argument->integer = given.integer;
        argument->hexadecimal = given.detail == DETAIL_HEXADECIMAL;
        return;
    case VALUE_FLOAT:
    case VALUE_NEGATED_FLOAT:
        argument->kind = ARG_FLOAT;
        argument->real = given.kind == VALUE_FLOAT ? given.real : -given.real;
        return;
    case VALUE_STRING:
        argument->kind = ARG_STRING;
        argument->string = given.name->text;
        argument->count = given.name->length;
        return;
    case VALUE_NAME:
        spell(argument, given.name);
        argument->may_be_pattern = given.name->symbol && given.name->symbol->is_pattern;
        break;
    default:
        break;
    }
    if (value_settle(&given) || value_fold(reader, &given)) {
        argument->integer = given.integer;
    } else if (given.kind == VALUE_NAME) {
        argument->kind = ARG_NAME;
    } else {
        argument->kind = ARG_EXPRESSION;
        argument->expr = given.expr;
    }
}

void push_operand(struct reader *reader, struct token *value)
{
    if (value->kind == VALUE_STRING)
        value->kind = VALUE_NAME;
    push_value(reader, value);
}

void push_plain(struct reader *reader, struct token *token)
{
    if (token->kind == VALUE_RECALLED)
        return;
    if (token->kind == VALUE_REGISTER)
        push_register(reader, token);
    else if (token->kind == VALUE_NAME && token->name->operand_token == TOKEN_NAMED_REGISTER)
        push_named_register(reader, token);
    else
        push_value(reader, token);
    reader->arguments.at[token->first].after_comma = token->first > 0;
}

void push_word(struct reader *reader, struct token *word)
{
    struct name *name = word->name;
    spell(push(reader, word, ARG_NAME), name);
}

void push_expr(struct reader *reader, struct token *value)
{
    struct expr *expr = value_expr(reader, value);
    push(reader, value, ARG_EXPRESSION)->expr = expr;
}

void push_dual(struct reader *reader, struct token *colons, struct token *mnemonic)
{
    struct argument *argument = push(reader, colons, ARG_DUAL);
    argument->where = mnemonic->where;
    spell(argument, mnemonic->name);
}

void push_gap(struct reader *reader, struct token *comma)
{
    push(reader, comma, ARG_LIST);
}

struct argument *new_items(struct reader *reader, uint32_t count)
{
    if (count >= reader->items_end - reader->free_items) {
        size_t room = 2 * (size_t)count + FEWEST_ITEMS;
        reader->free_items = reader->items_start = arena_alloc(reader->arena, room * sizeof(struct argument));
        reader->items_end = reader->items_start + room;
    }
    reader->free_items += count;
    return reader->free_items - count;
}

static struct argument *push_items(struct reader *reader, struct token *start, enum argument_kind kind,
                                   const struct token *first)
{
    const uint32_t count = first ? reader->arguments.count - first->first : 0;
    struct argument *items = new_items(reader, count);
    reader->arguments.count -= count;
    for (uint32_t index = 0; index < count; index++) {
        items[index] = reader->arguments.at[reader->arguments.count + index];
        items[index].after_comma = index > 0;
    }
    struct argument *argument = push(reader, start, kind);
    argument->items = items;
    argument->count = count;
    return argument;
}

void push_call(struct reader *reader, struct token *name, struct token *items)
{
    struct name *spelling = name->name;
    spell(push_items(reader, name, ARG_CALL, items), spelling);
}

void push_list(struct reader *reader, struct token *bracket, struct token *items)
{
    push_items(reader, bracket, ARG_LIST, items);
}

static struct argument *extend_last(struct reader *reader, struct token *token)
{
    struct argument *argument = VEC_LAST(&reader->arguments);
    argument->where = token->where;
    token->first = reader->arguments.count - 1;
    return argument;
}

void apply_key(struct reader *reader, struct token *key)
{
    enum word word = isa_word(key->name);
    struct name *spelling = key->name;
    struct argument *argument = extend_last(reader, key);
    argument->key = (uint16_t)word;
    if (word == WORD_UNKNOWN)
        argument->name = spelling;
}

static void apply_modifier(struct reader *reader, struct token *token, enum argument_modifier modifier)
{
    const struct modifier_name *row = modifiers;
    while (row->modifier != modifier)
        row++;
    struct argument *argument = extend_last(reader, token);
    if (argument->modifiers & ~row->may_enclose)
        lexer_error(&reader->lexer, token->where,
                    "these modifiers do not nest so; write -|x|, neg(abs(x)) or sext(x), each at most once");
    argument->modifiers |= (uint8_t)modifier;
}

void apply_not(struct reader *reader, struct token *sign)
{
    extend_last(reader, sign)->modifiers = MODIFIER_NOT;
}

void apply_bars(struct reader *reader, struct token *bar)
{
    apply_modifier(reader, bar, MODIFIER_ABS);
    VEC_LAST(&reader->arguments)->modifiers &= ~MODIFIER_LIT; /* as LLVM does, though not in abs(lit(x)) */
}

void apply_named_modifier(struct reader *reader, struct token *name)
{
    apply_modifier(reader, name, modifier_named(name->name)->modifier);
}

void apply_minus(struct reader *reader, struct token *minus)
{
    if (VEC_LAST(&reader->arguments)->modifiers == MODIFIER_LIT)
        lexer_error(&reader->lexer, minus->where, "write the minus inside lit(), or write neg(lit(x))");
    apply_modifier(reader, minus, MODIFIER_NEG);
}
