// The clock by which the compiler times itself.
#ifndef SUPPORT_CLOCK_H
#define SUPPORT_CLOCK_H

// Returns the seconds since some fixed moment.
double wall_seconds(void);

#endif
