# The rules that need only the flow graph.
graph_rules = passes/rules/exec_wave_size.c
graph_rules += passes/rules/exec_hazard.c
graph_rules += passes/rules/hazard.c
graph_rules += passes/rules/wait_missing.c
graph_rules += passes/rules/wait_barrier.c
graph_rules += passes/rules/wait_needless.c

# The rules that need the masks. They run in this order, until one finds that exec is broken.
mask_rules = passes/rules/scc_clobbered.c
mask_rules += passes/rules/exec_save_clobbered.c
mask_rules += passes/rules/live_mask_lost.c
mask_rules += passes/rules/exec_not_restored.c
mask_rules += passes/rules/exec_empty.c
mask_rules += passes/rules/killed_lanes_revived.c
mask_rules += passes/rules/wqm_side_effect.c
mask_rules += passes/rules/wqm_missing.c
mask_rules += passes/rules/wwm_side_effect.c
mask_rules += passes/rules/wwm_undefined_lanes.c
mask_rules += passes/rules/wwm_clobber.c
mask_rules += passes/rules/unwritten_lanes.c

core_sources += $(graph_rules) $(mask_rules)

collect_rules = $(AWK) -f $(srcdir)/passes/rules/collect.awk part=$(basename $(@F)) \
    needs_masks=false $(addprefix $(srcdir)/,$(graph_rules)) needs_masks=true $(addprefix $(srcdir)/,$(mask_rules))

passes/rules/names.h: $(srcdir)/passes/rules/local.mk
passes/rules/table.h: $(graph_rules) $(mask_rules) passes/rules/names.h
passes/rules/names.h passes/rules/table.h: $(srcdir)/passes/rules/collect.awk
	@$(MKDIR_P) $(@D)
	$(AM_V_GEN)$(collect_rules) >$@.new && mv $@.new $@

BUILT_SOURCES += passes/rules/names.h passes/rules/table.h
CLEANFILES += passes/rules/names.h passes/rules/table.h
EXTRA_DIST += passes/rules/collect.awk
