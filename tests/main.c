#include <stdlib.h>

#include "tests/suite.h"

int main(void)
{
    /* The limit is there to end a hang. Check's own is too short for a busy machine under sanitizers. */
    setenv("CK_DEFAULT_TIMEOUT", "120", 0);
    SRunner *runner = srunner_create(test_suite());
    srunner_run_all(runner, CK_ENV);
    int run = srunner_ntests_run(runner), failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return run && !failed ? EXIT_SUCCESS : EXIT_FAILURE;
}
