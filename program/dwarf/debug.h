/* What a source tells a debugger: its files, and marks between its items for `.loc` and `.cfi_*`.
 *
 * A mark is a nameless label, so it keeps its place while passes edit the code: what they insert for an
 * instruction lands on that instruction's side of it. Marks become DWARF once the program is laid out. */
#ifndef PROGRAM_DWARF_DEBUG_H
#define PROGRAM_DWARF_DEBUG_H

#include "base/number_map.h"
#include "program/program.h"

enum { MD5_SIZE = 16, DWARF_REGISTER_PC = 16 };

struct debug_file {
    uint32_t number;
    const char *directory, *name;
    const char *source; /* its whole text, or NULL */
    bool has_md5;
    bool is_found; /* by -g, and not declared */
    uint8_t md5[MD5_SIZE];
    location where;
};

/* The bit of each is 1 << its place in `line_flag_names`. */
enum line_flag { LINE_BASIC_BLOCK = 1, LINE_PROLOGUE_END = 2, LINE_EPILOGUE_BEGIN = 4 };
enum { LINE_FLAG_COUNT = 3 };
extern const char *const line_flag_names[LINE_FLAG_COUNT];

struct line_position {
    uint32_t file, line, column, discriminator, isa;
    uint8_t flags;
    bool is_statement;
};

enum frame_action {
    FRAME_START,
    FRAME_END,
    FRAME_SIGNAL,
    FRAME_RETURN_COLUMN,
    /* From here on, each is an instruction for the unwinder. */
    FRAME_PLAIN,   /* the opcode, then the operands */
    FRAME_SET_CFA, /* the same; its first number is the new offset of the CFA */
    FRAME_ADJUST_CFA,
    FRAME_OFFSET,
    FRAME_RELATIVE_OFFSET,
    FRAME_VALUE_OFFSET,
    FRAME_RESTORE,
    FRAME_ESCAPE,
};

struct frame_directive {
    const char *name;
    const char *operands; /* a letter for each: `r` for a register, `n` for a number. NULL for any bytes */
    enum frame_action action;
    uint8_t opcode;
};

/* NULL for an unknown name. */
const struct frame_directive *frame_directive_named(const char *name);

struct frame_step {
    const struct frame_directive *directive;
    const int64_t *operands; /* registers by their DWARF numbers */
    uint32_t count;
};

enum mark_kind {
    MARK_LINE,      /* `.loc` */
    MARK_LOST_LINE, /* one whose section was left before anything followed it */
    MARK_SEQUENCE,  /* `.loc_label` */
    MARK_FRAME,
};

struct debug_mark {
    enum mark_kind kind;
    struct symbol *place;
    union {
        struct line_position position;
        struct symbol *sequence_label;
        struct frame_step step;
    };
};

/* From `.cfi_startproc` to `.cfi_endproc`. */
struct call_frame {
    VEC(const struct debug_mark *) marks;
};

struct debug_info {
    VEC(struct debug_file) files; /* as they were declared, without file 0 */
    struct number_map file_places;
    struct debug_file root; /* file 0, if it has a name */

    VEC(const struct symbol *) line_runs; /* the place of each `.loc` whose section is not the last one's */
    struct debug_mark *last_line;         /* until its section is left */
    bool is_statement;                    /* carries over from one `.loc` to the next */

    VEC(struct call_frame) frames;
    VEC(uint32_t) open_frames; /* places in `frames`; each is in another section than the one before */
    bool eh_frame, debug_frame;
    bool wants_unit; /* `.debug_unit` */
};

/* Made on first use, so `program->debug` stays NULL for most sources. */
struct debug_info *program_debug(struct program *program);
unsigned debug_dwarf_version(const struct program *program);

/* Each reports what is wrong. The mark goes at the end of `section`. */
void debug_add_file(struct program *program, const struct debug_file *file);
void debug_add_line(struct program *program, struct section *section, const struct line_position *position,
                    location where);
void debug_add_sequence(struct program *program, struct section *section, struct symbol *label,
                        location where);
void debug_add_frame_step(struct program *program, struct section *section, const struct frame_step *step,
                          location where);
/* To be called when statements start to go to another section. */
void debug_leave_section(struct program *program);

/* Whether a `.loc` before this item describes it. As in LLVM, it passes over labels and padding. */
bool item_takes_line(const struct item *item);

/* After layout: adds the DWARF sections that the marks, or the options, ask for. */
void debug_write_tables(struct program *program);

#endif
