libcore_a_SOURCES += passes/calls.c
libcore_a_SOURCES += passes/code_map.h
libcore_a_SOURCES += passes/function.h
libcore_a_SOURCES += passes/functions.c
libcore_a_SOURCES += passes/graph.c
libcore_a_SOURCES += passes/lanes.h
libcore_a_SOURCES += passes/masks.h
libcore_a_SOURCES += passes/nodes.c
libcore_a_SOURCES += passes/register_set.h
libcore_a_SOURCES += passes/rule.h
libcore_a_SOURCES += passes/stack.c
libcore_a_SOURCES += passes/worklist.c
libcore_a_SOURCES += passes/worklist.h
libcore_a_SOURCES += passes/findings.c passes/findings.h
libcore_a_SOURCES += passes/lint.c passes/lint.h
libcore_a_SOURCES += passes/lint_comments.c passes/lint_comments.h

RULE_TEXTS =
RULE_TEXTS += $(srcdir)/passes/rules/exec-wave-size.md
RULE_TEXTS += $(srcdir)/passes/rules/exec-hazard.md
RULE_TEXTS += $(srcdir)/passes/rules/scc-clobbered.md
RULE_TEXTS += $(srcdir)/passes/rules/exec-save-clobbered.md
RULE_TEXTS += $(srcdir)/passes/rules/live-mask-lost.md
RULE_TEXTS += $(srcdir)/passes/rules/exec-not-restored.md
RULE_TEXTS += $(srcdir)/passes/rules/exec-empty.md
RULE_TEXTS += $(srcdir)/passes/rules/killed-lanes-revived.md
RULE_TEXTS += $(srcdir)/passes/rules/wqm-side-effect.md
RULE_TEXTS += $(srcdir)/passes/rules/wqm-missing.md
RULE_TEXTS += $(srcdir)/passes/rules/wwm-side-effect.md
RULE_TEXTS += $(srcdir)/passes/rules/wwm-undefined-lanes.md
RULE_TEXTS += $(srcdir)/passes/rules/wwm-clobber.md

passes/rule_texts.h: $(srcdir)/passes/rules/embed.awk $(RULE_TEXTS)
	@$(MKDIR_P) passes
	$(AM_V_GEN)$(AWK) -f $(srcdir)/passes/rules/embed.awk $(RULE_TEXTS) >$@.new && mv $@.new $@

BUILT_SOURCES += passes/rule_texts.h
CLEANFILES += passes/rule_texts.h
EXTRA_DIST += passes/rules/embed.awk $(RULE_TEXTS)

libcore_a_SOURCES += passes/liveness.c passes/liveness.h
libcore_a_SOURCES += passes/idioms.c
libcore_a_SOURCES += passes/idioms.h
libcore_a_SOURCES += passes/lane_flow.c
libcore_a_SOURCES += passes/lane_flow.h
libcore_a_SOURCES += passes/lanes.c
libcore_a_SOURCES += passes/mask_copies.c
libcore_a_SOURCES += passes/mask_steps.c
libcore_a_SOURCES += passes/mask_steps.h
libcore_a_SOURCES += passes/mask_values.c
libcore_a_SOURCES += passes/masks.c
libcore_a_SOURCES += passes/writers.c
libcore_a_SOURCES += passes/writers.h
libcore_a_SOURCES += passes/hazard_search.c passes/hazard_search.h
libcore_a_SOURCES += passes/walk.c passes/walk.h
libcore_a_SOURCES += passes/rule_exec_hazard.c
libcore_a_SOURCES += passes/rule_exec_wave_size.c
libcore_a_SOURCES += passes/rule_scc_clobbered.c
libcore_a_SOURCES += passes/rule_exec_empty.c
libcore_a_SOURCES += passes/rule_exec_not_restored.c
libcore_a_SOURCES += passes/rule_exec_save_clobbered.c
libcore_a_SOURCES += passes/rule_killed_lanes_revived.c
libcore_a_SOURCES += passes/rule_live_mask_lost.c
libcore_a_SOURCES += passes/rule_wqm_missing.c
libcore_a_SOURCES += passes/rule_wqm_side_effect.c
libcore_a_SOURCES += passes/rule_wwm_clobber.c
libcore_a_SOURCES += passes/rule_wwm_side_effect.c
libcore_a_SOURCES += passes/rule_wwm_undefined_lanes.c
libcore_a_SOURCES += passes/stories.c
libcore_a_SOURCES += passes/stories.h
libcore_a_SOURCES += passes/managed/edit.c
libcore_a_SOURCES += passes/managed/edit.h
libcore_a_SOURCES += passes/managed/managed.h
libcore_a_SOURCES += passes/managed/plan.h
libcore_a_SOURCES += passes/managed/visit.c
libcore_a_SOURCES += passes/managed/repair.h
libcore_a_SOURCES += passes/managed/repair_hazards.c
libcore_a_SOURCES += passes/managed/repair_sequences.c
