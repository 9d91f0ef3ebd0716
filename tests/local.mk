# See tests/README.md. Cases are found at run time; programs and scripts are listed at the end.
check_LIBRARIES = tests/libmain.a
tests_libmain_a_SOURCES = tests/main.c tests/suite.h
tests_libmain_a_SOURCES += tests/samples.c tests/samples.h
AM_CPPFLAGS += $(CHECK_CFLAGS)
LDADD = tests/libmain.a libcli.a libcore.a $(DEPENDENCIES_LIBS) $(CHECK_LIBS)

# Only tests/fuzz/run builds this, with clang.
EXTRA_PROGRAMS = tests/fuzz/fuzzer
tests_fuzz_fuzzer_SOURCES = tests/fuzz/fuzzer.c tests/fuzz/targets.c tests/fuzz/targets.h
tests_fuzz_fuzzer_LDFLAGS = -fsanitize=fuzzer
tests_fuzz_fuzzer_LDADD = libcore.a $(DEPENDENCIES_LIBS)
tests_unit_replay_test_SOURCES = tests/unit/replay_test.c tests/fuzz/targets.c tests/fuzz/targets.h
EXTRA_DIST += tests/fuzz/failed tests/fuzz/gather-seed tests/fuzz/run

check_PROGRAMS = tests/harness
tests_harness_SOURCES = tests/harness.c tests/expectation.c tests/expectation.h
test_scripts =

TESTS = $(check_PROGRAMS) $(test_scripts)
TEST_EXTENSIONS = .sh
SH_LOG_COMPILER = $(SHELL) $(srcdir)/tests/run-script.sh
AM_TESTS_ENVIRONMENT = export GFXAS='$(abs_builddir)/gfxas' SRCDIR='$(abs_srcdir)';
EXTRA_DIST += tests/README.md tests/cases tests/neovim tests/python tests/run-script.sh tests/scripts

check_PROGRAMS += tests/unit/base/base_test
check_PROGRAMS += tests/unit/elf/bundle/container_test
check_PROGRAMS += tests/unit/program/kernel/descriptor_test
check_PROGRAMS += tests/unit/elf/elf_test
check_PROGRAMS += tests/unit/passes/flow/flow_test
check_PROGRAMS += tests/unit/isa/effects/image_test
check_PROGRAMS += tests/unit/elf/linked_test
check_PROGRAMS += tests/unit/program/metadata/metadata_test
check_PROGRAMS += tests/unit/mutation_test
check_PROGRAMS += tests/unit/replay_test
check_PROGRAMS += tests/unit/isa/table_test

test_scripts += tests/scripts/allowances.sh
test_scripts += tests/scripts/anchors.sh
test_scripts += tests/scripts/annotate.sh
test_scripts += tests/scripts/callee_sizes.sh
test_scripts += tests/scripts/cfg.sh
test_scripts += tests/scripts/compiled_kernels.sh
test_scripts += tests/scripts/constants.sh
test_scripts += tests/scripts/containers.sh
test_scripts += tests/scripts/debug_directives.sh
test_scripts += tests/scripts/debug_options.sh
test_scripts += tests/scripts/debug_source.sh
test_scripts += tests/scripts/dependencies.sh
test_scripts += tests/scripts/diagnostics.sh
test_scripts += tests/scripts/directives.sh
test_scripts += tests/scripts/dis.sh
test_scripts += tests/scripts/docs.sh
test_scripts += tests/scripts/early_steppings.sh
test_scripts += tests/scripts/examples.sh
test_scripts += tests/scripts/failures.sh
test_scripts += tests/scripts/files.sh
test_scripts += tests/scripts/foreign_options.sh
test_scripts += tests/scripts/frames.sh
test_scripts += tests/scripts/free_registers.sh
test_scripts += tests/scripts/idle_listing.sh
test_scripts += tests/scripts/info.sh
test_scripts += tests/scripts/kernel_blocks.sh
test_scripts += tests/scripts/kernel_listing.sh
test_scripts += tests/scripts/language_server.sh
test_scripts += tests/scripts/levels.sh
test_scripts += tests/scripts/line_markers.sh
test_scripts += tests/scripts/link.sh
test_scripts += tests/scripts/link_errors.sh
test_scripts += tests/scripts/link_files.sh
test_scripts += tests/scripts/link_loader.sh
test_scripts += tests/scripts/link_metadata.sh
test_scripts += tests/scripts/linked_kernels.sh
test_scripts += tests/scripts/lint.sh
test_scripts += tests/scripts/lowering.sh
test_scripts += tests/scripts/managed_sizes.sh
test_scripts += tests/scripts/marking.sh
test_scripts += tests/scripts/mnemonics.sh
test_scripts += tests/scripts/objects.sh
test_scripts += tests/scripts/options.sh
test_scripts += tests/scripts/patch.sh
test_scripts += tests/scripts/patch_distances.sh
test_scripts += tests/scripts/preload.sh
test_scripts += tests/scripts/preprocessor.sh
test_scripts += tests/scripts/relocations.sh
test_scripts += tests/scripts/repair_counts.sh
test_scripts += tests/scripts/repair_hazards.sh
test_scripts += tests/scripts/response_files.sh
test_scripts += tests/scripts/rule_texts.sh
test_scripts += tests/scripts/section_addresses.sh
test_scripts += tests/scripts/source_text.sh
test_scripts += tests/scripts/switching.sh
test_scripts += tests/scripts/triples.sh
test_scripts += tests/scripts/unchecked_writes.sh
test_scripts += tests/scripts/warnings.sh
