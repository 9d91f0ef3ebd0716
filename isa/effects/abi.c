#include "isa/effects/abi.h"

#include "base/vec.h"

enum convention { CONVENTION_C, CONVENTION_GRAPHICS };
enum { FIRST_SAVED_VGPR = 40, FIRST_SAVED_AGPR = 32, GROUP = 8, DESCRIPTOR_SGPRS = 4 };

static const struct {
    enum convention convention;
    uint8_t first, last;
} saved_sgprs[] = {
    {CONVENTION_C, 30, 39},         {CONVENTION_C, 48, 55},  {CONVENTION_C, 64, 71},
    {CONVENTION_C, 80, 87},         {CONVENTION_C, 96, 105}, {CONVENTION_GRAPHICS, 4, 33},
    {CONVENTION_GRAPHICS, 64, 105},
};

static bool is_exec(unsigned reg)
{
    return reg == REG_EXEC_LO || reg == REG_EXEC_HI;
}

static bool keeps(const struct target *target, enum convention convention, unsigned reg)
{
    if (reg >= REG_A0)
        return target_has(target, FEATURE_UNIFIED_VGPRS) && reg - REG_A0 >= FIRST_SAVED_AGPR;
    if (reg >= REG_V0)
        return reg - REG_V0 >= FIRST_SAVED_VGPR && reg / GROUP % 2;
    for (unsigned i = 0; i < COUNT_OF(saved_sgprs); i++) {
        if (saved_sgprs[i].convention == convention && reg >= saved_sgprs[i].first &&
            reg <= saved_sgprs[i].last)
            return true;
    }
    return is_exec(reg) || (reg < REG_STACK_DESCRIPTOR + DESCRIPTOR_SGPRS &&
                            !target_has(target, FEATURE_ARCHITECTED_SCRATCH));
}

static bool runs_graphics(const struct target *target)
{
    return target->os != OS_AMDHSA;
}

bool is_callee_saved(const struct target *target, unsigned reg)
{
    return keeps(target, CONVENTION_C, reg);
}

bool may_be_callee_saved(const struct target *target, unsigned reg)
{
    return is_callee_saved(target, reg) || (runs_graphics(target) && keeps(target, CONVENTION_GRAPHICS, reg));
}

bool is_surely_callee_saved(const struct target *target, bool from_pixel_shader, unsigned reg)
{
    const bool is_graphics = from_pixel_shader || runs_graphics(target);
    return is_callee_saved(target, reg) && (!is_graphics || keeps(target, CONVENTION_GRAPHICS, reg));
}

bool may_be_result(unsigned reg)
{
    return (reg >= REG_V0 && reg < REG_AFTER_ARGUMENTS) || is_exec(reg) || reg == REG_FLAT_SCRATCH_LO ||
           reg == REG_FLAT_SCRATCH_HI;
}

bool may_be_argument(unsigned reg)
{
    return reg <= REG_FRAME_POINTER || may_be_result(reg);
}
