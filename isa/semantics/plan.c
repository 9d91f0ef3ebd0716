/* Plans an instruction that works within each lane: which bits feed each part of its rule, and where the
 * result goes. All the ways to select a half or a byte end up as an offset and a width. */
#include "isa/semantics/binding.h"
#include "isa/semantics/formula.h"

static const struct number single = {32, .is_float = true, .format = FLOAT_SINGLE}, dword = {.bits = 32};

static bool has_field(const struct binding *binding, enum word field)
{
    return encoding_slot(binding->encoding, field) != NULL;
}

static bool rule_has(const struct binding *binding, enum rule_trait traits)
{
    return binding->operation->plan.rule->traits & traits;
}

static bool choose_rule(const struct binding *binding, enum action action)
{
    struct lane_plan *plan = &binding->operation->plan;
    const struct signature *signature = &binding->signature;
    plan->is_real =
        (signature->result.is_float || signature->left.is_float) && !(integer_rules[action].traits & ON_BITS);
    plan->rule = plan->is_real ? &float_rules[action] : &integer_rules[action];
    plan->result = rule_has(binding, GIVES_FLAG) ? dword : signature->result;
    return plan->rule->compute;
}

/* VOP3P's packed instructions, and v_pk_fmac_f16. */
static bool is_packed(const struct binding *binding)
{
    const struct type_layout *type = &isa_types[binding->result ? binding->result->type : TYPE_NONE];
    return type->element_bits < type->bits;
}

static unsigned count_parts(const struct binding *binding)
{
    const struct signature *signature = &binding->signature;
    const struct operation *operation = binding->operation;
    if (rule_has(binding, SUMS_PARTS))
        return 32 / signature->left.bits;
    if (rule_has(binding, SLIDES))
        return 4;
    if (rule_has(binding, JOINS_SOURCES | SPLITS_SOURCE))
        return operation->result.count > 2 ? 32 * operation->result.count / signature->result.bits : 2;
    return 1 + is_packed(binding);
}

/* Inputs */

/* The parts that a rule reads from one source at once. */
static unsigned parts_read(const struct binding *binding, unsigned input)
{
    const unsigned parts = binding->operation->plan.parts;
    if (rule_has(binding, SLIDES))
        return input == 2 ? parts : 1;
    if (rule_has(binding, SUMS_PARTS))
        return input < 2 ? parts : 1;
    if (rule_has(binding, JOINS_SOURCES | SPLITS_SOURCE))
        return input ? 1 : rule_has(binding, JOINS_SOURCES) ? parts / 2 : parts;
    return parts;
}

static struct number input_number(const struct binding *binding, unsigned input, unsigned source)
{
    const struct signature *signature = &binding->signature;
    const struct operation *operation = binding->operation;
    struct number number = input == 0 ? signature->left : input == 1 ? signature->right : signature->result;
    if (signature->is_mixed)
        return bound_bit(binding, WORD_OP_SEL_HI, source) ? signature->left : single;
    if (input == 1 && (rule_has(binding, SEEDED) || binding->action == DOES_INSERT_BYTE))
        return dword;
    if (input && signature->is_scaled)
        return single;
    if (input == 1 && rule_has(binding, COUNTS))
        return (struct number){signature->left.bits == 16 ? 16 : 32, .is_signed = true};
    /* A shift count may be narrower than what is shifted. */
    const unsigned dwords =
        source == FROM_RESULT ? binding->result->dwords : operation->sources[source].reg.count;
    number.bits = number.bits > 32 * dwords ? 32 : number.bits;
    return number;
}

static unsigned input_source(const struct binding *binding, unsigned part, unsigned input)
{
    unsigned source = binding->signature.is_reversed && input < 2 ? 1 - input : input;
    if (rule_has(binding, JOINS_SOURCES))
        source = input ? 2 : part;
    return source < binding->operation->source_count ? source : FROM_RESULT;
}

/* VOP3's op_sel has a bit for each source, and then the result's. */
static bool result_is_high(const struct binding *binding)
{
    const struct slot *op_sel = encoding_slot(binding->encoding, WORD_OP_SEL);
    if (binding->signature.is_mixed)
        return binding->signature.part;
    return binding->operation->result.half == HALF_HIGH ||
           (op_sel && bound_bit(binding, WORD_OP_SEL, bits_width(op_sel->bits) - 1));
}

static void select_by_sdwa(unsigned selector, uint8_t *offset, uint8_t *width)
{
    enum { FIRST_WORD = 4, DWORD = 6 };
    *width = selector < FIRST_WORD ? 8 : selector < DWORD ? 16 : 32;
    *offset = (uint8_t)(selector < DWORD ? selector % FIRST_WORD * *width : 0);
}

/* Where the `width` bits that are read from a source start. */
static unsigned selected_offset(const struct binding *binding, unsigned part, unsigned source, unsigned width)
{
    const struct signature *signature = &binding->signature;
    if (source == FROM_RESULT)
        return width == 16 && result_is_high(binding) ? 16 : 0;
    const struct operation_source *operand = &binding->operation->sources[source];
    if (!operand->is_constant && operand->reg.half == HALF_HIGH)
        return 16;
    if (width > 16)
        return 0;
    if (binding->action == DOES_PACK && signature->part)
        return 16 * (signature->part >> part & 1);
    if (binding->action == DOES_CONVERT && signature->part)
        return width * signature->part;
    if (width == 8)
        return 8 * (bound_field(binding, WORD_BYTE_SEL) | (bound_field(binding, WORD_OP_SEL) & 3));
    return bound_bit(binding, WORD_OP_SEL, source) ? 16 : 0;
}

/* VOP3P: op_sel and neg_lo are for the low part, and op_sel_hi and neg_hi for the high one. */
static bool select_packed(const struct binding *binding, unsigned part, struct input *input, bool has_parts)
{
    const bool negates = bound_bit(binding, part ? WORD_NEG_HI : WORD_NEG_LO, input->source);
    if (has_parts && has_field(binding, WORD_OP_SEL_HI))
        input->offset = input->width * bound_bit(binding, part ? WORD_OP_SEL_HI : WORD_OP_SEL, input->source);
    if (input->number.is_float) {
        input->negates |= negates;
        input->is_absolute |=
            !has_parts && binding->signature.left.bits == 8 && bound_bit(binding, WORD_NEG_HI, input->source);
    } else if (binding->action == DOES_DOT && input->number.is_signed && has_parts &&
               target_has(binding->target, FEATURE_MIXED_SIGN_DOTS)) {
        input->number.is_signed = bound_bit(binding, WORD_NEG_LO, input->source);
    } else if (negates) {
        return false;
    }
    return true;
}

static bool plan_input(const struct binding *binding, unsigned part, unsigned index)
{
    const unsigned source = input_source(binding, part, index), parts = parts_read(binding, index);
    const struct number number = input_number(binding, index, source);
    const unsigned step = rule_has(binding, SLIDES) && !index ? 8 : parts > 1 ? number.bits : 0;
    const bool alternates = rule_has(binding, JOINS_SOURCES);
    struct input *input = &binding->operation->plan.inputs[part][index];
    *input = (struct input){number, (uint8_t)source, .width = number.bits,
                            .stride = (uint8_t)(alternates ? step : 2 * step)};
    input->offset = (uint8_t)selected_offset(binding, part, source, parts * number.bits);
    if (binding->encoding->traits & TRAIT_SDWA && source != FROM_RESULT) {
        uint8_t width;
        select_by_sdwa(bound_field(binding, source ? WORD_SRC1_SEL : WORD_SRC0_SEL), &input->offset, &width);
        if (parts > 1 && width < parts * number.bits)
            return false;
        input->width = width < number.bits ? width : number.bits;
    }
    if (input->offset == 16 && input->width == 32) /* a shift count in half of a register */
        input->width = 16;
    input->offset += alternates ? 0 : part * step;
    if (source == FROM_RESULT)
        return true;
    const unsigned modifiers = binding->sources[source].argument.modifiers;
    input->extends_sign = modifiers & MODIFIER_SEXT;
    input->negates = modifiers & MODIFIER_NEG;
    input->is_absolute = modifiers & MODIFIER_ABS;
    /* CDNA 4's dot products of bfloats give these bits other meanings. */
    if (binding->action == DOES_DOT && binding->signature.left.format == FLOAT_BFLOAT &&
        target_has(binding->target, FEATURE_CDNA4) &&
        (modifiers || (index == 2 && bound_bit(binding, WORD_NEG_LO, source))))
        return false;
    bind_constant(binding, source, number);
    if (binding->action == DOES_PACK && has_field(binding, WORD_OP_SEL_HI)) {
        input->offset = input->width * bound_bit(binding, WORD_OP_SEL, source);
        return !(bound_field(binding, WORD_NEG_LO) | bound_field(binding, WORD_NEG_HI));
    }
    return !has_field(binding, WORD_NEG_LO) || select_packed(binding, part, input, parts > 1);
}

/* The result */

static void plan_placement(const struct binding *binding)
{
    struct operation *operation = binding->operation;
    struct lane_plan *plan = &operation->plan;
    const unsigned bits = plan->result.bits * (rule_has(binding, SUMS_PARTS) ? 1 : plan->parts);
    if (has_field(binding, WORD_DST_SEL)) {
        select_by_sdwa(bound_field(binding, WORD_DST_SEL), &plan->offset, &plan->width);
        plan->others = (uint8_t)bound_field(binding, WORD_DST_UNUSED);
    } else if (bits < 32) {
        const bool is_high = result_is_high(binding);
        const bool is_partial = binding->encoding->traits & TRAIT_PARTIAL_WRITE ||
                                (operation->reads_result && isa_types[binding->result->type].bits > bits &&
                                 binding->encoding->traits & TRAIT_VALU);
        plan->width = (uint8_t)bits;
        const unsigned byte = bound_field(binding, WORD_OP_SEL) >> 2 | bound_field(binding, WORD_BYTE_SEL);
        plan->offset = (uint8_t)(bits == 8 ? 8 * byte : 16 * is_high);
        plan->others = is_partial || is_high ? OTHERS_KEPT : OTHERS_ZERO;
    }
    if (plan->width == 32)
        plan->width = 0;
    operation->reads_result |= plan->width && plan->others == OTHERS_KEPT;
}

static void plan_denormals(const struct binding *binding, struct number working)
{
    const struct signature *signature = &binding->signature;
    const struct target *target = binding->target;
    struct lane_plan *plan = &binding->operation->plan;
    if (rule_has(binding, FLUSHES) || (rule_has(binding, FLUSHES_32) && working.bits == 32) ||
        (binding->action == DOES_LEGACY_FMA && target_has(target, FEATURE_LEGACY_FMA_FLUSHES)))
        plan->mode_cleared = working.bits == 32 ? MODE_DENORM_32 : MODE_DENORM_16_64;
    if (plan->omod && target_has(target, FEATURE_OMOD_IN_ANY_MODE))
        plan->mode_cleared |= DENORMAL_RESULTS
                              << __builtin_ctz(working.bits == 32 ? MODE_DENORM_32 : MODE_DENORM_16_64);
    /* A dot product heeds no mode, unless its result is a half. */
    if (plan->is_real && rule_has(binding, SUMS_PARTS)) {
        if (target_has(target, FEATURE_PRODUCTS_FLUSH) || working.format == FLOAT_BFLOAT)
            plan->mode_cleared = MODE_DENORM_32 | MODE_DENORM_16_64;
        else if (working.bits == 32)
            plan->mode_set = MODE_DENORM_32 | MODE_DENORM_16_64;
    }
    plan->keeps_denormals = (signature->is_scaled && signature->left.bits < 32) ||
                            (rule_has(binding, SELECTS) && target_has(target, FEATURE_MIN_KEEPS_DENORMALS));
}

/* False for omod on a packed result, where no manual says what it does. */
static bool plan_output_modifiers(const struct binding *binding)
{
    struct lane_plan *plan = &binding->operation->plan;
    const bool ignores = target_has(binding->target, FEATURE_IGNORED_MODIFIERS);
    const unsigned omod = plan->result.is_float ? bound_field(binding, WORD_OMOD) : 0;
    plan->clamps =
        bound_field(binding, WORD_CLAMP) && !(ignores && plan->is_real && rule_has(binding, SUMS_PARTS));
    const bool is_packed = rule_has(binding, JOINS_SOURCES) && plan->result.bits == 16;
    plan->omod = (uint8_t)(is_packed ? 0 : omod);
    return !omod || !is_packed || ignores;
}

static void plan_modes(const struct binding *binding)
{
    const struct signature *signature = &binding->signature;
    const struct target *target = binding->target;
    struct lane_plan *plan = &binding->operation->plan;
    const struct number working = signature->is_mixed          ? single
                                  : signature->result.is_float ? signature->result
                                                               : signature->left;
    plan->working_format = working.format;
    /* A conversion from a double rounds as doubles do. */
    if (plan->is_real && !rule_has(binding, TO_NEAREST))
        plan->rounding_bits =
            working.bits == 32 && signature->left.bits < 64 ? MODE_ROUND_32 : MODE_ROUND_16_64;
    plan_denormals(binding, working);
    if (plan->is_real && !target_has(target, FEATURE_IEEE_MODE)) {
        plan->mode_cleared |= MODE_IEEE;
        plan->mode_set |= MODE_DX10_CLAMP;
    }
    plan->has_narrow_angles = target_has(target, FEATURE_NARROW_ANGLES);
}

static unsigned count_inputs(const struct binding *binding)
{
    const struct operation *operation = binding->operation;
    if (rule_has(binding, JOINS_SOURCES))
        return operation->source_count - 1U;
    return operation->source_count + (operation->reads_result && !binding->signature.is_scaled &&
                                      !binding->signature.is_mixed && !rule_has(binding, SEEDED));
}

bool plan_lanes(const struct binding *binding)
{
    struct operation *operation = binding->operation;
    struct lane_plan *plan = &operation->plan;
    const bool compares = binding->action >= DOES_COMPARE_NEVER && binding->action <= DOES_COMPARE_ALWAYS;
    const enum action action = compares ? DOES_COMPARE_NEVER : binding->action;
    if (!choose_rule(binding, action))
        return false;
    plan->parameter =
        (uint8_t)((binding->action - action) | binding->signature.part | bound_field(binding, WORD_BITOP3));
    plan->parts = (uint8_t)count_parts(binding);
    plan->input_count = (uint8_t)count_inputs(binding);
    for (unsigned part = 0; part < plan->parts && part < 2; part++) {
        for (unsigned input = 0; input < plan->input_count; input++) {
            if (!plan_input(binding, part, input))
                return false;
        }
    }
    if (!plan_output_modifiers(binding))
        return false;
    plan_modes(binding);
    if (binding->result)
        plan_placement(binding);
    operation->absorbs = rule_has(binding, ABSORBS);
    operation->run = run_formulas;
    if (binding->encoding->traits & TRAIT_SALU)
        choose_scalar_function(operation, action);
    else if (!(binding->encoding->traits & TRAIT_IGNORES_EXEC))
        choose_row_function(operation, binding->action, binding->instruction->wave_size);
    return plan->others <= OTHERS_KEPT;
}
