/* The lane layouts of matrix products: a single 1 in A and one in B must give a single 1 in D. The places up
 * to CDNA 3 and RDNA 4 are those that AMD's matrix instruction calculator gives, and CDNA 4's are its
 * manual's. */
#include "tests/instructions.h"
#include "tests/suite.h"

struct element {
    unsigned dword, lane;
    uint32_t bits;
};

static const struct {
    const char *processor, *text;
    struct element a, b, d;
    uint32_t index, scale; /* in the lane of A's element, if the product is sparse or scaled */
    unsigned repeats;      /* of the result, through broadcasts */
} examples[] = {
    {"gfx908",
     "v_mfma_f32_32x32x1f32 a[32:63], v[0:0], v[8:8], a[32:63] cbsz:1 abid:1 blgp:6",
     {0, 61, 0x3f800000},
     {0, 46, 0x3f800000},
     {29, 62, 0x3f800000},
     .repeats = 3},
    {"gfx908",
     "v_mfma_f32_4x4x4f16 a[32:35], v[0:1], v[8:9], a[32:35] cbsz:1 abid:1 blgp:6",
     {1, 61, 0x3c00},
     {1, 46, 0x3c00},
     {1, 62, 0x3f800000},
     .index = 0x0},
    {"gfx908",
     "v_mfma_i32_32x32x8i8 a[32:47], v[0:0], v[8:8], a[32:47] cbsz:0 abid:0 blgp:4",
     {0, 61, 0x100},
     {0, 14, 0x100},
     {13, 62, 0x1},
     .repeats = 1},
    {"gfx908",
     "v_mfma_f32_16x16x2bf16 a[32:47], v[0:0], v[8:8], a[32:47] cbsz:1 abid:1 blgp:5",
     {0, 61, 0x3f800000},
     {0, 30, 0x3f800000},
     {13, 62, 0x3f800000},
     .repeats = 1},
    {"gfx90a",
     "v_mfma_f64_16x16x4f64 v[32:39], v[0:1], v[8:9], v[32:39] cbsz:0 abid:0",
     {1, 45, 0x3ff00000},
     {1, 46, 0x3ff00000},
     {7, 30, 0x3ff00000},
     .index = 0x0},
    {"gfx90a",
     "v_mfma_f64_4x4x4f64 v[32:33], v[0:1], v[8:9], v[32:33] cbsz:0 abid:0",
     {1, 45, 0x3ff00000},
     {1, 46, 0x3ff00000},
     {1, 30, 0x3ff00000},
     .index = 0x0},
    {"gfx942",
     "v_mfma_f32_16x16x8_xf32 v[32:35], v[0:1], v[8:9], v[32:35] cbsz:0 abid:0",
     {1, 45, 0x3f800000},
     {1, 46, 0x3f800000},
     {1, 62, 0x3f800000},
     .index = 0x0},
    {"gfx942",
     "v_smfmac_f32_16x16x32_f16 v[32:35], v[0:1], v[8:11], v16 cbsz:0 abid:1",
     {1, 45, 0x3c00},
     {2, 46, 0x3c00},
     {1, 62, 0x3f800000},
     .index = 0x0},
    {"gfx942",
     "v_smfmac_i32_32x32x32_i8 v[32:47], v[0:1], v[8:11], v16 cbsz:0 abid:1",
     {0, 61, 0x10000},
     {1, 62, 0x1},
     {13, 62, 0x1},
     .index = 0x0},
    {"gfx942",
     "v_mfma_f32_32x32x16_fp8_bf8 v[32:47], v[0:1], v[8:9], v[32:47] cbsz:0 abid:0",
     {0, 61, 0x400000},
     {0, 62, 0x400000},
     {13, 62, 0x3f800000},
     .index = 0x0},
    {"gfx1100",
     "v_wmma_f32_16x16x16_bf16 v[32:39], v[0:7], v[8:15], v[32:39]",
     {5, 29, 0x3f80},
     {5, 30, 0x3f80},
     {6, 30, 0x3f800000},
     .index = 0x0},
    {"gfx1100 +wavefrontsize64",
     "v_wmma_f32_16x16x16_bf16 v[32:35], v[0:7], v[8:15], v[32:35]",
     {5, 29, 0x3f80},
     {5, 30, 0x3f80},
     {3, 30, 0x3f800000},
     .index = 0x0},
    {"gfx1100",
     "v_wmma_f16_16x16x16_f16 v[32:39], v[0:7], v[8:15], v[32:39] op_sel:[0,0,1]",
     {5, 29, 0x3c00},
     {5, 30, 0x3c00},
     {6, 30, 0x3c000000},
     .index = 0x0},
    {"gfx1100 +wavefrontsize64",
     "v_wmma_f16_16x16x16_f16 v[32:35], v[0:7], v[8:15], v[32:35] op_sel:[0,0,1]",
     {5, 29, 0x3c00},
     {5, 30, 0x3c00},
     {3, 30, 0x3c000000},
     .index = 0x0},
    {"gfx1100",
     "v_wmma_bf16_16x16x16_bf16 v[32:39], v[0:7], v[8:15], v[32:39] op_sel:[0,0,1]",
     {5, 29, 0x3f80},
     {5, 30, 0x3f80},
     {6, 30, 0x3f800000},
     .index = 0x0},
    {"gfx1100 +wavefrontsize64",
     "v_wmma_bf16_16x16x16_bf16 v[32:35], v[0:7], v[8:15], v[32:35] op_sel:[0,0,1]",
     {5, 29, 0x3f80},
     {5, 30, 0x3f80},
     {3, 30, 0x3f800000},
     .index = 0x0},
    {"gfx1200",
     "v_wmma_f32_16x16x16_f16 v[32:39], v[0:3], v[8:11], v[32:39]",
     {3, 13, 0x3c00},
     {3, 14, 0x3c00},
     {5, 30, 0x3f800000},
     .index = 0x0},
    {"gfx1200 +wavefrontsize64",
     "v_wmma_f32_16x16x16_f16 v[32:35], v[0:1], v[8:9], v[32:35]",
     {1, 45, 0x3c00},
     {1, 46, 0x3c00},
     {1, 62, 0x3f800000},
     .index = 0x0},
    {"gfx1200",
     "v_wmma_bf16_16x16x16_bf16 v[32:35], v[0:3], v[8:11], v[32:35]",
     {3, 13, 0x3f80},
     {3, 14, 0x3f80},
     {2, 30, 0x3f800000},
     .index = 0x0},
    {"gfx1200 +wavefrontsize64",
     "v_wmma_bf16_16x16x16_bf16 v[32:33], v[0:1], v[8:9], v[32:33]",
     {1, 45, 0x3f80},
     {1, 46, 0x3f80},
     {0, 62, 0x3f800000},
     .index = 0x0},
    {"gfx1200",
     "v_swmmac_f32_16x16x32_f16 v[32:39], v[0:3], v[8:15], v16 index_key:1",
     {3, 13, 0x3c00},
     {6, 14, 0x3c00},
     {5, 30, 0x3f800000},
     .index = 0x0},
    {"gfx1200 +wavefrontsize64",
     "v_swmmac_f32_16x16x32_f16 v[32:35], v[0:1], v[8:11], v16 index_key:3",
     {1, 45, 0x3c00},
     {2, 46, 0x3c00},
     {1, 62, 0x3f800000},
     .index = 0x0},
    {"gfx1200",
     "v_swmmac_i32_16x16x32_iu4 v[32:39], v[0:0], v[8:9], v16 index_key:1 neg_lo:[1,1,0]",
     {0, 29, 0x100},
     {0, 30, 0x10000},
     {5, 30, 0x1},
     .index = 0x0},
    {"gfx1200 +wavefrontsize64",
     "v_swmmac_i32_16x16x32_iu4 v[32:35], v[0:0], v[8:8], v16 index_key:1 neg_lo:[1,1,0]",
     {0, 29, 0x100},
     {0, 30, 0x10000},
     {1, 62, 0x1},
     .index = 0x0},
    /* Row 5, column 9, and K = 90: fp4 has 32 neighbours in a lane, and fp8 two runs of 16. */
    {"gfx950",
     "v_mfma_f32_16x16x128_f8f6f4 v[32:35], v[0:3], v[8:15], 0 cbsz:4",
     {3, 37, 0x200},
     {6, 25, 0x380000},
     {1, 25, 0x3f800000},
     .index = 0},
    {"gfx950",
     "v_mfma_scale_f32_16x16x128_f8f6f4 v[32:35], v[0:3], v[8:15], 0, v16, v17 op_sel:[1,0,0] "
     "op_sel_hi:[0,0,0] cbsz:4",
     {3, 37, 0x200},
     {6, 25, 0x380000},
     {1, 25, 0x41000000},
     .scale = 0x8200},
    /* K = 42. */
    {"gfx950",
     "v_smfmac_f32_16x16x64_f16 v[32:35], v[0:3], v[8:15], v16",
     {2, 37, 0x3c00},
     {5, 25, 0x3c00},
     {1, 25, 0x3f800000},
     .index = 0x200},
};

START_TEST(one_element_of_each_factor_meets_in_one_of_the_result)
{
    static struct operation_rows rows;
    const char *processor = examples[_i].processor;
    const struct element a = examples[_i].a, b = examples[_i].b, d = examples[_i].d;
    const struct operation operation = operation_from_text(processor, examples[_i].text);
    prepare_rows(&operation, !strncmp(processor, "gfx1", 4) && !strchr(processor, '+') ? 32 : 64, &rows);
    rows.sources[0][a.dword][a.lane] = a.bits;
    rows.sources[1][b.dword][b.lane] = b.bits;
    rows.sources[2][0][a.lane] = examples[_i].index;
    rows.sources[3][0][a.lane] = examples[_i].scale;
    for (unsigned lane = 0; lane < MAX_LANES; lane++)
        rows.sources[4][0][lane] = 127;
    operation.run(&operation, &rows.values);
    ck_assert_uint_eq(rows.result[d.dword][d.lane], d.bits);
    unsigned ones = 0;
    for (unsigned at = 0; at < MAX_OPERAND_DWORDS * MAX_LANES; at++)
        ones += rows.result[at / MAX_LANES][at % MAX_LANES] != 0;
    ck_assert_uint_eq(ones, 1 + examples[_i].repeats);
}
END_TEST

static const struct {
    const char *text;
    uint32_t factors, addend, result; /* in every dword */
} uniform[] = {
    {"v_wmma_f32_16x16x16_f16 v[32:39], v[0:3], v[8:11], 2.0", 0x3c003c00, 0, 0x41900000},
    {"v_wmma_f16_16x16x16_f16 v[32:35], v[0:3], v[8:11], 2.0", 0x3c003c00, 0, 0x4c804c80},
    {"v_wmma_f32_16x16x16_f16 v[32:39], v[0:3], v[8:11], v[32:39] neg_lo:[1,0,1] neg_hi:[0,0,1]", 0x3c003c00,
     0xc0000000, 0xc0000000},
    {"v_wmma_i32_16x16x16_iu8 v[32:39], v[0:1], v[8:9], v[32:39] neg_lo:[1,0,0]", 0xffffffff, 0, -16U * 255},
    {"v_wmma_i32_16x16x16_iu8 v[32:39], v[0:1], v[8:9], v[32:39] clamp", 0xffffffff, 0x7fffff00, 0x7fffffff},
};

START_TEST(modifiers_and_constants_reach_every_element)
{
    static struct operation_rows rows;
    const struct operation operation = operation_from_text("gfx1200", uniform[_i].text);
    prepare_rows(&operation, 32, &rows);
    for (unsigned at = 0; at < 8 * 32; at++) {
        rows.sources[0][at / 32][at % 32] = rows.sources[1][at / 32][at % 32] = uniform[_i].factors;
        rows.sources[2][at / 32][at % 32] |= uniform[_i].addend;
    }
    operation.run(&operation, &rows.values);
    for (unsigned at = 0; at < 32U * operation.result.count; at++)
        ck_assert_uint_eq(rows.result[at / 32][at % 32], uniform[_i].result);
}
END_TEST

static const struct {
    const char *processor, *text;
    uint32_t mode, a, b, result; /* the factors are in every dword */
} extremes[] = {
    {"gfx942", "v_mfma_f32_4x4x1f32 v[32:35], v0, v8, 0", MODE_DENORM_32, 1, 0x40000000, 2},
    {"gfx942", "v_mfma_f32_4x4x1f32 v[32:35], v0, v8, 0", 0, 1, 0x40000000, 0},
    {"gfx942", "v_mfma_f32_4x4x1f32 v[32:35], v0, v8, 0", 0, 0x800000, 0x3f000000, 0x400000},
    {"gfx942", "v_mfma_f32_4x4x1f32 v[32:35], v0, v8, 0", MODE_FP16_OVERFLOW, 0x7f000000, 0x7f000000,
     0x7f7fffff},
    {"gfx942", "v_mfma_f32_4x4x4f16 v[32:35], v[0:1], v[8:9], 0", 0, 1, 0x3c00, 0x34000000},
    {"gfx90a", "v_mfma_f32_4x4x4f16 v[32:35], v[0:1], v[8:9], 0", MODE_DENORM_16_64, 1, 0x3c00, 0},
};

START_TEST(products_heed_the_modes_that_the_manuals_name)
{
    static struct operation_rows rows;
    const struct operation operation = operation_from_text(extremes[_i].processor, extremes[_i].text);
    prepare_rows(&operation, 64, &rows);
    rows.values.mode = extremes[_i].mode;
    for (unsigned at = 0; at < 8 * 64; at++) {
        rows.sources[0][at / 64][at % 64] = extremes[_i].a;
        rows.sources[1][at / 64][at % 64] = extremes[_i].b;
    }
    operation.run(&operation, &rows.values);
    ck_assert_uint_eq(rows.result[3][63], extremes[_i].result);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("matrices");
    TCase *cases = tcase_create("matrices");
    tcase_add_loop_test(cases, one_element_of_each_factor_meets_in_one_of_the_result, 0, COUNT_OF(examples));
    tcase_add_loop_test(cases, modifiers_and_constants_reach_every_element, 0, COUNT_OF(uniform));
    tcase_add_loop_test(cases, products_heed_the_modes_that_the_manuals_name, 0, COUNT_OF(extremes));
    suite_add_tcase(suite, cases);
    return suite;
}
