/* The names that -Wno-NAME and allow(NAME) take, but for the lint rules'. See docs/diagnostics.md. */
#ifndef BASE_WARNINGS_H
#define BASE_WARNINGS_H

// clang-format off
#define EACH_WARNING(X) \
    X(BRANCH_INTO_DATA, "branch-into-data") \
    X(BRANCH_OUTSIDE, "branch-outside") \
    X(DEBUG_INFO_LEFT_OUT, "debug-info-left-out") \
    X(DESCRIPTOR_FIELD_RANGE, "descriptor-field-range") \
    X(DIVERGENT_BARRIER, "divergent-barrier") \
    X(EMPTY_FILL, "empty-fill") \
    X(ENDLESS_LOOP, "endless-loop") \
    X(FLOAT_AS_INTEGER, "float-as-integer") \
    X(FLOAT_TRUNCATED, "float-truncated") \
    X(FORWARD_CONSTANT, "forward-constant") \
    X(GOT_OF_LOCAL, "got-of-local") \
    X(HALF_CONSTANT, "half-constant") \
    X(IGNORED_MODIFIER, "ignored-modifier") \
    X(INTEGER_AS_FLOAT, "integer-as-float") \
    X(KERNEL_ACCUM_OFFSET, "kernel-accum-offset") \
    X(KERNEL_ARGUMENTS, "kernel-arguments") \
    X(KERNEL_END, "kernel-end") \
    X(KERNEL_ENTRY, "kernel-entry") \
    X(KERNEL_INITIAL_SGPRS, "kernel-initial-sgprs") \
    X(KERNEL_INPUTS, "kernel-inputs") \
    X(KERNEL_LDS, "kernel-lds") \
    X(KERNEL_LIMIT, "kernel-limit") \
    X(KERNEL_REGISTERS, "kernel-registers") \
    X(KERNEL_SCRATCH, "kernel-scratch") \
    X(KERNEL_WAVE_SIZE, "kernel-wave-size") \
    X(LITERAL_DROPPED, "literal-dropped") \
    X(LOOKALIKE_CHARACTER, "lookalike-character") \
    X(METADATA_ARGUMENTS, "metadata-arguments") \
    X(METADATA_KEY, "metadata-key") \
    X(METADATA_MISMATCH, "metadata-mismatch") \
    X(METADATA_MISSING, "metadata-missing") \
    X(METADATA_SYMBOL, "metadata-symbol") \
    X(METADATA_TARGET, "metadata-target") \
    X(METADATA_VALUE, "metadata-value") \
    X(METADATA_VERSION, "metadata-version") \
    X(MISALIGNED_BRANCH, "misaligned-branch") \
    X(MISALIGNED_CODE, "misaligned-code") \
    X(MISALIGNED_OFFSET, "misaligned-offset") \
    X(NOT_CHECKED, "not-checked") \
    X(PAL_METADATA_REPLACED, "pal-metadata-replaced") \
    X(PC_RELATIVE_OFFSET, "pc-relative-offset") \
    X(PREPROCESSOR_LINE, "preprocessor-line") \
    X(REGISTER_LIKE_SYMBOL, "register-like-symbol") \
    X(SHIFT_COUNT, "shift-count") \
    X(SIGN_CHANGED, "sign-changed") \
    X(TRUNCATED_VALUE, "truncated-value") \
    X(UNDEFINED_RESULT, "undefined-result") \
    X(UNDEFINED_WEAK, "undefined-weak") \
    X(UNKNOWN_FEATURE, "unknown-feature") \
    X(UNKNOWN_PROCESSOR, "unknown-processor") \
    X(UNKNOWN_WARNING_OPTION, "unknown-warning-option") \
    X(UNUSED_COMMAND_LINE_ARGUMENT, "unused-command-line-argument") \
    X(USER_WARNING, "user-warning")
// clang-format on

#define DECLARE_WARNING(constant, name) extern const char WARNING_##constant[];
EACH_WARNING(DECLARE_WARNING)

/* From 0 on, and then NULL. */
const char *warning_name(unsigned index);

#endif
