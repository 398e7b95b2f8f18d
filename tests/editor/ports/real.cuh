#include <stdio.h>

#define REAL float

__device__ inline REAL scaled(REAL a, REAL x) { return a * x; }

inline void report(FILE* file) { fputs("done\n", file); }
