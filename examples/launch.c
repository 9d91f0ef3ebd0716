/* Loads a vector_add code object with HIP, launches it, and checks the sums.
 *
 *     cc -D__HIP_PLATFORM_AMD__ -I/opt/rocm/include launch.c -L/opt/rocm/lib -lamdhip64 -o launch
 *     ./launch vector_add.hsaco
 *
 * This program compiles against HIP's headers, but has never been run on a GPU. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include <hip/hip_runtime_api.h>

enum { COUNT = 1000, GROUP_SIZE = 256, GROUPS = (COUNT + GROUP_SIZE - 1) / GROUP_SIZE };

#define TRY(call) stop_on_error(call, #call)

static void stop_on_error(hipError_t error, const char *call)
{
    if (error != hipSuccess) {
        fprintf(stderr, "%s: %s\n", call, hipGetErrorString(error));
        exit(EXIT_FAILURE);
    }
}

static void *copy_to_device(const float *values)
{
    void *copy;
    TRY(hipMalloc(&copy, COUNT * sizeof *values));
    TRY(hipMemcpy(copy, values, COUNT * sizeof *values, hipMemcpyHostToDevice));
    return copy;
}

static void add_on_device(const char *path, const float *a, const float *b, float *c)
{
    hipModule_t module;
    hipFunction_t kernel;
    TRY(hipModuleLoad(&module, path));
    TRY(hipModuleGetFunction(&kernel, module, "vector_add"));

    /* HIP lays the arguments out as `.args` in the kernel's metadata says. */
    void *device_a = copy_to_device(a), *device_b = copy_to_device(b), *device_c = copy_to_device(c);
    uint32_t count = COUNT;
    void *arguments[] = {&device_a, &device_b, &device_c, &count};
    TRY(hipModuleLaunchKernel(kernel, GROUPS, 1, 1, GROUP_SIZE, 1, 1, 0, NULL, arguments, NULL));
    TRY(hipDeviceSynchronize());
    TRY(hipMemcpy(c, device_c, COUNT * sizeof *c, hipMemcpyDeviceToHost));

    TRY(hipFree(device_a));
    TRY(hipFree(device_b));
    TRY(hipFree(device_c));
    TRY(hipModuleUnload(module));
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: launch FILE.hsaco\n", stderr);
        return EXIT_FAILURE;
    }
    float a[COUNT], b[COUNT], c[COUNT] = {0};
    for (int i = 0; i < COUNT; i++) {
        a[i] = (float)i;
        b[i] = 0.5F;
    }
    add_on_device(argv[1], a, b, c);

    int right = 0;
    for (int i = 0; i < COUNT; i++)
        right += c[i] == a[i] + b[i];
    printf("%d of %d sums are right\n", right, COUNT);
    return right == COUNT ? EXIT_SUCCESS : EXIT_FAILURE;
}
