/* The cpus that this process may run on, which a batch system may have narrowed. */
#ifndef BASE_CPUS_H
#define BASE_CPUS_H

/* At least 1. */
unsigned cpus_count(void);
/* The system's number for the nth of them, or -1 if that is not known. */
int cpus_number(unsigned index);
/* Keeps the calling thread on the nth, where the system allows it. */
void cpus_bind(unsigned index);

#endif
