include passes/checks/local.mk
include passes/edit/local.mk
include passes/flow/local.mk
include passes/hazards/local.mk
include passes/lint/local.mk
include passes/managed/local.mk
include passes/masks/local.mk
include passes/rules/local.mk
