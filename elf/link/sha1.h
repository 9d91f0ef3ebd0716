/* SHA-1 (FIPS 180-4), for build IDs. None of the libraries that gfxas links has a hash so wide. */
#ifndef ELF_LINK_SHA1_H
#define ELF_LINK_SHA1_H

#include <stddef.h>
#include <stdint.h>

enum { SHA1_SIZE = 20 };

void sha1(const void *data, size_t size, uint8_t digest[SHA1_SIZE]);

#endif
