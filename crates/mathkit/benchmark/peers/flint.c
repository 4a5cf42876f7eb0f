/* Primes, factors, factorials and roots with FLINT. */
#include <flint/nmod.h>
#include <flint/nmod_poly.h>
#include <flint/ulong_extras.h>
#include <stdint.h>

#if __FLINT_VERSION < 3
#error "FLINT 3 is needed: older versions are much slower"
#endif

uint64_t peer_is_prime(uint64_t n) { return n_is_prime(n); }

/* The sum of the prime factors, with repeats. */
uint64_t peer_sum_of_factors(uint64_t n) {
    n_factor_t factors;
    n_factor_init(&factors);
    n_factor(&factors, n, 1);
    uint64_t sum = 0;
    for (int i = 0; i < factors.num; i++) sum += factors.p[i] * factors.exp[i];
    return sum;
}

/* For k <= n < prime. */
uint64_t peer_binomial(uint64_t n, uint64_t k, uint64_t prime) {
    nmod_t mod;
    nmod_init(&mod, prime);
    uint64_t below = nmod_mul(n_factorial_mod2_preinv(k, prime, mod.ninv),
                              n_factorial_mod2_preinv(n - k, prime, mod.ninv), mod);
    return nmod_div(n_factorial_mod2_preinv(n, prime, mod.ninv), below, mod);
}

/* The degree of gcd(f, x^p - x), for deg f >= 2. Each coefficient fits 64 bits. */
uint64_t peer_count_roots(const __int128 *coefficients, size_t len, uint64_t prime) {
    nmod_poly_t f, inverse, power;
    nmod_poly_init2(f, prime, len);
    nmod_poly_init_mod(inverse, f->mod);
    nmod_poly_init_mod(power, f->mod);
    for (size_t i = 0; i < len; i++) nmod_poly_set_coeff_ui(f, i, nmod_set_si((int64_t)coefficients[i], f->mod));

    nmod_poly_make_monic(f, f);
    nmod_poly_reverse(inverse, f, f->length);
    nmod_poly_inv_series(inverse, inverse, f->length);
    nmod_poly_powmod_x_ui_preinv(power, prime, f, inverse);
    nmod_poly_set_coeff_ui(power, 1, nmod_sub(nmod_poly_get_coeff_ui(power, 1), 1, f->mod));
    nmod_poly_gcd(power, f, power);
    uint64_t count = nmod_poly_degree(power);

    nmod_poly_clear(f);
    nmod_poly_clear(inverse);
    nmod_poly_clear(power);
    return count;
}
