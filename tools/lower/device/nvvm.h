// What the translation of PTX and the functions of nvvm.cpp agree on.
#ifndef TOOLS_LOWER_DEVICE_NVVM_H
#define TOOLS_LOWER_DEVICE_NVVM_H

enum aw_rounding : unsigned { AW_TO_NEAREST, AW_TOWARD_ZERO, AW_DOWNWARD, AW_UPWARD };

#endif
