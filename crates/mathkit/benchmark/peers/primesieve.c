/* The sum of the primes from first to last, with primesieve's iterator. */
#include <primesieve.h>

#if PRIMESIEVE_VERSION_MAJOR < 12
#error "primesieve 12 is needed: older versions are slower"
#endif

uint64_t peer_sum_primes(uint64_t first, uint64_t last) {
    primesieve_iterator primes;
    primesieve_init(&primes);
    primesieve_jump_to(&primes, first, last);
    uint64_t sum = 0;
    for (uint64_t prime; (prime = primesieve_next_prime(&primes)) <= last;) sum += prime;
    primesieve_free_iterator(&primes);
    return sum;
}
