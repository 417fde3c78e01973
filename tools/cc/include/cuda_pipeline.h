// Of this header, anywarp has the functions and not the classes.
#pragma once
#include "cuda_pipeline_primitives.h"
