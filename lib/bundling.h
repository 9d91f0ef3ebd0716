/* Code objects into offload bundles. */
#ifndef LIB_BUNDLING_H
#define LIB_BUNDLING_H

#include "elf/bundle/write.h"

#endif
