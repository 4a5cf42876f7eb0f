/* The number of primes up to a limit, with primecount on one thread. */
#include <primecount.h>

#if PRIMECOUNT_VERSION_MAJOR * 100 + PRIMECOUNT_VERSION_MINOR < 804
#error "primecount 8.4 is needed: older versions are much slower"
#endif

uint64_t peer_count_primes(uint64_t limit) {
    primecount_set_num_threads(1);
    return primecount_pi(limit);
}
