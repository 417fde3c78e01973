/* What all the mocks share. */
#ifndef TESTS_HIP_MOCK_MOCK_H
#define TESTS_HIP_MOCK_MOCK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef _WIN32
#define HIP_API __declspec(dllexport)
#else
#define HIP_API __attribute__((visibility("default")))
#endif

/* 6 or 7: the release of HIP that this library belongs with. */
extern const int hip_major;

/* Ends the process. It is for what AMD's library would crash on, hang on or get wrong without a
 * word, and for what the mock does not model. An error code might be ignored. */
#define FORBID(condition, ...)            \
    do {                                  \
        if (condition) {                  \
            fputs("HIP mock: ", stderr);  \
            fprintf(stderr, __VA_ARGS__); \
            fputc('\n', stderr);          \
            abort();                      \
        }                                 \
    } while (0)

/* For any of AMD's results, in all of which 0 is success. */
#define PROPAGATE(call)                       \
    do {                                      \
        __typeof__(call) propagated = (call); \
        if (propagated) return propagated;    \
    } while (0)

/* For expanding a list of results: into an enum, and into a search for the name of `result`. */
#define RESULT_VALUE(name, value) name = (value),
#define RESULT_NAME(name, value) \
    if (result == (value)) return #name;

#endif
