/* Gives each `.wwm_vgpr` name its VGPRs. */
#ifndef PASSES_MANAGED_WWM_VGPRS_H
#define PASSES_MANAGED_WWM_VGPRS_H

#include "program/managed.h"

/* Encodes the statements that waited for that, so it comes before layout and before any edit. Returns false
 * after an error. */
bool assign_wwm_vgprs(struct program *program);

#endif
