/* The names of GPU kernels for people. A C++ template's may have thousands of characters. */
#ifndef BASE_KERNEL_NAME_H
#define BASE_KERNEL_NAME_H

#include "base/strbuf.h"

/* Without the return type, namespaces, casts and parameters, and cut to fit on a line. */
struct strbuf kernel_name_shorten(const char *name);

#endif
