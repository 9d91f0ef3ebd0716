/* The commands. A new one is a row here, and a bit on its groups in the tables of options. */
#include "cli/convert.h"
#include "cli/objects.h"
#include "cli/run.h"
#include "lsp/server.h"

#define USUAL_STATUSES "0 on success, 1 after an error, 2 for bad usage"

const struct command commands[] = {
    {"lint", FOR_LINT, OUTPUT_FINDINGS, lint_files, .failure_status = 2, .operands = "FILE...",
     .purpose = "Find exec-mask bugs in sources and binaries.",
     .example = "gfxas lint -mcpu=gfx1100 kernel.s",
     .statuses = "0 if clean, 1 with findings, 2 for bad input or bad usage"},
    {"run", FOR_RUN, OUTPUT_RUN, run_file, .failure_status = 2, .operands = "FILE ARGUMENT...",
     .purpose = "Run a kernel on this CPU, and name its first fault.",
     .example = "gfxas run scale.s --block 8 numbers.npy f32x6:- f32:1.5",
     .details = "An ARGUMENT is a scalar, such as u32:5, or a buffer, IN[:OUT]. IN is a .npy file,\n"
                "a file of bytes, u32x8 for zeros, or u32x8=1,2,3. OUT is a file, or - to print.\n",
     .statuses = "0 if the kernel ends, 1 after a fault, 2 for bad input or bad usage"},
    {"dis", FOR_DIS, OUTPUT_DISASSEMBLY, convert_files, .failure_status = 1, .operands = "FILE",
     .purpose = "Disassemble a binary into source that assembles to the same code object.",
     .example = "gfxas dis kernel.hsaco -o kernel.s", .statuses = USUAL_STATUSES},
    {"info", FOR_INFO, OUTPUT_INFO, convert_files, .failure_status = 1, .operands = "FILE",
     .purpose = "List the target of a source or binary, and each kernel's resources and arguments.",
     .example = "gfxas info kernel.hsaco", .statuses = USUAL_STATUSES},
    {"lsp", FOR_LSP, OUTPUT_FINDINGS, serve_editor, .failure_status = 1, .operands = "",
     .purpose = "Serve an editor, by the Language Server Protocol on standard input and output.",
     .example = "gfxas lsp",
     .statuses = "0 after a shutdown, 1 if the editor leaves without one, 2 for bad usage"},
    {"replace", FOR_REPLACE, OUTPUT_REPLACED, replace_in_file, .failure_status = 1,
     .operands = "FILE NEW -o OUT",
     .purpose = "Copy a bundle, program or library, with a new code object for one target.",
     .example = "gfxas replace libkernels.so patched.hsaco -o libpatched.so", .statuses = USUAL_STATUSES},
    {NULL, FOR_ASSEMBLE, OUTPUT_CODE_OBJECT, assemble_files, .failure_status = 1, .operands = "FILE...",
     .purpose = "Assemble and link AMD GPU sources and objects into a loadable code object.",
     .example = "gfxas -mcpu=gfx1100 kernel.s -o kernel.hsaco", .statuses = USUAL_STATUSES},
};

const struct command *find_command(const char *first_argument)
{
    const struct command *command = commands;
    while (command->name && !(first_argument && strcmp(command->name, first_argument) == 0))
        command++;
    return command;
}
